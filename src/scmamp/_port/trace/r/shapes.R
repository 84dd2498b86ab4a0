# What a value is like, and a copy of it that Python can read.

ATOMS <- c("logical", "integer", "double", "character")
CODED <- c("Date", "POSIXt", "difftime", "integer64")
MOST_FIELDS <- 300

kind_of <- function(value) {
  if (is.null(value)) return("null")
  if (is.function(value)) return("function")
  if (inherits(value, "formula")) return("formula")
  if (inherits(value, c("gg", "ggplot", "trellis", "gtable", "recordedplot"))) return("plot")
  if (inherits(value, c(CODED, "unmade")) || isS4(value)) return("other")
  if (is.data.frame(value)) return("frame")
  if (typeof(value) == "list") return(if (is.null(dim(value))) "list" else "other")
  if (!typeof(value) %in% ATOMS) return("other")
  if (length(dim(value)) > 1) return(if (is.matrix(value)) "matrix" else "array")
  if (length(value) == 1) "scalar" else "vector"
}

# Whether the locale orders these labels otherwise than their character codes do.
is_locale_order <- function(labels) {
  found <- unique(as.vector(labels))
  length(found) < 1000 && !identical(sort(found), sort(found, method = "radix"))
}

shape_of <- function(value, depth = 3) {
  kind <- kind_of(value)
  atomic <- kind %in% c("scalar", "vector", "matrix", "array")
  is_table <- kind %in% c("frame", "matrix")
  named <- if (kind == "frame") is.character(.row_names_info(value, 0L))
           else if (is_table) !is.null(rownames(value)) else !is.null(names(value))
  fields <- if (kind %in% c("frame", "list") && depth > 0) {
    items <- unclass(value)[seq_len(min(length(unclass(value)), MOST_FIELDS))]
    if (is.null(names(items))) items <- items[seq_len(min(length(items), 5))]
    labels <- if (is.null(names(items))) character(length(items)) else names(items)
    json_array(sprintf("[%s,%s]", quoted(labels), vapply(items, shape_of, "", depth - 1)))
  }
  json_object(
    kind = quoted(kind),
    type = if (atomic) quoted(if (is.factor(value)) "factor" else typeof(value)),
    classes = if (is.object(value)) json_array(quoted(oldClass(value))),
    size = if (atomic || kind %in% c("frame", "list")) {
      json_array(if (length(dim(value))) dim(value) else length(unclass(value)))
    },
    named = if (named) "true",
    label = if (named && kind == "scalar") quoted(names(value)),
    has_column_names = if (is_table && !is.null(colnames(value))) "true",
    gaps = if (atomic && anyNA(value)) "true",
    negative = if (atomic && is.numeric(value) && any(value < 0, na.rm = TRUE)) "true",
    locale_order = if (kind == "vector" && is.character(value) && is_locale_order(value)) "true",
    groups = if (inherits(value, "grouped_df")) {
      json_array(quoted(setdiff(names(attr(value, "groups")), ".rows")))
    },
    fields = fields
  )
}

KEPT_ATTRIBUTES <- c("names", "dim", "dimnames", "levels", "class")

# The data in a value. What is not data, such as a model's environment, becomes a marker.
data_in <- function(value, depth = 8) {
  kind <- kind_of(value)
  if (kind == "null") return(NULL)
  if (inherits(value, "unmade")) return(value)
  if (kind %in% c("function", "formula", "plot", "other") || depth == 0)
    return(structure(NA, class = "opaque"))
  kept <- attributes(value)[intersect(KEPT_ATTRIBUTES, names(attributes(value)))]
  if (kind == "frame") kept$row.names <- .row_names_info(value, 0L)
  if (typeof(value) == "list") value <- lapply(unclass(value), data_in, depth - 1)
  if (is.character(value) && length(value) > 50) {  # Python reads numbers much faster than text.
    kept$texts <- unique(as.vector(value))
    value <- match(value, kept$texts)
  }
  `attributes<-`(value, kept)
}

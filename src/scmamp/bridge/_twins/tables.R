# Reading, filtering, summarising and typesetting tables, from what each should do.

# The positions of columns that are given by number, by name, or by the name that R makes of it.
positions <- function(frame, wanted) {
  if (!is.character(wanted)) return(as.integer(wanted))
  found <- match(wanted, names(frame))
  sort(ifelse(is.na(found), match(wanted, make.names(names(frame))), found))
}

# A frame's names apart from its columns, as the mirrors compare them.
apart <- function(frame) list(names = names(frame), columns = unname(as.list(frame)))

# Files as one frame, in the first format under which the columns of `results` are numbers.
read.files <- function(paths, results, col.names, options) {
  formats <- list(c(",", "."), c(";", ","), c(";", "."), c("\t", "."), c("\t", ","))
  gaps <- list("NA", c("NA", "N/A", "n/a", "?", "-"))
  for (skip in 0:3) for (missing in gaps) for (format in formats) {
    settings <- list(sep = format[1], dec = format[2], header = is.null(col.names), skip = skip,
                     na.strings = missing, check.names = FALSE, encoding = "UTF-8")
    settings$col.names <- col.names
    settings[names(options)] <- options
    settings$stringsAsFactors <- FALSE
    frame <- tryCatch({
      parts <- lapply(paths, function(path) do.call(read.csv, c(list(path), settings)))
      structure(do.call(rbind, parts), rows = vapply(parts, nrow, 0L))
    }, error = function(e) NULL)
    at <- if (!is.null(frame)) positions(frame, results)
    usable <- length(at) == length(results) && all(at <= length(frame))
    if (usable && all(vapply(frame[at], is.numeric, NA))) {
      return(setNames(frame, replace(names(frame), names(frame) == "", "X")))
    }
  }
  cannot("R's read.csv does not read this format.")
}

# The files that match the pattern, and beside each row the parts of its file's name.
read.folder <- function(directory, names, pattern, ...) {
  files <- sort(list.files(directory, pattern), method = "radix")
  files <- files[!dir.exists(file.path(directory, files))]
  frame <- read.files(file.path(directory, files), ...)
  parts <- do.call(rbind, regmatches(files, regexec(pattern, files)))
  fields <- parts[rep(seq_along(files), attr(frame, "rows")), 1 + seq_along(names), drop = FALSE]
  list(fields = setNames(as.data.frame(fields), names), frame = frame)
}

results.last <- function(frame, results) {
  at <- positions(frame, results)
  cbind(frame[-at], frame[at])
}

# One column for each algorithm. The runs of one problem are paired in their order.
spread <- function(frame, algorithm, value) {
  described <- frame[setdiff(names(frame), c(algorithm, value))]
  problem <- do.call(paste, c(list(character(nrow(frame))), described, sep = "\r"))
  run <- ave(seq_along(problem), problem, frame[[algorithm]], FUN = seq_along)
  row <- paste(problem, run)
  first <- which(!duplicated(row))
  first <- first[order(match(problem[first], problem))]
  wide <- described[first, , drop = FALSE]
  for (name in unique(as.character(frame[[algorithm]]))) {
    own <- frame[[algorithm]] == name
    wide[[name]] <- frame[[value]][own][match(row[first], row[own])]
  }
  wide
}

# The rows in which the condition holds, each seen by itself. Text that meets a number is read as one.
filtered <- function(data, condition, remove.cols) {
  columns <- lapply(data, function(column) if (is.factor(column)) as.character(column) else column)
  as.met <- function(a, b) if (is.character(a) && is.numeric(b)) as.numeric(a) else a
  operators <- sapply(c("<", "<=", ">", ">=", "==", "!=", "%in%"), function(name) {
    function(a, b) get(name, baseenv())(as.met(a, b), as.met(b, a))
  })
  scope <- list2env(c(operators, True = TRUE, False = FALSE), parent = baseenv())
  named <- c(columns, setNames(columns, make.names(names(columns))))
  holds <- function(row) isTRUE(eval(str2lang(condition), lapply(named, `[`, row), scope))
  kept <- Filter(holds, seq_len(nrow(data)))
  data[kept, setdiff(seq_along(data), positions(data, remove.cols)), drop = FALSE]
}

summarised <- function(data, fun, group.by, ignore, na.rm, further) {
  keys <- positions(data, group.by)
  numeric <- which(vapply(data, function(column) is.numeric(column) || is.logical(column), NA))
  values <- data[setdiff(numeric, c(keys, positions(data, ignore)))]
  summary <- function(x) unname(do.call(fun, c(list(if (na.rm) x[!is.na(x)] else x), further)))
  if (!length(keys)) return(sapply(values, summary))
  group <- do.call(paste, c(unname(data[keys]), sep = "\r"))
  rows <- split(seq_along(group), factor(group, unique(group)))
  found <- lapply(values, function(x) unlist(lapply(unname(rows), function(at) summary(x[at]))))
  first <- rep(vapply(rows, min, 0L), each = length(found[[1]]) / length(rows))
  apart(c(as.list(data[first, keys, drop = FALSE]), found))
}

masked <- function(data, find, th, by) {
  values <- if (is.data.frame(data)) as.matrix(data) else data
  if (find %in% c("max", "min")) {
    scope <- if (!is.matrix(values) || by == "mat") 0 * seq_along(values)
             else if (by == "row") row(values) else col(values)
    th <- ave(c(values), c(scope), FUN = function(x) suppressWarnings(get(find)(x, na.rm = TRUE)))
  }
  found <- get(switch(find, ge = ">=", le = "<=", gt = ">", lw = "<", "=="))(values, th)
  unname(found & !is.na(found))
}

# R's writeTabular takes all that looks like a number for one. Behind this mark, nothing does.
MARK <- "\u2063"

# The table as marked text: each number formatted once, and labels as they are unless `r.compat`.
as.marked <- function(table, format, digits, r.compat) {
  if (format == "fg" && any(digits == 0)) cannot("R's formatC cuts such numbers short.")
  frame <- as.data.frame(table)
  digits <- tail(rep_len(digits, max(length(digits), ncol(frame))), ncol(frame))
  kind <- vapply(frame, function(column) is.numeric(column) + 2 * is.logical(column), 0)
  words <- function(text) if (r.compat) text else ifelse(is.na(text), NA, paste0(MARK, text))
  cells <- Map(function(column, places, is.number) {
    if (!is.number) return(words(as.character(column)))
    if (format == "s") return(ifelse(is.na(column), NA, paste0(MARK, column + 0)))
    x <- if (places < 15) as.numeric(sprintf("%.15g", as.numeric(column))) else column
    text <- if (format != "d") formatC(x + 0, digits = places, format = format)
            else formatC(round(x) + 0, width = places + 1, digits = 0, format = "f")
    ifelse(is.na(column), NA, paste0(MARK, text))
  }, frame, digits, kind == 1 | (all(kind > 0) & any(kind == 1)))
  labels <- lapply(dimnames(table), function(names) if (!is.null(names)) words(names))
  matrix(unlist(cells), nrow(frame), ncol(frame), dimnames = labels)
}

# R's lines without the marks, and with a type for each column if several are given.
unmarked <- function(typeset, align, pattern) {
  lines <- gsub(MARK, "", typeset$lines, fixed = TRUE)
  opening <- grep("^\\\\begin\\{tabular\\}", lines)[1]
  if (length(align) > 1) for (type in align) {
    lines[opening] <- sub("?", type, lines[opening], fixed = TRUE)
  }
  numbers <- regmatches(lines, gregexpr(pattern, lines, perl = TRUE))
  list(lines = lines, numbers = as.character(unlist(numbers)))
}

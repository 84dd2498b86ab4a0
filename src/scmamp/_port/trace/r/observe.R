# What the rewritten study calls as it runs.

MOST_PART_BYTES <- 2e6   # A larger value is kept only if it is assigned.
bytes_left <- 3e8
current <- NULL          # The innermost watched node that is running.
unmade <- structure(list(), class = "unmade")

see <- function(id, code) {
  node <- nodes[[as.character(id)]]
  node$started <- node$started + 1L
  outer <- current
  current <<- node
  on.exit(current <<- outer)
  if (node$started > MOST_RUNS) return(code)
  caller <- parent.frame()
  look_up(node$before, caller)
  state <- globalenv()$.Random.seed
  result <- if (node$name %in% unmakeable) made_or_not(node, withVisible(code), caller)
            else withVisible(code)
  value <- result$value
  if (!is.null(seeded) && !identical(state, globalenv()$.Random.seed)) node$drew <- TRUE
  if (length(node$spellings)) value <- respelled(value, node)
  look_up(node$variables, caller)
  if (!node$ended) node$package <- package_of(node$f, caller)
  node$ended <- node$ended + 1L
  node$visible <- result$visible
  kept <- if (is.null(node$target)) value else get0(node$target, caller)
  note_shape(node, kept)
  keep(node, kept, !is.null(node$target))
  if (result$visible) value else invisible(value)
}

look_up <- function(variables, where) {
  for (i in seq_along(variables)) {
    name <- names(variables)[i]
    if (name == "..." || !exists(name, where)) next
    node <- nodes[[as.character(variables[[i]])]]
    if (is_missing(name, where)) next
    value <- get(name, where)
    if (!node$ended && is.function(value)) node$package <- package_of(as.name(name), where)
    node$ended <- node$ended + 1L
    note_shape(node, value)
    if (node$ended == 1L && !is.function(value) && is_from_package(name, where)) keep(node, value, TRUE)
  }
}

home_of_variable <- function(name, where) {
  while (!exists(name, where, inherits = FALSE)) where <- parent.env(where)
  where
}

# An argument that was not given, or that its function takes as code, has no value.
is_missing <- function(name, where) {
  !identical(home_of_variable(name, where), globalenv()) &&
    inherits(tryCatch(suppressWarnings(get(name, where)), error = identity), "error")
}

is_from_package <- function(name, where) {
  startsWith(environmentName(home_of_variable(name, where)), "package:")
}

package_of <- function(f, where) {
  if (is.call(f)) return(if (head_of(f) %in% c("::", ":::")) as.character(f[[2]]) else "")
  found <- if (is.name(f)) get0(as.character(f), where, mode = "function")
  if (is.null(found)) return("")
  if (is.primitive(found)) return("base")
  owner <- topenv(environment(found))
  if (isNamespace(owner)) getNamespaceName(owner)[[1]] else "own"
}

# Describing a value takes long, so a loop's later values are described only if they look new.
note_shape <- function(node, value) {
  outline <- c(typeof(value), oldClass(value)[1], min(length(value), 2L), is.null(names(value)),
               length(dim(value)), is.atomic(value) && anyNA(value))
  if (node$ended > 6L && identical(outline, node$outline)) return()
  node$outline <- outline
  node$shapes <- union(node$shapes, shape_of(value))
}

# data.table changes a table in place, so one that is kept must be copied.
snapshot <- function(value) {
  if (inherits(value, "data.table") && isNamespaceLoaded("data.table")) data.table::copy(value)
  else value
}

keep <- function(node, value, is_assigned) {
  if (isTRUE(node$overflowed)) return()
  is_data <- is.atomic(value) || is.data.frame(value) || (is.list(value) && !is.object(value))
  bytes <- if (is_data) as.numeric(utils::object.size(value)) else 1000
  if (bytes > bytes_left || (bytes > MOST_PART_BYTES && !is_assigned)) {
    node$overflowed <- TRUE
    return()
  }
  bytes_left <<- bytes_left - bytes
  node$values <- c(node$values, list(snapshot(value)))
}

# R names data and columns after the code that gave them, which must be the study's own.
respelled <- function(value, node) {
  for (pair in node$spellings) {
    if (is.data.frame(value)) {
      texts <- vapply(pair, function(code) deparse(code)[1], "")
      at <- names(value) == make.names(texts[1])
      if (any(at)) names(value)[at] <- make.names(texts[2])
    } else if (is.list(value) && is.character(value[["data.name"]])) {
      for (spell in list(deparse1, function(code) deparse(code)[1]))
        value$data.name <- gsub(spell(pair[[1]]), spell(pair[[2]]), value$data.name, fixed = TRUE)
    }
  }
  value
}

# Calls that R cannot make ----------------------------------------------------------------------

unmakeable <- setdiff(sub(".*::", "", mirrored), c("summary", "plot"))
ABSENT <- "could not find function|there is no package called|is defunct|Rgraphviz"

# A call that only this installation cannot make gives a placeholder, and the study goes on.
made_or_not <- function(node, code, caller) {
  announced <- count
  callCC(function(leave) withCallingHandlers(code, error = function(e) {
    message <- conditionMessage(e)
    is_absent <- inherits(e, c("defunctError", "packageNotFoundError")) || grepl(ABSENT, message)
    if (!is_absent || !identical(current, node)) return()
    node$unmade <- message
    if (count == announced) {
      name <- grep(paste0("::", node$name, "$"), mirrored, value = TRUE)[1]
      id <- announce(list(name = name))
      save_as(list(error = message), paste0(id, "-value.rds"))
    }
    failure <<- message
    leave(list(value = unmade, visible = TRUE))
  }))
}

for (generic in c("$", "[", "[[", "Ops", "Math", "summary", "t", "as.matrix"))
  registerS3method(generic, "unmade", function(...) unmade, baseenv())
registerS3method("print", "unmade", function(x, ...) cat("(R could not make this call.)\n"),
                 baseenv())

# Saving ----------------------------------------------------------------------------------------

save_observations <- function() {
  for (node in as.list(nodes)) {
    if (is.null(node$package) && !is.null(node$f)) node$package <- package_of(node$f, globalenv())
    if (length(node$values)) save_as(lapply(node$values, data_in), paste0("node-", node$id, ".rds"))
    writeLines(useBytes = TRUE, con = records, paste0(json_object(
      record = '"node"', id = node$id, started = node$started, ended = node$ended,
      kept = length(node$values), watched = flag(node$watched), drew = flag(node$drew),
      visible = flag(node$visible),
      package = if (length(node$package)) quoted(node$package),
      unmade = if (length(node$unmade)) quoted(node$unmade),
      shapes = json_array(node$shapes)), ","))
  }
  record("end", collates = flag(is_locale_order(c("a", "B"))))
}

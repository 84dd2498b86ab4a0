# Running the study's files, statement by statement.

statement <- NULL          # The place and the node of the top-level statement that is running.
workspace <- list()        # The study's variables after the last statement.
missing_packages <- character()
sourcing <- 0             # How many calls of source() are running.
sourced <- list()

lines_of <- function(path) {
  lines <- readLines(path, warn = FALSE, encoding = "UTF-8")
  if (!all(validUTF8(lines))) lines <- iconv(lines, "latin1", "UTF-8")
  lines <- sub("^\ufeff", "", lines)
  uses <<- uses | c(any(grepl("data[.]table|fread", lines)),
                    any(grepl("make(PSOCK)?[Cc]luster|%dopar%|multisession", lines)))
  lines
}

# `parent` is the node of the call of source() that runs these lines.
run_lines <- function(code, file, first = 1, tolerant = FALSE, parent = NULL, where = globalenv()) {
  code <- c(character(first - 1), code)
  source <- srcfilecopy(file, code)
  parsed <- parse(text = code, srcfile = source, keep.source = TRUE)
  tokens <- utils::getParseData(source)
  for (i in which(tokens$token == "COMMENT"))
    record("comment", file = quoted(file), line = tokens$line1[i], text = quoted(tokens$text[i]))
  for (expression in as.list(parsed)) note_functions(expression)
  # A file that is sourced again keeps its nodes.
  earlier <- Find(function(one) identical(one$key, c(file, code)), sourced)
  parts <- if (is.null(earlier)) new.env() else earlier$parts
  if (!is.null(parent)) sourced[[length(sourced) + 1]] <<- list(key = c(file, code), parts = parts)
  for (i in seq_along(parsed)) {
    place <- place_of(attr(parsed, "srcref")[[i]])
    if (is.null(parts[[as.character(i)]]))
      parts[[as.character(i)]] <- c(id = node_count + 1L, rewritten(parsed[[i]], place, alone = TRUE))
    run_statement(parsed[[i]], parts[[as.character(i)]], place, tolerant, parent, where)
  }
}

run_statement <- function(code, part, place, tolerant, parent, where) {
  outer <- statement
  id <- part$id
  statement <<- c(place, id = id)
  last_missing <<- NULL
  record("statement", node = part$json, place = place_json(place), parent = parent)
  error <- callCC(function(leave) withCallingHandlers({
    shown <- withVisible(eval(part$code, where))
    if (shown$visible && is.null(parent)) print(shown$value)
    NULL
  }, error = function(e) if (tolerant || can_go_on(code, remember(e))) leave(remember(e))))
  if (!is.null(error)) message("Error: ", error)
  if (!is.null(error)) record("failed", statement = id, error = quoted(error))
  if (identical(where, globalenv())) note_changes(id)
  statement <<- outer
}

# The study goes on after a statement that needs what this R lacks, unless that would leave a
# variable with a value that it should not have.
can_go_on <- function(code, message) {
  is_unmade <- function(name) inherits(get0(name, globalenv()), "unmade")
  lacks <- (length(missing_packages) && grepl("could not find function", message)) ||
    grepl("there is no package called", message) || any(vapply(all.vars(code), is_unmade, NA))
  is_new <- head_of(code) %in% ASSIGNING && is.name(code[[2]]) &&
    !exists(as.character(code[[2]]), globalenv(), inherits = FALSE)
  lacks && (is_new || !any(c(ASSIGNING, ":=", "source", own_functions) %in% all.names(code)))
}

# The variables that a statement changed, in case it has to be frozen as a whole.
note_changes <- function(id) {
  now <- as.list(globalenv())
  is_changed <- function(name) {
    !name %in% names(workspace) || !identical(now[[name]], workspace[[name]])
  }
  changed <- lapply(now[Filter(is_changed, sort(as.character(names(now))))], snapshot)
  workspace <<- c(workspace[setdiff(intersect(names(workspace), names(now)), names(changed))], changed)
  for (name in names(changed)) {
    node <- new_node(statement)
    node$started <- node$ended <- 1L
    note_shape(node, changed[[name]])
    if (!identical(nodes[[as.character(id)]]$target, name)) keep(node, changed[[name]], TRUE)
    record("change", statement = id, name = quoted(name), node = node$id)
  }
}

# Stand-ins -------------------------------------------------------------------------------------

skip <- function(id) {
  node <- nodes[[as.character(id)]]
  record("skipped", place = place_json(node$place), what = quoted(node$text))
  invisible()
}

source_file <- function(id, file, local = FALSE, chdir = FALSE, ...) {
  where <- if (isTRUE(local)) parent.frame() else if (is.environment(local)) local else globalenv()
  lines <- lines_of(file)
  if (chdir) home <- setwd(dirname(file))
  sourcing <<- sourcing + 1
  on.exit({
    sourcing <<- sourcing - 1
    if (chdir) setwd(home)
  })
  run_lines(lines, basename(file), parent = id, where = where)
  invisible()
}

TIDYVERSE <- c("ggplot2", "tibble", "tidyr", "readr", "purrr", "dplyr", "stringr", "forcats")

# A package that is missing stops the study only where one of its functions is needed.
attach_package <- function(id, package, character.only = FALSE, lib.loc = NULL, ...) {
  name <- if (character.only) package else as.character(substitute(package))
  is_installed <- function(name) nzchar(system.file(package = name))
  if (!is_installed(name)) {
    missing_packages <<- union(missing_packages, name)
    record("skipped", place = place_json(nodes[[as.character(id)]]$place), package = quoted(name),
           what = quoted(sprintf("library(%s), which is not installed", name)))
  }
  for (one in Filter(is_installed, c(name, if (name == "tidyverse") TIDYVERSE)))
    library(one, character.only = TRUE)
  invisible(is_installed(name))
}

# Scripts ask these where they are, and whether they are the main program.
command_arguments <- function(id, trailingOnly = FALSE) {
  if (trailingOnly) return(arguments)
  c("R", "--no-echo", "--no-restore", paste0("--file=", study),
    if (length(arguments)) c("--args", arguments))
}

seeded <- NULL  # The last seed, and the generator's state right after it was set.

set_seed <- function(id, seed, ...) {
  set.seed(seed, ...)
  seeded <<- if (!...length()) list(seed = as.integer(seed), state = globalenv()$.Random.seed)
  invisible()
}

frame_count <- function(id) if (identical(parent.frame(), globalenv())) 4L * sourcing else 1L

replaced <- lapply(c(
  source = ".port_source", library = ".port_library", require = ".port_library",
  commandArgs = ".port_arguments", sys.nframe = ".port_frames", set.seed = ".port_seed",
  getActiveDocumentContext = ".port_editor", getSourceEditorContext = ".port_editor"
), as.name)

# R searches this environment from anywhere, and a study does not clear it.
list2env(envir = as.environment("Autoloads"), list(
  .port_see = see, .port_path = locate, .port_skip = skip, .port_source = source_file,
  .port_library = attach_package, .port_arguments = command_arguments, .port_frames = frame_count,
  .port_seed = set_seed, .port_editor = function(id) list(path = study)
))

# Documents -------------------------------------------------------------------------------------

# A chunk's option: from its "#|" lines, its header, the document's options, or else the default.
chunk_option <- function(name, header, code, front, default) {
  is_on <- function(line) !grepl("[:=] *(false|FALSE|F|no)\\b", line)
  piped <- grep(paste0("^#\\| *", name, " *[:=]"), code, value = TRUE)
  if (length(piped)) return(is_on(piped[1]))
  given <- regmatches(header, regexec(paste0("[ ,]", name, " *= *(.*)\\}"), header))[[1]]
  if (length(given)) return(eval(str2lang(sprintf("alist(%s)", given[2]))[[2]], globalenv()))
  if (isNamespaceLoaded("knitr") && !identical(knitr::opts_chunk$get(name), default))
    return(knitr::opts_chunk$get(name))
  for_all <- grep(paste0("^ +", name, ": "), front, value = TRUE)
  if (length(for_all)) is_on(for_all[1]) else default
}

run_document <- function(lines, file) {
  # rmarkdown stops at an error, where knitr alone would not.
  if (requireNamespace("knitr", quietly = TRUE)) knitr::opts_chunk$set(error = FALSE)
  front <- if (identical(lines[1], "---")) lines[seq_len(match("---", lines[-1], 0))]
  if (any(front == "params:")) {
    values <- lapply(knitr::knit_params(lines), `[[`, "value")
    run_lines(paste("params <-", deparse1(values)), file, match("params:", lines))
  }
  i <- length(front)
  while ((i <- i + 1) <= length(lines)) {
    fence <- regmatches(lines[i], regexec("^([\t >]*)(```+) *(\\{.*\\})? *", lines[i]))[[1]]
    if (!length(fence)) {
      if (grepl("^#+ ", lines[i]))
        record("comment", file = quoted(file), line = i, text = quoted(lines[i]))
      inline <- regmatches(lines[i], gregexpr("`r +[^`]+`", lines[i]))[[1]]
      for (code in gsub("^`r +|`$", "", inline)) run_lines(code, file, i)
      next
    }
    ends <- grep(paste0("^[\t >]*", fence[3], "`* *$"), lines)
    last <- c(ends[ends > i], length(lines) + 1)[1]
    code <- lines[seq_len(last - i - 1) + i]
    code <- ifelse(startsWith(code, fence[2]), substring(code, nchar(fence[2]) + 1), code)
    if (grepl("^\\{[rR][ ,}]", fence[4])) {
      option <- function(name, default) chunk_option(name, fence[4], code, front, default)
      children <- if (grepl("[ ,]child *=", fence[4])) option("child", NULL)
      if (!isFALSE(option("eval", TRUE))) {
        for (child in children) run_document(lines_of(child), basename(child))
        run_lines(code, file, i + 1, isTRUE(option("error", FALSE)))
      }
    }
    i <- last
  }
}

run_study <- function() {
  options(keep.source = TRUE, keep.parse.data = TRUE, device = function(...) grDevices::pdf(NULL))
  reg.finalizer(nodes, function(nodes) save_observations(), onexit = TRUE)
  run <- if (grepl("[.][rq]md$", study, ignore.case = TRUE)) run_document else run_lines
  withCallingHandlers(run(lines_of(study), basename(study)), error = function(e) {
    record("stopped", error = quoted(remember(e)), statement = statement$id,
           place = if (length(statement)) place_json(statement),
           missing = if (length(last_missing)) quoted(last_missing))
  })
}

# Runs a study with the statistical functions traced, and saves each call that the study makes.
#
# SCMAMP_PORT_STUDY is the script. SCMAMP_PORT_FOLDER holds `mirrored`, the qualified names of the
# functions that can be ported. Into it go `index`, with one line for each call; ID-call.rds and
# ID-value.rds; and `stopped.rds` if the study fails. Each is written at once, so that it survives
# a crash. Nothing here is visible from the study's workspace, or draws a random number.
local(envir = new.env(parent = baseenv()), {

study <- Sys.getenv("SCMAMP_PORT_STUDY")
folder <- Sys.getenv("SCMAMP_PORT_FOLDER")
mirrored <- readLines(file.path(folder, "mirrored"))
summaries <- readLines(file.path(folder, "summaries"))
count <- 0       # Calls saved so far.
open <- NULL     # The mirrored call that is running.
statement <- NULL  # The srcref of the top-level statement that is running.
failure <- NULL  # The message of the open call's error.

save_as <- function(value, name) saveRDS(value, file.path(folder, name), compress = FALSE)

announce <- function(call) {
  count <<- count + 1
  id <- paste(Sys.getpid(), count, sep = "-")
  if (!is.null(call$path)) {  # The file may be gone or changed by the end.
    dir.create(file.path(folder, id))
    file.copy(call$path, file.path(folder, id), recursive = TRUE, copy.mode = FALSE)
  }
  save_as(call, paste0(id, "-call.rds"))
  cat(paste0(id, "\n"), file = file.path(folder, "index"), append = TRUE)
  id
}

# Which calls are the study's, and where ------------------------------------------------------

mentions <- function(text, name) {
  grepl(paste0("(?<![\\w.])\\Q", name, "\\E(?![\\w.])"), text, perl = TRUE)
}

# A package that names a function calls it for its own ends. One that was handed it, as lapply or
# purrr::map is, calls it for the study.
is_internal <- function(name, frame) {
  parents <- sys.parents()
  while (parents[frame] > 0 && parents[frame] < frame) {
    frame <- parents[frame]
    owner <- topenv(sys.frame(frame))
    if (!isNamespace(owner)) break
    if (!isBaseNamespace(owner) && any(mentions(deparse(body(sys.function(frame))), name)))
      return(TRUE)
  }
  FALSE
}

# The innermost line that names the function, or else the innermost statement.
place_of <- function(name) {
  refs <- c(Filter(Negate(is.null), lapply(rev(sys.calls()), attr, "srcref")), list(statement))
  texts <- lapply(refs, as.character)
  hits <- vapply(texts, function(text) match(TRUE, mentions(sub("^\\s*#.*", "", text), name)), 0L)
  best <- c(which(!is.na(hits)), 1)[1]
  offset <- if (is.na(hits[best])) 0L else hits[best] - 1L
  list(file = basename(attr(refs[[best]], "srcfile")$filename), line = refs[[best]][1] + offset,
       code = texts[[best]][(offset + 1):length(texts[[best]])])
}

# Arguments -----------------------------------------------------------------------------------

lookup <- function(qualified) {
  parts <- strsplit(qualified, "::", fixed = TRUE)[[1]]
  if (isNamespaceLoaded(parts[1])) get0(parts[2], asNamespace(parts[1]), inherits = FALSE)
}

# Dates become text, and a function becomes its name, or NA if Python has no counterpart of it.
portable <- function(value, top = TRUE) {
  if (is.function(value) && top) {
    known <- Filter(function(name) identical(lookup(name), value), c(summaries, mirrored))
    return(structure(c(known, NA_character_)[1], class = "r.function"))
  }
  if (inherits(value, c("Date", "POSIXt", "difftime"))) return(format(value))
  if (!is.list(value) || isS4(value)) return(value)
  items <- unclass(value)
  items[] <- lapply(items, portable, FALSE)
  `oldClass<-`(items, oldClass(value))
}

# Text labels become a factor if the locale orders them otherwise than Python does, since their
# order decides the control, a direction and the layout.
in_study_order <- function(labels) {
  if (!is.character(labels) || !is.null(dim(labels))) return(labels)
  found <- unique(labels)
  if (identical(sort(found), sort(found, method = "radix"))) labels else factor(labels)
}

argument <- function(name, value, code = NULL) {
  code <- if (is.language(code)) deparse(code, width.cutoff = 200, nlines = 1) else ""
  list(name = name, value = value, code = code)
}

# The arguments that were given, as the function or its method names them.
arguments_of <- function(frame, package, name) {
  inside <- function(...) eval(as.call(list(...)), frame)
  f <- lookup(paste0(package, "::", name))
  given <- setdiff(names(formals(f)), "...")
  given <- Filter(function(n) !inside(quote(missing), as.name(n)), given)
  codes <- lapply(given, function(n) inside(quote(substitute), as.name(n)))
  dots <- if ("..." %in% names(formals(f))) as.list(inside(quote(substitute), quote(list(...))))[-1]
  labels <- c(given, if (is.null(names(dots))) character(length(dots)) else names(dots))
  codes <- c(codes, unname(dots))
  value_at <- function(i) {
    if (i <= length(given)) get(given[i], frame) else inside(quote(...elt), i - length(given))
  }
  present <- which(!vapply(codes, identical, NA, quote(expr = )))
  if (length(present) && "UseMethod" %in% all.names(body(f))) {
    first <- c(which(labels %in% c(names(formals(f))[1], "formula")), present)[1]
    labels[present] <- method_labels(package, name, value_at(first), labels[present])
  }
  lazy <- labels == "subset" & "formula" %in% labels
  found <- lapply(present, function(i) argument(labels[i], if (!lazy[i]) value_at(i), codes[[i]]))
  names(found) <- labels[present]
  for (label in intersect(names(found), c("g", "groups", "blocks")))
    found[[label]]["value"] <- list(in_study_order(found[[label]]$value))
  if (inherits(found$x$value, "aov"))
    return(c(model_arguments(stats::formula(found$x$value), found$x$value$model), found[-1]))
  if (is.null(found$formula)) return(found)
  subset <- if (any(lazy)) codes[[which(lazy)]]
  spent <- c("formula", "data", "subset")
  if (identical(found$na.action$value, stats::na.omit)) spent <- c(spent, "na.action")
  c(model_arguments(found$formula$value, found$data$value, found$data$code, subset),
    found[!names(found) %in% spent])
}

# A method matches positions and abbreviations anew, and hands the rest to the default method.
method_labels <- function(package, name, object, labels) {
  method_for <- function(class) utils::getS3method(name, class, TRUE, asNamespace(package))
  method <- Find(Negate(is.null), lapply(c(class(object), "default"), method_for))
  if (is.null(method)) return(labels)
  if (!"formula" %in% labels) labels[1] <- names(formals(method))[1]
  numbered <- as.call(c(as.name(name), `names<-`(as.list(seq_along(labels)), labels)))
  matched <- unlist(as.list(match.call(method, numbered))[-1])
  labels[matched] <- names(matched)
  options <- setdiff(names(formals(method_for("default"))), c(labels, "..."))
  full <- options[pmatch(labels, options)]
  ifelse(is.na(full) | labels %in% names(formals(method)), labels, full)
}

# A formula as text, and a table with a column for each of its terms.
model_arguments <- function(formula, data, code = "", subset = NULL) {
  if (is.matrix(data)) data <- as.data.frame(data)
  columns <- list()
  text_of <- function(term) {
    head <- if (is.call(term)) deparse1(term[[1]]) else ""
    if (head %in% c("~", "|"))
      return(paste(vapply(as.list(term)[-1], text_of, ""), collapse = paste("", head, "")))
    if (head == "Pair") return(sprintf("Pair(%s, %s)", text_of(term[[2]]), text_of(term[[3]])))
    if (head %in% c("+", "*", ":", "-", "/") && length(columns)) return(deparse1(term))
    if (is.numeric(term)) return(format(term))
    label <- gsub("`", "", deparse1(term))
    columns[[label]] <<-
      if (label %in% names(data)) data[[label]] else eval(term, data, environment(formula))
    if (make.names(label) == label) label else paste0("`", label, "`")
  }
  text <- text_of(as.call(as.list(unclass(formula))))
  if (!is.data.frame(data) || !all(names(columns) %in% names(data)))
    data <- c(columns, as.list(data))
  keep <- eval(subset, data, environment(formula))
  if (!is.data.frame(data)) data <- list2DF(lapply(columns, unname))
  if (is.logical(keep)) keep <- which(keep)
  if (!is.null(keep)) data <- data[keep, , drop = FALSE]
  for (label in names(columns)) data[[label]] <- in_study_order(data[[label]])
  list(formula = argument("formula", text),
       data = list(name = "data", value = data, code = c(code, "")[1]))
}

# Tracing -------------------------------------------------------------------------------------

enter <- function(package, name, shown) {
  frame <- parent.frame()
  if (!is.null(open) && any(vapply(sys.frames(), identical, NA, open$frame))) return()
  if (is_internal(shown, sys.parent())) return()
  call <- c(list(name = paste0(package, "::", shown)), place_of(shown))
  if (name == "summary.PMCMR") call$name <- "base::summary"
  if (!call$name %in% mirrored) return(announce(call))
  found <- arguments_of(frame, package, name)
  call$arguments <- lapply(unname(found), function(a) replace(a, "value", list(portable(a$value))))
  path <- if (startsWith(name, "read")) c(found$file$value, found$directory$value)
  if (is.character(path) && isTRUE(file.exists(path))) call$path <- normalizePath(path)
  failure <<- NULL
  open <<- list(frame = frame, id = announce(call))
}

leave <- function(value) {
  if (!identical(parent.frame(), open$frame)) return()
  failed <- identical(value, leave)
  if (failed || inherits(value, "gg")) value <- NULL
  error <- if (failed) c(failure, "The call raised an error, which the study caught.")[1]
  save_as(list(value = portable(value, FALSE), error = error), paste0(open$id, "-value.rds"))
  open <<- NULL
}

remember <- function(error) failure <<- conditionMessage(error)

# `code`, with `hook` set again after each on.exit, which would replace it.
keeping <- function(hook, code) {
  if (identical(code[[1]], quote(on.exit))) return(call("{", code, hook))
  for (i in seq_along(code))
    if (is.call(code[[i]]) && "on.exit" %in% all.names(code[[i]]))
      code[[i]] <- keeping(hook, code[[i]])
  code
}

# The hooks go into the function's own body, so that it sees its call and its caller as before.
instrument <- function(package, name, shown = name) {
  f <- lookup(paste0(package, "::", name))
  if (!is.function(f) || isS4(f) || !is.call(body(f))) return()
  hook <- bquote(on.exit(.(leave)(returnValue(.(leave))), add = TRUE))
  work <- keeping(hook, body(f))
  # UseMethod cannot stand inside a handler, so only a generic's uncaught errors are seen.
  if (package == "scmamp") work <- bquote(withCallingHandlers(.(work), error = .(remember)))
  body(f) <- call("{", as.call(list(enter, package, name, shown)), hook, work)
  attached <- paste0("package:", package)
  homes <- c(asNamespace(package), if (attached %in% search()) as.environment(attached),
             baseenv()$.__S3MethodsTable__.)
  for (home in Filter(function(home) exists(name, home, inherits = FALSE), homes)) {
    locked <- bindingIsLocked(name, home)
    unlockBinding(name, home)
    assign(name, f, home)
    if (locked) lockBinding(name, home)
  }
}

# Functions without a mirror are traced too, so that the report can name them.
instrument_package <- function(package, ...) {
  exports <- getNamespaceExports(package)
  tests <- c(grep("[.]test$", exports, value = TRUE), "p.adjust", "aov", "anova", "TukeyHSD")
  names <- switch(package, stats = tests, graphics = c("hist", "boxplot", "barplot"),
                  ggplot2 = c("ggplot", "ggsave"), xtable = "xtable", knitr = "kable", exports)
  for (name in names) instrument(package, name)
  if (package == "graphics") instrument(package, "plot.default", "plot")
  if (package == "PMCMRplus") {
    instrument(package, "summary.PMCMR", "summary")
    instrument(package, "plot.PMCMR", "plot")
  }
}

traced <- c("stats", "graphics", "scmamp", "PMCMRplus", "PMCMR", "ggplot2", "xtable", "knitr")
for (package in traced) {
  if (isNamespaceLoaded(package)) instrument_package(package)
  else setHook(packageEvent(package, "onLoad"), instrument_package)
}

# Running -------------------------------------------------------------------------------------

if (Sys.getlocale("LC_CTYPE") == "C") suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
lines <- readLines(study, warn = FALSE, encoding = "UTF-8")
if (!all(validUTF8(lines))) lines <- iconv(lines, "latin1", "UTF-8")
lines <- sub("^\ufeff", "", lines)

# Scripts ask these two where they are, and whether they are the main program.
depth <- 0
attach(name = "scmamp:port", warn.conflicts = FALSE, list(
  commandArgs = function(trailingOnly = FALSE) {
    given <- base::commandArgs(trailingOnly)
    replace(given, startsWith(given, "--file="), paste0("--file=", study))
  },
  sys.nframe = function() length(sys.calls()) - 1L - depth
))

run <- function(code, first = 1, tolerant = FALSE) {
  code <- c(character(first - 1), code)
  statement <<- NULL
  parsed <- parse(text = code, srcfile = srcfilecopy(basename(study), code), keep.source = TRUE)
  show <- function(expression) {
    depth <<- base::sys.nframe() + 3L
    shown <- withVisible(eval(expression, globalenv()))
    if (shown$visible) print(shown$value)
  }
  for (i in seq_along(parsed)) {
    statement <<- attr(parsed, "srcref")[[i]]
    if (tolerant) try(withCallingHandlers(show(parsed[[i]]), error = remember))
    else show(parsed[[i]])
  }
}

# A chunk's option: from its "#|" lines, its header, knitr's settings, or else the default.
chunk_option <- function(name, header, code, default) {
  piped <- grep(paste0("^#\\| *", name, " *[:=]"), code, value = TRUE)
  if (length(piped)) return(!grepl("[:=] *(false|FALSE|F|no)\\b", piped[1]))
  given <- regmatches(header, regexec(paste0("[ ,]", name, " *= *(.*)\\}"), header))[[1]]
  if (length(given)) return(eval(str2lang(sprintf("alist(%s)", given[2]))[[2]], globalenv()))
  if (isNamespaceLoaded("knitr") && name == "eval") knitr::opts_chunk$get(name) else default
}

run_document <- function() {
  if (any(lines == "params:") && requireNamespace("knitr", quietly = TRUE))
    assign("params", lapply(knitr::knit_params(lines), `[[`, "value"), globalenv())
  i <- 0
  while ((i <- i + 1) <= length(lines)) {
    fence <- regmatches(lines[i], regexec("^([\t >]*)(```+) *(\\{.*\\})? *", lines[i]))[[1]]
    if (!length(fence)) {
      inline <- regmatches(lines[i], gregexpr("`r +[^`]+`", lines[i]))[[1]]
      for (code in gsub("^`r +|`$", "", inline)) run(code, i)
      next
    }
    ends <- grep(paste0("^[\t >]*", fence[3], "`* *$"), lines)
    last <- c(ends[ends > i], length(lines) + 1)[1]
    code <- lines[seq_len(last - i - 1) + i]
    code <- ifelse(startsWith(code, fence[2]), substring(code, nchar(fence[2]) + 1), code)
    if (grepl("^\\{[rR][ ,}]", fence[4])) {
      if (grepl("[ ,]child *=", fence[4]))
        announce(list(name = "knitr::knit_child", file = basename(study), line = i,
                      code = lines[i]))
      if (!isFALSE(chunk_option("eval", fence[4], code, TRUE)))
        run(code, i + 1, isTRUE(chunk_option("error", fence[4], code, FALSE)))
    }
    i <- last
  }
}

options(keep.source = TRUE, device = function(...) grDevices::pdf(NULL))
withCallingHandlers(
  if (grepl("[.][rq]md$", study, ignore.case = TRUE)) run_document() else run(lines),
  error = function(e) {
    save_as(list(error = remember(e), line = statement[1]), "stopped.rds")
  }
)
invisible()

})

# Saves each statistical call that the study makes: ID-call.rds holds its arguments, and
# ID-value.rds its value or error.

mirrored_names <- sub(".*::", "", mirrored)
count <- 0       # Calls saved so far.
open <- NULL     # The mirrored call that is running.
failure <- NULL  # The message of the open call's error.

announce <- function(call) {
  count <<- count + 1
  id <- paste(Sys.getpid(), count, sep = "-")
  place <- if (is.null(current)) statement else current$place
  lines <- place$source$lines[place$first:place$last]
  name <- sub(".*::", "", call$name)
  offset <- match(TRUE, mentions(sub("^\\s*#.*", "", lines), name), 1L) - 1L
  save_as(call, paste0(id, "-call.rds"))
  record("call", id = quoted(id), name = quoted(call$name), node = current$id,
         statement = statement$id, file = quoted(place$source$filename),
         line = place$first + offset,
         code = quoted(lines[offset + 1]), seed = call$seed,
         through = if (length(call$through)) quoted(call$through))
  id
}

mentions <- function(text, name) {
  grepl(paste0("(?<![\\w.])\\Q", name, "\\E(?![\\w.])"), text, perl = TRUE)
}

# These call what the study hands them. Any other package makes a call for its own ends.
GO_BETWEENS <- c("base", "stats", "utils", "parallel", "purrr", "dplyr", "tidyr", "plyr", "rlang",
                 "magrittr", "data.table", "foreach", "mlr3misc", "future.apply")

is_internal <- function(name, frame) {
  called <- if (is.null(current)) "" else package_of(current$f, globalenv())
  if (!called %in% c("", "own", GO_BETWEENS) && current$name != name) {
    place <- current$place
    if (!any(mentions(place$source$lines[place$first:place$last], name))) return(TRUE)
  }
  parents <- sys.parents()
  while (parents[frame] > 0 && parents[frame] < frame) {
    frame <- parents[frame]
    owner <- topenv(sys.frame(frame))
    if (!isNamespace(owner)) break
    if (isBaseNamespace(owner)) next
    if (!getNamespaceName(owner) %in% GO_BETWEENS) return(TRUE)
    if (any(mentions(deparse(body(sys.function(frame))), name))) return(TRUE)
  }
  FALSE
}

# rstatix's tests are R's own, with the result in a table. The name of the one that is running.
wrapper_of <- function(name) {
  if (!is.null(current) && identical(wrappers[current$name][[1]], name))
    paste0("rstatix::", current$name)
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
  if (is.character(labels) && is.null(dim(labels)) && is_locale_order(labels)) factor(labels)
  else labels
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
  lazy <- labels %in% c("subset", "weights") & "formula" %in% labels
  found <- lapply(present, function(i) argument(labels[i], if (!lazy[i]) value_at(i), codes[[i]]))
  names(found) <- labels[present]
  for (label in intersect(names(found), c("g", "groups", "blocks")))
    found[[label]]["value"] <- list(in_study_order(found[[label]]$value))
  if (inherits(found$x$value, "aov") && package != "stats")
    return(c(model_arguments(stats::formula(found$x$value), found$x$value$model), found[-1]))
  if (is.null(found$formula)) return(found)
  if (inherits(fit <- found$formula$value, "lm")) return(model_arguments(stats::formula(fit), fit$model))
  if (is.unsorted(attr(found$formula$value, "order")))
    found$keep.order <- argument("keep.order", TRUE)
  quoted_as <- function(label) if (label %in% labels) codes[[match(label, labels)]]
  spent <- c("formula", "data", "subset", "weights")
  if (identical(found$na.action$value, stats::na.omit)) spent <- c(spent, "na.action")
  c(model_arguments(found$formula$value, found$data$value, found$data$code,
                    quoted_as("subset"), quoted_as("weights")),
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
  full <- as.character(options)[pmatch(labels, options)]
  ifelse(is.na(full) | labels %in% names(formals(method)), labels, full)
}

# A formula as text, and a table with a column for each of its terms.
model_arguments <- function(formula, data, code = "", subset = NULL, weights = NULL) {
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
  columns[["(weights)"]] <- eval(weights, data, environment(formula))
  if (!is.data.frame(data) || !all(names(columns) %in% names(data)))
    data <- c(columns, as.list(data))
  keep <- eval(subset, data, environment(formula))
  if (!is.data.frame(data)) data <- list2DF(lapply(columns, unname))
  if (is.logical(keep)) keep <- which(keep)
  if (!is.null(keep)) data <- data[keep, , drop = FALSE]
  for (label in names(columns)) data[[label]] <- in_study_order(data[[label]])
  c(list(formula = argument("formula", text),
         data = list(name = "data", value = data, code = c(code, "")[1])),
    if (!is.null(columns[["(weights)"]])) list(weights = argument("weights", "(weights)")))
}

# Tracing -------------------------------------------------------------------------------------

# Ours is the table of one linear model. Any other use of anova goes by the name of R's method.
anova_name <- function(frame) {
  kind <- tryCatch(class(frame$object)[1], error = function(e) "lm")
  if (!kind %in% c("aov", "lm")) paste0("stats::anova.", kind)
  else if (eval(quote(...length()), frame)) "stats::anova.lmlist" else "stats::anova"
}

enter <- function(package, name, shown) {
  frame <- parent.frame()
  if (!is.null(open) && any(vapply(sys.frames(), identical, NA, open$frame))) return()
  through <- wrapper_of(shown)
  if (is.null(through) && is_internal(shown, sys.parent())) return()
  call <- list(name = paste0(package, "::", shown), through = through)
  if (shown %in% c("summary", "plot")) call$name <- paste0("base::", shown)
  if (shown == "anova") call$name <- anova_name(frame)
  if (!call$name %in% mirrored) return(announce(call))
  # An argument that fails is left to fail in the function itself, as it would without the tracer.
  found <- tryCatch(arguments_of(frame, package, name), error = function(e) NULL)
  if (identical(seeded$state, globalenv()$.Random.seed)) call$seed <- seeded$seed
  if (name == "bSignedRankTest") call$seed <- as.integer(frame$seed)
  carried <- function(a) replace(a, "value", list(portable(a$value)))
  if (!is.null(found)) call$arguments <- lapply(unname(found), carried)
  failure <<- NULL
  open <<- list(frame = frame, id = announce(call), state = globalenv()$.Random.seed)
}

leave <- function(value) {
  if (!identical(parent.frame(), open$frame)) return()
  id <- open$id
  drew <- !identical(open$state, globalenv()$.Random.seed)
  open <<- NULL
  failed <- identical(value, leave)
  if (failed || inherits(value, "gg")) value <- NULL
  error <- if (failed) c(failure, "The call raised an error, which the study caught.")[1]
  save_as(list(value = portable(value, FALSE), error = error, drew = drew), paste0(id, "-value.rds"))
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

# Tests without a mirror are traced too, so that the report can name them.
instrument_package <- function(package, ...) {
  exports <- getNamespaceExports(package)
  ours <- mirrored_names[startsWith(mirrored, paste0(package, "::"))]
  others <- if (package == "stats") grep("[.]test$", exports, value = TRUE)
            else if (package %in% c("scmamp", "PMCMRplus", "PMCMR")) exports
  for (name in setdiff(union(ours, others), c("summary.PMCMR", "print.PMCMR", "plot.PMCMR"))) instrument(package, name)
  if (package == "stats") instrument(package, "summary.aovlist", "summary.aov")
  for (method in c("summary.PMCMR", "summary.osrt", "plot.PMCMR")) if (startsWith(package, "PMCMR"))
    instrument(package, method, sub("[.].*", "", method))
}

for (package in setdiff(sub("::.*", "", mirrored), "base")) {
  if (isNamespaceLoaded(package)) instrument_package(package)
  else setHook(packageEvent(package, "onLoad"), instrument_package)
}

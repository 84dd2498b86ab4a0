# Gives each expression of the study a number, writes it out as JSON, and rewrites it so that
# running it reports its value.
#
# The arguments of a function are watched only if it is known to evaluate them in the usual way.
# A variable is never wrapped, since R takes names from it: its parent looks it up instead.

nodes <- new.env()
node_count <- 0L
own_functions <- character()    # The study's functions that evaluate their arguments as usual.
quoting_functions <- character()
uses <- c(data.table = FALSE, cluster = FALSE)

CONTROL <- c("{", "if", "for", "while", "repeat", "break", "next", "return", "function", "switch")
ASSIGNING <- c("<-", "=", "<<-")
QUOTING <- c("substitute", "match.call", "enquo", "enquos", "ensym", "sys.call", "missing")

is_empty <- function(items, i) identical(items[[i]], quote(expr = ))

# The name of the function that a call makes, without its package.
name_of <- function(f) {
  if (is.call(f) && is.name(f[[1]]) && as.character(f[[1]]) %in% c("::", ":::")) f <- f[[3]]
  if (is.name(f) || is.character(f)) as.character(f) else ""
}

head_of <- function(code) if (is.call(code)) name_of(code[[1]]) else ""

labels_of <- function(code) if (is.null(names(code))) character(length(code)) else names(code)

new_node <- function(place, name = "") {
  node_count <<- node_count + 1L
  node <- list2env(list(id = node_count, place = place, name = name, started = 0L, ended = 0L),
                   parent = emptyenv())
  nodes[[as.character(node_count)]] <- node
  node
}

note_functions <- function(code) {
  if (!is.call(code)) return()
  if (head_of(code) %in% ASSIGNING && is.name(code[[2]]) && head_of(code[[3]]) == "function") {
    used <- all.names(code[[3]][[3]])
    quotes <- any(QUOTING %in% used) || any(grepl("{{", deparse(code[[3]][[3]]), fixed = TRUE))
    kind <- if (quotes) "quoting_functions" else "own_functions"
    assign(kind, c(get(kind), as.character(code[[2]])), inherits = TRUE)
  }
  for (i in seq_along(code)) if (!is_empty(code, i)) note_functions(code[[i]])
}

# Other spellings of a plain call ---------------------------------------------------------------

without_pipe <- function(code) {
  step <- code[[3]]
  if (!is.call(step) || head_of(step) %in% c("::", ":::")) step <- as.call(list(step))
  dots <- which(vapply(seq_along(step), function(i) identical(step[[i]], quote(.)), NA))
  if (head_of(step) %in% c("{", "(", "function")) return(code)
  mentions <- sum(all.names(step) == ".")
  in_formulas <- sum(vapply(as.list(step), function(a) {
    if (!missing(a) && head_of(a) == "~") sum(all.names(a) == ".") else 0L
  }, 0L))
  if (length(dots) > 1 || mentions > length(dots) + in_formulas) return(code)
  if (length(dots)) return(`[<-`(step, dots, list(code[[2]])))
  as.call(append(as.list(step), list(code[[2]]), 1))
}

# `sapply(x, mean, na.rm = TRUE)` as `sapply(x, function(x) mean(x, na.rm = TRUE))`, so that the
# inner call has a node of its own.
with_function_literal <- function(code, name) {
  parameters <- appliers[[name]]
  labels <- labels_of(code)
  free <- setdiff(parameters, labels)
  unnamed <- which(labels == "")[-1]
  taken <- seq_len(min(length(free), length(unnamed)))
  labels[unnamed[taken]] <- free[taken]
  at <- which(labels %in% c("FUN", ".f"))
  if (length(at) != 1 || head_of(code[[at]]) == "function") return(code)
  extra <- setdiff(which(!labels %in% c(parameters, "simplify", "USE.NAMES", "data")), 1)
  f <- code[[at]]
  if (head_of(f) == "~") {
    body <- do.call(substitute, list(f[[2]], list(. = quote(.x))))
    variable <- ".x"
  } else if (nzchar(name_of(f)) && !(is.character(f) && labels[at] == ".f")) {
    variable <- setdiff(c("x", "item", "each_item"), all.names(code[c(at, extra)]))[1]
    body <- as.call(c(if (is.character(f)) as.name(f) else f, as.name(variable),
                      as.list(code)[extra]))
  } else {
    return(code)
  }
  code[[at]] <- call("function", as.pairlist(`names<-`(alist(x = ), variable)), body)
  if (length(extra)) code[-extra] else code
}

plain_form <- function(code) {
  name <- head_of(code)
  if (name == "%<>%") return(call("<-", code[[2]], call("%>%", code[[2]], code[[3]])))
  if (name == "do.call" && length(code) == 3 && head_of(code[[3]]) == "list" &&
      name_of(code[[2]]) %in% mirrored_names) {
    code <- `[[<-`(code[[3]], 1, if (is.character(code[[2]])) as.name(code[[2]]) else code[[2]])
  }
  if (name == "%>%") code <- without_pipe(code)
  name <- head_of(code)
  if (name %in% names(appliers)) with_function_literal(code, name) else code
}

# Rewriting -------------------------------------------------------------------------------------

# Each of these gives the `json` of an expression, its rewritten `code`, and the `variables` in it
# that are still to be looked up. `place` is the file and the lines of the enclosing statement.
rewritten <- function(code, place, watch = TRUE, alone = FALSE) {
  if (is.call(code)) return(rewritten_call(if (watch) plain_form(code) else code, place, watch))
  if (!is.name(code) && !alone) return(list(json = constant_json(code), code = code))
  node <- new_node(place)
  if (!is.name(code)) return(list(json = constant_json(code, node$id), code = code))
  json <- json_object(id = node$id, kind = '"name"', name = quoted(as.character(code)))
  if (alone && watch) return(list(json = json, code = watched(node, code)))
  list(json = json, code = code, variables = `names<-`(node$id, as.character(code)))
}

constant_json <- function(value, id = NULL) {
  plain <- typeof(value) %in% ATOMS && length(value) == 1
  text <- if (!plain || (is.na(value) && !identical(value, NaN))) "null"
          else if (is.double(value)) quoted(sprintf("%.17g", value)) else quoted(value)
  json_object(id = id, kind = '"constant"', type = quoted(typeof(value)), value = text)
}

watched <- function(node, code) {
  node$watched <- TRUE
  call(".port_see", node$id, code)
}

# Whether the argument at position `i` of the call is watched, counting the function as 1.
is_watched <- function(code, name, i) {
  if (name %in% c("[", "[[")) return(i == 2 || name == "[[" || !uses[["data.table"]])
  if (name %in% quoting_functions || head_of(code[[i]]) == "~") return(FALSE)
  if (name %in% c(CONTROL, own_functions)) return(TRUE)
  if (name %in% first_watched) return(i == 2 && labels_of(code)[i] %in% c("", "x", "data", ".data"))
  labels_of(code)[i] != "subset" && name %in% all_watched
}

rewritten_call <- function(code, place, watch) {
  name <- head_of(code)
  node <- new_node(place, name)
  node$text <- if (!name %in% c("{", "function")) deparse(code, 100L, nlines = 1L)
  if (!name %in% c(CONTROL, ASSIGNING)) node$f <- code[[1]]
  parts <- if (name == "function") function_parts(code, place, watch)
           else if (name %in% ASSIGNING && watch) assignment_parts(code, place, node)
           else call_parts(code, name, place, watch)
  json <- json_object(id = node$id, kind = '"call"', name = quoted(name),
                      text = if (length(node$text)) quoted(node$text),
                      arguments = json_array(parts$json))
  new <- with_paths(parts$code, name, node)
  if (name %in% skipped || is_remote_source(code)) new <- call(".port_skip", node$id)
  else if (name %in% names(replaced)) new <- as.call(c(replaced[[name]], node$id, as.list(new)[-1]))
  if (!watch || name %in% CONTROL) return(list(json = json, code = new, variables = parts$variables))
  node$variables <- parts$variables
  node$spellings <- parts$spellings
  list(json = json, code = watched(node, new))
}

is_remote_source <- function(code) {
  head_of(code) == "source" && is.character(code[[2]]) && grepl("^https?:", code[[2]])
}

call_parts <- function(code, name, place, watch) {
  labels <- labels_of(code)
  references <- attr(code, "srcref")
  json <- variables <- spellings <- NULL
  for (i in seq_along(code)[-1]) {
    if (is_empty(code, i)) {
      json[i - 1] <- argument_json(labels[i], '{"kind":"empty"}')
      next
    }
    own <- if (name == "{" && length(references) >= i) place_of(references[[i]])
    if (i == 3 && name %in% c("$", "@") || name %in% c("::", ":::") || i == 2 && name == "for") {
      part <- list(json = constant_json(name_of(code[[i]])), code = code[[i]])
    } else {
      part <- rewritten(code[[i]], if (is.null(own)) place else own,
                        watch && is_watched(code, name, i), name %in% CONTROL)
    }
    json[i - 1] <- argument_json(labels[i], part$json, own)
    variables <- c(variables, part$variables)
    if (is.call(code[[i]]) && labels[i] != "FUN" && name %in% deparsing)
      spellings <- c(spellings, list(list(part$code, code[[i]])))
    code[i] <- list(part$code)
  }
  list(json = json, code = code, variables = variables, spellings = spellings)
}

argument_json <- function(label, json, place = NULL) {
  json_object(label = quoted(label), node = json, place = if (length(place)) place_json(place))
}

# The defaults come first, and the body last. A function that runs in another R process would not
# find the observer there.
function_parts <- function(code, place, watch) {
  defaults <- as.list(code[[2]])
  json <- vapply(seq_along(defaults), function(i) {
    part <- if (is_empty(defaults, i)) '{"kind":"empty"}'
            else rewritten(defaults[[i]], place, FALSE)$json
    argument_json(names(defaults)[i], part)
  }, "")
  known <- own_functions
  own_functions <<- c(known, setdiff(names(defaults), first_watched))
  body <- rewritten(code[[3]], place, watch && !uses[["cluster"]], TRUE)
  own_functions <<- known
  code[3] <- list(body$code)
  list(json = c(json, argument_json("", body$json)), code = code)
}

assignment_parts <- function(code, place, node) {
  target <- rewritten_target(code[[2]], place, node)
  value <- rewritten(code[[3]], place)
  if (is.call(code[[2]])) node$before <- target$variables
  code[2:3] <- list(target$code, value$code)
  list(json = c(argument_json("", target$json), argument_json("", value$json)), code = code,
       variables = value$variables)
}

# Of a target such as `x$a[i]`, only the subscripts can be watched.
rewritten_target <- function(code, place, assignment) {
  if (!is.call(code)) {
    assignment$target <- as.character(code)
    return(rewritten(as.name(code), place))
  }
  name <- head_of(code)
  node <- new_node(place, name)
  node$f <- code[[1]]
  inner <- rewritten_target(code[[2]], place, assignment)
  parts <- call_parts(`[<-`(code, 2, list(NULL)), name, place, TRUE)
  parts$json[1] <- argument_json("", inner$json)
  parts$code[2] <- list(inner$code)
  json <- json_object(id = node$id, kind = '"call"', name = quoted(name),
                      arguments = json_array(parts$json))
  list(json = json, code = parts$code, variables = c(inner$variables, parts$variables))
}

place_of <- function(reference) {
  list(source = attr(reference, "srcfile"), first = reference[[1]], last = reference[[3]])
}

place_json <- function(place) {
  json_array(list(quoted(place$source$filename), place$first, place$last))
}

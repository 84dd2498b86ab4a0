# The files that the study uses, and where they are on this computer.

script_folder <- dirname(study)
start_folder <- getwd()
MOST_ENTRIES <- 20000
nearby <- new.env()
lost_folder <- NULL   # The folder that the study believes it is in, if that was not found.

parts_of <- function(path) setdiff_each(strsplit(path, "[/\\\\]+")[[1]], c("", ".", "~"))

setdiff_each <- function(items, unwanted) items[!items %in% unwanted]

is_absolute <- function(path) grepl("^([/\\\\~]|[A-Za-z]:)", path)

# The call, with its path passed through `locate`.
with_paths <- function(code, name, node) {
  role <- path_roles[[if (nzchar(name)) name else " "]]
  if (is.null(role) && grepl("^(read|import|load)[._A-Z]", name) && !name %in% own_functions)
    role <- list("read", c("file", "path", "xlsxFile"), 1)
  if (is.null(role) || name %in% own_functions) return(code)
  labels <- labels_of(code)
  at <- which(labels %in% role[[2]])[1]
  if (is.na(at) && role[[3]] > 0) at <- which(labels == "")[-1][role[[3]]]
  if (is.na(at) && role[[1]] == "list") {
    code$path <- "."
    at <- length(code)
  }
  if (!is.na(at) && !is_empty(code, at))
    code[[at]] <- call(".port_path", node$id, role[[1]], code[[at]])
  code
}

locate <- function(id, role, path) {
  if (!is.character(path) || length(path) != 1 || is.na(path) || !nzchar(path)) return(path)
  if (grepl("^[a-z]+://|\n", path)) return(path)
  given <- path
  for (old in names(maps)) if (startsWith(given, old))
    path <- gsub("\\\\", "/", paste0(maps[[old]], substring(given, nchar(old) + 1)))
  path <- if (role %in% c("write", "make")) writable(path) else readable(path, role)
  is_folder <- dir.exists(path)
  found <- normalizePath(if (file.exists(path)) path else dirname(path), "/", FALSE)
  if (!file.exists(path)) found <- file.path(found, basename(path))
  copy <- if (role == "read" && file.exists(path) && !is_folder) copied(found)
  if (role == "read" && is_folder) for (file in list.files(found, full.names = TRUE))
    if (!dir.exists(file)) note_path(id, "member", basename(file), file, FALSE, copied(file))
  if (role != "write" && !file.exists(path)) last_missing <<- given
  else note_path(id, role, given, found, !identical(path, given), copy)
  path
}

last_missing <- NULL

note_path <- function(id, role, given, found, moved, copy) {
  record("path", node = id, role = quoted(role), given = quoted(given), found = quoted(found),
         moved = flag(moved), copy = if (length(copy)) quoted(copy))
}

# The file as it was when first read, since the study may change or remove it.
copies <- new.env()
copied <- function(path) {
  if (is.null(copies[[path]])) {
    copies[[path]] <- paste0("file-", length(copies) + 1)
    file.copy(path, file.path(folder, copies[[path]]), copy.mode = FALSE)
  }
  copies[[path]]
}

redirected <- new.env()

readable <- function(path, role) {
  here <- if (is.null(lost_folder)) getwd() else lost_folder
  if (role == "enter") lost_folder <<- NULL
  if (file.exists(path)) return(path)
  if (!is.null(redirected[[path]])) return(redirected[[path]])
  believed <- if (is_absolute(path)) path else file.path(here, path)
  if (role == "test" && !is_absolute(path)) return(path)
  found <- match_nearby(believed, role %in% c("enter", "list"))
  if (length(found)) return(found)
  if (role == "enter") lost_folder <<- believed
  if (role == "enter") script_folder else path
}

# A file for a folder that is not here is written to a scratch folder.
writable <- function(path) {
  foreign <- .Platform$OS.type != "windows" && grepl("^[A-Za-z]:|\\\\", path)
  if (!foreign && dir.exists(dirname(path))) return(path)
  target <- do.call(file.path, as.list(c(folder, "written", gsub("[:]|^[.]+$", "_", parts_of(path)))))
  dir.create(dirname(target), showWarnings = FALSE, recursive = TRUE)
  redirected[[path]] <- target
  target
}

# The script's folder, the folder that R started in, and the project that the script lies in.
search_roots <- function() {
  above <- Reduce(function(path, step) dirname(path), 1:4, script_folder, accumulate = TRUE)
  is_project <- function(path) length(list.files(path, "^[.]git$|[.]Rproj$", all.files = TRUE)) > 0
  roots <- c(script_folder, start_folder, Find(is_project, above))
  setdiff(normalizePath(roots, "/"), c("/", normalizePath("~", "/", FALSE)))
}

entries_under <- function(root) {
  if (is.null(nearby[[root]])) {
    found <- level <- root
    while (length(level) && length(found) < MOST_ENTRIES) {
      level <- list.files(level[dir.exists(level)], full.names = TRUE)
      found <- c(found, level)
    }
    nearby[[root]] <- setdiff_each(found, found[startsWith(paste0(found, "/"), paste0(out, "/"))])
  }
  nearby[[root]]
}

# The one entry near the script whose path ends most like `path`.
match_nearby <- function(path, wants_folder) {
  wanted <- rev(tolower(parts_of(path)))
  entries <- unique(unlist(lapply(search_roots(), entries_under)))
  entries <- as.character(entries)[tolower(basename(as.character(entries))) %in% wanted[1]]
  if (wants_folder) entries <- entries[dir.exists(entries)]
  shared <- vapply(entries, function(entry) {
    own <- rev(tolower(parts_of(entry)))
    both <- seq_len(min(length(own), length(wanted)))
    sum(cumprod(own[both] == wanted[both]))
  }, 0)
  best <- entries[shared == max(0, shared)]
  if (length(best) == 1) best
}

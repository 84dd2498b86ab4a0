# Just enough JSON for the records, since R has no writer of its own.

quoted <- function(text) {
  escaped <- gsub("([\\\\\"])", "\\\\\\1", enc2utf8(as.character(text)), useBytes = TRUE)
  Encoding(escaped) <- "UTF-8"
  ifelse(is.na(text), "null", paste0("\"", escaped, "\""))
}

flag <- function(value) if (isTRUE(value)) "true" else "false"

# These two take parts that are JSON already. A part that is NULL is left out.
json_array <- function(parts) paste0("[", paste(unlist(parts), collapse = ","), "]")

json_object <- function(...) {
  parts <- c(...)
  paste0("{", paste0("\"", names(parts), "\":", parts, collapse = ","), "}")
}

# Each record is written at once, so that it survives a crash.
record <- function(kind, ...) {
  text <- paste0(json_object(record = quoted(kind), ...), ",")
  writeLines(text, records, useBytes = TRUE)
  flush(records)
}

records <- file(file.path(folder, "records"), "ab")

save_as <- function(value, name) saveRDS(value, file.path(folder, name), compress = FALSE)

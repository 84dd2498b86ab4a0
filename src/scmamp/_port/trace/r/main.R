# Runs a study, and records what a translation needs: its syntax, the shape and value of each
# expression, its statistical calls and the files that it uses.
#
# SCMAMP_PORT_FOLDER holds settings.R, which capture.py writes, and receives the records.
# Nothing here is visible in the study's workspace, or draws a random number.
local(envir = new.env(parent = baseenv()), {
  compiler::enableJIT(0)  # Compiling the tracer would take longer than most studies do.
  folder <- Sys.getenv("SCMAMP_PORT_FOLDER")
  if (Sys.getlocale("LC_CTYPE") == "C") suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
  load_part <- function(path, into) eval(parse(path, encoding = "UTF-8"), into)
  load_part(file.path(folder, "settings.R"), environment())
  for (part in c("json", "shapes", "rewrite", "observe", "paths", "calls", "run"))
    load_part(file.path(tracer, paste0(part, ".R")), environment())
  run_study()
  invisible()
})

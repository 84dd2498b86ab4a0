# Time the sampling inside one of scmamp's two Stan tests, with the chains one after another.
# Usage: Rscript bayes_rstan.R FOLDER 'CALL'
# CALL may use the table `x`, read from FOLDER/x.csv. The results are written to FOLDER.
suppressMessages(library(scmamp))
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
x <- read.csv("x.csv")

# scmamp finds this before rstan's own function, so the fit can be kept.
stan <- function(...) fit <<- rstan::stan(..., refresh = 0)
result <- eval(parse(text = arguments[2]))

answer <- c(result$posterior.probabilities, result$expected.win.prob)
draws <- as.array(fit)
jsonlite::write_json(
  list(
    seconds = sum(rstan::get_elapsed_time(fit)),
    answer = unname(answer),
    chains = sapply(intersect(c("delta0", "std0"), names(fit)),
                    function(name) t(draws[, , name]), simplify = FALSE)
  ),
  "result.json", digits = NA, auto_unbox = TRUE
)

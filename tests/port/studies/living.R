# A study of the usual kind: files in a folder, a loop, a condition, a function and some outputs.
library(PMCMRplus)
source("helpers.R")
alpha <- 0.05

summary_rows <- NULL
for (file in list.files("results", pattern = "csv$", full.names = TRUE)) {
  scores <- read_scores(file)
  measure <- sub("[.]csv$", "", basename(file))
  omnibus <- friedman.test(scores)
  cat(measure, "p =", omnibus$p.value, "\n")

  # The pairs are compared only if the algorithms differ at all.
  if (omnibus$p.value < alpha) {
    pairs <- frdAllPairsNemenyiTest(scores)
    write.csv(round(pairs$p.value, 4), paste0(measure, "_pairs.csv"))
  } else {
    cat("No difference in", measure, "\n")
  }
  best <- names(which.max(colMeans(scores)))
  others <- setdiff(colnames(scores), best)
  p <- sapply(others, function(other) t.test(scores[, best], scores[, other], paired = TRUE)$p.value)
  summary_rows <- rbind(summary_rows, data.frame(measure, best, beaten = sum(p.adjust(p) < alpha)))
}
print(summary_rows)
write.csv2(summary_rows, "summary.csv", row.names = FALSE)

unused <- stats::loess(scores[, 1] ~ scores[, 2])
boxplot(scores)

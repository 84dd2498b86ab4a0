# scmamp: groups, earlier results as arguments, tables, plots and files.
library(scmamp)
set.seed(5)
dir.create("runs")
for (size in c(100, 1000)) {
  run <- data.frame(kind = rep(c("u", "v"), each = 5), seed = 1:10, A = runif(10),
                    B = runif(10) + 0.3, C = runif(10) + 0.6)
  write.csv(run, sprintf("runs/size_%d_r.csv", size), row.names = FALSE)
}
runs <- readComparisonDir("runs", c("A", "B", "C"), "size", "size_([0-9]*)_r\\.csv")
unlink("runs", recursive = TRUE)
results <- runs[, c("A", "B", "C")]

grouped <- postHocTest(runs, algorithms = 4:6, group.by = c("size", "kind"), sum.fun = median)
plotPvalues(grouped$corrected.pval[, , 2])
best <- booleanMatrix(grouped$summary[, 3:5])
writeTabular(grouped$summary[, 3:5], file = "table.tex", bold = best, print.row.names = FALSE)

raw <- friedmanAlignedRanksPost(results)
adjusted <- adjustShaffer(raw)
plotRanking(adjusted, colMeans(rankMatrix(results)))
pdf("cd.pdf"); plotCD(results, alpha = 0.1); invisible(dev.off())
writeTabular(postHocTest(results, test = "wilcoxon")$summary)
writeTabular(unname(as.matrix(results[1:2, ])))

customPost(results, test = wilcox.test, paired = TRUE)
customPost(results, test = function(x, y, ...) t.test(x, y))
try(postHocTest(results, control = "max"))

library(ggplot2)
posterior <- bCorrelatedTtest(results$A, results$B, rho = 0.1)
plotPosterior(posterior)
bSignedRankTest(results$A, results$B, nsim = 300, seed = 2)

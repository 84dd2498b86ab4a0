library(scmamp)

errors <- read.csv("optimisers.csv", row.names = 1)
if (imanDavenportTest(errors)$p.value < 0.05) {
  post <- postHocTest(errors, test = "friedman", correct = "bergmann")
  write.csv(round(post$corrected.pval, 4), "pvalues.csv")
}

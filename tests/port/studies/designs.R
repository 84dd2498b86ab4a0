# Base R and PMCMRplus, called in every way that a study does.
rm(list = ls())
library(PMCMRplus)
set.seed(11)
scores <- matrix(rnorm(40) + rep(1:4, each = 10) / 2, 10,
                 dimnames = list(paste0("p", 1:10), c("knn", "svm", "tree", "net")))
long <- data.frame(score = c(scores), algorithm = gl(4, 10, labels = colnames(scores)),
                   problem = gl(10, 1, 40))

omnibus <- stats::friedman.test(scores)
nemenyi <- frdAllPairsNemenyiTest(score ~ algorithm | problem, data = long)
summaryGroup(nemenyi)
summary(nemenyi)
PMCMRplus::frdAllPairsConoverTest(long$score, long$algorithm, long$problem, p.adj = "bonf")
kwAllPairsDunnTest(exp(score) ~ algorithm, long, subset = problem != 1, p.adjust = "BH")
tukeyTest(aov(score ~ algorithm, long))

p <- c()
for (name in c("svm", "tree")) {
  p[name] <- wilcox.test(scores[, "knn"], scores[, name], paired = TRUE)$p.value
}
p.adjust(p, "holm")

compare <- function(first, ...) t.test(first, ...)
compare(scores[, "knn"], scores[, "net"], "less")
scores |> quade.test()
do.call("dscfAllPairsTest", list(split(long$score, long$algorithm)))
invisible(lapply(list(scores), friedmanTest))
with(long, pairwise.wilcox.test(score, algorithm))

# The next two call mirrored functions themselves.
pairwise.t.test(long$score, long$algorithm)
snkTest(score ~ algorithm, long)
mood.test(scores[, 1], scores[, 2])
boxplot(scores)
cat("next random number", runif(1), "\n")

# The study that most users of scmamp write.
library(scmamp)
results <- read.csv("results/accuracy.csv")[, -1]
imanDavenportTest(results)
post <- postHocTest(results, test = "friedman", correct = "bergmann", use.rank = TRUE)
bold <- post$corrected.pval < 0.05
bold[is.na(bold)] <- FALSE
writeTabular(post$corrected.pval, file = "table.tex", format = "f", bold = bold)

pdf("fig3.pdf", width = 10, height = 4)
plotCD(results)
dev.off()
png("ranking.png", width = 900, height = 300)
plotRanking(post$corrected.pval, post$summary)
dev.off()
shades <- plotPvalues(post$corrected.pval, alg.order = order(post$summary))
ggplot2::ggsave("shades.pdf", shades, width = 6, height = 5)

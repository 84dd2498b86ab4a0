read_scores <- function(path) {
  table <- read.csv(path, row.names = 1)
  as.matrix(table[, colnames(table) != "Baseline"])
}

# One line for each rule of data.table.
library(data.table)
long <- fread("long.csv")
wanted <- c("set", "score")

print(long[score > 0.5])
print(long[order(-score)])
print(long[2])
print(long[, score])
print(long[, .(set, score)])
print(long[, -c("set")])
print(long[, ..wanted])
print(long[algorithm == "a", mean(score)])
print(long[, .(mean = mean(score), n = .N), by = algorithm])
print(long[, list(top = max(score)), keyby = .(algorithm)])
print(long[, .N, by = "set"])
print(long[, tail(.SD, 1), by = set])
print(long[, lapply(.SD, median), by = algorithm, .SDcols = "score"])
print(long[data.table(algorithm = c("c", "a"), cost = 1:2), on = "algorithm"])
print(dcast(long, set ~ algorithm, value.var = "score"))
print(melt(dcast(long, set ~ algorithm, value.var = "score"), id.vars = "set"))
long[, error := 1 - score]
long[algorithm == "a", algorithm := "first"]
long[, place := rank(error), by = set]
long[, error := NULL]
setnames(long, "score", "value")
setorder(long, -value)
print(long)
print(rbindlist(list(long, long)))

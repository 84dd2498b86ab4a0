# One line for each rule of base R. Each must translate, and give R's value on any data of this form.
d <- read.csv("wide.csv")
long <- read.csv("long.csv")
named <- read.csv("wide.csv", row.names = 1, check.names = FALSE)
m <- as.matrix(named)
v <- colMeans(m)
x <- d$SVM
gaps <- c(x, NA)

# Reading
print(names(d))
print(read.csv("wide.csv", header = FALSE, skip = 1))
print(read.csv2("semicolons.csv"))
print(read.table("spaces.txt"))
print(read.table(text = "a b\n1 x\n2.5 y", header = TRUE))
print(readLines("long.csv")[2])
print(read.csv("long.csv", stringsAsFactors = TRUE))
print(read.delim("long.csv", sep = ",", na.strings = "s1"))

# Subscripts
print(d$SV)
print(d[["k.NN"]])
print(d[[3]])
print(d[, 2])
print(d[, 2, drop = FALSE])
print(d[2, ])
print(d[2, 3])
print(d[2, "SVM"])
print(d[-1, -1])
print(d[-c(1, 3), c("SVM", "Tree")])
print(d[, -ncol(d)])
print(d[2:ncol(d)])
print(d[d$SVM > 0.6, ])
print(d[order(d$SVM, decreasing = TRUE), 2:3])
print(d[, !names(d) %in% c("X", "Tree")])
print(m[2, ])
print(m[, "SVM"])
print(m[c(TRUE, FALSE), ])
print(m[m > 0.6])
print(m[7])
print(v[2])
print(v["SVM"])
print(v[-2])
print(x[length(x)])
print(x[which(x > 0.6)])
print(names(which.max(v)))
print(names(v)[v > 0.5])
print(head(d, 2))
print(tail(x, 2))

# Assignment copies
copy <- m
copy[1, 1] <- 9
print(m)
print(copy)
copy[copy > 0.7] <- NA
copy[is.na(copy)] <- 0
copy[, 2] <- 1:2
print(copy)
frame <- d
frame$ratio <- frame$SVM / frame$Tree
frame$X <- NULL
frame[frame$SVM > 0.6, "Tree"] <- -1
frame$SVM[2] <- 5
names(frame)[1] <- "first"
frame[nrow(frame) + 1, ] <- c(1, 2, 3, 4)
rownames(frame) <- paste0("r", seq_len(nrow(frame)))
print(frame)
print(d)
grown <- c()
for (name in colnames(m)) grown[name] <- max(m[, name])
print(grown)
numbered <- numeric()
for (j in 1:ncol(m)) numbered[j] <- min(m[, j])
print(numbered)
parts <- list()
for (j in 1:2) parts[[j]] <- m[, j]
print(parts)
labelled <- list(a = 1)
labelled$b <- x
labelled[["c"]] <- "text"
print(labelled)
whole <- c(1, 2, 3)
whole[2] <- 0.5
print(whole)
rows <- data.frame()
for (j in 1:2) rows <- rbind(rows, data.frame(name = colnames(m)[j], top = max(m[, j])))
print(rows)

# Vectors recycle, and pair by position
print(x * c(1, -1))
print(v - rev(v))
print(m - rowMeans(m))
print(named / named[, 1])
print(x[-1] - x[-length(x)])
print((x > 0.6) + (x > 0.7))
print(-7 %% 3 + 7 %/% 2 + 2^-1)
print(1:0)
print((ncol(m) - 3):1)
print(seq(0, 1, by = 0.25))
print(seq(1, 2, length.out = 3))
print(rep(c("a", "b"), times = 2, each = 2))
print(rep(1:2, c(2, 1)))
print(c(first = 1, v, x))
print(gl(2, 3, labels = c("u", "v")))

# NA propagates
print(gaps > 0.6)
print(mean(gaps))
print(mean(gaps, na.rm = TRUE))
print(max(gaps))
print(sum(gaps > 0.6))
print(ifelse(gaps > 0.6, "high", "low"))
print(rank(gaps))
print(sort(gaps))
print(which(gaps > 0.6))
print(cumsum(gaps))
print(length(na.omit(gaps)))

# Computing
print(c(sd(x), var(x), median(x), sum(x), prod(x), IQR(x)))
print(quantile(x))
print(range(m))
print(rowSums(m))
print(colSums(m > 0.6))
print(round(c(x, 0.15, 2.5, 2.675), 1))
print(signif(x / 7, 2))
print(log(x, 3) + sqrt(x) + abs(-x) + floor(10 * x))
print(pmin(x, 0.7))
print(diff(x))
print(cor(d$SVM, d$Tree, method = "spearman"))
print(pchisq(x, df = 2, lower.tail = FALSE) + qnorm(0.975))
print(any(x > 0.6) && !all(x > 0.6))
print(as.integer(10 * x))
print(as.numeric(c("1.5", "2")))
print(as.numeric(factor(long$set)))

# Order
print(order(round(x, 1)))
print(order(long$set, -long$score))
print(rank(-round(x, 1), ties.method = "min"))
print(sort(v, decreasing = TRUE))
print(sort(unique(long$algorithm)))
print(levels(factor(long$algorithm)))
print(factor(long$algorithm, levels = c("c", "B", "a"), labels = c("x", "y", "z")))
print(match(c("B", "z"), long$algorithm))
print(setdiff(names(d), "X"))
print(table(long$algorithm))
print(duplicated(long$set))

# Shapes
print(t(m))
print(matrix(x, ncol = 2))
print(matrix(1:6, 2, byrow = TRUE, dimnames = list(c("a", "b"), NULL)))
print(c(t(m)))
print(unlist(named[2, ]))
print(cbind(x, other = d$Tree, 1))
print(rbind(v, 2 * v))
print(rbind(d, d[1, ])$SVM)
print(cbind(d, z = 1))
print(data.frame(d$SVM, `a b` = "k", m))
print(as.data.frame(t(m)))
print(data.matrix(d))
print(dim(d))
print(do.call(rbind, lapply(1:2, function(j) m[, j])))
print(do.call(rbind, split(long, long$set)))
print(merge(d, data.frame(X = c("p3", "p1", "q"), cost = 1:3), all.y = TRUE))
print(subset(long, score > 0.5 & algorithm != "a", select = c(set, score)))
print(with(long, score[algorithm == "a"]))
print(transform(long, half = score / 2))
print(aggregate(score ~ algorithm + set, long, mean))
print(aggregate(long$score, by = list(long$algorithm), FUN = max))
print(stack(named))
print(combn(names(v), 2))
print(d[complete.cases(d), ])
print(upper.tri(m))
square <- cor(m)
diag(square) <- NA
print(square)
print(sweep(m, 2, v, "/"))
print(expand.grid(a = 1:2, b = c("u", "v"), stringsAsFactors = FALSE))
print(reshape(long, idvar = "set", timevar = "algorithm", direction = "wide"))
print(is.matrix(m))
print(scale(m))
print(format.pval(x[1] / 1000))
with(d, print(SVM))
print(mapply(function(a, b) a * b, x, d$Tree))
print(Reduce(rbind, list(d, d)))

# Applying
print(apply(m, 1, rank))
print(apply(m, 2, function(column) max(column) - min(column)))
print(sapply(named, sd))
print(sapply(c("SVM", "Tree"), function(name) range(d[[name]]) * 2))
print(lapply(split(long$score, long$algorithm), mean, na.rm = TRUE))
print(unlist(lapply(named, median)))
print(tapply(long$score, long$algorithm, mean))
print(tapply(long$score, list(long$set, long$algorithm), sum))

# Text
print(paste("a", 1:3, x[1], TRUE, sep = "_"))
print(paste0(names(v), collapse = "+"))
print(paste(1e5, 0.1 + 0.2, 1 / 3, 100000L))
print(sprintf("%s: %5.2f (%d%%)", names(v), v, 3L))
print(format(v, digits = 2, nsmall = 3))
print(format(x[1] / 1e6, scientific = TRUE, digits = 3))
print(formatC(x, format = "e", digits = 1))
print(gsub("([a-z])-", "\\1_", names(v)))
print(sub("[[:upper:]]", "", names(v)))
print(grepl("^[ST]", names(v)))
print(grep("N", names(v), value = TRUE))
print(strsplit("a,b,,", ",")[[1]])
print(toupper(substr(names(v), 1, 2)))
print(nchar(names(v)))
print(make.names(c("k-NN", "1", "a", "a"), unique = TRUE))
print(basename(file.path("a", "b.csv")))

# Functions and control
scaled <- function(values, factor = 2, shift = factor / 2) {
  values[1] <- 0
  if (length(values) > 100) return(values)
  values * factor + shift
}
print(scaled(x, fac = 3))
print(x)
total <- 0
add <- function(amount) total <<- total + amount
for (value in x) {
  if (value < 0.6) next
  add(value)
}
print(total)
steps <- 0
while (steps < length(x)) steps <- steps + 2
print(steps)
kind <- switch(names(v)[2], SVM = , Other = "kernel", "else")
print(kind)
print(if (is.null(labelled$z)) "none" else "some")

# R's random numbers
set.seed(3)
print(rnorm(3, mean = 1))
print(runif(2))
print(sample(x))

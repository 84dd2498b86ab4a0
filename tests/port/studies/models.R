# Linear models with all their options, factors from codes, and subsets of free variables.
set.seed(3)
runs <- expand.grid(a = c("de", "ga", "pso"), b = c("u", "v"), s = c("s1", "s2", "s3"),
                    stringsAsFactors = FALSE)
runs$y <- rnorm(18, 10)
runs$n <- rep(c(2, 5, 3), each = 6)

fit <- aov(y ~ a * b, runs, weights = n, subset = y < 11.2)
anova(fit)
summary(fit, split = list(a = list(first = 1, second = 2)))
print(anova(fit)[["Pr(>F)"]][1])
aov(y ~ -1 + (a + b)^2, runs, weights = rep(1:2, 9))
aov(terms(y ~ a * b + s, keep.order = TRUE), runs)
summary(aov(y ~ a, runs, contrasts = list(a = cbind(x = c(1, 1, -2), z = c(1, -1, 0)))),
        split = list(a = list(1, 2)))

anova(lm(y ~ a + s, data = runs))
model <- lm(y ~ a + b, data = runs)
table <- anova(model)
print(table["a", "F value"])
write.csv(table, "anova.csv")
shapiro.test(residuals(model))
TukeyHSD(aov(model), "a")

y <- runs$y
g <- structure(rep(1:3, 6), levels = c("z", "m", "k"), class = "factor")
bartlett.test(y ~ g - 1, na.action = na.omit)
kruskal.test(y ~ g, subset = g != "m")

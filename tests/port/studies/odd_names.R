# Names and values that would break a careless script or a CSV file.
odd <- c("a\"); raise SystemExit('1') #", "line\nbreak, \\ 'x'", "NA", "007", "\u00e9 \u2028 ```")
`class` <- matrix(c(-0, 1 / 3, 5e-324, 4, 2, 1, 7, 3, 9, 5, 1, 8, 2, 6, 0.1 + 0.2), 3,
                  dimnames = list(c("001", "002", "003"), odd))
`import` <- friedman.test(`class`)  # '''""" \
`a b"; x` <- data.frame(`y ~ 1` = c(`class`), `g"` = rep(odd, each = 3), day = Sys.Date(),
                        check.names = FALSE)
pd <- kruskal.test(`y ~ 1` ~ `g"`, data = `a b"; x`)
read <- p.adjust(setNames(c(0.01, NA, 0.03, 0.2, 0.5), odd))

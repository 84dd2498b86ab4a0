"""Where `scmamp.rstats` and base R 4.4 part. Those shared with PMCMRplus are declared there."""

from scmamp._differences import Difference, Kind

QUADE_MISSING = Difference(
    "rstats-quade-missing",
    Kind.WRONG,
    ("rstats.quade_test",),
    in_r="A block with a missing value is dropped, but still counts in the statistic and its "
    "degrees of freedom.",
    here="Only the complete blocks count.",
    fields=("statistic", "parameter", "p.value"),
)
FORMULA_MISSING = Difference(
    "rstats-formula-missing",
    Kind.FAILS,
    ("rstats.friedman_test", "rstats.quade_test"),
    in_r="With a formula, a missing value is an error.",
    here="Its block is dropped, with a warning that names it.",
    fields=(),
)
ADJUST_SHAPE = Difference(
    "rstats-adjust-shape",
    Kind.ACCIDENT,
    ("rstats.p_adjust",),
    in_r="A matrix of p-values comes back as a bare vector.",
    here="It keeps its shape and labels.",
    fields=(),
)
KRUSKAL_FACTOR = Difference(
    "rstats-kruskal-factor",
    Kind.WRONG,
    ("rstats.kruskal_test",),
    in_r="In a data frame, R takes a factor for one more sample, whose values are 1, 2, 3, ... for "
    "its levels.",
    here="Beside one other column, the factor gives that column's groups. Beside several, it is "
    "left out.",
    fields=("statistic", "parameter", "p.value", "data.name"),
)
ONEWAY_SINGLE = Difference(
    "rstats-oneway-single",
    Kind.FAILS,
    ("rstats.oneway_test",),
    in_r="A group of one value is an error even if the variances are taken to be equal.",
    here="The other groups give the variance, as in aov.",
    fields=(),
)
WELCH_CONSTANT = Difference(
    "rstats-welch-constant",
    Kind.FAILS,
    ("rstats.oneway_test",),
    in_r="If a group's values are all equal, Welch's test gives NaN.",
    here="The result is the limit as that group's variance goes to 0.",
    fields=("statistic", "parameter", "p.value"),
)
PAIRWISE_CONSTANT = Difference(
    "rstats-pairwise-constant",
    Kind.FAILS,
    ("rstats.pairwise_t_test",),
    in_r="Without a pooled deviation, one pair that has no variance stops all the tests.",
    here="That pair has p = 0 if it differs. Otherwise it has p = 1, and does not count towards "
    "the adjustment.",
    fields=("p.value",),
)
MCNEMAR_LABELS = Difference(
    "rstats-mcnemar-labels",
    Kind.WRONG,
    ("rstats.mcnemar_test",),
    in_r="R matches the first outcomes with the second by position, although their labels differ "
    "or are in another order.",
    here="Outcomes are matched by label.",
    fields=("statistic", "parameter", "p.value", "method"),
)
MCNEMAR_UNSEEN = Difference(
    "rstats-mcnemar-unseen",
    Kind.FAILS,
    ("rstats.mcnemar_test",),
    in_r="An outcome that occurs on one side only, as when one classifier is always right, is an "
    "error.",
    here="On the other side it has the count 0.",
    fields=(),
)
MCNEMAR_EMPTY = Difference(
    "rstats-mcnemar-empty",
    Kind.FAILS,
    ("rstats.mcnemar_test",),
    in_r="If no case changes between some two outcomes, the result is NaN.",
    here="Those two add nothing to the statistic or to its degrees of freedom. If no case changes "
    "at all, p = 1.",
    fields=("statistic", "parameter", "p.value"),
)
KENDALL_OVERFLOW = Difference(
    "rstats-kendall-overflow",
    Kind.FAILS,
    ("rstats.cor_test",),
    in_r="The exact p-value of Kendall's tau overflows for more than 170 pairs.",
    here="It is exact for up to 1000 pairs.",
    fields=("p.value",),
)
PERFECT_FIT = Difference(
    "rstats-perfect-fit",
    Kind.ACCIDENT,
    ("rstats.aov", "rstats.summary", "rstats.anova", "rstats.TukeyHSD", "rstats.leveneTest"),
    in_r="If a model leaves no residual variance, its tests divide by rounding noise.",
    here="An effect has an infinite statistic and p = 0. No effect has the statistic 0 and p = 1.",
)
SPLIT_PARTS = Difference(
    "rstats-split-parts",
    Kind.ACCIDENT,
    ("rstats.summary",),
    in_r="With split=, a part of an interaction can be empty or hold the wrong contrasts: if two "
    "of its factors are split, if one is nested in another, or if they lie in different strata.",
    here="A part holds every product of its factors' contrasts that can be estimated. An "
    "interaction that is not made of those contrasts is not split.",
)
TUKEY_WEIGHTS = Difference(
    "rstats-tukey-weights",
    Kind.WRONG,
    ("rstats.TukeyHSD",),
    in_r="R compares weighted means, but takes their standard errors from the unweighted "
    "residuals and the numbers of rows.",
    here="The standard errors follow the weights.",
)
TUKEY_UNBALANCED = Difference(
    "rstats-tukey-unbalanced",
    Kind.WRONG,
    ("rstats.TukeyHSD",),
    in_r="In an unbalanced design, R's means of a factor are not adjusted for the terms after it, "
    "and are shrunk by those before it. An algorithm can look worse for having run on harder "
    "problems.",
    here="The means are adjusted for all other terms, and have their own standard errors.",
)
TUKEY_FAILS = Difference(
    "rstats-tukey-fails",
    Kind.FAILS,
    ("rstats.TukeyHSD",),
    in_r="A factor whose name needs backquotes is an error, and so are a weight of 0 and a "
    "covariate in an unbalanced design. A logical column is left out, and one residual degree of "
    "freedom gives NaN.",
    here="All of these work.",
)
FRIEDMANMC_P_VALUE = Difference(
    "rstats-friedmanmc-p-value",
    Kind.WRONG,
    ("rstats.friedmanmc",),
    in_r="R's p-values are adjusted for k(k + 1)/2 pairs, of which there are only k(k - 1)/2. They "
    "are too large, and can exceed alpha for a pair that is marked significant.",
    here="The p-values are adjusted for the pairs that there are.",
    fields=("dif.com/p.value",),
)
FRIEDMANMC_MISSING = Difference(
    "rstats-friedmanmc-missing",
    Kind.WRONG,
    ("rstats.friedmanmc",),
    in_r="R ranks a missing value as the largest of its block.",
    here="Incomplete blocks are dropped, with a warning that names them.",
    fields=("dif.com*",),
)
FRIEDMANMC_NAMES = Difference(
    "rstats-friedmanmc-names",
    Kind.ACCIDENT,
    ("rstats.friedmanmc",),
    in_r="The columns of a matrix are numbered whatever their names, and a data frame is an error.",
    here="The pairs carry the columns' names.",
    fields=("dif.com/pair",),
)
KRUSKALMC_UNUSED = Difference(
    "rstats-kruskalmc-unused",
    Kind.WRONG,
    ("rstats.kruskalmc",),
    in_r="R counts a factor's levels that have no values as groups, which widens every critical "
    "difference.",
    here="Only the groups with values count.",
    fields=("dif.com*",),
)
TIED_INTERVAL = Difference(
    "rstats-tied-interval",
    Kind.WRONG,
    ("rstats.wilcox_test",),
    in_r="With ties or zeros, R 4.6's exact interval can claim too high a level, and for one "
    "sample or pairs it can leave out shifts that its own test does not reject.",
    here="The interval holds every shift that the exact test does not reject, and its level is "
    "what the tests just outside it leave.",
    fields=("conf.int",),
)

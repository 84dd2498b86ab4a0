"""Differences in what the plots show."""

from scmamp._differences import Difference, Kind

TIES_NOT_JOINED = Difference(
    "ties-not-joined",
    Kind.ACCIDENT,
    ("plotCD",),
    in_r="Algorithms with the same mean rank get no bar, unless another one is close to them.",
    here="A bar joins them.",
    fields=("joined",),
)
BARS_SHARE_LEVEL = Difference(
    "bars-share-level",
    Kind.ACCIDENT,
    ("plotRanking",),
    in_r="Bars that touch or overlap can lie on one level, where they read as one group.",
    here="They lie on different levels.",
    fields=("bars.overlap",),
)
BARS_SPAN_DIFFERENCES = Difference(
    "bars-span-differences",
    Kind.ACCIDENT,
    ("plotRanking",),
    in_r="A bar covers every algorithm between its ends, even one that differs significantly.",
    here="A bar joins only algorithms that do not differ. A group that is not contiguous in rank "
    "is a dotted line with a dot at each member.",
    fields=("joined",),
)
SUMMARY_READ_AS_RANKS = Difference(
    "summary-read-as-ranks",
    Kind.ACCIDENT,
    ("plotRanking",),
    in_r="decreasing=TRUE draws a value v at k + 1 - v even if it is not a rank, so a mean "
    "accuracy of 0.9 among three algorithms is drawn at 3.1.",
    here="Values that are not mean ranks are drawn as they are, on a reversed axis.",
    fields=("position",),
)
ALL_RANKS_EQUAL = Difference(
    "all-ranks-equal",
    Kind.FAILS,
    ("plotCD", "plotRanking"),
    in_r="The plot fails when all mean ranks equal one whole number.",
    here="One bar joins all the algorithms.",
)
GRAPH_RELABELLED = Difference(
    "graph-relabelled",
    Kind.ACCIDENT,
    ("drawAlgorithmGraph",),
    in_r="With mean.value in another order than the p-values, edges join the wrong algorithms.",
    here="The two are matched by name.",
)
ORDER_BY_NAME = Difference(
    "order-by-name",
    Kind.ACCIDENT,
    ("plotPvalues",),
    in_r="Names in alg.order turn every label into NA.",
    here="alg_order takes names as well as positions.",
)
QQ_LARGEST_DROPPED = Difference(
    "qq-largest-dropped",
    Kind.ACCIDENT,
    ("qqplotGaussian",),
    in_r="The largest value is left out, so a high outlier does not show.",
    here="It is drawn too, against the quantile (N - 1/2) / N.",
    fields=("largest.shown",),
)
QQ_POSITIONS = Difference(
    "qq-positions",
    Kind.CONVENTION,
    ("qqplotGaussian",),
    in_r="The i-th of N values is drawn against the quantile i / N, which is not symmetric.",
    here="The quantiles are symmetric, as in base R's qqnorm.",
    fields=("gaussian",),
)
VECTOR_BANDWIDTH_IGNORED = Difference(
    "vector-bandwidth-ignored",
    Kind.ACCIDENT,
    ("plotDensities",),
    in_r="The bandwidth's settings are used for a table, but ignored for a single sample.",
    here="They are used for both.",
)
SAMPLED_POSTERIOR_ROPE = Difference(
    "sampled-posterior-rope",
    Kind.FAILS,
    ("plotPosterior",),
    in_r="A sampled posterior fails unless plot.rope=FALSE and parameter is a number.",
    here="It is drawn without the rope, which is not on its scale. parameter can be a name.",
)
WEIGHTS_NOT_NORMALISED = Difference(
    "weights-not-normalised",
    Kind.ACCIDENT,
    ("plotBarycentric",),
    in_r="A row that does not sum to 1 is drawn as it is, and can fall outside the polygon.",
    here="Each row is divided by its sum.",
)
BAR_WHISKERS = Difference(
    "bar-whiskers",
    Kind.WRONG,
    ("barPlot",),
    in_r="R's whiskers are 2 z(1 - alpha) standard errors long, 3.29 at alpha = 0.05, and not the "
    "confidence interval that its manual describes.",
    here="They are z(1 - alpha / 2) standard errors long, 1.96 at alpha = 0.05.",
    fields=("lower", "upper"),
)
CONTROL_LETTERS = Difference(
    "control-letters",
    Kind.ACCIDENT,
    ("barPlot", "plot"),
    in_r="A many-to-one test gets letters too, so two groups that were never compared share one, "
    "however far apart they are.",
    here="A star marks each group that differs from the control. Other pairs get no verdict.",
    fields=("claims.all.pairs",),
)

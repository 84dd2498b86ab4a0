"""Where `scmamp.pmcmrplus` and R's PMCMRplus 1.9.12 part."""

from scmamp._differences import Difference, Kind

_NUMBERS = ("statistic", "p.value")


def _in(*functions: str) -> tuple[str, ...]:
    return tuple(f"pmcmrplus.{function}" for function in functions)


QUADE_NORMAL = Difference(
    "pmcmrplus-quade-normal",
    Kind.WRONG,
    _in("quadeAllPairsTest", "posthoc_quade_test"),
    in_r='With dist="Normal", the standard error counts every cell as a block, so the p-values '
    "are far too small.",
    here="The standard error is that of the weighted mean ranks under the null hypothesis, as in "
    "quadePost(r_compat=False).",
    fields=_NUMBERS,
)
U_TEST_SIGN = Difference(
    "pmcmrplus-u-test-sign",
    Kind.WRONG,
    _in("manyOneUTest"),
    in_r="The sign of z follows the larger rank sum, which can belong to the larger group rather "
    "than to the larger values. A one-sided p-value is then taken from the wrong tail.",
    here="The sign follows the larger mean rank, as in wilcox.test.",
    fields=_NUMBERS,
)
CONOVER_DF = Difference(
    "pmcmrplus-conover-df",
    Kind.WRONG,
    _in("frdAllPairsConoverTest"),
    in_r="The single-step p-values take infinite degrees of freedom although the variance is "
    "estimated, so they are too small.",
    here="There are (n - 1)(k - 1) degrees of freedom, as with the other adjustments.",
    fields=("p.value", "parameter"),
)
PAGE_CONTINUITY = Difference(
    "pmcmrplus-page-continuity",
    Kind.WRONG,
    _in("pageTest"),
    in_r="The continuity correction always lowers L, so a falling trend looks stronger than the "
    "same trend rising.",
    here="The correction works against the alternative, whichever its direction.",
    fields=_NUMBERS,
)
PAGE_MISSING = Difference(
    "pmcmrplus-page-missing",
    Kind.WRONG,
    _in("pageTest"),
    in_r="A missing value is ranked as the largest of its block.",
    here="Blocks with a missing value are dropped, with a warning that names them.",
    fields=(*_NUMBERS, "estimate"),
)
DUNNETT_DOUBLED = Difference(
    "pmcmrplus-dunnett-doubled",
    Kind.WRONG,
    _in("dunnettTest"),
    in_r="The two-sided p-value is twice the one-sided one, which overstates large p-values.",
    here="It is the chance that the largest absolute statistic exceeds the observed one.",
    fields=("p.value",),
)
HOUSE_RANKS = Difference(
    "pmcmrplus-house-ranks",
    Kind.WRONG,
    _in("frdHouseTest"),
    in_r="Every dose is judged by ranks among all groups, but with the variance of ranks among the "
    "groups up to it, so the statistics of lower doses are too large. The correction for ties "
    "treats the ties of all blocks as one.",
    here="Each step ranks only the groups up to its dose, and counts their ties block by block.",
    fields=("statistic",),
)
FLIGNER_WOLFE_TAIL = Difference(
    "pmcmrplus-fligner-wolfe-tail",
    Kind.WRONG,
    _in("flignerWolfeTest"),
    in_r='The exact p-value for "greater" leaves out the observed statistic, so it is too small, '
    "and 0 for samples that do not overlap.",
    here="It includes the observed statistic, as in wilcox.test.",
    fields=("p.value",),
)
BWS_TAIL = Difference(
    "pmcmrplus-bws-tail",
    Kind.WRONG,
    _in("bwsAllPairsTest", "bwsManyOneTest"),
    in_r="The exact p-values of Murakami's and Neuhauser's statistics count only about half of "
    "the orders that give the observed statistic, so they are too small, and can be 0. "
    'For "greater", the sizes of the two samples are also swapped.',
    here="All of those orders count, and always at least one. Each sample has its own size.",
    fields=("p.value",),
)
STEEL_CONTINUITY = Difference(
    "pmcmrplus-steel-continuity",
    Kind.WRONG,
    _in("steelsKSampleTest"),
    in_r="In the two-sided test the continuity correction always lowers the counts, so a treatment "
    "below the control looks stronger than one as far above it.",
    here="The correction moves each count towards its null mean.",
    fields=("p.value",),
)
CUZICK_CONTINUITY = Difference(
    "pmcmrplus-cuzick-continuity",
    Kind.WRONG,
    _in("cuzickTest"),
    in_r="The continuity correction is always 0.5, even if that takes the statistic past its null "
    "mean. With scores less than 1 apart, it can turn a rising trend into a strong falling one.",
    here="The correction stops at the null mean, and is at most half the smallest step between "
    "two scores.",
    fields=_NUMBERS,
)
PERMUTATION_TAIL = Difference(
    "pmcmrplus-permutation-tail",
    Kind.WRONG,
    _in("bwsKSampleTest", "mackWolfeTest"),
    in_r="The p-value leaves out the data themselves and the permutations that give the same "
    "statistic, so it is too small, and can be 0.",
    here="With b of nperm permutations that reach the statistic, it is (b + 1) / (nperm + 1).",
    fields=("p.value",),
)
MACK_WOLFE_TIES = Difference(
    "pmcmrplus-mack-wolfe-ties",
    Kind.WRONG,
    _in("mackWolfeTest"),
    in_r="A tie between two groups counts against the umbrella, so the statistic is too small.",
    here="A tie counts a half.",
    fields=(*_NUMBERS, "estimates", "alternative"),
)
TAMHANE_DUNNETT_DF = Difference(
    "pmcmrplus-tamhane-dunnett-df",
    Kind.WRONG,
    _in("tamhaneDunnettTest"),
    in_r="The degrees of freedom are those of a pooled variance although the variances are "
    "estimated apart, so the p-values are too small where the variances differ.",
    here="They are Welch's.",
    fields=("p.value", "df"),
)
STEP_DOWN = Difference(
    "pmcmrplus-step-down",
    Kind.WRONG,
    _in("snkTest", "duncanTest"),
    in_r="Two means can get a smaller p-value than a wider range that holds them, although the "
    "test stops at a range that is not significant.",
    here="A pair's p-value is the largest among the ranges that hold it.",
    fields=("p.value",),
)
T3_DF = Difference(
    "pmcmrplus-t3-df",
    Kind.CONVENTION,
    _in("dunnettT3Test"),
    in_r="Welch's degrees of freedom are rounded to whole numbers.",
    here="They are not rounded.",
    fields=("p.value",),
)
CHEN_JAN_TIES = Difference(
    "pmcmrplus-chen-jan-ties",
    Kind.CONVENTION,
    _in("chenJanTest"),
    in_r="The variance ignores ties.",
    here="It is corrected for them, as in chenTest.",
    fields=_NUMBERS,
)
BWS_ROW_ORDER = Difference(
    "pmcmrplus-bws-row-order",
    Kind.ACCIDENT,
    _in("bwsKSampleTest"),
    in_r="For samples of unequal sizes, the statistic is right only if the rows are sorted by "
    "group.",
    here="The result is that of the sorted rows.",
    fields=_NUMBERS,
)
AD_TABLE = Difference(
    "pmcmrplus-ad-table",
    Kind.ACCIDENT,
    _in("adKSampleTest", "adAllPairsTest", "adManyOneTest"),
    in_r="The p-value is read from a simulated table of the statistic's limiting distribution. "
    "That is good to 2% above 0.003, but below 0.00001 it can be off by powers of ten.",
    here="The p-value is computed from that distribution.",
    fields=("p.value",),
)
CONSTANT_PAIR = Difference(
    "pmcmrplus-constant-pair",
    Kind.FAILS,
    _in("uryWigginsHochbergTest", "welchManyOneTTest"),
    in_r="Two constant samples of different values give an error, or a missing p-value that the "
    "adjustment of the others does not count.",
    here="They have p = 0, and count.",
    fields=_NUMBERS,
)
HOUSE_FAILS = Difference(
    "pmcmrplus-house-fails",
    Kind.FAILS,
    _in("frdHouseTest"),
    in_r="More than 10 doses give an error, and a few ties can make the statistics NaN.",
    here="The critical values are computed for any number of doses. Where R has no result, the "
    "statistics are those of r_compat=False.",
    fields=("statistic",),
)
STEEL_OVERFLOW = Difference(
    "pmcmrplus-steel-overflow",
    Kind.FAILS,
    _in("steelsKSampleTest"),
    in_r="Samples that can be formed in more than 1e308 ways, such as 10 of 32 values, give an "
    "error.",
    here="Samples of any size work.",
    fields=(),
)
MISSING_RUNS = Difference(
    "pmcmrplus-missing-runs",
    Kind.FAILS,
    _in("goreTest", "chenJanTest"),
    in_r="A missing value in the vectors gives an error.",
    here="It is dropped with a warning, if its cell has another value.",
)
NO_VARIANCE = Difference(
    "pmcmrplus-no-variance",
    Kind.ACCIDENT,
    ("the tests of pmcmrplus and rstats",),
    in_r="Without any variance, as when all blocks agree or two samples are constant, the result "
    "is NaN or rounding noise. quade.test calls a table of equal values significant.",
    here="A difference has an infinite statistic and p = 0. No difference has the statistic 0 "
    "and p = 1, and does not count towards an adjustment.",
    fields=(*_NUMBERS, "parameter", "conf.int"),
    gaps_only=True,
)
EQUAL_VALUES_TREND = Difference(
    "pmcmrplus-equal-values-trend",
    Kind.ACCIDENT,
    _in("jonckheereTest"),
    in_r="If all values are equal, rounding decides whether a one-sided p-value is NaN or 0.5.",
    here="It is 1.",
    fields=("p.value",),
)
TAIL_NEAR_ONE = Difference(
    "pmcmrplus-tail-near-one",
    Kind.ACCIDENT,
    _in("tamhaneDunnettTest"),
    in_r="A p-value that is nearly 1 can come out as NaN.",
    here="It is computed like any other.",
    fields=("p.value",),
    gaps_only=True,
)
INFINITE_VALUES = Difference(
    "pmcmrplus-infinite-values",
    Kind.ACCIDENT,
    (
        *_in("adKSampleTest", "adAllPairsTest", "adManyOneTest", "chenTest", "chenJanTest"),
        *_in("goreTest", "jonckheereTest", "jonckheere_test"),
        *_in("quadeAllPairsTest", "posthoc_quade_test"),
        "rstats.quade_test",
    ),
    in_r="R refuses an infinite value, or subtracts it from another and then fails or miscounts.",
    here="It is the largest or the smallest value, and equal infinities tie.",
    fields=(*_NUMBERS, "estimates"),
)
EXTREME_SCALE = Difference(
    "pmcmrplus-extreme-scale",
    Kind.ACCIDENT,
    (
        *_in("tukeyTest", "lsdTest", "scheffeTest", "dunnettTest"),
        *_in("gamesHowellTest", "tamhaneT2Test", "snkTest", "duncanTest", "dunnettT3Test"),
        *_in("tamhaneDunnettTest", "uryWigginsHochbergTest", "welchManyOneTTest"),
        "rstats.t_test",
        "rstats.pairwise_t_test",
        "rstats.oneway_test",
        "rstats.bartlett_test",
        "rstats.leveneTest",
    ),
    in_r="A spread below about 1e-154 or above 1e154 cannot be squared, which gives p = 0, NaN or "
    "an error. Welch's degrees of freedom fail from 1e-77 and 1e77 on.",
    here="The results do not depend on the data's unit.",
    fields=(*_NUMBERS, "parameter", "conf.int", "stderr"),
)
DURBIN_MISSING = Difference(
    "pmcmrplus-durbin-missing",
    Kind.ACCIDENT,
    _in("durbinTest", "durbinAllPairsTest", "durbin_test", "posthoc_durbin_test"),
    in_r="An NA marks an absent cell in a matrix, but is ranked as the largest value in vectors.",
    here="It marks an absent cell in both.",
    fields=(*_NUMBERS, "parameter", "model"),
)
SKILLINGS_MACK_DF = Difference(
    "pmcmrplus-skillings-mack-df",
    Kind.ACCIDENT,
    _in("skillingsMackTest"),
    in_r="There are k - 1 degrees of freedom even if no chain of blocks links some of the groups.",
    here="Each further set of linked groups costs one degree of freedom, with a warning.",
    fields=(*_NUMBERS, "parameter"),
)
LIST_OPTIONS = Difference(
    "pmcmrplus-list-options",
    Kind.ACCIDENT,
    _in("kruskalTest", "kwAllPairsNemenyiTest", "kwAllPairsDunnTest", "kwManyOneDunnTest")
    + _in("kwManyOneConoverTest", "kwManyOneNdwTest", "vanWaerdenAllPairsTest")
    + _in("vanWaerdenManyOneTest", "dunnettTest", "adAllPairsTest", "adManyOneTest")
    + _in("bwsAllPairsTest", "bwsManyOneTest", "normalScoresAllPairsTest", "jonckheereTest")
    + _in("normalScoresManyOneTest", "tamhaneDunnettTest", "uryWigginsHochbergTest")
    + _in("welchManyOneTTest"),
    in_r="Given a list or data frame of samples, these tests ignore dist, alternative and "
    "p.adjust.method, and the tests of normal scores switch to Holm's adjustment.",
    here="The options and their defaults hold for every form of input.",
    fields=(*_NUMBERS, "parameter", "method", "p.adjust.method", "alternative", "dist"),
)
LIST_NAMES = Difference(
    "pmcmrplus-list-names",
    Kind.ACCIDENT,
    ("the tests of independent samples in pmcmrplus",),
    in_r="The names of a list or data frame of samples are replaced by numbers.",
    here="The names are kept.",
    fields=(),
)
LEVEL_ORDER = Difference(
    "pmcmrplus-level-order",
    Kind.ACCIDENT,
    ("the tests of pmcmrplus and rstats that take group labels",),
    in_r="Text labels are sorted by the session's locale, so the layout, the control and the "
    "direction of a trend depend on the machine.",
    here="They are sorted as Python and R's C locale sort them, capitals first. If that changes "
    "the control or a direction, a warning says so. A categorical's own order always holds.",
    fields=(*_NUMBERS, "estimate", "null.value", "conf.int", "model"),
)
MODEL_LAYOUT = Difference(
    "pmcmrplus-model-layout",
    Kind.ACCIDENT,
    _in("quadeAllPairsTest", "durbinAllPairsTest", "chenTest", "chenJanTest", "summaryGroup"),
    in_r="The field model has other columns in these tests than in the rest. Quade's repeats "
    "the whole table for each group, so that summaryGroup fails on it. "
    'In chenTest and chenJanTest, "less" negates its values.',
    here="model has the columns x, g and b, as in the other blocked tests.",
    fields=("model",),
)
TIDY_METHOD = Difference(
    "pmcmrplus-tidy-method",
    Kind.ACCIDENT,
    _in("toTidy"),
    in_r='Removing the line break from a test\'s name can join two words, as in "testfor".',
    here="A space stays between them.",
    fields=("method",),
)
LETTER_NAMES = Difference(
    "pmcmrplus-letter-names",
    Kind.ACCIDENT,
    _in("summaryGroup"),
    in_r="If a group starts three or more letters, the letters do not always follow the groups' "
    "order.",
    here="The same sets of groups share a letter, and the letters always follow that order.",
)
INPUT_FORMS = Difference(
    "pmcmrplus-input-forms",
    Kind.FAILS,
    ("the tests of pmcmrplus and rstats",),
    in_r="Depending on the test, R refuses a data frame, a matrix without names, a formula, a "
    "list, text labels or an unused factor level.",
    here="Every test takes every form of input that suits its design.",
    fields=(),
)
TWO_GROUPS = Difference(
    "pmcmrplus-two-groups",
    Kind.FAILS,
    ("the single-step many-to-one tests of pmcmrplus",),
    in_r="One treatment and one control give an error.",
    here="The p-value is that of the single comparison.",
    fields=(),
)
FEW_DF = Difference(
    "pmcmrplus-few-df",
    Kind.FAILS,
    _in("gamesHowellTest", "tukeyTest", "kwAllPairsConoverTest", "vanWaerdenAllPairsTest"),
    in_r="The studentized range gives NaN below 2 degrees of freedom, even if only by rounding.",
    here="Any positive number of degrees of freedom works.",
    fields=("p.value",),
    gaps_only=True,
)
GROUP_OF_ONE = Difference(
    "pmcmrplus-group-of-one",
    Kind.FAILS,
    _in("tukeyTest", "lsdTest", "scheffeTest", "dunnettTest", "snkTest", "duncanTest"),
    in_r="A group of one value makes every result NA, or gives an error.",
    here="The other groups supply the pooled variance.",
    fields=_NUMBERS,
    gaps_only=True,
)
EMPTY_BLOCK = Difference(
    "pmcmrplus-empty-block",
    Kind.FAILS,
    _in("skillingsMackTest"),
    in_r="A block without any value makes the result NA.",
    here="The block is left out, with a warning.",
    fields=_NUMBERS,
    gaps_only=True,
)
HYPHENS = Difference(
    "pmcmrplus-hyphens",
    Kind.FAILS,
    _in("summaryGroup"),
    in_r="A name with a hyphen, such as k-NN, gives an error.",
    here="Any name works.",
)
UNBALANCED = Difference(
    "pmcmrplus-unbalanced",
    Kind.REFUSED,
    _in("durbinTest", "durbinAllPairsTest", "skillingsMackTest"),
    in_r="Durbin's tests do not check that the design is balanced, and none of the three checks "
    "for a repeated cell.",
    here="Each is an error that names the blocks, groups or cells.",
)
BWS_SINGLE = Difference(
    "pmcmrplus-bws-single",
    Kind.REFUSED,
    _in("bwsAllPairsTest", "bwsManyOneTest"),
    in_r="A group of one value gives a statistic from wrong ranks.",
    here="It is an error that names the group.",
)
FURTHER_TERMS = Difference(
    "pmcmrplus-further-terms",
    Kind.REFUSED,
    ("the parametric tests of pmcmrplus",),
    in_r="Given a fit of y ~ g + block, these tests use the first term and ignore the rest.",
    here="A fit or a formula with a further term is an error.",
)

"""Differences in scmamp's frequentist tests and adjustments."""

from scmamp._differences import Difference, Kind

#: The fields of a post-hoc result that hold p-values; the empty pattern is a bare matrix.
_P_VALUES = ("", "raw.pval", "corrected.pval")
_ADJUSTED = ("", "corrected.pval")

WILCOXON_HALVED = Difference(
    "wilcoxon-halved",
    Kind.WRONG,
    ("wilcoxonSignedTest", "postHocTest"),
    in_r="R's Wilcoxon p-value is half the two-sided one, so the test rejects 10% of the time at "
    "alpha = 0.05. It is always a normal approximation without a tie correction.",
    here="The p-value is two-sided, allows for ties and zeros, and is exact for up to 50 "
    "differences that are not zero.",
    fields=("statistic", "p.value", *_P_VALUES),
)
TUKEY_QUANTILE = Difference(
    "tukey-lower-quantile",
    Kind.WRONG,
    ("tukeyTest",),
    in_r="R's critical difference for Tukey's test comes from the lower quantile, so it is far too "
    "small and nearly every table shows a difference.",
    here="The upper quantile is used.",
    fields=("statistic",),
)
TUKEY_QUANTILE_NOT_FOUND = Difference(
    "tukey-quantile-not-found",
    Kind.FAILS,
    ("tukeyTest",),
    in_r="From about 20 algorithms on, R's search for the lower quantile can fail, and its "
    "critical difference is then NaN.",
    here="The quantile is found.",
    fields=("statistic",),
    gaps_only=True,
)
TUKEY_ADJUSTED_TWICE = Difference(
    "tukey-adjusted-twice",
    Kind.WRONG,
    ("postHocTest",),
    in_r="R corrects Tukey's p-values although they are already adjusted for all pairs.",
    here="They are not corrected again, except that they are multiplied by the number of groups.",
    fields=("corrected.pval",),
)
ROM_STEP_DOWN = Difference(
    "rom-step-down",
    Kind.WRONG,
    ("adjustRom", "postHocTest", "multipleComparisonTest"),
    in_r="R runs Rom's procedure step-down, which makes its p-values too large.",
    here="The procedure steps up, as Rom defines it.",
    fields=_ADJUSTED,
)
QUADE_STANDARD_ERROR = Difference(
    "quade-standard-error",
    Kind.WRONG,
    ("quadePost", "postHocTest", "postHocTable"),
    in_r="R uses the published standard error for Quade ranks, which is right only for three "
    "algorithms: the test rejects too often with two, and hardly ever with five or more.",
    here="The standard error is the one under the null hypothesis.",
    fields=_P_VALUES,
)
ALIGNED_STANDARD_ERROR = Difference(
    "aligned-standard-error",
    Kind.WRONG,
    ("friedmanAlignedRanksPost", "postHocTest", "postHocTable"),
    in_r="R uses the published standard error for aligned ranks, which is too small: the test "
    "rejects up to 16% of the time at alpha = 0.05.",
    here="The standard error comes from the permutation variance.",
    fields=_P_VALUES,
)
PAIRS_COUNTED_TWICE = Difference(
    "pairs-counted-twice",
    Kind.WRONG,
    ("adjustHolland", "adjustFinner", "adjustRom", "adjustLi"),
    in_r="R counts every cell of a symmetric matrix of p-values, so each pair twice.",
    here="Each pair counts once, and the diagonal not at all.",
)
MISSING_RANKED_LAST = Difference(
    "missing-ranked-last",
    Kind.WRONG,
    ("rankMatrix", "every rank-based omnibus and post-hoc test"),
    in_r="R ranks a missing value last. Its tests take it for the smallest value, which is the "
    "best where lower is better.",
    here="Incomplete rows are dropped, with a warning that names them.",
)

NO_TIE_CORRECTION = Difference(
    "no-tie-correction",
    Kind.CONVENTION,
    ("friedmanTest", "imanDavenportTest", "friedmanAlignedRanksTest", "quadeTest"),
    in_r="R follows the textbook formulas, which have no correction for ties.",
    here="The statistic is corrected for ties, as in friedman.test and quade.test.",
    fields=("statistic", "p.value", "raw.pval", "corrected.pval"),
)
PAIRS_NO_TIE_CORRECTION = Difference(
    "pairs-no-tie-correction",
    Kind.CONVENTION,
    ("friedmanPost", "friedmanAlignedRanksPost", "quadePost", "postHocTest", "postHocTable",
     "nemenyiTest", "plotCD"),
    in_r="R's standard error of a difference of mean ranks takes no account of ties, so an "
    "algorithm that wins 30 times, never loses and often ties can be not significantly better.",
    here="The standard error is the one for the ties that the table has.",
)  # fmt: skip
BINARY_ROUNDING = Difference(
    "binary-rounding",
    Kind.CONVENTION,
    ("rankMatrix", "the omnibus, post-hoc and paired tests"),
    in_r="R ties only numbers that are equal in binary, where 0.3 - 0.2 is not 0.2 - 0.1. So "
    "percent and fractions give different p-values, and rounding noise can be significant.",
    here="Values and differences are equal if they agree to within 5e-15 of the values' size.",
)
SMALL_TABLES = Difference(
    "small-tables",
    Kind.CONVENTION,
    ("friedmanTest", "imanDavenportTest", "friedmanAlignedRanksTest", "quadeTest",
     "multipleComparisonTest"),
    in_r="R's omnibus p-values are large-sample approximations at every size. Two problems that "
    "rank three algorithms alike give an Iman-Davenport p of 0, which happens one time in six.",
    here="Small tables get the p-value over the arrangements of each row.",
    fields=("p.value", "raw.pval", "corrected.pval"),
)  # fmt: skip
NEMENYI_DF = Difference(
    "nemenyi-finite-df",
    Kind.CONVENTION,
    ("nemenyiTest", "plotCD"),
    in_r="R's critical difference uses k(N - 1) degrees of freedom.",
    here="The degrees of freedom are infinite, as in Demsar (2006).",
)
BERGMANN_TIES = Difference(
    "bergmann-tied-pairs",
    Kind.CONVENTION,
    ("adjustBergmannHommel", "postHocTest", "postHocTable"),
    in_r="R takes tied p-values in column order, so reordering the columns can change the result.",
    here="Tied pairs share the largest of their adjusted values.",
    fields=_ADJUSTED,
)
LI_DEPENDENT = Difference(
    "li-dependent-pairs",
    Kind.CONVENTION,
    ("postHocTest", "postHocTable"),
    in_r="R applies Li's published formula, which assumes independent tests, to pairs that share "
    "algorithms. Against a control it can then reject 7% of the time at alpha = 0.05.",
    here="No value is below Hommel's, so that the family-wise rate holds.",
    fields=("corrected.pval",),
)

ROM_SIZE = Difference(
    "rom-family-size",
    Kind.ACCIDENT,
    ("adjustRom", "postHocTest", "multipleComparisonTest"),
    in_r="R's Rom procedure gives a negative value for two p-values, and NA for one or for 1030 "
    "and more.",
    here="These families get Rom's step-up values.",
    fields=_ADJUSTED,
)
PERFECT_AGREEMENT = Difference(
    "perfect-agreement",
    Kind.ACCIDENT,
    ("imanDavenportTest",),
    in_r="When all problems rank the algorithms alike, rounding can give a huge negative F and "
    "p = 1.",
    here="F is infinite and p is 0.",
    fields=("statistic", "p.value", "raw.pval", "corrected.pval"),
)
SMALL_P_VALUES = Difference(
    "small-p-values",
    Kind.ACCIDENT,
    ("the omnibus and post-hoc tests", "adjustHolland", "adjustFinner", "adjustLi"),
    in_r="R subtracts from 1, so p-values below about 1e-16 become 0, and Li's procedure can turn "
    "them into NaN.",
    here="Small p-values keep their digits.",
    fields=_ADJUSTED,
    gaps_only=True,
)
CONTROL_DIRECTION = Difference(
    "control-ignores-direction",
    Kind.ACCIDENT,
    ("postHocTest",),
    in_r='With use.rank, R chooses the control "max" or "min" as if decreasing were TRUE.',
    here="The control is the largest or smallest entry of the summary shown.",
    fields=_P_VALUES,
)
CONTROL_MISSING = Difference(
    "control-with-missing-values",
    Kind.ACCIDENT,
    ("postHocTest",),
    in_r='An algorithm with a missing value can never be the control "max" or "min".',
    here="The control is the largest or smallest entry of the summary shown.",
    fields=_P_VALUES,
)
EXTRA_ARGUMENTS_IN_SUMMARY = Difference(
    "extra-arguments-in-summary",
    Kind.ACCIDENT,
    ("postHocTest",),
    in_r="R hands extra arguments to sum.fun too, which spoils the summary or fails.",
    here="Extra arguments go to the test alone.",
    fields=("summary",),
)
ALTERNATIVE_IGNORED = Difference(
    "alternative-ignored",
    Kind.ACCIDENT,
    ("postHocTest",),
    in_r='R ignores alternative with test="t-test".',
    here="The test is one-sided, of the earlier column or the control against the other.",
    fields=_P_VALUES,
)
RHO_IGNORED = Difference(
    "rho-ignored",
    Kind.ACCIDENT,
    ("postHocTest",),
    in_r='R ignores rho with test="t-test", and so takes overlapping folds for independent.',
    here="Each pair gets the t-test for correlated folds.",
    fields=_P_VALUES,
)
REPEATED_SETS = Difference(
    "repeated-exhaustive-sets",
    Kind.ACCIDENT,
    ("exhaustiveSets",),
    in_r="From five elements on, R lists some sets more than once.",
    here="Each set is listed once, in an order of our own.",
)
INFINITE_VALUES = Difference(
    "infinite-values",
    Kind.ACCIDENT,
    ("wilcoxonSignedTest", "the aligned-ranks and Quade tests", "postHocTest"),
    in_r="R subtracts infinity from itself, and then ranks the NaN or gives no result.",
    here="Equal infinities tie, and any other difference with one is the largest. Aligned ranks "
    "centre each row on its finite values.",
)
EXTREME_SCALE = Difference(
    "extreme-scale",
    Kind.ACCIDENT,
    ("correlatedTtest", "anovaTest", "tukeyTest", "tukeyPost", "postHocTest"),
    in_r="R cannot square numbers below about 1e-154 or above 1e154, so its tests of means give 0, "
    "an infinite statistic or NaN for such data.",
    here="The scale of the data has no effect.",
)
TIBBLE_WILCOXON = Difference(
    "tibble-wilcoxon",
    Kind.ACCIDENT,
    ("postHocTest", "customPost"),
    in_r="Given a tibble, R's Wilcoxon test takes each column for one observation, so its "
    "p-values are meaningless.",
    here="The p-values are those that R gives for a plain data frame.",
    fields=_P_VALUES,
)

TWO_ALGORITHMS = Difference(
    "two-algorithms",
    Kind.FAILS,
    ("the post-hoc tests", "nemenyiTest", "tukeyTest", "contrastEstimationMatrix", "adjustShaffer",
     "adjustBergmannHommel", "multipleComparisonTest"),
    in_r="R fails on two algorithms without a control.",
    here="It works.",
    fields=(),
)  # fmt: skip
MANY_ALGORITHMS = Difference(
    "many-algorithms",
    Kind.FAILS,
    ("adjustBergmannHommel", "postHocTest"),
    in_r="R refuses the Bergmann-Hommel procedure for more than 9 algorithms.",
    here="It is exact for up to 300 algorithms after a rank test or Tukey's, and 20 otherwise.",
    fields=(),
)
CONTROL_FAILS = Difference(
    "control-fails",
    Kind.FAILS,
    ("tukeyPost", "postHocTest"),
    in_r='R fails on a named control in tukeyPost, on any control with test="tukey", and on "max" '
    'or "min" without group.by.',
    here="All of these work.",
    fields=(),
)
CORRECTION_FUNCTION = Difference(
    "correction-function",
    Kind.FAILS,
    ("postHocTest", "multipleComparisonTest"),
    in_r="R fails when correct is a function.",
    here="The function gets the p-values of the family as one vector.",
    fields=(),
)
METHODS_BEYOND_R = Difference(
    "methods-beyond-r",
    Kind.FAILS,
    ("postHocTest",),
    in_r='R has neither test="sign" nor correct="westfall-young".',
    here="Both work.",
    fields=(),
)
EXTRA_ARGUMENTS_FAIL = Difference(
    "extra-arguments-fail",
    Kind.FAILS,
    ("multipleComparisonTest",),
    in_r="With groups, R hands extra arguments such as decreasing to the correction, and fails.",
    here="Extra arguments go to the test alone.",
    fields=(),
)
DIFFERENCES_ONLY = Difference(
    "differences-only",
    Kind.FAILS,
    ("correlatedTtest",),
    in_r="R fails when y is left out.",
    here="x then holds the differences.",
    fields=(),
)
NO_SPREAD = Difference(
    "no-spread",
    Kind.FAILS,
    ("correlatedTtest", "anovaTest", "tukeyPost", "postHocTest"),
    in_r="Without any spread in the data or their differences, R fails or gives NaN.",
    here="The p-value is 1 if the means are equal, and 0 otherwise.",
    fields=("statistic", "p.value", *_P_VALUES),
    gaps_only=True,
)
SUMMARY_SKIPS_MISSING = Difference(
    "summary-skips-missing",
    Kind.FAILS,
    ("postHocTest",),
    in_r="The summary of an algorithm with a missing value is NA.",
    here="Missing values are left out of the summary.",
    fields=("summary",),
    gaps_only=True,
)

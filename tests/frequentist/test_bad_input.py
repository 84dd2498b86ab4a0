import numpy as np
import pandas as pd
import pytest

import scmamp as s
from r_reference.cases._frequentist_inputs import SMALL, p_matrix
from scmamp._differences.common import BAD_INPUT

G = SMALL.assign(g=list("uuuvvv"))
TABLE_FUNCTIONS = [
    s.friedmanTest, s.imanDavenportTest, s.friedmanAlignedRanksTest, s.quadeTest, s.anovaTest,
    s.nemenyiTest, s.tukeyTest, s.contrastEstimationMatrix, s.friedmanPost, s.quadePost,
    s.friedmanAlignedRanksPost, s.tukeyPost, s.postHocTest, s.multipleComparisonTest,
    s.postHocTable, s.rankIntervals, s.pairedEffectSizes, s.kendallW,
]  # fmt: skip
BAD_TABLES = [
    (SMALL.assign(B=[7, 9, "4x", 5, 5, 3]), "Column 'B' of data holds text.*'4x' in row 2"),
    (G, "Column 'g' of data holds text.*make it the index"),
    (SMALL.astype({"C": "category"}), "Column 'C' of data holds categories"),
    (SMALL.assign(C=pd.Timestamp(0)), "Column 'C' of data holds a Timestamp"),
    (SMALL.iloc[:1], "at least 2 rows"),
    (SMALL[["A"]], "at least 2 columns"),
    (pd.DataFrame(), "at least 2 columns"),
    (SMALL.set_axis(["A", "B", "A"], axis=1), "duplicate column names: 'A'"),
    ({"A": [1, 2, 3], "B": [1, 2]}, "unequal lengths"),
    ([[1, 2, 3], [1, 2]], "unequal lengths: 2, 3"),
    (SMALL.assign(B=np.nan), "Column 'B' of data has no values"),
    (pd.concat({"accuracy": SMALL}, axis=1), "2 levels of names"),
    ([1, 2, 3], "must be a table"),
    (None, "must be a table"),
    ("results.csv", "readTable"),
]
BAD_CALLS = [
    (lambda: s.friedmanPost(SMALL, "a"), "control='a' is not a column.*Did you mean 'A'"),
    (lambda: s.friedmanPost(SMALL, 0), "count from 1"),
    (lambda: s.tukeyPost(SMALL, 7), "there are 3 columns"),
    (lambda: s.friedmanPost(SMALL, 1.5), "one column's name or 1-based position"),
    (lambda: s.friedmanPost(SMALL, [1, 2]), "one column's name"),
    (lambda: s.friedmanPost(pd.DataFrame(SMALL.to_numpy()), 1), "ambiguous"),
    (lambda: s.postHocTest(SMALL, correct="bergman"), "Did you mean 'bergmann'"),
    (lambda: s.postHocTest(SMALL, test="nemenyi"), "test='nemenyi' is not known"),
    (lambda: s.postHocTest(SMALL, use_ranks=True), "unexpected keyword argument 'use_ranks'"),
    (lambda: s.postHocTest(SMALL, use_rank="FALSE"), "use_rank must be True or False"),
    (lambda: s.postHocTest(SMALL, control=1, correct="shaffer"), "neither control nor group_by"),
    (lambda: s.postHocTest(G, group_by="g", correct="bergmann"), "neither control nor group_by"),
    (lambda: s.postHocTest(G, ["A", "B"], control="C"), "not one of the algorithms"),
    (lambda: s.postHocTest(G, ["A", "A"]), "more than once"),
    (lambda: s.postHocTest(G, ["A", "g"], "g"), "both name 'g'"),
    (
        lambda: s.postHocTest(G.replace({"g": {"u": None}}), group_by="g"),
        "no value in rows 0, 1, 2",
    ),
    (lambda: s.postHocTest(G.iloc[2:], group_by="g"), "at least 2 usable rows.*'u'"),
    (lambda: s.postHocTest(SMALL, sum_fun=sorted), "sum_fun must return one number"),
    (lambda: s.postHocTest(SMALL, sum_fun="median"), "sum_fun must be a function"),
    (lambda: s.postHocTest(SMALL, correct=np.min), "must return 3 numbers"),
    (lambda: s.postHocTest(SMALL, test=lambda x, y: "?"), "must return one p-value"),
    (lambda: s.postHocTest(SMALL, test=lambda x, y: 1.5), "not a p-value"),
    (
        lambda: s.postHocTest(SMALL.add_prefix("m").rename(columns={"mA": "max"}), control="max"),
        "ambiguous",
    ),
    (lambda: s.postHocTest(SMALL, {"A", "B"}), "a set has no order"),
    (lambda: s.customPost(SMALL), "test must be a function"),
    (lambda: s.friedmanTest(SMALL, aplha=0.1), "unexpected keyword argument 'aplha'"),
    (lambda: s.nemenyiTest(SMALL, alpha=5), "alpha must lie strictly between 0 and 1"),
    (lambda: s.wilcoxonSignedTest([1, 2, 3], [1, 2]), "same length.*3 and 2"),
    (lambda: s.wilcoxonSignedTest([1, "a"], [1, 2]), "x holds text"),
    (lambda: s.correlatedTtest([1, 2], [1, np.inf], 0), "y has an infinite value at position 2"),
    (lambda: s.signTest(SMALL, SMALL), "one dimension"),
    (lambda: s.cliffsDelta([], [1]), "at least 1 values"),
    (lambda: s.correlatedTtest(SMALL.A, SMALL.B, rho=1), "rho must be at least 0 and below 1"),
    (lambda: s.correlatedTtest(SMALL.A, SMALL.B), "needs rho"),
    (lambda: s.correlatedTtest(SMALL.A, SMALL.B, 0.1, "two-sided"), "Did you mean 'two.sided'"),
    (lambda: s.adjustHolland([-0.1, 0.5]), "between 0 and 1, but holds -0.1"),
    (lambda: s.adjustShaffer(p_matrix(3, 1) + 1), "between 0 and 1"),
    (lambda: s.adjustShaffer(p_matrix(3, 1).where(np.tri(3) > 0)), "lacks that of 'a1', 'a2'"),
    (lambda: s.adjustBergmannHommel(s.friedmanPost(SMALL, 1)), "must be square"),
    (lambda: s.adjustShaffer(p_matrix(3, 1).iloc[::-1].fillna(1)), "same order"),
    (lambda: s.friedmanPost(np.ones((2, 20_001))), "at most 20,000 algorithms.*transpose"),
    (lambda: s.pairedEffectSizes(np.ones((2, 2001))), "at most 2,000,000 pairs"),
    (lambda: s.friedmanTest(np.eye(101), exact=True), "at most 10,000 values"),
    (lambda: s.signTest(SMALL.A, SMALL.B, ties="wilcox"), "ties='wilcox' is not known"),
    (lambda: s.wilcoxonSignedTest(SMALL.A, SMALL.B, zero_method="Pratt"), "Did you mean 'pratt'"),
    (
        lambda: s.postHocTest(SMALL.replace({9: np.inf, 8: -np.inf}), control="max"),
        "both infinities has no mean",
    ),
    (lambda: s.exhaustiveSets(range(10**12)), "at most 10"),
    (lambda: s.shafferCounts(10**6), "at most 1000"),
    (lambda: s.postHocTable(SMALL, control=1, procedures=["bergmann"]), "takes no control"),
    (lambda: s.postHocTable(SMALL).rejected("li"), "procedure='li' is not known"),
]


@pytest.mark.parametrize("function", TABLE_FUNCTIONS)
def test_bad_tables(function):
    for data, message in BAD_TABLES:
        with pytest.raises((ValueError, TypeError), match=message):
            function(data)


@pytest.mark.parametrize(("call", "message"), BAD_CALLS, ids=[m for _, m in BAD_CALLS])
def test_bad_arguments(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.recorded("scmamp")
def test_r_gives_a_number_where_we_refuse():
    from scmamp.bridge._session import evaluate

    assert "outside [0, 1]" in BAD_INPUT.in_r
    assert evaluate("scmamp::adjustHolland(c(-0.1, 2))").value.values == pytest.approx([-0.21, 1])
    with pytest.raises(ValueError, match="between 0 and 1"):
        s.adjustHolland([-0.1, 2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: s.friedmanTest(SMALL, alpha=0.1), "alpha= has no effect on friedmanTest"),
        (lambda: s.nemenyiTest(SMALL, p_adjust="none"), "p_adjust= has no effect"),
        (lambda: s.postHocTest(SMALL, test="tukey", control=1, correct="holm"), "correct= has no"),
        (
            lambda: s.postHocTest(SMALL, ["A", "B"], test="t-test", alternative="less"),
            "'B', is the",
        ),
        (lambda: s.friedmanTest(SMALL.reset_index()), "'index' looks like a row number"),
        (lambda: s.signTest(SMALL.A, SMALL.B[::-1]), "same labels in another order"),
        (lambda: s.signTest(SMALL.A[1:], SMALL.B[:-1]), "paired by position"),
        (lambda: s.adjustShaffer(p_matrix(3, 1) * [1, 1, 2]), "not symmetric"),
    ],
)
def test_suspicious_input_warns(call, message):
    with pytest.warns(s.InputWarning, match=message):
        call()

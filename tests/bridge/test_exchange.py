"""`toR` and `fromR`."""

import datetime
import importlib

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import scmamp
from scmamp import pmcmrplus, rstats
from scmamp.bridge import fromR, toR

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::scmamp.RCompatWarning")]


@pytest.fixture
def r():
    """Evaluate R source, in which `x` and `y` are the given values, to an rpy2 object."""
    robjects = importlib.import_module("rpy2.robjects")

    def run(source, *values):
        return robjects.r(f"function(x, y) {{ {source} }}")(*map(toR, values))

    return run


def printed(r, source, *values):
    lines = fromR(r(f"c('', '', capture.output(suppressMessages({source})))", *values))
    return " ".join(" ".join(lines).split())


FRAMES = {
    "every type": pd.DataFrame(
        {
            "k-NN(k=1)": [0.1 + 0.2, np.nan, -np.inf],
            "count": pd.array([1, None, -(2**31) + 1], dtype="Int64"),
            "flag": pd.array([True, None, False], dtype="boolean"),
            "text": ["NA", None, "naïve 数"],
            "size": pd.Categorical(["b", None, "a"], ["b", "a", "unused"], ordered=True),
        },
        index=pd.Index(["p 1", "p\n2", ""], name="problem"),
    ),
    "all missing": pd.DataFrame(
        {
            "x": [np.nan] * 2,
            "n": pd.array([None] * 2, "Int64"),
            "b": pd.array([None] * 2, "boolean"),
        }
    ),
    "rows from 0": pd.DataFrame({"x": [1, 2, 3]}),
    "rows from 1": pd.DataFrame({"x": [1, 2, 3]}, index=[1, 2, 3]),
    "two rows from 1": pd.DataFrame({"x": [1, 2]}, index=[1, 2]),
    "numbered rows": pd.DataFrame({"x": [1, 2, 3]}, index=[7, 0, -2]),
    "repeated columns": pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]),
    "no rows": pd.DataFrame({"x": np.array([], float), "n": np.array([], int)}),
    "no columns": pd.DataFrame(index=["a", "b"]),
    "square": pd.DataFrame([[np.nan, 0.5], [0.5, np.nan]], ["a", "b"], ["a", "b"]),
}


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_frame_comes_back(frame):
    pd.testing.assert_frame_equal(
        fromR(toR(frame)), frame, check_exact=True, check_column_type=False
    )


def test_every_bit_comes_back():
    bits = np.random.RandomState(0).randint(0, 2**64, 2000, dtype=np.uint64).view(float)
    values = np.append(bits[~np.isnan(bits)], [-0.0, 5e-324, np.inf, np.nan]).reshape(-1, 1)
    assert fromR(toR(values)).tobytes() == values.tobytes()


@pytest.mark.parametrize(
    "source",
    [
        "c(a = NA, a = NaN, -0)",
        "data.frame(x = c(NaN, NA), f = factor(c('u', NA)), row.names = c('a', 'b'))",
        "list(a = 1L, list(1:2, NULL), a = 'x')",
        "list(first = c(x = 1), second = list(inner = numeric(0), none = c(NA, 1L)))",
        "matrix(c(1, NA, NaN, 4), 2, dimnames = list(row = c('a', 'b'), col = c('a', 'b')))",
        "array(1:24, 2:4)",
        "matrix(c(TRUE, NA), 1)",
        "t.test(extra ~ group, sleep)",
    ],
)
def test_an_r_value_goes_back(r, source):
    assert fromR(r(f"identical(x, {source}, num.eq = FALSE)", fromR(r(source)))) is True


def test_missing_values_are_na_and_labels_are_text(r):
    frame = pd.DataFrame({3: [np.nan, 2.0**60], 1: [2**40, 1]})
    assert list(fromR(r("c(is.na(x[1, 1]), is.nan(x[1, 1]))", frame))) == [True, False]
    assert fromR(toR(frame)).to_dict("list")["1"] == [2**40, 1]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (pd.DataFrame({"when": pd.to_datetime(["2020-01-01"])}), "Column 'when' holds datetime"),
        ([datetime.date(2020, 1, 1)], "holds date"),
        ([1, "a"], "holds mixed"),
        (np.array([1j]), "holds complex"),
        ([2**53 + 1], "would round"),
        (["a\0b"], "NUL"),
        (pd.DataFrame({"x": [1, 2]}, index=["a", "a"]), "repeated or missing row labels"),
        (pd.DataFrame({"x": [1]}, index=pd.MultiIndex.from_tuples([(1, 2)])), "reset_index"),
        (pd.DataFrame({1: [1], "1": [2]}), "differ only in type"),
        ({"f": len}, r"\['f'\] is a builtin"),
        ({1, 2}, "is a set"),
    ],
)
def test_what_r_cannot_hold_is_refused(value, message):
    with pytest.raises((TypeError, ValueError), match=message):
        toR(value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("data.frame(day = as.Date('2020-01-01'))", "column 'day' that is of R's class Date"),
        ("list(e = globalenv())", "not a vector"),
        ("1i", "complex"),
        ("data.frame(m = I(diag(2)))", "itself a table"),
    ],
)
def test_what_has_no_form_here_is_refused(r, source, message):
    with pytest.raises(TypeError, match=message):
        fromR(r(source))


def test_matrix_is_a_choice(r, table):
    assert list(toR(table, matrix=True).rclass) == ["matrix", "array"]
    assert list(toR(FRAMES["square"], matrix=False).rclass) == ["data.frame"]
    with pytest.raises(TypeError, match="several types"):
        toR(FRAMES["every type"], matrix=True)
    with pytest.raises(TypeError, match="takes an rpy2 object"):
        fromR(table)


def test_an_active_converter_changes_nothing(table):
    converter = importlib.import_module("rpy2.robjects.pandas2ri").converter
    with (importlib.import_module("rpy2.robjects").default_converter + converter).context():
        assert fromR(toR(table)).equals(table)


def test_grouped_p_values_come_back(table):
    p = scmamp.postHocTest(table.assign(g=list("vu") * 6, h="x"), group_by=["g", "h"]).raw_pval
    assert list(toR(p).dim) == [4, 4, 2]
    pd.testing.assert_frame_equal(fromR(toR(p)), p, check_exact=True)


def test_r_prints_our_htest_as_we_do(r, table):
    for result in (rstats.t_test(table["SVM"], table["Tree"]), scmamp.imanDavenportTest(table)):
        assert printed(r, "print(x)", result) == " ".join(str(result).split())


def test_an_htest_of_r_reads_as_ours(r, table):
    theirs = fromR(r("friedman.test(as.matrix(x))", table))
    assert theirs.p_value == theirs["p.value"] == theirs[2]
    assert theirs.to_dict()["statistic"] == pytest.approx(rstats.friedman_test(table).statistic)
    assert "Friedman chi-squared" in str(theirs)


@pytest.mark.r("PMCMRplus")
@pytest.mark.parametrize("name", ["frdAllPairsNemenyiTest", "frdManyOneDemsarTest"])
def test_each_summary_takes_the_other_result(r, table, name):
    table = table.set_axis(list("ABCD"), axis=1).rename(index=str)
    ours = getattr(pmcmrplus, name)(table)
    call = f"{{ y <- as.matrix(x); PMCMRplus::{name}(y) }}"
    theirs = fromR(r(call, table))
    assert printed(r, "summary(x)", ours) == printed(r, f"summary({call})", table)
    assert str(pmcmrplus.summary(theirs)) == str(pmcmrplus.summary(ours))
    pd.testing.assert_frame_equal(theirs.p_matrix, ours.p_matrix, rtol=1e-6)


@pytest.mark.r("scmamp")
def test_each_ranking_plot_takes_the_other_result(r, table):
    ours = scmamp.postHocTest(table, use_rank=True)
    draw = "pdf(NULL); on.exit(dev.off()); scmamp::plotRanking(x, y); TRUE"
    assert fromR(r(draw, ours.corrected_pval, ours.summary))
    theirs = fromR(r("scmamp::postHocTest(x, use.rank = TRUE)", table))
    ax = scmamp.plotRanking(theirs.corrected_pval, theirs.summary)
    assert set(table.columns) <= {text.get_text() for text in ax.texts}
    pyplot.close(ax.figure)


@pytest.mark.r("scmamp")
@pytest.mark.parametrize("r_compat", [True, False])
def test_posterior_functions_cross_both_ways(r, table, r_compat):
    pair = table["SVM"], table["Tree"]
    ours = scmamp.bCorrelatedTtest(*pair, r_compat=r_compat)
    in_r = fromR(r("c(x$posterior(0.1), x$additional$qposterior(0.3))", ours))
    assert in_r == pytest.approx([ours.posterior(0.1), ours.additional.qposterior(0.3)])
    theirs = fromR(r("scmamp::bCorrelatedTtest(x, y)", *pair))
    assert theirs.additional.pposterior(0.1) == pytest.approx(ours.additional.pposterior(0.1))
    pyplot.close(scmamp.plotPosterior(theirs).figure)


@pytest.mark.r("scmamp")
def test_our_simplex_takes_the_draws_of_r(r, table):
    theirs = fromR(r("scmamp::bSignedRankTest(x, y, nsim = 50)", table["SVM"], table["Tree"]))
    ax = scmamp.plotSimplex(theirs, plot_density=False)
    assert sum(len(line.get_xdata()) for line in ax.lines if line.get_label() == "_draws") == 50
    pyplot.close(ax.figure)

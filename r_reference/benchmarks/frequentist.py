"""scmamp's frequentist functions beside R, SciPy and scikit-posthocs."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import scmamp as s
from r_reference.benchmarks import Peer, Row, case_row, r_peer
from r_reference.cases import Both, Case
from r_reference.cases._frequentist_inputs import drawn, p_matrix

SIZES = [(30, 5), (128, 20), (1000, 100)]
GIGABYTE = 1e9


def close(ours, theirs):
    """Off the diagonal, where the peers put a 1."""
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    known = ~np.isnan(ours)
    return np.allclose(ours[known], theirs[known], rtol=1e-8, atol=0)


def same_p(ours, theirs):
    return close(ours.p_value, theirs.pvalue)


def posthocs(call, view):
    def run():
        import scikit_posthocs

        return call(scikit_posthocs)

    agrees = lambda ours, theirs: close(view(ours), theirs)  # noqa: E731
    return Peer("scikit-posthocs", run, agrees, module="scikit_posthocs")


def row(function, data, *peers, label="", target=1.0, **arguments):
    n, k = data.shape
    tenfold = partial(function, drawn(10 * n, k, seed=1), **arguments)
    case = Case(function, "", {"data": data, **arguments})
    name = f"`{function.__name__}`{label}, {n} x {k}"
    grows = "test" not in arguments or isinstance(arguments["test"], str)
    return case_row(
        name, case, *peers, target=target, tenfold=tenfold if grows else None, memory_limit=GIGABYTE
    )


def scipy_wilcoxon(data):
    """All pairs in one vectorised call. R's p-value is half the two-sided one."""
    values, (first, second) = data.to_numpy().T, np.triu_indices(data.shape[1], 1)
    return Peer(
        "SciPy",
        lambda: stats.wilcoxon(values[first], values[second], method="approx", axis=1).pvalue,
        lambda ours, theirs: close(2 * ours.raw_pval.to_numpy()[first, second], theirs),
        target=2 if data.shape == SIZES[-1] else 1,
    )


def at_size(n, k):
    data = drawn(n, k, seed=1)
    columns, square = data.to_numpy().T, np.triu_indices(k, 1)
    friedman = Peer("SciPy", lambda: stats.friedmanchisquare(*columns), same_p)
    siegel = posthocs(
        lambda sp: sp.posthoc_siegel_friedman(data, p_adjust="holm"), lambda r: r.corrected_pval
    )
    paired_t = Peer(
        "SciPy",
        lambda: stats.ttest_rel(columns[square[0]], columns[square[1]], axis=1).pvalue,
        lambda ours, theirs: close(ours.raw_pval.to_numpy()[square], theirs),
    )
    yield row(s.friedmanTest, data, friedman)
    yield row(s.anovaTest, data, Peer("SciPy", lambda: stats.f_oneway(*columns), same_p))
    for function in (s.friedmanAlignedRanksTest, s.quadeTest, s.nemenyiTest, s.tukeyPost):
        yield row(function, data)
    yield row(s.contrastEstimationMatrix, data)
    yield row(s.postHocTest, data, siegel, label=" Friedman, Holm", correct="holm")
    yield row(s.postHocTest, data, paired_t, label=" t-test", test="t-test")
    target = 3 if (n, k) == SIZES[-1] else 1
    yield row(
        s.postHocTest, data, scipy_wilcoxon(data), label=" Wilcoxon", target=target, test="wilcoxon"
    )


def other_small_calls():
    data = drawn(30, 5, seed=1)
    for function in (
        s.imanDavenportTest, s.tukeyTest, s.rankMatrix, s.friedmanPost, s.friedmanAlignedRanksPost,
        s.quadePost, s.multipleComparisonTest,
    ):  # fmt: skip
        yield row(function, data)
    yield row(s.postHocTest, data, label=" Bergmann-Hommel", correct="bergmann")
    mean_gap = Both(
        lambda x, y: 1 / (1 + abs(x.mean() - y.mean())),
        "function(x, y) list(p.value = 1 / (1 + abs(mean(x) - mean(y))))",
    )
    yield row(s.customPost, data, test=mean_gap)
    pair, p = {"x": data.a1.to_numpy(), "y": data.a2.to_numpy()}, s.friedmanPost(data)
    calls = [(s.wilcoxonSignedTest, pair), (s.correlatedTtest, pair | {"rho": 0.1})]
    calls += [(f, {"raw_matrix": p}) for f in (s.adjustShaffer, s.adjustBergmannHommel)]
    vector = {"pvalues": p.to_numpy()[np.triu_indices(5, 1)] / 2}
    calls += [(f, vector) for f in (s.adjustHolland, s.adjustFinner, s.adjustRom, s.adjustLi)]
    for function, arguments in calls:
        yield case_row(f"`{function.__name__}`, 30 x 5", Case(function, "", arguments))


def large_families():
    def bergmann(k):
        return Case(s.adjustBergmannHommel, "", {"raw_matrix": s.friedmanPost(drawn(128, k, 2))})

    yield case_row("`adjustBergmannHommel`, k = 9", bergmann(9), target=1000)
    hundred = partial(s.adjustBergmannHommel, **bergmann(100).arguments)
    at_nine = r_peer(bergmann(9), name="R scmamp at k = 9")
    yield Row("`adjustBergmannHommel`, k = 100", hundred, [at_nine], memory_limit=GIGABYTE)
    for k in (16, 20):
        name = f"`adjustBergmannHommel`, any p-values, k = {k}"
        yield Row(name, partial(s.adjustBergmannHommel, p_matrix(k, seed=1)))
    yield Row("`adjustShaffer`, k = 200", partial(s.adjustShaffer, p_matrix(200, seed=1)))
    grouped = pd.concat([pd.Series(np.arange(900) // 30, name="g"), drawn(900, 8, seed=3)], axis=1)
    case = Case(s.postHocTest, "", {"data": grouped, "group_by": "g"})
    yield case_row("`postHocTest`, 900 x 8 in 30 groups", case, target=5)
    x, y = np.random.default_rng(0).normal(size=(2, 1_000_000))
    mann_whitney = Peer(
        "SciPy",
        lambda: 2 * stats.mannwhitneyu(x, y).statistic / 1e12 - 1,
        lambda ours, theirs: close(ours.delta, theirs),
    )
    name = "`cliffsDelta`, two samples of a million"
    yield Row(name, partial(s.cliffsDelta, x, y), [mann_whitney], memory_limit=GIGABYTE)


def rows():
    for n, k in SIZES:
        yield from at_size(n, k)
    yield from other_small_calls()
    yield from large_families()

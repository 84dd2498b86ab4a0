"""scmamp's frequentist functions beside R, SciPy and scikit-posthocs."""

from dataclasses import replace
from functools import partial

import numpy as np

import scmamp as s
from r_reference.benchmarks._peers import Peer, close, in_r, posthocs, same_p, scipy
from r_reference.benchmarks._rows import HUGE, LARGE, USUAL, Row, at_sizes
from r_reference.benchmarks._standard import with_standard_rows
from r_reference.cases import Both, Case
from r_reference.cases._frequentist_inputs import drawn, p_matrix
from scmamp import rstats
from scmamp.bridge._mirrors._declarations import Design
from scmamp.bridge._mirrors.frequentist import DECLARED

TITLE = "scmamp's frequentist functions"
MEAN_GAP = Both(
    lambda x, y: 1 / (1 + abs(x.mean() - y.mean())),
    "function(x, y) list(p.value = 1 / (1 + abs(mean(x) - mean(y))))",
)


def table(**options):
    return lambda n, k: {"data": drawn(n, k, seed=1), **options}


def pair(**options):
    return lambda n, k: (
        dict(zip("xy", drawn(n, k, 1).to_numpy().T[:2].copy(), strict=True)) | options
    )


def grouped(n, k):
    return {"data": drawn(n, k, seed=3).assign(g=np.arange(n) // 30), "group_by": "g"}


def omnibus(name):
    def peers(data):
        columns = data.to_numpy().T
        return [scipy(lambda stats: getattr(stats, name)(*columns), same_p)]

    return peers


def all_pairs(name, factor=1, **options):
    """One vectorised call of SciPy's."""

    def peers(data, test):
        columns, square = data.to_numpy().T, np.triu_indices(data.shape[1], 1)

        def call(stats):
            return getattr(stats, name)(columns[square[0]], columns[square[1]], axis=1, **options)

        def agrees(ours, theirs):
            return close(factor * ours.raw_pval.to_numpy()[square], theirs.pvalue)

        return [scipy(call, agrees)]

    return peers


def siegel(data, correct):
    def call(sp):
        return sp.posthoc_siegel_friedman(data, p_adjust=correct)

    return [posthocs(call, lambda ours, theirs: close(ours.corrected_pval, theirs))]


def signed_ranks(x, y):
    def call(stats):
        return stats.wilcoxon(x, y, method="approx")

    return [scipy(call, lambda ours, theirs: close(2 * ours.p_value, theirs.pvalue))]


def signs(x, y):
    return [scipy(lambda stats: stats.binomtest(int((x > y).sum()), len(x)), same_p)]


def rank_sums(x, y):
    return [scipy(lambda stats: stats.ranksums(x, y), same_p)]


def dominance(x, y):
    def call(stats):
        return 2 * stats.mannwhitneyu(x, y).statistic / (len(x) * len(y)) - 1

    return [scipy(call, lambda ours, theirs: close(ours.delta, theirs))]


def of_tables():
    yield from at_sizes(s.friedmanTest, table(), omnibus("friedmanchisquare"))
    yield from at_sizes(s.anovaTest, table(), omnibus("f_oneway"))
    for function in (s.nemenyiTest, s.tukeyPost, s.contrastEstimationMatrix, s.postHocTable):
        yield from at_sizes(function, table(), sizes=[HUGE])
    # R finds no critical difference for 20 algorithms.
    yield from at_sizes(s.tukeyTest, table(), sizes=[USUAL])
    yield from at_sizes(s.tukeyTest, table(), sizes=[LARGE], r=None)
    yield from at_sizes(s.customPost, table(test=MEAN_GAP), sizes=[USUAL])
    post_hoc = partial(at_sizes, s.postHocTest)
    yield from post_hoc(table(correct="holm"), siegel, label=", Holm")
    yield from post_hoc(table(correct="bergmann"), label=", Bergmann-Hommel", sizes=[USUAL])
    yield from post_hoc(table(test="t-test"), all_pairs("ttest_rel"), label=", t-test")
    halved = all_pairs("wilcoxon", factor=2, method="approx")  # R's p-value is half SciPy's.
    targets = {HUGE: {"R": 3, "SciPy": 2}}
    yield from post_hoc(table(test="wilcoxon"), halved, label=", Wilcoxon", targets=targets)
    yield from at_sizes(s.pairedEffectSizes, table(), sizes=[(30, 300)])
    size = 900, 8
    yield from post_hoc(grouped, label=", groups of 30", sizes=[size], targets={size: {"R": 5}})


def of_pairs():
    two = partial(at_sizes, unit="{} pairs")
    yield from two(s.wilcoxonSignedTest, pair(), signed_ranks)
    yield from two(s.signTest, pair(), signs, sizes=[USUAL])
    yield from two(s.rankSumTest, pair(), rank_sums, sizes=[USUAL])
    yield from two(s.cliffsDelta, pair(), dominance, sizes=[USUAL])
    x, y = np.random.default_rng(0).normal(size=(2, 1_000_000))
    yield Row("`cliffsDelta`", "a million each", partial(s.cliffsDelta, x, y), dominance(x, y))


def adjustments():
    def row(function, size, **arguments):
        peers = [in_r(Case(function, "", arguments))]
        return Row(f"`{function.__name__}`", size, partial(function, **arguments), peers)

    def bergmann(k):
        return row(s.adjustBergmannHommel, f"k = {k}", raw_matrix=s.friedmanPost(drawn(128, k, 2)))

    p = s.friedmanPost(drawn(*USUAL, seed=1))
    yield row(s.exhaustiveSets, "k = 5", set=[1, 2, 3, 4, 5])
    yield row(s.adjustShaffer, "k = 5", raw_matrix=p)
    yield Row("`adjustShaffer`", "k = 200", partial(s.adjustShaffer, p_matrix(200, seed=1)))
    yield bergmann(5)
    [at_nine] = (nine := bergmann(9)).peers
    yield replace(nine, peers=[replace(at_nine, target=1000)])
    yield replace(bergmann(100), peers=[replace(at_nine, name="R at k = 9")])
    for k in (16, 20):
        call = partial(s.adjustBergmannHommel, p_matrix(k, seed=1))
        yield Row("`adjustBergmannHommel`, any p-values", f"k = {k}", call)


def max_t():
    """Beside the one matrix product of the pairs' scores and the signs, which it cannot avoid."""
    (n, k), draws = HUGE, 9999
    data = drawn(n, k, seed=1, spread=0.002)
    ranks, (first, second) = data.rank(axis=1).to_numpy().T, np.triu_indices(k, 1)
    scores = ranks[first] - ranks[second]
    scores /= np.linalg.norm(scores, axis=1, keepdims=True)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], size=(n, draws))

    def agrees(ours, product):
        """The global p-values, within four standard errors of their difference."""
        p = (np.abs(product).max(axis=0) >= np.abs(scores.sum(axis=1)).max()).mean()
        return abs(ours.omnibus.p_value - p) < 4 * (0.5 / draws) ** 0.5

    call = partial(s.postHocTest, data, correct="westfall-young", seed=1, nsim=draws)
    bare = Peer("the bare matrix product", lambda: scores @ signs, agrees, target=1 / 5)
    return Row("`postHocTest`, Westfall-Young", f"{n} x {k}", call, [bare])


def hommel():
    """R's takes O(m^2). The larger family is all pairs of 1,000 algorithms."""

    def case(m):
        p = np.random.RandomState(1).uniform(size=m) ** 3
        return Case(rstats.p_adjust, "", {"p": p, "method": "hommel"})

    def ours(m):
        return partial(rstats.p_adjust, **case(m).python_arguments)

    name, in_r_too = "`p_adjust`, Hommel", replace(in_r(case(10_000)), target=20)
    yield Row(name, "10,000 p-values", ours(10_000), [in_r_too], partial(ours, 100_000))
    yield Row(name, "499,500 p-values", ours(499_500))


def rows():
    # R takes a minute for Shaffer's correction of 20 algorithms, and refuses Bergmann-Hommel's.
    usual = [declared for declared in DECLARED if declared.design is not Design.P_MATRIX]
    return with_standard_rows(
        usual, [*of_tables(), *of_pairs(), *adjustments(), max_t(), *hommel()]
    )

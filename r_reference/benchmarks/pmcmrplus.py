"""`scmamp.pmcmrplus` beside PMCMRplus, PMCMR, scikit-posthocs and SciPy."""

from dataclasses import replace
from functools import partial

import pandas as pd

from r_reference.benchmarks._peers import Peer, close, in_r, posthocs, same_matrix, same_p, scipy
from r_reference.benchmarks._rows import HUGE, LARGE, USUAL, at_sizes
from r_reference.benchmarks._standard import blocks, samples, with_standard_rows
from r_reference.cases._designs import by_group
from r_reference.cases.pmcmrplus import SEEDED
from scmamp import pmcmrplus as pm
from scmamp._differences.pmcmrplus import AD_TABLE
from scmamp.bridge._mirrors import pmcmr
from scmamp.bridge._mirrors.pmcmrplus import DECLARED

TITLE = "PMCMRplus and PMCMR"


def split(x, g):
    return [x[g.codes == j] for j in range(len(g.categories))]


def blocked(name, **options):
    return lambda y, **_: [posthocs(lambda sp: getattr(sp, name)(y, **options), same_matrix)]


def independent(name, most_groups=100, **options):
    """With more groups, SciPy's studentized range keeps some of these busy for minutes."""

    def peers(x, g, **_):
        lists = split(x, g)
        peer = posthocs(lambda sp: getattr(sp, name)(lists, **options), same_matrix)
        return [peer] if len(lists) <= most_groups else []

    return peers


def friedman(y):
    columns = y.to_numpy().T
    return [scipy(lambda stats: stats.friedmanchisquare(*columns), same_p)]


def kruskal(x, g):
    lists = split(x, g)
    return [scipy(lambda stats: stats.kruskal(*lists), same_p)]


def dunnett(x, g, alternative):
    control, *others = split(x, g)

    def agrees(ours, theirs):  # SciPy integrates with random points.
        return close(ours.p_value.iloc[:, 0], theirs.pvalue, absolute=2e-3)

    def call(stats):
        return stats.dunnett(*others, control=control, alternative=alternative, random_state=1)

    return [scipy(call, agrees)]


def seeded(case):
    return in_r(replace(case, mirror_with=SEEDED))


def of_blocks():
    small = partial(at_sizes, sizes=[USUAL])
    yield from at_sizes(pm.friedmanTest, blocks(), friedman)
    nemenyi, targets = blocked("posthoc_nemenyi_friedman"), {HUGE: {"R": 5, "scikit-posthocs": 5}}
    yield from at_sizes(pm.frdAllPairsNemenyiTest, blocks(), nemenyi, targets=targets)
    conover = blocked("posthoc_conover_friedman", p_adjust="holm")
    yield from at_sizes(pm.frdAllPairsConoverTest, blocks(p_adjust_method="holm"), conover)
    yield from at_sizes(pm.quadeAllPairsTest, blocks(), blocked("posthoc_quade", p_adjust="holm"))
    yield from at_sizes(pm.frdManyOneNemenyiTest, blocks(), r=seeded, slow=[HUGE])
    exact, size = partial(at_sizes, pm.frdAllPairsExactTest, blocks()), (100, 10)
    yield from exact(sizes=[USUAL, size], targets={size: {"R": 100}})
    # From 128 x 20 on, R's exact tests are too slow to wait for.
    yield from exact(sizes=[LARGE, HUGE], r=None, slow=[HUGE])
    yield from small(pm.frdManyOneExactTest, blocks())
    yield from at_sizes(pm.frdManyOneExactTest, blocks(), sizes=[LARGE], r=None)
    siegel = blocked("posthoc_siegel_friedman", p_adjust="holm")
    yield from small(pm.frdAllPairsSiegelTest, blocks(), siegel)
    yield from at_sizes(pm.frdHouseTest, blocks(), sizes=[(128, 11)])  # R takes no more groups.
    yield from at_sizes(pm.frdHouseTest, blocks(), sizes=[LARGE], r=None)
    yield from small(pm.frdAllPairsMillerTest, blocks(), blocked("posthoc_miller_friedman"))
    yield from small(pm.durbinAllPairsTest, blocks(), blocked("posthoc_durbin", p_adjust="holm"))


def of_samples():
    small = partial(at_sizes, arguments=samples(), sizes=[USUAL])
    yield from at_sizes(pm.kruskalTest, samples(), kruskal)
    dunn = independent("posthoc_dunn", p_adjust="holm")
    yield from at_sizes(pm.kwAllPairsDunnTest, samples(), dunn)
    dscf = independent("posthoc_dscf", LARGE[1])
    yield from at_sizes(pm.dscfAllPairsTest, samples(), dscf, slow=[HUGE])
    yield from at_sizes(pm.tukeyTest, samples(), independent("posthoc_tukey", LARGE[1]))
    howell = independent("posthoc_games_howell", LARGE[1])
    yield from at_sizes(pm.gamesHowellTest, samples(), howell)
    greater = samples(alternative="greater")  # R's two-sided p-value is not Dunnett's.
    yield from at_sizes(pm.dunnettTest, greater, dunnett, r=seeded, slow=[HUGE])
    # At the larger size, R has no memory for the exact test, and takes minutes for 1000 draws.
    large = partial(at_sizes, sizes=[LARGE])
    yield from small(pm.flignerWolfeTest, label=", exact")
    yield from large(pm.flignerWolfeTest, samples(), label=", exact", r=None)
    yield from large(pm.flignerWolfeTest, samples(dist="Normal"), label=", normal")
    yield from large(pm.mackWolfeTest, samples(nperm=10, seed=1), label=", 10 permutations")
    yield from at_sizes(pm.dunnettT3Test, samples(), sizes=[USUAL, LARGE], r=seeded, slow=[LARGE])
    # With 20 groups, R fails from 13 values each on.
    yield from small(pm.steelsKSampleTest, sizes=[USUAL, (12, 20)])
    yield from large(pm.steelsKSampleTest, samples(), r=None)
    for test in (pm.adKSampleTest, pm.adAllPairsTest, pm.adManyOneTest):
        # These p-values lie beyond the end of R's table, so ours are confirmed in another way.
        yield from large(test, samples(), r=lambda case: in_r(replace(case, differs=AD_TABLE)))
    yield from large(pm.medianTest, samples())
    simulated = samples(simulate_p_value=True, seed=1)
    yield from large(pm.medianTest, simulated, label=", simulated")
    for test in (pm.bwsAllPairsTest, pm.bwsManyOneTest):
        yield from large(test, samples())
        yield from large(test, samples(method="Murakami"), label=", Murakami")
    yield from large(pm.jonckheere_test, lambda n, k: by_group(samples()(n, k)))
    for test, peers in [
        (pm.kwAllPairsNemenyiTest, independent("posthoc_nemenyi", dist="tukey")),
        (pm.scheffeTest, independent("posthoc_scheffe")),
        (pm.lsdTest, independent("posthoc_lsd")),
        (pm.tamhaneT2Test, independent("posthoc_tamhane")),
    ]:
        yield from small(test, peers=peers)
    for test, name in [
        (pm.kwAllPairsConoverTest, "posthoc_conover"),
        (pm.vanWaerdenAllPairsTest, "posthoc_vanwaerden"),
    ]:
        holm = samples(p_adjust_method="holm")
        yield from small(test, arguments=holm, peers=independent(name, p_adjust="holm"))


def bare_series(object):
    """The least that pandas needs: a Series from values and names that are ready."""
    found = pm.get_pvalues(object)
    values, names = found.to_numpy(), found.index.tolist()
    return [Peer("a bare Series", lambda: pd.Series(values, names), pd.Series.equals, 1 / 2)]


def of_results():
    for function, name in (
        (pm.summary, "object"),
        (pm.summaryGroup, "x"),
        (pm.toTidy, "mod"),
        (pm.get_pvalues, "object"),
    ):

        def result(n, k, name=name):
            y = blocks()(n, k)["y"].rename(columns=lambda label: label.replace("-", ""))
            return {name: pm.frdAllPairsNemenyiTest(y)}

        peers = bare_series if function is pm.get_pvalues else lambda **_: ()
        yield from at_sizes(function, result, peers, sizes=[USUAL, LARGE])


def rows():
    special = [*of_blocks(), *of_samples(), *of_results()]
    return with_standard_rows([*DECLARED, *pmcmr.DECLARED], special, r=seeded)

"""`scmamp.pmcmrplus` beside PMCMRplus and scikit-posthocs."""

import importlib

import numpy as np

from r_reference.benchmarks import Peer, Row, case_row
from r_reference.cases import Case
from r_reference.cases._designs import runs, table
from r_reference.cases.pmcmrplus import SEEDED
from scmamp import pmcmrplus as pm

SIZES = ((30, 5), (128, 20), (1000, 100))


def posthocs(function, *arguments, target=1.0, **options):
    def call():
        return getattr(importlib.import_module("scikit_posthocs"), function)(*arguments, **options)

    def agrees(ours, theirs):
        pairs = ours.p_matrix.notna().to_numpy()
        return np.allclose(ours.p_matrix.to_numpy()[pairs], theirs.to_numpy()[pairs], atol=1e-8)

    return Peer("scikit-posthocs", call, agrees, target, "scikit_posthocs")


def row(test, n, k, arguments, *peers, **options):
    return case_row(f"{test.__name__} {n} x {k}", Case(test, "", arguments), *peers, **options)


def rows():
    for n, k in SIZES:
        y = table(n, k, 1, decimals=3, step=1 / k)
        huge = k == 100
        target = 5 if huge else 1
        nemenyi = posthocs("posthoc_nemenyi_friedman", y, target=target)
        yield row(pm.frdAllPairsNemenyiTest, n, k, {"y": y}, nemenyi, target=target)
        conover = posthocs("posthoc_conover_friedman", y, p_adjust="holm")
        yield row(pm.frdAllPairsConoverTest, n, k, {"y": y, "p_adjust_method": "holm"}, conover)
        yield row(pm.friedmanTest, n, k, {"y": y})
        yield row(pm.quadeAllPairsTest, n, k, {"y": y})
        samples = runs([n] * k, 1, step=1 / k)
        lists = [samples["x"][samples["g"].codes == j] for j in range(k)]
        yield row(
            pm.kwAllPairsDunnTest, n, k, samples, posthocs("posthoc_dunn", lists, p_adjust="holm")
        )
        yield row(pm.dscfAllPairsTest, n, k, samples, slow=huge)
        yield row(pm.tukeyTest, n, k, samples)
        yield row(pm.gamesHowellTest, n, k, samples)
        for test, arguments in ((pm.frdManyOneNemenyiTest, {"y": y}), (pm.dunnettTest, samples)):
            yield case_row(
                f"{test.__name__} {n} x {k}",
                Case(test, "", arguments, mirror_with=SEEDED),
                slow=huge,
            )
    yield row(pm.frdAllPairsExactTest, 30, 5, {"y": table(30, 5, 1, step=0.2)})
    yield row(pm.frdAllPairsExactTest, 100, 10, {"y": table(100, 10, 1, step=0.1)}, target=100)
    largest = table(1000, 100, 1, step=0.01)
    yield Row("frdAllPairsExactTest 1000 x 100", lambda: pm.frdAllPairsExactTest(largest))

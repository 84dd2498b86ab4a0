"""The comparison tests of R's PMCMRplus 1.9.12 and PMCMR 4.3, with their names and numbers.

Blocked tests take a table whose rows are blocks, three vectors, or ``"y ~ g | b"`` with ``data=``:
see `friedmanTest`. Tests of independent samples take two vectors, a table, dict or list of
samples, or ``"y ~ g"`` with ``data=``: see `kruskalTest`.
"""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from scmamp._core.reports import HTestResult
from scmamp.pmcmrplus._result import PMCMR, Summary
from scmamp.pmcmrplus._summaries import summary, summaryGroup, toTidy
from scmamp.pmcmrplus.blocked._control import (
    frdManyOneDemsarTest,
    frdManyOneExactTest,
    frdManyOneNemenyiTest,
)
from scmamp.pmcmrplus.blocked._house import frdHouseTest
from scmamp.pmcmrplus.blocked._incomplete import durbinAllPairsTest, durbinTest, skillingsMackTest
from scmamp.pmcmrplus.blocked._omnibus import friedmanTest, pageTest
from scmamp.pmcmrplus.blocked._pairs import (
    frdAllPairsConoverTest,
    frdAllPairsExactTest,
    frdAllPairsMillerTest,
    frdAllPairsNemenyiTest,
    frdAllPairsSiegelTest,
    quadeAllPairsTest,
)
from scmamp.pmcmrplus.blocked._replicated import chenJanTest, goreTest
from scmamp.pmcmrplus.independent._anderson_darling import (
    adAllPairsTest,
    adKSampleTest,
    adManyOneTest,
)
from scmamp.pmcmrplus.independent._bws import bwsAllPairsTest, bwsKSampleTest, bwsManyOneTest
from scmamp.pmcmrplus.independent._control import (
    kwManyOneConoverTest,
    kwManyOneDunnTest,
    kwManyOneNdwTest,
    manyOneUTest,
    vanWaerdenManyOneTest,
)
from scmamp.pmcmrplus.independent._median import medianAllPairsTest, medianTest
from scmamp.pmcmrplus.independent._normal_scores import (
    normalScoresAllPairsTest,
    normalScoresManyOneTest,
    normalScoresTest,
)
from scmamp.pmcmrplus.independent._omnibus import kruskalTest, vanWaerdenTest
from scmamp.pmcmrplus.independent._pairs import (
    dscfAllPairsTest,
    kwAllPairsConoverTest,
    kwAllPairsDunnTest,
    kwAllPairsNemenyiTest,
    vanWaerdenAllPairsTest,
)
from scmamp.pmcmrplus.independent._treatments import flignerWolfeTest, steelsKSampleTest
from scmamp.pmcmrplus.independent._trends import chenTest, cuzickTest, jonckheereTest, mackWolfeTest
from scmamp.pmcmrplus.old._blocked import (
    durbin_test,
    posthoc_durbin_test,
    posthoc_friedman_conover_test,
    posthoc_friedman_nemenyi_test,
    posthoc_quade_test,
)
from scmamp.pmcmrplus.old._independent import (
    dunn_test_control,
    jonckheere_test,
    posthoc_kruskal_conover_test,
    posthoc_kruskal_dunn_test,
    posthoc_kruskal_nemenyi_test,
    posthoc_vanWaerden_test,
    vanWaerden_test,
)
from scmamp.pmcmrplus.old._result import get_pvalues
from scmamp.pmcmrplus.parametric._means import (
    dunnettTest,
    gamesHowellTest,
    lsdTest,
    scheffeTest,
    tamhaneT2Test,
    tukeyTest,
)
from scmamp.pmcmrplus.parametric._multiple_range import duncanTest, snkTest
from scmamp.pmcmrplus.parametric._welch import (
    dunnettT3Test,
    tamhaneDunnettTest,
    uryWigginsHochbergTest,
    welchManyOneTTest,
)

__all__ = [
    "PMCMR",
    "HTestResult",
    "Summary",
    "adAllPairsTest",
    "adKSampleTest",
    "adManyOneTest",
    "barPlot",
    "bwsAllPairsTest",
    "bwsKSampleTest",
    "bwsManyOneTest",
    "chenJanTest",
    "chenTest",
    "cuzickTest",
    "dscfAllPairsTest",
    "duncanTest",
    "dunn_test_control",
    "dunnettT3Test",
    "dunnettTest",
    "durbinAllPairsTest",
    "durbinTest",
    "durbin_test",
    "flignerWolfeTest",
    "frdAllPairsConoverTest",
    "frdAllPairsExactTest",
    "frdAllPairsMillerTest",
    "frdAllPairsNemenyiTest",
    "frdAllPairsSiegelTest",
    "frdHouseTest",
    "frdManyOneDemsarTest",
    "frdManyOneExactTest",
    "frdManyOneNemenyiTest",
    "friedmanTest",
    "gamesHowellTest",
    "get_pvalues",
    "goreTest",
    "jonckheereTest",
    "jonckheere_test",
    "kruskalTest",
    "kwAllPairsConoverTest",
    "kwAllPairsDunnTest",
    "kwAllPairsNemenyiTest",
    "kwManyOneConoverTest",
    "kwManyOneDunnTest",
    "kwManyOneNdwTest",
    "lsdTest",
    "mackWolfeTest",
    "manyOneUTest",
    "medianAllPairsTest",
    "medianTest",
    "normalScoresAllPairsTest",
    "normalScoresManyOneTest",
    "normalScoresTest",
    "pageTest",
    "plot",
    "posthoc_durbin_test",
    "posthoc_friedman_conover_test",
    "posthoc_friedman_nemenyi_test",
    "posthoc_kruskal_conover_test",
    "posthoc_kruskal_dunn_test",
    "posthoc_kruskal_nemenyi_test",
    "posthoc_quade_test",
    "posthoc_vanWaerden_test",
    "quadeAllPairsTest",
    "scheffeTest",
    "skillingsMackTest",
    "snkTest",
    "steelsKSampleTest",
    "summary",
    "summaryGroup",
    "tamhaneDunnettTest",
    "tamhaneT2Test",
    "toTidy",
    "tukeyTest",
    "uryWigginsHochbergTest",
    "vanWaerdenAllPairsTest",
    "vanWaerdenManyOneTest",
    "vanWaerdenTest",
    "vanWaerden_test",
    "welchManyOneTTest",
]

# The two plots belong to the layer above this one, so they are looked up there on first use.
if TYPE_CHECKING:
    barPlot: Callable[..., Any]
    plot: Callable[..., Any]
else:

    def __getattr__(name: str) -> Any:
        if name not in ("barPlot", "plot"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module("scmamp.plots._pmcmr"), name)

    def __dir__() -> list[str]:
        return __all__

"""The comparison tests of R's PMCMRplus 1.9.12, under their names and with their numbers.

Blocked tests take a table whose rows are blocks, three vectors, or ``"y ~ g | b"`` with ``data=``:
see `friedmanTest`. Tests of independent samples take two vectors, a table, dict or list of
samples, or ``"y ~ g"`` with ``data=``: see `kruskalTest`.
"""

from scmamp._core.reports import HTestResult
from scmamp.pmcmrplus._result import PMCMR, Summary
from scmamp.pmcmrplus._summaries import summary, summaryGroup, toTidy
from scmamp.pmcmrplus.blocked._control import (
    frdManyOneDemsarTest,
    frdManyOneExactTest,
    frdManyOneNemenyiTest,
)
from scmamp.pmcmrplus.blocked._incomplete import durbinAllPairsTest, durbinTest, skillingsMackTest
from scmamp.pmcmrplus.blocked._omnibus import friedmanTest, pageTest
from scmamp.pmcmrplus.blocked._pairs import (
    frdAllPairsConoverTest,
    frdAllPairsExactTest,
    frdAllPairsMillerTest,
    frdAllPairsNemenyiTest,
    frdAllPairsSiegelTest,
    posthoc_friedman_nemenyi_test,
    quadeAllPairsTest,
)
from scmamp.pmcmrplus.independent._control import (
    kwManyOneConoverTest,
    kwManyOneDunnTest,
    kwManyOneNdwTest,
    manyOneUTest,
    vanWaerdenManyOneTest,
)
from scmamp.pmcmrplus.independent._omnibus import kruskalTest, vanWaerdenTest
from scmamp.pmcmrplus.independent._pairs import (
    dscfAllPairsTest,
    kwAllPairsConoverTest,
    kwAllPairsDunnTest,
    kwAllPairsNemenyiTest,
    vanWaerdenAllPairsTest,
)
from scmamp.pmcmrplus.parametric._means import (
    dunnettTest,
    gamesHowellTest,
    lsdTest,
    scheffeTest,
    tamhaneT2Test,
    tukeyTest,
)

__all__ = [
    "PMCMR",
    "HTestResult",
    "Summary",
    "dscfAllPairsTest",
    "dunnettTest",
    "durbinAllPairsTest",
    "durbinTest",
    "frdAllPairsConoverTest",
    "frdAllPairsExactTest",
    "frdAllPairsMillerTest",
    "frdAllPairsNemenyiTest",
    "frdAllPairsSiegelTest",
    "frdManyOneDemsarTest",
    "frdManyOneExactTest",
    "frdManyOneNemenyiTest",
    "friedmanTest",
    "gamesHowellTest",
    "kruskalTest",
    "kwAllPairsConoverTest",
    "kwAllPairsDunnTest",
    "kwAllPairsNemenyiTest",
    "kwManyOneConoverTest",
    "kwManyOneDunnTest",
    "kwManyOneNdwTest",
    "lsdTest",
    "manyOneUTest",
    "pageTest",
    "posthoc_friedman_nemenyi_test",
    "quadeAllPairsTest",
    "scheffeTest",
    "skillingsMackTest",
    "summary",
    "summaryGroup",
    "tamhaneT2Test",
    "toTidy",
    "tukeyTest",
    "vanWaerdenAllPairsTest",
    "vanWaerdenManyOneTest",
    "vanWaerdenTest",
]

"""The tests of base R that comparison studies call, with the numbers of R 4.4."""

from scmamp._core.reports import HTestResult
from scmamp.rstats._adjust import p_adjust
from scmamp.rstats._omnibus import friedman_test, kruskal_test, quade_test
from scmamp.rstats._pairwise import PairwiseHTest, pairwise_wilcox_test
from scmamp.rstats._t_test import t_test
from scmamp.rstats._wilcoxon import wilcox_test

__all__ = [
    "HTestResult",
    "PairwiseHTest",
    "friedman_test",
    "kruskal_test",
    "p_adjust",
    "pairwise_wilcox_test",
    "quade_test",
    "t_test",
    "wilcox_test",
]

"""The tests of base R 4.4, car and pgirmess that comparison studies call, with R's numbers."""

from scmamp._core.reports import HTestResult
from scmamp.rstats._adjust import p_adjust
from scmamp.rstats._anova._aov import anova, aov, summary
from scmamp.rstats._anova._tukey import TukeyHSD
from scmamp.rstats._correlation import cor_test
from scmamp.rstats._counts import binom_test, mcnemar_test
from scmamp.rstats._critical_differences import friedmanmc, kruskalmc
from scmamp.rstats._kolmogorov import ks_test
from scmamp.rstats._normality import shapiro_test
from scmamp.rstats._omnibus import friedman_test, kruskal_test, quade_test
from scmamp.rstats._oneway import oneway_test
from scmamp.rstats._pairwise import PairwiseHTest, pairwise_t_test, pairwise_wilcox_test
from scmamp.rstats._t_test import t_test
from scmamp.rstats._variances import bartlett_test, fligner_test, leveneTest
from scmamp.rstats._wilcoxon import wilcox_test

__all__ = [
    "HTestResult",
    "PairwiseHTest",
    "TukeyHSD",
    "anova",
    "aov",
    "bartlett_test",
    "binom_test",
    "cor_test",
    "fligner_test",
    "friedman_test",
    "friedmanmc",
    "kruskal_test",
    "kruskalmc",
    "ks_test",
    "leveneTest",
    "mcnemar_test",
    "oneway_test",
    "p_adjust",
    "pairwise_t_test",
    "pairwise_wilcox_test",
    "quade_test",
    "shapiro_test",
    "summary",
    "t_test",
    "wilcox_test",
]

"""To a test of ranks, an infinite value is just the largest. Any other test refuses it."""

import numpy as np
import pandas as pd
import pytest

from scmamp import pmcmrplus as pm
from scmamp import rstats
from scmamp.bridge import Verdict, verify
from scmamp.bridge._mirrors import pmcmr, pmcmrplus
from scmamp.bridge._mirrors._declarations import Design

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")

TABLE = pd.DataFrame(np.random.RandomState(1).normal(size=(7, 4)).round(3), columns=[*"ABCD"])
TABLE.loc[[1, 2], "A"] = TABLE.loc[[2, 4], "C"] = TABLE.loc[6] = np.inf
TABLE.loc[3, "B"] = TABLE.loc[5, "D"] = -np.inf
LONG = TABLE.melt(var_name="g", value_name="y").query("g < 'C'")

DECLARED = [one for one in (*pmcmrplus.DECLARED, *pmcmr.DECLARED) if one.design is not Design.OTHER]
OF_MEANS = [one.mirror.function for one in DECLARED if one.design is Design.NORMAL_SAMPLES]
OF_RANKS = [one.mirror.function for one in DECLARED if one.design is not Design.NORMAL_SAMPLES]
OF_MEANS += [rstats.oneway_test, rstats.pairwise_t_test, rstats.leveneTest]
OF_MEANS += [rstats.bartlett_test, rstats.fligner_test]
OF_RANKS += [rstats.friedman_test, rstats.quade_test, rstats.kruskal_test, rstats.friedmanmc]
OF_RANKS += [rstats.kruskalmc, rstats.pairwise_wilcox_test]


def seeded(test):
    return {"seed": 1} if "seed" in test.__annotations__ else {}


# To Quade's tests, two infinite ranges tie, and two large ones do not.
@pytest.mark.parametrize("test", [test for test in OF_RANKS if "quade" not in test.__name__])
def test_it_ranks_like_a_large_number(test):
    assert str(test(TABLE, **seeded(test))) == str(test(TABLE.clip(-9, 9), **seeded(test)))


@pytest.mark.parametrize("test", OF_RANKS)
@pytest.mark.r("PMCMRplus", "PMCMR", "pgirmess")
def test_r_confirms_it(test):
    record = verify(test, TABLE, **seeded(test))
    assert record.verdict not in (Verdict.MISMATCH, Verdict.NOT_CHECKED), str(record)


@pytest.mark.r("stats")
def test_wilcoxons_test_takes_it_as_r_does():
    verify(rstats.wilcox_test, "y ~ g", data=LONG).assert_agrees()
    verify(rstats.wilcox_test, TABLE["B"]).assert_agrees()


@pytest.mark.r("PMCMRplus")
def test_the_groups_are_summarised_as_in_r():
    verify(pm.summaryGroup, pm.kwAllPairsDunnTest(TABLE)).assert_agrees()


def test_the_median_of_opposite_infinities_parts_them():
    assert pm.medianTest([[-np.inf] * 12, [np.inf] * 12]).p_value < 1e-4


@pytest.mark.parametrize("test", OF_MEANS)
def test_a_test_of_means_refuses_it(test):
    with pytest.raises(ValueError, match="Sample 'A' has an infinite value"):
        test(TABLE)


@pytest.mark.parametrize(
    "call",
    [
        lambda: rstats.t_test("y ~ g", LONG),
        lambda: rstats.wilcox_test("y ~ g", LONG, conf_int=True),
        lambda: rstats.wilcox_test(TABLE["A"], TABLE["C"], paired=True),
        lambda: rstats.pairwise_wilcox_test(TABLE, paired=True),
        lambda: pm.plot(pm.kwAllPairsDunnTest(TABLE)),
        lambda: pm.barPlot(pm.kwAllPairsDunnTest(TABLE)),
    ],
)
def test_so_does_whatever_needs_differences(call):
    with pytest.raises(ValueError, match="an infinite value"):
        call()

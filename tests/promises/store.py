"""Store results as users of this release would: ``python tests/promises/store.py``.

Run it at each release, once on the oldest pandas that is supported and once, with R, on the newest.
tests/test_stored.py opens what it writes with every later release.
"""

import gzip
import pickle
import sys
import warnings
from pathlib import Path

if __name__ == "__main__":
    sys.modules["pyarrow"] = None  # With pyarrow, pandas writes pickles that need it.

import numpy as np
import pandas as pd

import scmamp
from scmamp import bridge, pmcmrplus, rstats

RANDOM = np.random.RandomState(0)
NAMES = ["Alder", "Birch", "Cedar"]
TABLE = pd.DataFrame(RANDOM.normal([0.7, 0.75, 0.8], 0.05, (12, 3)).round(3), columns=NAMES)
FOLDS = pd.DataFrame(
    RANDOM.normal([0.7, 0.75, 0.8], 0.05, (20, 3)),
    pd.MultiIndex.from_product([list("abcd"), range(5)], names=["problem", "fold"]),
    NAMES,
)
X, Y = TABLE["Alder"], TABLE["Cedar"]
SHORT = {"nsim": 20, "engine": "numpy", "seed": 1}


def results():
    nemenyi = pmcmrplus.frdAllPairsNemenyiTest(TABLE)
    long = TABLE.rename(str).melt(ignore_index=False).reset_index()
    fit = rstats.aov("value ~ variable + index", long)
    strata = rstats.aov("value ~ variable + Error(index)", long)
    return {
        "friedmanTest": scmamp.friedmanTest(TABLE),
        "anovaTest": scmamp.anovaTest(TABLE),
        "nemenyiTest": scmamp.nemenyiTest(TABLE),
        "tukeyTest": scmamp.tukeyTest(TABLE),
        "cliffsDelta": scmamp.cliffsDelta(X, Y),
        "correlatedTtest": scmamp.correlatedTtest(X, Y, rho=0.1),
        "rankSumTest": scmamp.rankSumTest(X, Y),
        "signTest": scmamp.signTest(X, Y),
        "wilcoxonSignedTest": scmamp.wilcoxonSignedTest(X, Y),
        "postHocTest": scmamp.postHocTest(TABLE, test="friedman", correct="bergmann"),
        "postHocTable": scmamp.postHocTable(TABLE),
        "bCorrelatedTtest": scmamp.bCorrelatedTtest(X, Y, rho=0.1),
        "bSignedRankTest": scmamp.bSignedRankTest(X, Y, nsim=20, seed=1),
        "bHierarchicalTest": scmamp.bHierarchicalTest(FOLDS["Alder"].unstack(), rho=0.1, **SHORT),
        "bPlackettLuceModel": scmamp.bPlackettLuceModel(TABLE, **SHORT),
        "frdAllPairsNemenyiTest": nemenyi,
        "dunnettTest": pmcmrplus.dunnettTest(TABLE),
        "kruskalTest": pmcmrplus.kruskalTest(TABLE),
        "summary": pmcmrplus.summary(nemenyi),
        "summaryGroup": pmcmrplus.summaryGroup(pmcmrplus.tukeyTest(TABLE)),
        "t_test": rstats.t_test(X, Y),
        "wilcox_test": rstats.wilcox_test(X, Y, conf_int=True),
        "pairwise_wilcox_test": rstats.pairwise_wilcox_test(TABLE),
        "frdHouseTest": pmcmrplus.frdHouseTest(TABLE),
        "jonckheereTest": pmcmrplus.jonckheereTest(TABLE),
        "medianTest": pmcmrplus.medianTest(TABLE),
        "posthoc_quade_test": pmcmrplus.posthoc_quade_test(TABLE),
        "aov": fit,
        "aov with strata": strata,
        "summary of aov": rstats.summary(fit),
        "summary of strata": rstats.summary(strata),
        "TukeyHSD": rstats.TukeyHSD(fit, "variable"),
        "leveneTest": rstats.leveneTest("value ~ variable", long),
        "ks_test": rstats.ks_test(X, Y),
        "friedmanmc": rstats.friedmanmc(TABLE),
        "compare": scmamp.compare(TABLE),
        "compare two": scmamp.compare(TABLE[NAMES[:2]], decreasing=False),
        "compare with a control": scmamp.compare(TABLE, control="Cedar", r_compat=True),
        "compare with a rope": scmamp.compare(TABLE, rope=0.01, nsim=50, seed=1),
        "compare folds": scmamp.compare(FOLDS, rope=0.01, rho=0.2, **SHORT),
    }


def results_from_r():
    with bridge.verifying() as log:
        scmamp.friedmanTest(TABLE)
        scmamp.wilcoxonSignedTest(X, Y, r_compat=False)
        scmamp.postHocTest(TABLE, test="wilcoxon")
        pmcmrplus.frdAllPairsNemenyiTest(TABLE)
        scmamp.bSignedRankTest(X, Y, nsim=50, seed=1)
    return {
        "verifying": log,
        "verify": bridge.verify(scmamp.nemenyiTest, TABLE, r_compat=False),
        "fromR": bridge.fromR(bridge.toR(scmamp.friedmanTest(TABLE))),
        "fromR of a posterior": bridge.fromR(bridge.toR(scmamp.bCorrelatedTtest(X, Y))),
    }


def entry(result):
    """A result's pickle, with what it showed and held, in plain values."""
    public = [name for name in dir(result) if not name.startswith("_")]
    return {
        "pickle": pickle.dumps(result),
        "text": str(result),
        "record": result.to_dict(),
        "attributes": sorted({*public, *(n for n in vars(result) if not n.startswith("_"))}),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    found = results()
    try:
        found |= results_from_r()
    except bridge.RUnavailableError:
        print("The bridge's results are left out, since R is not available.")
    name = f"{scmamp.__version__}-pandas{pd.__version__.partition('.')[0]}.pickle.gz"
    stored = pickle.dumps({label: entry(result) for label, result in found.items()})
    Path(__file__).with_name(name).write_bytes(gzip.compress(stored, mtime=0))

"""Seeded random plots against live R, and what a check leaves behind."""

import warnings

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import scmamp
from r_reference.cases import Case
from r_reference.record import run_in_r
from scmamp._differences import tracing
from scmamp.bridge._compare import Verdict, compare
from scmamp.bridge._session import evaluate
from scmamp.bridge._values import strings


def mismatches(function, **arguments):
    """What differs from R for no reason that the call itself noted."""
    case = Case(function, "", arguments)
    with warnings.catch_warnings(), tracing() as trace:
        warnings.simplefilter("ignore", UserWarning)
        ax = function(**arguments)
    outcome = run_in_r(case)
    assert outcome.error is None
    ours, tolerances = case.mirror.view(ax, arguments), case.mirror.tolerances_for(ax, arguments)
    checks = compare(ours, outcome.value, tolerances, trace.departed)
    return [check for check in checks if check.verdict is Verdict.MISMATCH]


def random_table(seed):
    rng = np.random.RandomState(seed)
    n, k = rng.randint(8, 30), rng.randint(3, 13)
    values = rng.normal(size=(n, k)) * rng.uniform(0.3, 2, k) + rng.uniform(0, 3, k)
    return pd.DataFrame(values.round(rng.randint(3)), columns=[f"é {j}$" for j in range(k)])


@pytest.mark.recorded("scmamp")
@pytest.mark.parametrize("seed", range(8))
def test_rank_diagrams(seed, compared):
    data = random_table(seed)
    assert mismatches(scmamp.plotCD, results_matrix=data, decreasing=bool(seed % 2)) == []
    for test, control in [("friedman", None), ("t-test", None), ("t-test", 2)]:
        result = scmamp.postHocTest(data, test=test, control=control, use_rank=True)
        # Rounded, so that R is asked the same on every machine and its answer can be replayed.
        p, ranks = result.corrected_pval.round(6), result.summary.round(6)
        assert mismatches(scmamp.plotRanking, pvalues=p, summary=ranks) == []
    compared("scmamp")


@pytest.mark.recorded("scmamp")
@pytest.mark.parametrize("seed", range(3))
def test_distributions(seed, compared):
    data = (random_table(seed).iloc[:, :3] ** 3).round(6)
    assert mismatches(scmamp.plotDensities, data=data) == []
    assert mismatches(scmamp.qqplotGaussian, data=data) == []
    compared("scmamp")


@pytest.mark.r("scmamp")
def test_a_check_leaves_nothing_behind(tmp_path):
    state = "list(dev.list(), search())"
    home = evaluate("setwd(folder)", {"folder": strings([tmp_path])}).value
    try:
        before = evaluate(state).value
        assert mismatches(scmamp.plotCD, results_matrix=random_table(0)) == []
        result = scmamp.bCorrelatedTtest([0.1, 0.3, 0.2, 0.5])
        assert mismatches(scmamp.plotPosterior, results=result) == []
        assert evaluate(state).value == before
    finally:
        evaluate("setwd(home)", {"home": home})
    assert list(tmp_path.iterdir()) == []
    assert pyplot.get_fignums() == []

"""The two engines sample one posterior."""

from functools import partial

import numpy as np
import pytest

from scmamp import bHierarchicalTest, bPlackettLuceModel
from scmamp.bayes._diagnostics import mc_error
from scmamp.bayes._draws import flatten

pytestmark = [
    pytest.mark.filterwarnings("ignore::scmamp.ConvergenceWarning"),
    pytest.mark.filterwarnings("ignore:The differences have zero variance"),
]

_random = np.random.RandomState(3)


def hierarchical(means, folds=20, constant=0, **arguments):
    differences = np.array(means)[:, None] + _random.normal(0, 0.02, (len(means), folds))
    differences[:constant] = 0
    return partial(bHierarchicalTest, differences, rho=0.1, **arguments)


CALLS = {
    "easy": hierarchical(_random.normal(0.01, 0.02, 10)),
    "no spread": hierarchical([0.01] * 15),
    "outliers": hierarchical([0.3, -0.2, *_random.normal(0.01, 0.005, 10)]),
    "three data sets": hierarchical([0.02, 0.01, -0.01], folds=5),
    "zero variance": hierarchical(_random.normal(0.015, 0.01, 24), folds=21, constant=14),
    "binding bounds": hierarchical([0.05, 0, -0.03, 0.02], std_upper=0.9, d0_lower=0.02),
    "rankings": partial(
        bPlackettLuceModel, _random.normal([0, 1, 1, 3], 1, (25, 4)), prior=[0.7, 1, 2, 1]
    ),
    "far bounds": hierarchical([0.05, 0, -0.03], std_upper=0.5, d0_lower=-0.3, d0_upper=-0.2),
}


@pytest.mark.cmdstan
@pytest.mark.parametrize("name", CALLS)
def test_the_engines_agree(name):
    """Every parameter falls below each of three quantiles equally often under both."""
    stan, numpy = (
        CALLS[name](engine=e, nchains=2, nsim=2000, warmup=300, seed=1) for e in ("stan", "numpy")
    )
    assert (stan.engine, numpy.engine) == ("stan", "numpy")
    assert stan.diagnostics.index.equals(numpy.diagnostics.index)

    items = range(list(stan.draws.values())[-1].shape[2])
    a, b = (flatten(result.draws, items)[1] for result in (stan, numpy))
    for limits in np.quantile(np.concatenate([a, b]), [0.1, 0.5, 0.9], axis=(0, 1)):
        gaps = (a < limits).mean(axis=(0, 1)) - (b < limits).mean(axis=(0, 1))
        assert (abs(gaps) < 4.5 * np.hypot(mc_error(a < limits), mc_error(b < limits))).all()
    answer = "posterior_probabilities" if "posterior" in stan else "expected_win_prob"
    assert (abs(stan[answer] - numpy[answer]) < 4 * np.hypot(stan.mc_error, numpy.mc_error)).all()


@pytest.mark.parametrize("name", ["zero variance", "rankings"])
def test_the_recorded_seed_repeats_a_numpy_run(name):
    call = partial(CALLS[name], engine="numpy", nsim=20, nchains=2)
    first = call()
    assert call(seed=first.seed).to_dict() == first.to_dict()
    assert call(seed=first.seed + 1).to_dict()["draws"] != first.to_dict()["draws"]


@pytest.mark.cmdstan
def test_auto_is_stan_and_repeats_in_parallel_or_not(capsys):
    call = partial(CALLS["rankings"], nsim=61, warmup=30, thin=2, nchains=2, seed=5)
    first = call(parallel=False, progress=True)
    assert (first.engine, first.draws["weights"].shape) == ("stan", (2, 16, 4))
    assert "Sampling" in capsys.readouterr().err
    assert call(parallel=True).to_dict() == first.to_dict()

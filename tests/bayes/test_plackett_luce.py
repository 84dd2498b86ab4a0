import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from scmamp import InputWarning, RCompatWarning, bPlackettLuceModel
from scmamp.bayes.samplers._plackett_luce_model import PlackettLuceModel

pytestmark = pytest.mark.filterwarnings("ignore::scmamp.ConvergenceWarning")

ERRORS = pd.DataFrame(np.random.RandomState(0).normal([2, 0, 1], 1, (12, 3)), columns=list("ABC"))


def brief(x=ERRORS, **arguments):
    return bPlackettLuceModel(x, **{"nsim": 100, "engine": "numpy", "seed": 1} | arguments)


@pytest.mark.parametrize("move", ["_gibbs_sweep", "_jump"])
def test_each_move_alone_gives_the_beta_posterior_of_two_algorithms(move):
    model = PlackettLuceModel.of(np.array([[0, 1]] * 5 + [[1, 0]]), np.array([2, 0.5]))
    chains = model.chains(3000, np.random.default_rng(1))
    for _ in range(15):
        getattr(chains, move)()
    assert stats.kstest(chains.weights[:, 0], stats.beta(2 + 5, 0.5 + 1).cdf).pvalue > 0.001


def test_min_sets_the_direction():
    smallest = brief()
    assert smallest.expected_win_prob.idxmax() == smallest.expected_mode_rank.idxmin() == "B"
    assert brief(-ERRORS, min=False).posterior_weights.equals(smallest.posterior_weights)


def test_printing_names_the_direction_and_puts_the_best_first():
    lines = str(brief(min=False)).splitlines()
    assert lines[3] == "The largest value of a problem is the best."
    assert [line[0] for line in lines[5:8]] == ["A", "C", "B"]


def test_results_pickle_and_become_json():
    result = brief()
    assert json.dumps(pickle.loads(pickle.dumps(result)).to_dict()) == json.dumps(result.to_dict())


def test_chains_mix_when_every_problem_agrees():
    result = brief(np.tile(np.arange(2.0, 12), (200, 1)), nsim=400)
    assert result.diagnostics["ess_bulk"].min() > 500


def test_ties_are_broken_fairly_and_warn():
    tied = pd.DataFrame({"A": np.zeros(400), "B": np.arange(400) == 0})
    with pytest.warns(InputWarning, match="399 of 400 rows have ties"):
        assert brief(tied).expected_win_prob["A"] == pytest.approx(0.5, abs=0.08)


def test_identical_algorithms_warn():
    with pytest.warns(InputWarning) as caught:
        brief(ERRORS.assign(D=ERRORS.B))
    assert "'B' and 'D' are identical" in str(caught[0].message)


@pytest.mark.parametrize(("smallest_best", "worst"), [(True, 99), (False, -99)])
def test_a_missing_value_is_last_as_in_r_or_drops_its_row(smallest_best, worst):
    gaps = ERRORS.mask(ERRORS.iloc[0, 1] == ERRORS)
    with pytest.warns(RCompatWarning, match="places a missing value last"):
        as_r = brief(gaps, min=smallest_best)
    with pytest.warns(InputWarning, match="Dropped 1 of 12"):
        dropped = brief(gaps, min=smallest_best, r_compat=False)
    assert as_r.to_dict() == brief(gaps.fillna(worst), min=smallest_best).to_dict()
    assert dropped.to_dict() == brief(ERRORS[1:], min=smallest_best).to_dict()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": ERRORS[:1]}, "at least 2 rows"),
        ({"x": ERRORS[["A"]]}, "at least 2 columns"),
        ({"prior": [1, 1]}, "3 positive numbers"),
        ({"prior": [1, 0, 1]}, "3 positive numbers"),
        ({"prior": {"B": 1, "A": 2, "C": 1}}, "in order"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        brief(**arguments)

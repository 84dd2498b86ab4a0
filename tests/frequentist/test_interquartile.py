import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats

import r_reference
import scmamp as s

RECORD = Path(r_reference.__file__).with_name("records") / "rliable.json"
RLIABLE = json.loads(RECORD.read_text(encoding="utf-8"))
RUNS = pd.DataFrame(
    {name: np.transpose(runs).ravel() for name, runs in RLIABLE["runs"].items()},
    pd.MultiIndex.from_product([list("abcde"), range(7)]),
)


def test_against_rliable():
    found = s.interquartileMeans(RUNS, nsim=RLIABLE["samples"], seed=1)
    for name, (iqm, lower, upper) in RLIABLE["results"].items():
        assert found.iqm[name] == pytest.approx(iqm, rel=1e-12)
        # A limit from 20,000 samples has a standard error of 0.5% of the interval's width, and the
        # tied runs' means come in steps of 5% of it.
        error = (0.06 if name == "tied" else 0.03) * (upper - lower)
        assert_allclose(found.loc[name, ["lower", "upper"]], [lower, upper], atol=error)


def test_runs_are_resampled_only_within_their_problem():
    constant = RUNS.groupby(level=0).transform("first").sample(frac=1, random_state=1)
    found = s.interquartileMeans(constant, nsim=99)
    assert found.lower.tolist() == found.iqm.tolist() == found.upper.tolist()


def test_the_seed_repeats_a_column_without_the_others():
    found = s.interquartileMeans(RUNS, nsim=99)
    again = s.interquartileMeans(RUNS[["tied"]], nsim=99, seed=found.attrs["seed"])
    assert_frame_equal(again, found.loc[["tied"]])


def test_missing_runs_are_left_out():
    runs = RUNS.copy()
    runs.iloc[[0, 1, 9], 1] = np.nan
    with pytest.warns(s.InputWarning, match="differs between problems for 'erratic'"):
        found = s.interquartileMeans(runs, nsim=99)
    assert found.iqm["erratic"] == pytest.approx(stats.trim_mean(runs.erratic.dropna(), 0.25))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (RUNS.reset_index(drop=True), {}, r"row index \(problem, run\)"),
        (RUNS.iloc[::7], {}, "only one run on each problem"),
        (RUNS.assign(tied=RUNS.tied.drop("b")), {}, "'tied' of data has no run on 'b'"),
        (RUNS.replace(3, np.inf), {}, "infinite value"),
        (RUNS, {"nsim": 10**9}, "nsim can be at most"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(ValueError, match=message):
        s.interquartileMeans(data, **options)

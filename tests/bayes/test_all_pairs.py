import multiprocessing
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import scmamp
from scmamp import InputWarning, bAllPairs, bSignedRankTest

pytestmark = pytest.mark.filterwarnings("ignore::scmamp.ConvergenceWarning")

FOLDS = pd.DataFrame(
    np.random.RandomState(0).normal([0.8, 0.81, 0.78], 0.02, (24, 3)),
    pd.MultiIndex.from_product(
        [["wine", "iris", "zoo", "car"], range(1, 7)], names=["set", "fold"]
    ),
    ["A", "B", "C"],
)
REGIONS = ["Left", "Rope", "Right"]
BRIEF = {"rho": 0.1, "nsim": 20, "nchains": 2, "engine": "numpy", "seed": 1}


def test_each_row_is_the_signed_rank_test_of_its_pair():
    frame = bAllPairs(FOLDS.reset_index(drop=True), s=2, seed=3)
    assert list(frame.x + frame.y) == ["AB", "AC", "BC"]
    direct = scmamp.bSignedRankTest(FOLDS.A, FOLDS.C, s=2, seed=3)
    assert list(frame.loc[1, REGIONS]) == list(direct.posterior_probabilities)
    assert frame.mc_error[1] == direct.mc_error.max()


def test_the_signed_rank_test_averages_the_folds():
    assert bAllPairs(FOLDS, seed=1).equals(bAllPairs(FOLDS.groupby("set").mean(), seed=1))


def test_the_correlated_test_runs_on_each_problem():
    frame = bAllPairs(FOLDS, "correlated", rho=0.1).set_index(["problem", "x", "y"])
    direct = scmamp.bCorrelatedTtest(FOLDS.B["zoo"], FOLDS.C["zoo"], rho=0.1)
    assert len(frame) == 12
    assert list(frame.iloc[8][REGIONS]) == list(direct.posterior_probabilities)
    assert frame.index[8] == ("zoo", "B", "C")


def test_the_hierarchical_test_takes_problems_from_the_index_or_a_column():
    frame = bAllPairs(FOLDS, "hierarchical", **BRIEF)
    direct = scmamp.bHierarchicalTest(*(FOLDS[a].to_numpy().reshape(4, 6) for a in "BC"), **BRIEF)
    assert list(frame.loc[2, REGIONS]) == list(direct.posterior_probabilities)
    assert frame.r_hat[2] == pytest.approx(direct.diagnostics.r_hat.max())

    by_fold = FOLDS.reset_index().sort_values("fold", kind="stable")
    for columns in {"fold": "fold"}, {"algorithms": ["A", "B", "C"]}:
        assert bAllPairs(by_fold, "hierarchical", problem="set", **columns, **BRIEF).equals(frame)


def test_several_columns_can_name_the_problem():
    table = FOLDS.reset_index().assign(half=lambda frame: frame.fold > 3)
    given = {"problem": ["set", "half"], "fold": "fold"}
    assert len(bAllPairs(table, "correlated", rho=0.1, **given)) == 8 * 3
    assert len(bAllPairs(table, "hierarchical", **given, **BRIEF)) == 3


def test_a_pair_without_a_posterior_is_nan_and_warns():
    with pytest.warns(InputWarning, match="1 of 3 comparisons.*A and C are identical"):
        frame = bAllPairs(FOLDS.assign(C=FOLDS.A), "hierarchical", **BRIEF)
    assert list(frame.Right.isna()) == [False, True, False]
    assert "identical" in frame.warnings[1]


def test_a_progress_bar_counts_the_pairs(capsys):
    bAllPairs(FOLDS, progress=True)
    assert "0/3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("data", "arguments", "error", "message"),
    [
        (FOLDS, {"test": "hierarchical"}, TypeError, "needs rho"),
        (FOLDS, {"test": "signed rank"}, ValueError, "Did you mean 'signed-rank'"),
        (FOLDS, {"nsims": 5}, TypeError, "nsims"),
        (FOLDS[1:], {"test": "hierarchical", "rho": 0.1}, ValueError, "'wine' has 5"),
        (FOLDS[5:], {"test": "correlated", "rho": 0.1}, ValueError, "A against B on 'wine'"),
        (FOLDS.loc["zoo"], {"test": "hierarchical", "rho": 0.1}, ValueError, "Pass problem="),
        (FOLDS.reset_index(), {"problem": "set"}, ValueError, "Pass fold='fold'"),
        (FOLDS.reset_index(), {}, ValueError, "holds text"),
        (FOLDS.set_index("A", append=True), {}, ValueError, "which of them name the problem"),
    ],
)
def test_bad_input_is_refused(data, arguments, error, message):
    with pytest.raises(error, match=message):
        bAllPairs(data, **arguments)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (FOLDS.droplevel("fold"), {}, "each row counts as an independent problem"),
        (FOLDS.droplevel("fold"), {"test": "correlated", "rho": 0.1}, "the folds of one problem"),
        (FOLDS.swaplevel(), {}, "'fold', is taken as the problem"),
    ],
)
def test_folds_mistaken_for_problems_warn_until_the_problem_is_named(data, options, message):
    with pytest.warns(InputWarning, match=message):
        bAllPairs(data, seed=1, **options)
    named, usual = (bAllPairs(x, problem="set", seed=1, **options) for x in (data, FOLDS))
    assert named.equals(usual)


def test_the_number_of_the_problem_is_no_algorithm():
    with pytest.raises(ValueError, match="'id' looks like the number of the problem"):
        bAllPairs(FOLDS.assign(id=np.repeat([2, 1, 3, 4], 6)))


@pytest.mark.parametrize("option", ["names", "stan_output_file"])
def test_options_for_one_pair_are_refused(option, tmp_path):
    with pytest.raises(TypeError, match=f"{option}= is for one pair"):
        bAllPairs(FOLDS, "hierarchical", **BRIEF, **{option: tmp_path / "out"})


def three_algorithms_by_folds():
    rows = pd.MultiIndex.from_product([list("abcde"), range(6)], names=["problem", "fold"])
    return pd.DataFrame(np.random.RandomState(3).normal(0.8, 0.03, (30, 3)), rows, list("ABC"))


@pytest.mark.filterwarnings("ignore::scmamp.ConvergenceWarning")
def test_other_processes_draw_the_same_digits(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    settings = {"rho": 0.2, "engine": "numpy", "nsim": 500, "nchains": 2, "seed": 1}
    alone = bAllPairs(three_algorithms_by_folds(), "hierarchical", parallel=False, **settings)
    # The workers import the sampler afresh, so only they can still run it.
    monkeypatch.delattr("scmamp.bayes.samplers._hierarchical_model.HierarchicalChains")
    shared = bAllPairs(three_algorithms_by_folds(), "hierarchical", **settings)
    pd.testing.assert_frame_equal(shared, alone, check_exact=True)
    assert multiprocessing.active_children() == []


def test_a_script_without_a_main_guard_runs_once_and_its_workers_say_nothing(tmp_path):
    three_algorithms_by_folds().to_pickle(tmp_path / "folds.pickle")
    (tmp_path / "script.py").write_text(
        "import sys, warnings, pandas, scmamp\n"
        "warnings.simplefilter('ignore', scmamp.ConvergenceWarning)\n"
        "folds = pandas.read_pickle(sys.argv[1])\n"
        "print(len(scmamp.bAllPairs(folds, 'hierarchical', rho=0.2, engine='numpy', nsim=500)))\n",
        encoding="utf-8",
    )
    command = [sys.executable, tmp_path / "script.py", tmp_path / "folds.pickle"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (done.stdout.strip(), done.stderr) == ("3", "")


def test_pairs_that_share_their_variates_equal_calls_of_their_own():
    scores = three_algorithms_by_folds().reset_index(drop=True)
    for row in bAllPairs(scores, seed=5).itertuples():
        alone = bSignedRankTest(scores[row.x], scores[row.y], seed=5).posterior_probabilities
        assert [row.Left, row.Rope, row.Right] == alone.tolist()

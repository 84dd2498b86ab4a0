import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from scmamp import ConvergenceWarning, InputWarning, bHierarchicalTest
from scmamp.bayes._folds import fold_differences

pytestmark = pytest.mark.filterwarnings("ignore::scmamp.ConvergenceWarning")

ENGINES = ["numpy", pytest.param("stan", marks=pytest.mark.cmdstan)]

_random = np.random.RandomState(1)
Y = pd.DataFrame(_random.uniform(0.6, 0.9, (5, 7)), index=list("abcde"))
X = Y + _random.normal(0.02, 0.02, (5, 1)) + _random.normal(0, 0.02, (5, 7))


def brief(**arguments):
    defaults = {"x_matrix": X, "y_matrix": Y, "rho": 0.1, "nsim": 40, "nchains": 2, "seed": 1}
    return bHierarchicalTest(**defaults | {"engine": "numpy"} | arguments)


def test_labels_and_names_carry_through():
    result = brief(names=("SVM", "Tree"))
    assert list(result.additional.per_dataset.index) == list("abcde")
    assert "delta[c]" in result.diagnostics.index
    assert "SVM is larger than Tree" in str(result)
    assert "40 draws, numpy engine, seed 1" in str(result)
    assert result["additional"]["per.dataset"] is result.additional.per_dataset


def test_results_pickle_and_become_json():
    result = brief()
    assert json.dumps(pickle.loads(pickle.dumps(result)).to_dict()) == json.dumps(result.to_dict())


@pytest.mark.parametrize("unit", [128, 2.0**-600, 2.0**600])
def test_units_do_not_matter(unit):
    scaled = brief(x_matrix=X * unit, y_matrix=Y * unit, rope=(-0.01 * unit, 0.01 * unit))
    np.testing.assert_allclose(scaled.posterior, brief().posterior)
    np.testing.assert_allclose(scaled.draws["delta0"], unit * brief().draws["delta0"])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_overflow_is_an_error_and_not_a_win_for_the_rope():
    with pytest.raises(ValueError, match="sampler overflowed"):
        brief(d0_lower=1e200, d0_upper=2e200)


def test_draws_respect_the_bounds():
    result = brief(d0_lower=0.5, d0_upper=0.6, std_upper=0.5, alpha_upper=0.6, beta_lower=0.14)
    draws, differences = result.draws, X - Y
    assert 0.5 <= draws["delta0"].min() < draws["delta0"].max() <= 0.6
    assert draws["sigma"].max() <= 0.5 * differences.std(axis=1).mean()
    assert draws["std0"].max() <= 0.5 * differences.mean(axis=1).std()
    assert draws["alpha"].max() <= 0.6
    assert draws["beta"].min() >= 0.14


def test_the_sufficient_statistics_give_the_whole_likelihood():
    result = brief()
    draws = {name: values[3] for name, values in result.additional.stan_results.items()}
    covariance = draws["sigma"][0] ** 2 * (0.1 + 0.9 * np.eye(7))
    row = (X - Y).iloc[0] / result.scale - draws["delta"][0]
    assert draws["logLik"][0] == pytest.approx(
        stats.multivariate_normal.logpdf(row, cov=covariance)
    )
    assert draws["logDetSigma"][0] == pytest.approx(np.linalg.slogdet(covariance)[1])


@pytest.mark.parametrize("folds", [2, 3, 7, 10])
def test_noise_for_zero_variance_keeps_the_mean_and_the_input(folds):
    given = np.random.RandomState(0).normal(0, 0.02, (3, folds))
    given[1] = 0.03
    with pytest.warns(InputWarning, match=r"zero variance in 1 of 3 data sets \(1\)"):
        noisy = fold_differences(given, None, (-0.01, 0.01), ("x", "y"), np.random.default_rng(1))
    assert (given[1] == 0.03).all()
    assert noisy.values[1].mean() == pytest.approx(0.03)
    assert 0 < abs(noisy.values[1] - 0.03).max() <= 0.01
    np.testing.assert_array_equal(noisy.values[::2], given[::2])


def test_warmup_and_thin_count_as_in_rstan():
    assert brief(nsim=31, warmup=10, thin=4).draws["delta"].shape == (2, 6, 5)


def test_chains_are_written_to_files(tmp_path):
    result = brief(stan_output_file=tmp_path / "out.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out_1.csv", "out_2.csv"]
    written = pd.read_csv(tmp_path / "out_2.csv")
    np.testing.assert_allclose(written["delta[b]"], result.draws["delta"][1, :, 1], rtol=1e-11)


def test_the_progress_bar_shows_on_a_terminal_only(capsys, monkeypatch):
    monkeypatch.setattr("scmamp._core.progress._QUIET_SECONDS", 0)
    brief()
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    brief()
    assert "Sampling" in capsys.readouterr().err


def test_a_short_run_warns():
    with pytest.warns(ConvergenceWarning, match="effective sample size.*Raise nsim"):
        brief()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x_matrix": X.mask(X.iloc[1, 1] == X)}, "Dropped 1 of 5 rows with missing values: 'b'"),
        ({"y_matrix": Y[::-1]}, "same row labels in another order"),
        ({"y_matrix": Y.set_axis(list("bcdef"))}, "only some of the rows.*lacks 'a'"),
        ({"x_matrix": (X - Y).mul([1e-170, 1, 1, 1, 1], axis=0), "y_matrix": None}, "zero var"),
        ({"rope": (-1, 1)}, "another scale"),
        ({"x_matrix": 100 * X, "y_matrix": 100 * Y}, "another scale"),
        ({"rope": (0.01, -0.01)}, "reversed"),
        ({"refresh": 0}, "no effect"),
    ],
)
def test_doubtful_input_warns(arguments, message):
    with pytest.warns(InputWarning, match=message):
        brief(**arguments)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"y_matrix": Y.iloc[:, :6]}, ValueError, "same shape"),
        ({"x_matrix": X.iloc[:, :1]}, ValueError, "2 folds.*bSignedRankTest"),
        ({"x_matrix": X[:1]}, ValueError, "2 data sets.*bCorrelatedTtest"),
        ({"y_matrix": X}, ValueError, "are identical"),
        ({"y_matrix": X - 0.1}, ValueError, "differ by a constant"),
        ({"x_matrix": [[0.1, 0.2], [0.2, 0.1]], "y_matrix": None}, ValueError, "same mean"),
        ({"x_matrix": [[1, 2], [3, 3]], "y_matrix": None, "rope": (0, 0)}, ValueError, "is empty"),
        ({"rho": None}, TypeError, "needs rho"),
        ({"rho": 1}, ValueError, "rho must be"),
        ({"d0_lower": 1}, ValueError, "d0_lower must be below"),
        ({"beta_lower": -1}, ValueError, "negative"),
        ({"std_upper": 0}, ValueError, "positive"),
        ({"nsim": 5}, ValueError, "leaves 3 draws"),
        ({"engine": "numpi"}, ValueError, "Did you mean 'numpy'"),
        ({"control": {"adapt_delta": 2}}, ValueError, "between 0 and 1"),
        ({"nchain": 2}, TypeError, "unexpected keyword argument 'nchain'"),
        ({"stan_output_file": "no such folder/out"}, FileNotFoundError, "does not exist"),
    ],
)
def test_bad_input_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        brief(**arguments)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The differences have zero variance")
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("name", "datasets", "rope"),
    [("kcv_example AlgC-AlgD", 10, 0.01), ("benavoli54 nbc-aode", 54, 1)],
)
def test_published_tables_give_rs_numbers(outside_data, name, datasets, rope, engine, compared):
    in_r = json.loads((outside_data / "hierarchical_from_r.json").read_text())[name]
    file, *pair = name.replace("-", " ").split()
    scores = pd.read_csv(outside_data / f"{file}.csv")
    x, y = (scores[algorithm].to_numpy().reshape(datasets, 100) for algorithm in pair)
    # R's Rope for kcv_example is itself 0.038 from a long run's, which leaves little for our error.
    nsim = 8000 if name.startswith("kcv") else 2000
    result = bHierarchicalTest(
        x, y, 0.1, rope=(-rope, rope), nsim=nsim, warmup=1000, engine=engine, seed=1
    )
    assert result.diagnostics["r_hat"].max() < 1.01
    table = pd.DataFrame(in_r["per_dataset"]) / [10 * rope, 1, 1, 1]
    assert dict(result.posterior_probabilities) == pytest.approx(in_r["probabilities"], abs=0.05)
    assert dict(result.additional.global_sign) == pytest.approx(in_r["global_sign"], abs=0.05)
    # One of R's rows there is 0.047 from a long run's. Stan's draws vary with the compiler, so
    # they are allowed four of their own standard errors besides.
    chance = 4 * result.mc_error.max() if engine == "stan" and name.startswith("kcv") else 0
    np.testing.assert_allclose(
        result.additional.per_dataset / [10 * rope, 1, 1, 1], table, rtol=0, atol=0.05 + chance
    )
    compared("scmamp", "from records")


@pytest.mark.parametrize("engine", ENGINES)
def test_defaults_converge_on_the_hardest_pair_of_the_example(engine):
    """Outlying data sets make a funnel. A stray divergence may come with another compiler."""
    example = Path(__file__).parents[2] / "docs" / "examples" / "classifiers.csv"
    folds = pd.read_csv(example, index_col=["dataset", "fold"])
    x, y = folds["Logistic"].unstack(), folds["Naive Bayes"].unstack()
    result = bHierarchicalTest(x, y, 0.1, engine=engine, seed=1)
    assert result.divergences <= 5
    assert result.diagnostics["r_hat"].max() < 1.01
    assert result.diagnostics[["ess_bulk", "ess_tail"]].min(axis=None) > 400

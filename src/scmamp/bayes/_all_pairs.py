"""A Bayesian test for every pair of algorithms in a table."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, TypeAlias, Unpack, get_args

import pandas as pd

from scmamp._alerts import quote, warn
from scmamp._core.arguments import as_rho, as_seed, choose
from scmamp._core.progress import as_progress
from scmamp._core.types import Columns, TableLike
from scmamp.bayes._batch import Batch, sampling_figures
from scmamp.bayes._correlated import bCorrelatedTtest
from scmamp.bayes._hierarchical import bHierarchicalTest
from scmamp.bayes._inputs import as_rope
from scmamp.bayes._problems import Scores, as_scores
from scmamp.bayes._regions import REGIONS
from scmamp.bayes._results import PairResult
from scmamp.bayes._run import Engine, Sampling
from scmamp.bayes._signed_rank import Generator, bSignedRankTest

Test: TypeAlias = Literal["signed-rank", "correlated", "hierarchical"]

#: The columns that follow the three probabilities.
_DETAILS = {
    "correlated": [],
    "signed-rank": ["mc_error", "seed"],
    "hierarchical": ["mc_error", "r_hat", "ess", "divergences", "engine", "seed"],
}
#: Names of an index level that numbers folds.
_FOLD_WORDS = ("fold", "split", "rep", "repeat", "repetition", "run", "seed")


class TestOptions(Sampling, total=False):
    """The further arguments of the three tests."""

    nsim: int
    r_compat: bool
    s: float
    z0: float
    rng: Generator
    engine: Engine
    nchains: int
    parallel: bool
    std_upper: float
    d0_lower: float
    d0_upper: float
    alpha_lower: float
    alpha_upper: float
    beta_lower: float
    beta_upper: float


def bAllPairs(
    data: TableLike,
    test: Test = "signed-rank",
    *,
    problem: Columns | None = None,
    fold: Columns | None = None,
    algorithms: Columns | None = None,
    rho: float | None = None,
    rope: Sequence[float] = (-0.01, 0.01),
    seed: int | None = None,
    progress: bool | None = None,
    **options: Unpack[TestOptions],
) -> pd.DataFrame:
    """Run a Bayesian test for every pair of algorithms.

    Parameters
    ----------
    data : table
        A column for each algorithm. It has a row for each fold if `problem` is given or the row
        index has the two levels (problem, fold). Otherwise it has a row for each problem.
    test : {"signed-rank", "correlated", "hierarchical"}
        "signed-rank" compares one score for each problem: the mean, if there are folds.
        "correlated" compares on each problem apart, and takes a table without problems as the
        folds of one. "hierarchical" needs folds, equally many for each problem.
    problem : column or columns, optional
        The columns or index levels that name the problem.
    fold : column or columns, optional
        Columns that number the folds or repetitions, and so are not algorithms.
    algorithms : columns, optional
        The algorithms to compare. By default, all other columns.
    rho : float
        The correlation between folds, for "correlated" and "hierarchical": ``1 / k`` for k folds.
    rope : (float, float)
        The region of practical equivalence, in the units of the data.
    seed : int, optional
        Every pair uses this seed, so a row equals a call of the test itself.
    progress : bool, optional
        Whether to show a progress bar. By default, on a terminal only.
    **options
        Further arguments of the test, such as `nsim` or `engine`.

    Returns
    -------
    DataFrame
        A row for each pair `x`, `y` (and `problem`, for "correlated"), with the probabilities
        Left (y is larger), Rope and Right (x is larger). Sampled tests add the largest Monte Carlo
        error, their diagnostics and the seed. `warnings` holds each row's own warnings. A pair
        that has no posterior, such as two identical algorithms in "hierarchical", has NaN.

    References
    ----------
    Benavoli, A., Corani, G., Demsar, J. and Zaffalon, M. (2017). Time for a change: a tutorial for
    comparing multiple classifiers through Bayesian analysis. Journal of Machine Learning Research
    18(77), 1-36.

    Examples
    --------
    >>> scores = {"A": [0.91, 0.85, 0.78, 0.88], "B": [0.8, 0.79, 0.7, 0.81], "C": [0.7] * 4}
    >>> bAllPairs(scores, nsim=5000, seed=1)[["x", "y", "Left", "Rope", "Right"]].round(1)
       x  y  Left  Rope  Right
    0  A  B   0.0   0.0    1.0
    1  A  C   0.0   0.0    1.0
    2  B  C   0.0   0.1    0.9
    """
    test, progress = choose(test, get_args(Test), "test"), as_progress(progress)
    scores = as_scores(data, problem, fold, algorithms)
    if problem is None:
        _warn_if_misread(test, scores)
    run = _bind(test, rho, seed, rope=as_rope(rope), **options)
    labels, tests = [], []
    for place, columns in _inputs(test, scores):
        for x, y in itertools.combinations(scores.table.columns, 2):
            labels.append(place | {"x": x, "y": y})
            call = partial(run, columns[x], columns[y], names=(str(x), str(y)))
            tests.append((_title(labels[-1]), call))
    batch = Batch()
    figures = batch.run(tests, _figures, has_chains=test == "hierarchical", progress=progress)
    rows = [label | found for label, found in zip(labels, figures, strict=True)]
    for category, messages in batch.alerts.items():
        title, message = next(iter(messages.items()))
        warn(
            f"{len(messages)} of {len(tests)} comparisons gave a warning: see the column "
            f"'warnings'. {title}: {message}",
            category,
        )
    return pd.DataFrame(rows, columns=[*labels[0], *REGIONS, *_DETAILS[test], "warnings"])


def _warn_if_misread(test: Test, scores: Scores) -> None:
    """Folds that are taken for problems, or the reverse, give far too confident probabilities."""
    rows = scores.table.index
    if scores.problems is not None:
        if str(scores.problems.name).lower() in _FOLD_WORDS:
            warn(
                f"The first index level, {quote(scores.problems.name)}, is taken as the problem. "
                "If it numbers the folds, pass problem= to name the level of the problems."
            )
    elif 1 < rows.nunique() < len(rows):
        if test == "signed-rank":
            reading = "each row counts as an independent problem"
        elif test == "correlated" and not pd.api.types.is_numeric_dtype(rows):
            reading = "all rows count as the folds of one problem"
        else:
            return
        warn(f"Row labels repeat, but {reading}. If they name the problems, pass problem=.")


def _bind(test: Test, rho: float | None, seed: int | None, **options: Any) -> Callable[..., Any]:
    if single := [name for name in ("names", "stan_output_file") if options.get(name) is not None]:
        raise TypeError(f"{single[0]}= is for one pair. Call the test itself on that pair.")
    if test == "signed-rank":
        if rho is not None:
            warn('rho= has no effect on test="signed-rank".')
        return partial(bSignedRankTest, seed=as_seed(seed), **options)
    if test == "correlated":
        return partial(bCorrelatedTtest, rho=as_rho(rho), **options)
    return partial(
        bHierarchicalTest, rho=as_rho(rho), seed=as_seed(seed), progress=False, **options
    )


def _inputs(test: Test, scores: Scores) -> list[tuple[dict[str, Any], Any]]:
    """For each round of all pairs, its labels and what the test takes for each algorithm."""
    if test == "hierarchical":
        return [({}, scores.fold_matrices())]
    if scores.problems is None:
        return [({}, scores.table)]
    if test == "signed-rank":
        return [({}, scores.means())]
    return [({"problem": name}, folds) for name, folds in scores.by_problem().items()]


def _title(labels: dict[str, Any]) -> str:
    where = f" on {quote(labels['problem'])}" if "problem" in labels else ""
    return f"{labels['x']} against {labels['y']}{where}"


def _figures(found: PairResult | None) -> dict[Any, Any]:
    return (
        {} if found is None else found.posterior_probabilities.to_dict() | sampling_figures(found)
    )

"""A row for each algorithm, and a row for each pair with its verdict and effect sizes."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import scmamp
from scmamp._alerts import collecting
from scmamp._core.types import Bools, Floats
from scmamp._kernels.pairs import Pairs, pairs_of
from scmamp._kernels.rounding import join_ties
from scmamp.report.analysis._data import Data
from scmamp.report.analysis._settings import Settings
from scmamp.report.analysis._tests import Tests

NOT_SIGNIFICANT = "not significant"
#: The columns that results.json has always had, in their order.
_FIRST_COLUMNS = (
    *("first", "second", "rank_difference", "p_value", "p_adjusted", "verdict", "rank_biserial"),
    *("contrast", "wins", "ties", "losses", "cliffs_delta", "magnitude"),
)
#: The effect sizes that compare the sizes of results across problems.
_ON_ONE_SCALE = ("rank_biserial", "median_difference", "mean_difference", "cliffs_delta")


def summarise(data: Data, tests: Tests) -> pd.DataFrame:
    """A row for each algorithm, best first: by mean rank, or by mean on the folds of a problem."""
    sign = 1 if data.decreasing else -1
    merit = sign * join_ties(data.scores.to_numpy())
    summary = pd.DataFrame(
        {
            "mean_rank": tests.mean_ranks,
            "mean": data.finite.mean(),
            "median": np.median(data.finite, axis=0) if len(data.finite) else np.nan,
            "times_best": (merit == merit.max(axis=1, keepdims=True)).sum(axis=0),
            "failures": np.isneginf(merit).sum(axis=0),
        }
    )
    order = -sign * summary["mean"] if data.one_problem else summary["mean_rank"]
    return summary.iloc[np.argsort(order.to_numpy(), kind="stable")].rename_axis("algorithm")


def estimate_contrasts(data: Data) -> pd.DataFrame:
    """The contrasts over the problems with finite results. Without two such, they are NaN."""
    if len(data.finite) < 2:
        return pd.DataFrame(np.nan, data.scores.columns, data.scores.columns)
    return scmamp.contrastEstimationMatrix(data.finite)


def family(names: pd.Index, control: str | None) -> Pairs:
    """The pairs of `names` that are compared. The first is the control, or else the earlier."""
    return pairs_of(len(names), None if control is None else list(names).index(control))


def judge_pairs(
    data: Data,
    names: pd.Index,
    tests: Tests,
    contrasts: pd.DataFrame,
    settings: Settings,
    progress: bool | None,
) -> pd.DataFrame:
    """A row for each pair in the family of `names`."""
    pairs = family(names, settings.control)

    def cells(matrix: pd.DataFrame) -> Floats:
        if len(matrix) == 1:
            return np.asarray(matrix[names].to_numpy()[0, pairs.second])
        return np.asarray(matrix.loc[names, names].to_numpy()[pairs.first, pairs.second])

    table = _effect_sizes(data, names, settings, progress).assign(
        rank_difference=0.0 - pairs.gaps(np.asarray(tests.mean_ranks[names], np.float64)),
        p_value=cells(tests.raw),
        p_adjusted=cells(tests.adjusted),
        contrast=cells(contrasts),
    )
    differs = np.maximum(table["p_adjusted"].to_numpy(), tests.omnibus.p_value) <= settings.alpha
    table["verdict"] = verdicts(differs, leads(table, settings) > 0)
    return table[list(dict.fromkeys([*_FIRST_COLUMNS, *table.columns]))]


def leads(pairs: pd.DataFrame, settings: Settings) -> Floats:
    """How far the first of each pair is ahead, by the measure that the test looks at."""
    if settings.test == "t-test":
        return np.asarray(pairs["mean_difference"] * (1 if settings.decreasing else -1))
    measure = {"wilcoxon": "rank_biserial", "sign": "paired_delta"}
    return np.asarray(pairs[measure.get(settings.test, "rank_difference")])


def verdicts(differs: Bools, ahead: Bools) -> NDArray[np.object_]:
    """The verdict on the first of each pair. The rows share three strings, to save memory."""
    words = np.array([NOT_SIGNIFICANT, "worse", "better"], dtype=object)
    return words[differs * (1 + ahead)]


def _effect_sizes(
    data: Data, names: pd.Index, settings: Settings, progress: bool | None
) -> pd.DataFrame:
    effects = scmamp.pairedEffectSizes(
        data.scores[names],
        settings.control,
        coverage=settings.coverage,
        decreasing=settings.decreasing,
        progress=progress,
    )
    if data.mixed_metrics:
        # Wilcoxon's test, if it was asked for all the same, takes its direction from the first.
        meaningless = _ON_ONE_SCALE[1:] if settings.test == "wilcoxon" else _ON_ONE_SCALE
        effects.loc[:, effects.columns.str.startswith(meaningless)] = np.nan
    if data.one_problem:
        # These intervals assume independent rows, and folds overlap.
        effects.loc[:, effects.columns.str.endswith(("_lower", "_upper"))] = np.nan
        limits = _mean_intervals(data.scores, effects, settings)
        effects["mean_difference_lower"], effects["mean_difference_upper"] = limits.T
    return effects


def _mean_intervals(folds: pd.DataFrame, pairs: pd.DataFrame, settings: Settings) -> Floats:
    """The corrected t-test's intervals, which are those of its Bayesian twin's posterior."""
    tails, rho = (0.5 - settings.coverage / 2, 0.5 + settings.coverage / 2), settings.rho or 0.0
    with collecting():  # Its warnings are about a posterior, which was not asked for here.
        posteriors = [
            scmamp.bCorrelatedTtest(folds[first], folds[second], rho)
            for first, second in zip(pairs["first"], pairs["second"], strict=True)
        ]
    return np.array([posterior.additional.qposterior(tails) for posterior in posteriors])

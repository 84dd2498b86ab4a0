"""The omnibus test, and a verdict and effect sizes for each pair."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import scmamp
from scmamp._core.types import Floats
from scmamp._kernels.pairs import Pairs, pairs_of
from scmamp._kernels.two_sample import signed_ranks
from scmamp.frequentist._omnibus import RankTestResult
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._settings import Settings


@dataclass(frozen=True, eq=False)
class Tests:
    """The results of the tests, with the algorithms in the order of the data."""

    #: With two algorithms, Wilcoxon's test is the omnibus test too.
    omnibus: RankTestResult | WilcoxonResult
    mean_ranks: "pd.Series[float]"
    #: k x k, or 1 x k against a control.
    raw: pd.DataFrame
    adjusted: pd.DataFrame


def run_tests(scores: pd.DataFrame, settings: Settings) -> Tests:
    """Run the public tests, which are those that the bridge can verify."""
    decreasing, r_compat = settings.decreasing, settings.r_compat
    # A position, because postHocTest gives the names "max" and "min" another meaning.
    control = None if settings.control is None else list(scores).index(settings.control) + 1
    if settings.test == "wilcoxon" and scores.shape[1] == 2:
        return _two_algorithms(scores, settings)
    omnibus = {"aligned ranks": scmamp.friedmanAlignedRanksTest, "quade": scmamp.quadeTest}.get(
        settings.test, scmamp.imanDavenportTest
    )(scores, decreasing=decreasing, r_compat=r_compat)
    post_hoc = scmamp.postHocTest(
        scores,
        test=settings.test,
        control=control,
        correct=settings.correct,  # type: ignore[arg-type]
        alpha=settings.alpha,
        r_compat=r_compat,
    )
    return Tests(omnibus, omnibus.mean_ranks, post_hoc.raw_pval, post_hoc.corrected_pval)


def summarise(scores: pd.DataFrame, tests: Tests, decreasing: bool) -> pd.DataFrame:
    """A row for each algorithm, with the best mean rank first."""
    best = scores.max(axis=1) if decreasing else scores.min(axis=1)
    columns = {
        "mean_rank": tests.mean_ranks,
        "mean": scores.mean(),
        "median": scores.median(),
        "times_best": scores.eq(best, axis=0).sum(),
    }
    return pd.DataFrame(columns).sort_values("mean_rank", kind="stable").rename_axis("algorithm")


def judge_pairs(
    ordered: pd.DataFrame, tests: Tests, contrasts: pd.DataFrame, settings: Settings
) -> pd.DataFrame:
    """A row for each pair of the columns. The first is the control, or else the earlier."""
    names, values, decreasing = ordered.columns, ordered.to_numpy(), settings.decreasing
    control = None if settings.control is None else list(names).index(settings.control)
    pairs = pairs_of(len(names), control)

    def cells(matrix: pd.DataFrame) -> Floats:
        if len(matrix) == 1:
            return np.asarray(matrix[names].to_numpy()[0, pairs.second])
        return np.asarray(matrix.loc[names, names].to_numpy()[pairs.first, pairs.second])

    lead = -pairs.gaps(np.asarray(tests.mean_ranks[names], np.float64))
    biserial = _rank_biserial(values if decreasing else -values, pairs)
    ahead = (biserial if settings.test == "wilcoxon" else lead) > 0
    adjusted = cells(tests.adjusted)
    differs = (adjusted <= settings.alpha) & (tests.omnibus.p_value <= settings.alpha)
    columns = {
        "first": names[pairs.first],
        "second": names[pairs.second],
        "rank_difference": lead + 0.0,
        "p_value": cells(tests.raw),
        "p_adjusted": adjusted,
        "verdict": np.where(differs, np.where(ahead, "better", "worse"), "not significant"),
        "rank_biserial": biserial,
        "contrast": cells(contrasts),
    }
    each = zip(pairs.first, pairs.second, strict=True)
    tallies = [_tally(values[:, a], values[:, b], decreasing) for a, b in each]
    return pd.DataFrame(columns).join(pd.DataFrame(tallies))


def _two_algorithms(scores: pd.DataFrame, settings: Settings) -> Tests:
    names, decreasing = scores.columns, settings.decreasing
    x, y = (scores[name] for name in names)
    test = scmamp.wilcoxonSignedTest(x, y, decreasing=decreasing, r_compat=settings.r_compat)
    control = None if settings.control is None else list(names).index(settings.control)
    matrix = pairs_of(2, control).matrix(np.array([test.p_value]))
    p = pd.DataFrame(matrix, names if control is None else None, names)
    return Tests(test, scmamp.rankMatrix(scores, decreasing).mean(), p, p)


def _rank_biserial(values: Floats, pairs: Pairs) -> Floats:
    """(R+ - R-) / (R+ + R-), from Wilcoxon's rank sums."""
    chunks = map(signed_ranks, pairs.differences(values))
    return np.concatenate([(2 * ranks.r_plus - ranks.total) / ranks.total for ranks in chunks])


def _tally(x: Floats, y: Floats, decreasing: bool) -> dict[str, object]:
    signs = scmamp.signTest(x, y, decreasing=decreasing)
    cliff = scmamp.cliffsDelta(x, y, decreasing=decreasing)
    counts: dict[str, object] = {name: signs[name] for name in ("wins", "ties", "losses")}
    return counts | {"cliffs_delta": cliff.delta, "magnitude": cliff.magnitude}

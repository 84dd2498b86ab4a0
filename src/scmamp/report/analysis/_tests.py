"""The omnibus test and the tests of the pairs."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

import scmamp
from scmamp._core.progress import progress_bar
from scmamp._core.results import HTest, extra, result
from scmamp._kernels.pairs import pairs_of
from scmamp.frequentist._max_t import DEFAULT_NSIM, WESTFALL_YOUNG, MaxTResult
from scmamp.frequentist._omnibus import RankTestResult
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._data import Data
from scmamp.report.analysis._request import Request
from scmamp.report.analysis._settings import Settings

#: From about this many algorithms, Bergmann and Hommel's correction keeps the user waiting.
_SLOW_BERGMANN = 100


@result
class AnyPairResult(HTest):
    """Whether any pair differs, where the tests of the pairs need no omnibus test before them.

    Attributes
    ----------
    statistic : float
        The smallest p-value of a pair.
    p_value : float
        The smallest adjusted p-value.
    method, data_name, statistic_name : str
        The names of the test, the data and the statistic.
    """

    statistic: float
    p_value: float
    method: str = "The smallest adjusted p-value"
    data_name: str = "data"
    statistic_name: str = extra(default="smallest p")


Omnibus: TypeAlias = RankTestResult | WilcoxonResult | MaxTResult | AnyPairResult


@dataclass(frozen=True, eq=False)
class Tests:
    """The results of the tests, with the algorithms in the order of the data."""

    #: With two algorithms, Wilcoxon's test is the omnibus test too.
    omnibus: Omnibus
    mean_ranks: "pd.Series[float]"
    #: k x k, or 1 x k against a control.
    raw: pd.DataFrame
    adjusted: pd.DataFrame


def run_tests(data: Data, settings: Settings, request: Request) -> Tests:
    """Run the public tests, which are those that the bridge can verify."""
    scores = data.scores
    shared: dict[str, Any] = {"decreasing": settings.decreasing, "r_compat": settings.r_compat}
    two, flips = scores.shape[1] == 2, settings.correct == WESTFALL_YOUNG
    omnibus: Omnibus
    if two and settings.test == "wilcoxon" and not flips:
        omnibus = scmamp.wilcoxonSignedTest(scores.iloc[:, 0], scores.iloc[:, 1], **shared)
        raw = adjusted = _single_p(omnibus.p_value, scores.columns, settings.control)
    else:
        post_hoc = _post_hoc(data, settings, request)
        raw, adjusted = post_hoc.raw_pval, post_hoc.corrected_pval
        if flips:
            omnibus = post_hoc.omnibus
        elif settings.test == "t-test" or (two and settings.test == "sign"):
            omnibus = AnyPairResult(statistic=raw.min().min(), p_value=adjusted.min().min())
        else:
            own = {"aligned ranks": scmamp.friedmanAlignedRanksTest, "quade": scmamp.quadeTest}
            omnibus = own.get(settings.test, scmamp.imanDavenportTest)(scores, **shared)
    if isinstance(omnibus, RankTestResult):
        return Tests(omnibus, omnibus.mean_ranks, raw, adjusted)
    return Tests(omnibus, scmamp.rankMatrix(scores, **shared).mean(), raw, adjusted)


def _post_hoc(data: Data, settings: Settings, request: Request) -> Any:
    options: dict[str, Any] = {"correct": settings.correct, "use_rank": True}
    if settings.control is not None:
        # A position, because postHocTest gives the names "max" and "min" another meaning.
        options["control"] = list(data.scores).index(settings.control) + 1
    if settings.correct == WESTFALL_YOUNG:
        nsim = request.nsim or DEFAULT_NSIM
        options |= {"seed": settings.seed, "nsim": nsim, "progress": request.progress}
    elif data.one_problem:
        options["rho"] = settings.rho
    options |= {"test": settings.test, "alpha": settings.alpha, "r_compat": settings.r_compat}
    is_slow = settings.correct == "bergmann" and data.scores.shape[1] >= _SLOW_BERGMANN
    with progress_bar("Adjusting the p-values", None, is_slow and request.progress):
        return scmamp.postHocTest(data.scores, **options)


def _single_p(p: float, names: pd.Index, control: str | None) -> pd.DataFrame:
    """The p-value of two algorithms, in the shape that `postHocTest` would give it."""
    position = None if control is None else list(names).index(control)
    matrix = pairs_of(2, position).matrix(np.array([p]))
    return pd.DataFrame(matrix, names if control is None else None, names)

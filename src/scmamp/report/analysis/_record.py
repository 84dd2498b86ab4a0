"""The plain record in which the analysis ends, and from which every form of the report is made."""

from collections.abc import Mapping
from typing import Self

import pandas as pd

from scmamp._core.results import result
from scmamp._kernels.rounding import join_ties
from scmamp.frequentist._max_t import MaxTResult
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._pairs import leads
from scmamp.report.analysis._settings import PAIR_TESTS, Settings
from scmamp.report.analysis._tests import Omnibus
from scmamp.tables.read._record import Reading
from scmamp.tables.runs._result import RunsTable


@result
class Analysis:
    """The numbers and verdicts of a comparison. `Comparison` describes the fields."""

    summary: pd.DataFrame
    omnibus: Omnibus
    pairs: pd.DataFrame
    corrected_pval: pd.DataFrame
    contrasts: pd.DataFrame
    bayes: BayesianComparison | None
    settings: Settings
    scores: pd.DataFrame
    n_folds: int | None
    dropped: tuple[str, ...]
    notes: tuple[str, ...]
    # A pickle of version 0.1.0 lacks the fields from here on, and gets these defaults. Its tables
    # lack the later columns too.
    reading: Reading | None = None
    metric: str | None = None
    one_problem: bool = False
    mixed_metrics: bool = False
    negated: tuple[str, ...] = ()
    kendall_w: float | None = None
    max_t: MaxTResult | None = None
    runs: pd.DataFrame | None = None
    runs_table: RunsTable | None = None
    interquartile_means: pd.DataFrame | None = None
    group_by: str | None = None
    group: str | None = None
    groups: Mapping[str, Self] | None = None
    metrics: Mapping[str, Self] | None = None

    @property
    def mean_ranks(self) -> "pd.Series[float]":
        """Each algorithm's mean rank under the test's own scheme, in the order of `summary`."""
        return self.summary["mean_rank"]

    @property
    def best(self) -> tuple[str, ...]:
        """The algorithms that share the best mean rank, or the best mean on one problem.

        Of two algorithms, the one that the test favours is the best.
        """
        if is_single_test(self):
            (lead,) = leads(self.pairs, self.settings)
            if lead == 0:
                return tuple(self.scores.columns)
            return (self.pairs["first" if lead > 0 else "second"].iloc[0],)
        measure = self.summary["mean" if self.one_problem else "mean_rank"]
        (joined,) = join_ties(measure.to_numpy()[None])
        return tuple(measure.index[joined == joined[0]])

    @property
    def significant(self) -> bool:
        """Whether the omnibus test finds a difference. If not, no pair is declared different."""
        return bool(self.omnibus.p_value <= self.settings.alpha)

    @property
    def could_be_best(self) -> tuple[str, ...]:
        """The algorithms whose interval holds the first position. Empty without intervals."""
        if "rank_lower" not in self.summary:
            return ()
        return tuple(self.summary.index[self.summary["rank_lower"] == 1])

    @property
    def disagreements(self) -> pd.DataFrame:
        """The rows of `pairs` on which max-T gives another verdict than the chosen test."""
        second = self.pairs.get("verdict_max_t", self.pairs["verdict"])
        return self.pairs[self.pairs["verdict"] != second]


def is_single_test(found: Analysis) -> bool:
    """Whether one test of two algorithms is the whole comparison."""
    return len(found.summary) == 2 and found.settings.test in PAIR_TESTS

"""The plain record in which the analysis ends, and from which every form of the report is made."""

import pandas as pd

from scmamp._core.results import Result, result
from scmamp.frequentist._omnibus import RankTestResult
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._settings import Settings


@result
class Analysis(Result):
    """The numbers and verdicts of a comparison. `Comparison` describes the fields."""

    summary: pd.DataFrame
    omnibus: RankTestResult | WilcoxonResult
    pairs: pd.DataFrame
    corrected_pval: pd.DataFrame
    contrasts: pd.DataFrame
    bayes: BayesianComparison | None
    settings: Settings
    scores: pd.DataFrame
    n_folds: int | None
    dropped: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def mean_ranks(self) -> "pd.Series[float]":
        """Each algorithm's mean rank under the test's own scheme, best first."""
        return self.summary["mean_rank"]

    @property
    def best(self) -> tuple[str, ...]:
        """The algorithms that share the best mean rank. Of two, Wilcoxon's rank sums decide."""
        merit = -self.mean_ranks
        if isinstance(self.omnibus, WilcoxonResult):
            merit = pd.Series([self.omnibus.r_plus, self.omnibus.r_minus], self.scores.columns)
        return tuple(merit.index[merit == merit.max()])

    @property
    def significant(self) -> bool:
        """Whether the omnibus test finds a difference. If not, no pair is declared different."""
        return self.omnibus.p_value <= self.settings.alpha

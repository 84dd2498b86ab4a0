"""The result of `compare`."""

from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from scmamp._core.results import Result, result
from scmamp.frequentist._omnibus import RankTestResult
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report._save import save_report
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._settings import Settings
from scmamp.report.render import _html, _json, _text
from scmamp.report.render._figures import draw_ranking
from scmamp.report.render._methods import methods_paragraph

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class Comparison(Result):
    """A whole comparison. Its text, tables and figures all take their verdicts from `pairs`."""

    #: A row for each algorithm, in order of rank: mean_rank, mean, median and times_best.
    summary: pd.DataFrame
    #: For two algorithms, Wilcoxon's test of the data's first column against its second.
    omnibus: RankTestResult | WilcoxonResult
    #: A row for each pair: first, second, the p-values, the verdict on first, and effect sizes.
    pairs: pd.DataFrame
    #: As `postHocTest` gives it.
    corrected_pval: pd.DataFrame
    #: As `contrastEstimationMatrix` gives it.
    contrasts: pd.DataFrame
    #: None without a rope.
    bayes: BayesianComparison | None
    settings: Settings
    #: The table that was ranked, with a row for each complete problem.
    scores: pd.DataFrame
    #: The rows of a per-fold table behind `scores`, over all problems.
    n_folds: int | None
    #: The problems left out for a missing value.
    dropped: tuple[str, ...]
    #: The warnings, and other caveats.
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

    @property
    def methods(self) -> str:
        """A paragraph for a paper's methods section, followed by its references."""
        return _text.with_references(methods_paragraph(self))

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the rank diagram, whose bars join the algorithms that do not differ."""
        return draw_ranking(self, ax)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write report.html, results.json, LaTeX and figures, in place of any earlier report."""
        save_report(self, folder, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """The content of results.json."""
        return _json.record(self)

    def __repr__(self) -> str:
        return _text.summary(self)

    def _repr_html_(self) -> str:
        return _html.fragment(self)

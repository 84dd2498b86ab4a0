"""The result of `compare`."""

from os import PathLike
from typing import TYPE_CHECKING, Any

from scmamp._core.results import result
from scmamp.report._save import save_report
from scmamp.report.analysis._record import Analysis
from scmamp.report.render import _html, _json, _text
from scmamp.report.render._figures import draw_ranking
from scmamp.report.render._methods import methods_paragraph

if TYPE_CHECKING:
    from scmamp.plots._picture import Axes


@result
class Comparison(Analysis):
    """A whole comparison. Its text, tables and figures all take their verdicts from `pairs`.

    Attributes
    ----------
    summary : DataFrame
        A row for each algorithm, in order of rank: mean_rank, mean, median and times_best.
    omnibus : RankTestResult or WilcoxonResult
        For two algorithms, Wilcoxon's test of the data's first column against its second.
    pairs : DataFrame
        A row for each pair: first, second, the p-values, the verdict on first, and effect sizes.
    corrected_pval : DataFrame
        The adjusted p-values, as `postHocTest` gives them.
    contrasts : DataFrame
        The estimated differences, as `contrastEstimationMatrix` gives them.
    bayes : BayesianComparison or None
        The Bayesian tests. None without a rope.
    settings : Settings
        The options, with the defaults and the seed filled in.
    scores : DataFrame
        The table that was ranked, with a row for each complete problem.
    n_folds : int or None
        The rows of a per-fold table behind `scores`, over all problems.
    dropped : tuple of str
        The problems left out for a missing value.
    notes : tuple of str
        The warnings, and other caveats.
    """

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

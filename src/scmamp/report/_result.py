"""The result of `compare`."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from os import PathLike
from typing import TYPE_CHECKING, Any

from scmamp._alerts import listing, quote, warn
from scmamp._core.files import as_path
from scmamp._core.results import Result, result
from scmamp._core.widths import Width
from scmamp.report._save import save_report
from scmamp.report.analysis._record import Analysis
from scmamp.report.render import _html, _json, _text
from scmamp.report.render._figures import draw_ranking
from scmamp.report.render._look import FigureName, Side, as_look
from scmamp.report.render._methods import methods_paragraph
from scmamp.report.render._references import with_references

if TYPE_CHECKING:
    from scmamp.plots._picture import Axes

#: With several metrics, a reader could take these for conclusions about them all. The properties,
#: such as `best`, and the plot read them too.
_CONCLUSIONS = frozenset(("summary", "omnibus", "pairs", "corrected_pval", "contrasts", "bayes"))


@result
class Comparison(Analysis, Result):
    """A whole comparison. Its text, tables and figures all take their verdicts from `pairs`.

    Attributes
    ----------
    summary : DataFrame
        A row for each algorithm, best first: mean_rank, mean, median, times_best, failures, and
        the interval of its position from rank_lower to rank_upper.
    omnibus : RankTestResult, WilcoxonResult, MaxTResult or AnyPairResult
        The test of any difference. For two algorithms, Wilcoxon's test of the data's first column
        against its second.
    pairs : DataFrame
        A row for each pair: first, second, the p-values, the verdict on first, effect sizes with
        their intervals, and max-T's p-value and verdict.
    corrected_pval : DataFrame
        The adjusted p-values, as `postHocTest` gives them.
    contrasts : DataFrame
        The estimated differences, as `contrastEstimationMatrix` gives them.
    bayes : BayesianComparison or None
        The Bayesian tests. None without a rope.
    settings : Settings
        The options, with the defaults and the seed filled in.
    scores : DataFrame
        The table that was ranked, with a row for each problem that was kept.
    n_folds : int or None
        The rows of a per-fold table behind `scores`, over all problems.
    dropped : tuple of str
        The problems left out for a missing value.
    notes : tuple of str
        The warnings, and other caveats.
    reading : Reading or None
        What was taken as the algorithms, problems, runs and metric, and the doubts about that.
    metric : str or None
        The name of the results. With several metrics, the one that these fields are about.
    one_problem : bool
        Whether the rows of `scores` are the folds of one problem.
    mixed_metrics : bool
        Whether the problems have different metrics. Means and differences are then missing.
    negated : tuple of str
        The problems whose results are negated in `scores`, as lower is better on them alone.
    kendall_w : float or None
        How well the problems agree on the ranking, from 0 to 1.
    max_t : MaxTResult or None
        The global test, draws and seed of the check by max-T.
    runs : DataFrame or None
        The (problem, run) rows whose means are `scores`.
    runs_table : RunsTable or None
        Each problem's runs against those of the control, or else of the best ranked algorithm.
    interquartile_means : DataFrame or None
        As `interquartileMeans` gives them, if there are runs and the problems share a scale.
    group_by : str or None
        The column that the groups come from.
    group : str or None
        In the comparison of one group, its label.
    groups : dict or None
        The comparison within each group, by the group's label as text.
    metrics : dict or None
        The comparison of each metric by its name, if there are several. The other fields then
        describe the first, and reading its conclusions from them gives a warning.
    """

    if not TYPE_CHECKING:  # A type checker would take this to mean that any attribute exists.

        def __getattribute__(self, name: str) -> Any:
            if name in _CONCLUSIONS and self.metrics:
                warn(
                    f"This describes only {quote(self.metric)}, the first of the metrics "
                    f"{listing(self.metrics)}. Choose one, as in .metrics[{quote(self.metric)}]."
                )
            return super().__getattribute__(name)

    @property
    def methods(self) -> str:
        """A paragraph for a paper's methods section, followed by its references."""
        return with_references(methods_paragraph(as_analysis(self)))

    def plot(
        self,
        *,
        width: Width | None = None,
        highlight: str | None = None,
        best: Side = "left",
        linewidth: float = 1,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the rank diagram, whose bars join the algorithms that do not differ.

        The options are those of `save`.
        """
        return draw_ranking(
            self, width=width, highlight=highlight, best=best, linewidth=linewidth, ax=ax
        )

    def save(
        self,
        folder: str | PathLike[str],
        *,
        width: Width | None = None,
        prefix: str = "",
        highlight: str | None = None,
        best: Side = "left",
        linewidth: float = 1,
        figures: Sequence[FigureName] | None = None,
    ) -> None:
        """Write report.html, results.json, LaTeX and figures, in place of any earlier report.

        Parameters
        ----------
        folder : path
            Where to write. A file in it that you made or have edited is never replaced.
        width : "column", "page" or inches, optional
            The width of the figures. One that cannot be legible in a column spans the page. By
            default each takes the width that it needs.
        prefix : str
            The start of every file's name and LaTeX label, which keeps two reports apart.
        highlight : str, optional
            An algorithm that stands out in the figures.
        best : {"left", "right"}
            The side of the best algorithm in the rank diagrams.
        linewidth : float
            A factor on the widths of the figures' lines.
        figures : list of str, optional
            The figures to draw, which take most of the time: any of "ranking", "panel",
            "intervals", "pvalues", "matrix", "scatter", "posteriors", "profiles", "boxes" and
            "iqm". By default, all that suit the data.
        """
        look = as_look(width, prefix, highlight, best, linewidth, figures)
        save_report(as_analysis(self), as_path(folder, "folder"), look, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """The content of results.json."""
        return _json.record(as_analysis(self))

    def __repr__(self) -> str:
        return _text.summary(as_analysis(self))

    def _repr_html_(self) -> str:
        return _html.fragment(as_analysis(self))


def as_analysis(found: Comparison) -> Analysis:
    """The plain record, which a report of all metrics can read without being warned."""
    return Analysis(**vars(found))


def as_comparison(found: Analysis, notes: Sequence[str] = ()) -> Comparison:
    """`found` and its parts with the methods of a result, and with these further notes."""

    def each(parts: Mapping[str, Analysis] | None, notes: Sequence[str]) -> Any:
        return parts and {name: as_comparison(part, notes) for name, part in parts.items()}

    values = {field.name: getattr(found, field.name) for field in fields(found)}
    values["notes"] = tuple(dict.fromkeys([*notes, *found.notes]))
    values |= {"groups": each(found.groups, ()), "metrics": each(found.metrics, notes)}
    return Comparison(**values)

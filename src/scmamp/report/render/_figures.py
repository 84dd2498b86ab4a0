"""The report's figures. matplotlib loads only when one is drawn."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import scmamp
from scmamp.report.render._findings import reversals
from scmamp.report.render._procedures import CORRECTIONS, TESTS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from scmamp.report._result import Comparison

#: With more algorithms, the figures are too large for a page.
_MOST_IN_DIAGRAM, _MOST_IN_MAP = 100, 20


@dataclass(frozen=True)
class Figure:
    name: str
    #: The name of the table that it illustrates.
    table: str
    caption: str
    ax: "Axes"

    @property
    def inches(self) -> float:
        """Its natural width."""
        return float(self.ax.figure.bbox.width / self.ax.figure.dpi)

    def render(self, kind: Literal["pdf", "png", "svg"], dpi: float = 300) -> bytes:
        from scmamp.plots._figure import render

        return render(self.ax, kind, dpi)


def draw_ranking(found: "Comparison", ax: "Axes | None") -> "Axes":
    # No pair differs unless the omnibus test is significant too.
    p = found.corrected_pval.clip(lower=found.omnibus.p_value)
    return scmamp.plotRanking(p, found.mean_ranks, found.settings.alpha, ax=ax)


def figures(found: "Comparison") -> Iterator[Figure]:
    """Those figures that suit the comparison. None could be read against its verdicts."""
    from scmamp.plots._figure import blank_axes

    settings, k = found.settings, len(found.summary)
    if k <= _MOST_IN_DIAGRAM and (k > 2 or found.best[0] == found.mean_ranks.idxmin()):
        ax = draw_ranking(found, blank_axes())
        yield Figure("ranking", "ranks", _ranking_caption(found, ax), ax)
    if 2 < k <= _MOST_IN_MAP and settings.control is None and found.significant:
        order = list(found.summary.index)
        ax = scmamp.plotPvalues(found.corrected_pval, order, alpha=settings.alpha, ax=blank_axes())
        kind = "p-values" if settings.correct == "none" else "adjusted p-values"
        caption = f"The {kind} of all pairs ({_procedure(found)}). Blue cells are significant."
        yield Figure("pvalues", "tests", caption, ax)
    for number, posterior in enumerate(found.bayes.posteriors if found.bayes else (), 1):
        ax = scmamp.plotSimplex(
            posterior, *posterior.names, decreasing=settings.decreasing, ax=blank_axes()
        )
        caption = (
            f"The posterior of {' against '.join(posterior.names)}. Each point is one draw of the "
            "probabilities of the three outcomes, and lies nearest to the likeliest."
        )
        yield Figure(f"simplex-{number}", "bayes", caption, ax)


def _ranking_caption(found: "Comparison", ax: "Axes") -> str:
    settings = found.settings
    joined = (
        "algorithms that do not differ significantly"
        if settings.control is None
        else f"{settings.control} to those that do not differ significantly from it"
    )
    caption = (
        f"The {TESTS[settings.test].rank}s over {len(found.scores)} problems, with the best on "
        f"the left. Blue bars join {joined} at the {settings.alpha:g} level"
    )
    if not found.significant:
        return f"{caption}: here, all of them."
    none = "" if (found.pairs["verdict"] == "not significant").any() else ": here, none"
    caption += f" ({_procedure(found)}){none}."
    if any(line.get_label() == "_link" for line in ax.lines):
        caption += " A dotted line does the same for the algorithms at its dots."
    return f"{caption} {reversals(found)}".rstrip()


def _procedure(found: "Comparison") -> str:
    tests, correction = TESTS[found.settings.test].pairwise, CORRECTIONS[found.settings.correct]
    return f"{tests}, with {correction.name}" if len(found.pairs) > 1 else tests

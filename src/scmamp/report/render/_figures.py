"""The report's figures. matplotlib loads only when one is drawn."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import scmamp
from scmamp.plots._picture import Picture, draw
from scmamp.report.analysis._record import Analysis
from scmamp.report.render._findings import reversals
from scmamp.report.render._procedures import CORRECTIONS, TESTS

if TYPE_CHECKING:
    from scmamp.plots._picture import Axes

#: With more algorithms, the figures are too large for a page.
_MOST_IN_DIAGRAM, _MOST_IN_MAP = 100, 20


@dataclass(frozen=True)
class Figure:
    name: str
    #: The name of the table that it illustrates.
    table: str
    caption: str
    picture: Picture


def draw_ranking(found: Analysis, ax: "Axes | None") -> "Axes":
    # No pair differs unless the omnibus test is significant too.
    p = found.corrected_pval.clip(lower=found.omnibus.p_value)
    return scmamp.plotRanking(p, found.mean_ranks, found.settings.alpha, ax=ax)


def figures(found: Analysis) -> Iterator[Figure]:
    """Those figures that suit the comparison. None could be read against its verdicts."""
    settings, k = found.settings, len(found.summary)
    if k <= _MOST_IN_DIAGRAM and (k > 2 or found.best[0] == found.mean_ranks.idxmin()):
        picture = draw(draw_ranking, found)
        yield Figure("ranking", "ranks", _ranking_caption(found, picture), picture)
    if 2 < k <= _MOST_IN_MAP and settings.control is None and found.significant:
        order = list(found.summary.index)
        picture = draw(scmamp.plotPvalues, found.corrected_pval, order, alpha=settings.alpha)
        kind = "p-values" if settings.correct == "none" else "adjusted p-values"
        caption = f"The {kind} of all pairs ({_procedure(found)}). Blue cells are significant."
        yield Figure("pvalues", "tests", caption, picture)
    for number, posterior in enumerate(found.bayes.posteriors if found.bayes else (), 1):
        picture = draw(
            scmamp.plotSimplex, posterior, *posterior.names, decreasing=settings.decreasing
        )
        caption = (
            f"The posterior of {' against '.join(posterior.names)}. Each point is one draw of the "
            "probabilities of the three outcomes, and lies nearest to the likeliest."
        )
        yield Figure(f"simplex-{number}", "bayes", caption, picture)


def _ranking_caption(found: Analysis, picture: Picture) -> str:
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
    if picture.shows("link"):
        caption += " A dotted line does the same for the algorithms at its dots."
    return f"{caption} {reversals(found)}".rstrip()


def _procedure(found: Analysis) -> str:
    tests, correction = TESTS[found.settings.test].pairwise, CORRECTIONS[found.settings.correct]
    return f"{tests}, with {correction.name}" if len(found.pairs) > 1 else tests

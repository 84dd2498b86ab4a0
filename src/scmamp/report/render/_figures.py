"""The figures that suit a comparison. None could be read against its verdicts."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import scmamp
from scmamp.plots._picture import Picture
from scmamp.report.analysis._pairs import NOT_SIGNIFICANT
from scmamp.report.analysis._record import Analysis
from scmamp.report.analysis._runs import share_a_scale
from scmamp.report.render._findings import reversals
from scmamp.report.render._gallery import Gallery
from scmamp.report.render._look import FigureName, Look
from scmamp.report.render._parts import Part
from scmamp.report.render._procedures import CORRECTIONS, words_for
from scmamp.report.render._words import confidence, extent, names, rows

if TYPE_CHECKING:
    from scmamp.plots._picture import Axes

#: With more algorithms than these, a figure does not fit a page or cannot be read.
_MOST_IN_DIAGRAM, _MOST_IN_INTERVALS, _MOST_IN_MAP, _MOST_IN_DETAIL = 100, 40, 20, 12
_MOST_IN_PANEL, _MOST_IN_COLUMN, _MOST_BOX_PANELS = 8, 5, 12


def gallery(part: Part, look: Look) -> Gallery:
    """Those figures that suit the part. A group gets its rank diagram alone."""
    drawn = Gallery(look)
    for name, add in _DRAWERS.items():
        if name in look.figures and (name == "ranking" or not part.is_group):
            add(drawn, part.found)
    return drawn


def panel(parts: list[Part], look: Look) -> Gallery:
    """The rank diagrams of all parts on a common axis, in as many figures as they need."""
    drawn, found = Gallery(look), parts[0].found
    if "panel" not in look.figures:
        return drawn
    shown = [part for part in parts if _has_diagram(part.found) and not part.found.one_problem]
    if len(found.summary) > _MOST_IN_MAP:
        drawn.too_large.append("the panel of rank diagrams")
        return drawn
    each = max(1, min(_MOST_IN_PANEL, 5 * _MOST_IN_MAP // (2 * len(found.summary))))
    for number, chosen in enumerate(_evenly(shown, each), 1):
        diagrams = {part.title: (_gated(part.found), part.found.mean_ranks) for part in chosen}
        picture = drawn.fit(
            f"the panel of {names(diagrams)}",
            scmamp.plotRankingPanel,
            diagrams,
            found.settings.alpha,
            **drawn.lines,
        )
        caption = (
            f"The {words_for(found).rank}s of each analysis, with the best on the {look.best}. "
            f"{_bars(found)} ({_procedure(found)}), within each diagram.{_dots(picture)}"
        )
        drawn.add("panel" if len(shown) <= each else f"panel-{number}", "ranks", caption, picture)
    return drawn


def _evenly(parts: list[Part], most: int) -> list[list[Part]]:
    """`parts` in as few runs of at most `most` as will do, all about equally long."""
    runs = -(-len(parts) // most)
    return [parts[len(parts) * i // runs : len(parts) * (i + 1) // runs] for i in range(runs)]


def draw_ranking(found: Analysis, **options: Any) -> "Axes":
    """The rank diagram. On the folds of one problem, it orders the algorithms by their means."""
    by_mean, title = found.one_problem, None
    if found.metric is not None and not found.mixed_metrics:
        title = f"Mean {found.metric}" if by_mean else f"Rank by {found.metric}"
    return scmamp.plotRanking(
        _gated(found),
        found.summary["mean" if by_mean else "mean_rank"],
        found.settings.alpha,
        decreasing=by_mean and found.settings.decreasing,
        metric=title,
        **options,
    )


def _gated(found: Analysis) -> pd.DataFrame:
    """The adjusted p-values, raised so that no pair differs unless the omnibus test agrees."""
    # pandas' own clip records warnings for a moment, which threads can make permanent.
    p = found.corrected_pval
    return pd.DataFrame(np.maximum(p.to_numpy(), found.omnibus.p_value), p.index, p.columns)


def _has_diagram(found: Analysis) -> bool:
    """Of two algorithms, the test may favour the one that the diagram would put last."""
    return len(found.summary) > 2 or found.summary.index[0] in found.best


def _ranking(drawn: Gallery, found: Analysis) -> None:
    if len(found.summary) > _MOST_IN_DIAGRAM:
        drawn.too_large.append("the rank diagram")
    elif _has_diagram(found):
        picture = drawn.fit("the rank diagram", draw_ranking, found, **drawn.lines)
        measure = "mean" if found.one_problem else words_for(found).rank
        caption = (
            f"The {measure}s over {extent(found)}, with the best on the {drawn.look.best}. "
            f"{_bars(found)}"
        )
        if found.significant:
            none = "" if (found.pairs["verdict"] == NOT_SIGNIFICANT).any() else ": here, none"
            caption += f" ({_procedure(found)}){none}.{_dots(picture)} {reversals(found)}"
        else:
            caption += ": here, all of them."
        drawn.add("ranking", "ranks", caption.rstrip(), picture)


def _intervals(drawn: Gallery, found: Analysis) -> None:
    k = len(found.summary)
    if not found.could_be_best or k == 2 or words_for(found).rank != "mean rank":
        return
    frame = found.summary.rename(columns={"rank_lower": "lower", "rank_upper": "upper"})
    frame = frame[["mean_rank", "lower", "upper"]].head(_MOST_IN_INTERVALS)
    options = drawn.lines | ({} if drawn.look.highlight in frame.index else {"highlight": None})
    picture = drawn.fit(
        "the intervals of the positions", scmamp.plotRankIntervals, frame, **options
    )
    caption = (
        f"Positions by mean rank, with intervals that hold all the true positions with "
        f"{confidence(found)} confidence. An algorithm whose interval reaches 1 could be the best."
    )
    if k > len(frame):
        caption += f" These are the first {len(frame)} of the {k:,} algorithms."
    drawn.add("intervals", "ranks", caption, picture)


def _map(drawn: Gallery, found: Analysis) -> None:
    settings, k = found.settings, len(found.summary)
    if k == 2 or settings.control is not None or not found.significant:
        return
    if k > _MOST_IN_MAP:
        drawn.too_large.append("the map of p-values")
        return
    picture = drawn.fit(
        "the map of p-values",
        scmamp.plotPvalues,
        found.corrected_pval,
        list(found.summary.index),
        alpha=settings.alpha,
        highlight=drawn.look.highlight,
    )
    kind = "p-values" if settings.correct == "none" else "adjusted p-values"
    caption = f"The {kind} of all pairs ({_procedure(found)}). Blue cells are significant."
    drawn.add("pvalues", "tests", caption, picture)


def _matrix(drawn: Gallery, found: Analysis) -> None:
    settings, k = found.settings, len(found.summary)
    if k == 2 or settings.control is not None or not _has_differences(found):
        return
    if k > _MOST_IN_DETAIL:
        drawn.too_large.append("the comparison matrix")
        return
    picture = drawn.fit(
        "the comparison matrix",
        scmamp.plotComparisonMatrix,
        found.scores,
        _gated(found),
        decreasing=settings.decreasing,
        alpha=settings.alpha,
        order=list(found.summary.index),
        # In a column, a larger matrix would be cut into blocks.
        width=drawn.look.page if drawn.look.width and k > _MOST_IN_COLUMN else drawn.look.width,
        metric=found.metric,
        highlight=drawn.look.highlight,
    )
    caption = (
        f"For each pair, the row's mean difference from the column over {extent(found)}, its wins, "
        f"ties and losses, and the p-value ({_procedure(found)})."
    )
    if not _gated(found).equals(found.corrected_pval):
        caption += " A p-value below that of the omnibus test is raised to it."
    drawn.add("matrix", "effects", caption, picture)


def _scatter(drawn: Gallery, found: Analysis) -> None:
    if found.mixed_metrics:
        return
    pairs, highlight = found.pairs, drawn.look.highlight
    own = pairs[(pairs["first"] == highlight) | (pairs["second"] == highlight)]
    pair = (pairs if own.empty else own).iloc[0]
    first, second = pair["first"], pair["second"]
    picture = drawn.fit(
        "the scatter plot",
        scmamp.plotScatter,
        found.scores,
        first,
        second,
        decreasing=found.settings.decreasing,
        p_value=max(pair["p_adjusted"], found.omnibus.p_value),
        metric=found.metric,
        width=drawn.narrow,
    )
    caption = (
        f"{first} against {second}, with a point for each of the {len(found.scores)} "
        f"{rows(found)}. The p-value is that of the verdict ({_procedure(found)})."
    )
    drawn.add("scatter", "effects", caption, picture)


def _posteriors(drawn: Gallery, found: Analysis) -> None:
    if found.bayes is None:
        return
    pairs = found.bayes.pairs
    marked = pairs[pairs["equivalence_withheld"]] if "equivalence_withheld" in pairs else pairs[:0]
    withheld = set(zip(marked["first"], marked["second"], strict=True))
    for number, posterior in enumerate(found.bayes.posteriors, 1):
        x, y = posterior.names
        title = f"the posterior of {x} against {y}"
        if found.one_problem:
            picture = drawn.fit(title, scmamp.plotPosterior, posterior, width=drawn.narrow)
            caption = f"The posterior of the mean of {x} minus {y}, beside the rope."
            drawn.add(f"posterior-{number}", "bayes", caption, picture)
            continue
        options = {"decreasing": found.settings.decreasing, "width": drawn.narrow}
        picture = drawn.fit(title, scmamp.plotSimplex, posterior, x, y, **options)
        caption = (
            f"The posterior of {x} against {y}. Each point is one draw of the probabilities of "
            "the three outcomes, and lies nearest to the likeliest."
        )
        if (x, y) in withheld:
            caption += " The mean difference is far outside the rope, so they are not equivalent."
        drawn.add(f"simplex-{number}", "bayes", caption, picture)


def _profiles(drawn: Gallery, found: Analysis) -> None:
    if found.one_problem or found.mixed_metrics or len(found.summary) > _MOST_IN_DETAIL:
        return
    scores, decreasing = found.scores[found.summary.index], found.settings.decreasing
    if share_a_scale(scores):
        kind = "scores"
        caption = "Score distributions: the share of problems on which an algorithm does better "
        caption += "than each value."
    elif (ratios := _for_ratios(scores, decreasing)) is not None:
        scores = ratios
        kind = "performance"
        caption = "Performance profiles: the share of problems on which an algorithm is within "
        caption += "each factor of the best one."
    else:
        return
    picture = drawn.fit(
        "the profiles",
        scmamp.plotProfiles,
        scores,
        kind,
        decreasing=decreasing,
        metric=found.metric,
        highlight=drawn.look.highlight,
        linewidth=drawn.look.linewidth,
    )
    drawn.add("profiles", "problems", f"{caption} A higher curve is better.", picture)


def _for_ratios(scores: pd.DataFrame, decreasing: bool) -> pd.DataFrame | None:
    """The scores as a performance profile takes them, or None if their ratios mean nothing."""
    if not decreasing:
        return scores if (scores > 0).all(axis=None) else None
    scores = scores.replace(-np.inf, 0)
    return scores if ((scores >= 0) & np.isfinite(scores)).all(axis=None) else None


def _boxes(drawn: Gallery, found: Analysis) -> None:
    runs = pd.concat({"": found.scores}) if found.one_problem else found.runs
    if runs is None or len(found.summary) > _MOST_IN_DETAIL:
        return
    problems = list(runs.index.get_level_values(0).unique())
    steps = np.linspace(0, len(problems) - 1, min(len(problems), _MOST_BOX_PANELS))
    picture = drawn.fit(
        "the box plots",
        scmamp.plotBoxes,
        runs[found.summary.index],
        problems=[problems[round(step)] for step in steps],
        decreasing=found.settings.decreasing,
        metric=None if found.mixed_metrics else found.metric,
        highlight=drawn.look.highlight,
    )
    caption = "The results of the folds." if found.one_problem else "The runs on each problem."
    if len(steps) < len(problems):
        caption = f"The runs on {len(steps)} of the {len(problems)} problems, evenly spaced."
    drawn.add("boxes", "problems", caption, picture)


def _iqm(drawn: Gallery, found: Analysis) -> None:
    means = found.interquartile_means
    if means is None or len(means) > _MOST_IN_INTERVALS:
        return
    picture = drawn.fit(
        "the interquartile means",
        scmamp.plotRankIntervals,
        means,
        decreasing=found.settings.decreasing,
        metric=found.metric,
        **drawn.lines,
    )
    caption = f"Interquartile means of all runs, with {confidence(found)} bootstrap intervals."
    drawn.add("iqm", "iqm", caption, picture)


def _has_differences(found: Analysis) -> bool:
    return not found.mixed_metrics and bool(np.isfinite(found.scores.to_numpy()).all())


def _bars(found: Analysis) -> str:
    control = found.settings.control
    joined = (
        "algorithms that do not differ significantly"
        if control is None
        else f"{control} to those that do not differ significantly from it"
    )
    return f"Blue bars join {joined} at the {found.settings.alpha:g} level"


def _dots(picture: Picture | None) -> str:
    dotted = picture is not None and picture.shows("link")
    return " A dotted line does the same for the algorithms at its dots." if dotted else ""


def _procedure(found: Analysis) -> str:
    tests, correction = words_for(found).pairwise, CORRECTIONS[found.settings.correct]
    return f"{tests}, with {correction.name}" if len(found.pairs) > 1 else tests


_DRAWERS: dict[FigureName, Callable[[Gallery, Analysis], None]] = {
    "ranking": _ranking,
    "intervals": _intervals,
    "pvalues": _map,
    "matrix": _matrix,
    "scatter": _scatter,
    "posteriors": _posteriors,
    "profiles": _profiles,
    "boxes": _boxes,
    "iqm": _iqm,
}

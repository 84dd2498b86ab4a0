"""The overview of a comparison that has several groups or metrics."""

import pandas as pd

from scmamp.report.analysis._pairs import NOT_SIGNIFICANT
from scmamp.report.analysis._record import Analysis
from scmamp.report.render._numbers import fixed
from scmamp.report.render._parts import Part
from scmamp.report.render._procedures import words_for
from scmamp.report.render._tables import Column, Table
from scmamp.report.render._words import names


def findings(found: Analysis, parts: list[Part]) -> list[str]:
    """Which algorithm leads where, and what the correction covers."""
    leaders: dict[tuple[str, ...], list[str]] = {}
    for part in parts:
        leaders.setdefault(part.found.best, []).append(part.subject)

    def where(subjects: list[str]) -> str:
        return names(subjects) if len(subjects) < len(parts) else _every(found)

    one, several = ("ranks first", "rank first") if _go_by_rank(parts) else ("leads", "lead")
    sentences = [
        f"{names(best)} {one if len(best) == 1 else several} for {where(subjects)}."
        for best, subjects in leaders.items()
    ]
    undecided = [
        part.subject for part in parts if (part.found.pairs["verdict"] == NOT_SIGNIFICANT).all()
    ]
    if undecided:
        sentences.append(f"No comparison is significant for {where(undecided)}.")
    return [" ".join(sentences), coverage(found)]


def coverage(found: Analysis) -> str:
    """A sentence on the families of tests."""
    kind = _kind(found)
    return (
        f"Each {kind} was analysed on its own. The correction covers the pairs within one "
        "analysis, and no correction was made across the analyses."
    )


def table(found: Analysis, parts: list[Part]) -> Table:
    """The mean ranks of every part, with the longer of the two sides down the page."""
    ranks = pd.concat([part.found.mean_ranks for part in parts], axis=1)
    ranks.columns = pd.Index([part.title for part in parts])
    best = pd.DataFrame([ranks.index.isin(part.found.best) for part in parts]).T
    head = "Algorithm"
    if len(parts) > len(ranks):
        ranks, best, head = ranks.T, best.T, ""
    columns = [
        Column(str(name), fixed(values), bold=list(bold))
        for (name, values), (_, bold) in zip(ranks.items(), best.items(), strict=True)
    ]
    caption = (
        f"The {words_for(found).rank}s for each {_kind(found)}. A smaller rank is better, and the "
        "best algorithm of each is in bold."
    )
    if not _go_by_rank(parts):
        caption += " That is the one which the test favours, and it may not have the best rank."
    return Table("ranks", caption, [Column(head, list(ranks.index), numeric=False), *columns])


def _go_by_rank(parts: list[Part]) -> bool:
    """Whether each part's best have its best mean rank. Means and signed ranks may disagree."""
    return all(
        part.found.mean_ranks[list(part.found.best)].max() == part.found.mean_ranks.min()
        for part in parts
    )


def _kind(found: Analysis) -> str:
    if found.metrics:
        return "metric and group" if found.groups else "metric"
    return "group"


def _every(found: Analysis) -> str:
    return f"every {_kind(found)}" + (", and for all problems together" if found.groups else "")

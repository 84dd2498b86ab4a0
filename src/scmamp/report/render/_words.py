"""Phrases that the findings, captions and methods share."""

from collections.abc import Iterable

from scmamp.report.analysis._record import Analysis

_MOST_NAMES = 8


def names(labels: Iterable[str], conjunction: str = "and") -> str:
    """``A, B and C``, cut short if there are many."""
    *head, last = labels
    if len(head) > _MOST_NAMES:
        head, last = head[:_MOST_NAMES], f"{len(head) + 1 - _MOST_NAMES:,} others"
    return f"{', '.join(head)} {conjunction} {last}" if head else last


def count(number: int, noun: str) -> str:
    """``1 pair``, or ``3 pairs``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share(number: int, total: int) -> str:
    """``3 of the 6``, ``none of the 6``, ``all 6`` or ``both``, to stand before a plural."""
    if number < total:
        return f"{f'{number:,}' if number else 'none'} of the {total:,}"
    return "both" if total == 2 else f"all {total:,}"


def capital(text: str) -> str:
    """`text` as the start of a sentence."""
    return text[:1].upper() + text[1:]


def rows(found: Analysis) -> str:
    """What the rows of the table are."""
    return "folds" if found.one_problem else "problems"


def extent(found: Analysis) -> str:
    """``24 problems``, ``8 problems of Size 100``, or ``10 folds of one problem``."""
    n = len(found.scores)
    if found.one_problem:
        return f"{n} folds of one problem"
    return f"{n} problems" + ("" if found.group is None else f" of {found.group_by} {found.group}")


def direction(found: Analysis) -> str:
    """``lower is better``."""
    if found.negated:
        lower = len(found.negated)
        higher = count(len(found.scores) - lower, "problem")
        return f"higher is better on {higher} and lower on {lower}"
    return f"{'higher' if found.settings.decreasing else 'lower'} is better"


def what_is_better(found: Analysis) -> str:
    """A clause to follow "where": ``lower values of error are better``."""
    if found.negated:
        return "each problem is ranked in the direction of its own metric"
    metric = "" if found.metric is None or found.mixed_metrics else f" of {found.metric}"
    return f"{'higher' if found.settings.decreasing else 'lower'} values{metric} are better"


def confidence(found: Analysis) -> str:
    """``95%``."""
    return f"{100 * found.settings.coverage:.10g}%"

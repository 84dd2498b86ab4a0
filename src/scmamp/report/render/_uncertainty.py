"""What max-T adds to the findings: who could be the best, and what depends on the method."""

from collections.abc import Iterator

import pandas as pd

from scmamp.frequentist._max_t import WESTFALL_YOUNG
from scmamp.report.analysis._pairs import NOT_SIGNIFICANT
from scmamp.report.analysis._record import Analysis
from scmamp.report.render._numbers import p_clause
from scmamp.report.render._words import confidence, names, share


def possible_winners(found: Analysis) -> str:
    """A sentence on the algorithms whose interval holds the first position."""
    candidates, k = found.could_be_best, len(found.summary)
    if not candidates or k == 2:
        return ""
    opening = f"With {confidence(found)} confidence,"
    if len(candidates) == k:
        return f"{opening} none of the algorithms can be ruled out as the best."
    if len(candidates) == 1:
        return f"{opening} no algorithm but {candidates[0]} could be the best."
    return f"{opening} only {names(candidates)} could be the best."


def dependence_on_method(found: Analysis) -> Iterator[str]:
    """Sentences on the pairs where max-T and the chosen test disagree."""
    if found.max_t is None or found.settings.correct == WESTFALL_YOUNG:
        return
    disputed, total = found.disagreements, len(found.pairs)
    check = "step-down max-T, which allows for algorithms that are alike or differ in spread,"
    if total == 1:
        check = "random sign flips"
    if disputed.empty:
        if total > 1:
            yield f"A check by {check} gives the same verdict on {share(total, total)} pairs."
        return
    where = "" if total == 1 else f" for {share(len(disputed), total)} pairs"
    yield f"The verdict depends on the method{where}."
    opening = f"A check by {check}"
    unconfirmed = disputed["verdict_max_t"] == NOT_SIGNIFICANT
    if not unconfirmed.all():
        yield f"{opening} finds that {_claims(found, disputed[~unconfirmed], 'verdict_max_t')}."
        opening = "It"
    if unconfirmed.any():
        yield f"{opening} does not confirm that {_claims(found, disputed[unconfirmed], 'verdict')}."
        if 2.0 ** (1 - len(found.scores)) > found.settings.alpha:
            yield f"With {len(found.scores)} problems, it could not confirm any difference."


def _claims(found: Analysis, pairs: pd.DataFrame, column: str) -> str:
    """``A is better than B (p = 0.012)`` for each pair, with max-T's p-value."""
    shown = zip(pairs["first"], pairs[column], pairs["second"], pairs["p_max_t"], strict=True)
    return names(
        f"{first} is {verdict} than {second} ({p_clause(p, found.settings.alpha)})"
        for first, verdict, second, p in shown
    )

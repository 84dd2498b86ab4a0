"""What a comparison found, in words."""

from collections.abc import Iterator

import pandas as pd

from scmamp._rlang.numbers import as_character
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._record import Analysis
from scmamp.report.render._numbers import names, p_clause
from scmamp.report.render._procedures import CORRECTIONS, TESTS

_SIGNIFICANCE = {
    "better": "significantly better than",
    "worse": "significantly worse than",
    "not significant": "not significantly different from",
}
_PRACTICE = {
    "better": "practically better than",
    "worse": "practically worse than",
    "equivalent": "practically equivalent to",
}
_NO_PROOF = "This does not show that they are equal."


def findings(found: Analysis) -> list[str]:
    """Short paragraphs. The first gives the direction and the best algorithm."""
    direction = f"{'Higher' if found.settings.decreasing else 'Lower'} is better."
    if isinstance(found.omnibus, WilcoxonResult):
        lead, *tests = _two_algorithms(found, found.omnibus)
    else:
        lead, tests = _leader(found), [_omnibus(found), " ".join(_post_hoc(found))]
    paragraphs = [f"{direction} {lead}", *tests]
    if found.bayes is not None:
        paragraphs.append(" ".join(_bayes(found, found.bayes.test, found.bayes.pairs)))
    return list(filter(None, paragraphs))


def omnibus_df(found: Analysis) -> list[int]:
    """The degrees of freedom. R's result for Quade's test lacks the second."""
    if isinstance(found.omnibus, WilcoxonResult):
        return []
    n, k = found.scores.shape
    return [k - 1] if found.settings.test == "aligned ranks" else [k - 1, (k - 1) * (n - 1)]


def reversals(found: Analysis) -> str:
    """A sentence on the pairs where Wilcoxon's test favours the algorithm that ranks lower."""
    pairs = found.pairs
    sign = pairs["verdict"].map({"better": 1, "worse": -1})
    against = pairs[sign * pairs["rank_difference"] < 0]
    if against.empty:
        return ""
    orders = zip(against["first"], against["verdict"], against["second"], strict=True)
    listed = names(f"{first} is {verdict} than {second}" for first, verdict, second in orders)
    return (
        "Wilcoxon's test weighs the sizes of the differences, which mean ranks ignore. Against "
        f"the order of the ranks, it finds that {listed}."
    )


def _leader(found: Analysis) -> str:
    (n, k), best = found.scores.shape, found.best
    rank = f"{TESTS[found.settings.test].rank} ({found.mean_ranks.iloc[0]:.2f})"
    if len(best) == k:
        return f"All {k} algorithms have the same {rank} on {n} problems."
    verb = "has" if len(best) == 1 else "share"
    return f"{names(best)} {verb} the best {rank} of {k} algorithms on {n} problems."


def _two_algorithms(found: Analysis, test: WilcoxonResult) -> list[str]:
    x, y = found.scores.columns
    wins, losses = test.wins, test.losses
    if found.best == (y,):
        x, y, wins, losses = y, x, losses, wins
    total, alpha = test.r_plus + test.r_minus, found.settings.alpha
    smaller, larger = map(as_character, (test.statistic, total - test.statistic))
    lead = (
        f"{x} is ahead of {y} by signed ranks ({larger} to {smaller})"
        if len(found.best) == 1
        else f"{x} and {y} are level by signed ranks"
    )
    tally = (
        f"Of {len(found.scores)} problems, {x} wins {wins}, ties {test.ties} and loses {losses}."
    )
    figures = f"at the {alpha:g} level (T = {smaller}, {p_clause(test.p_value, alpha)})"
    verdict = (
        f"that {x} is significantly better than {y} {figures}."
        if found.significant
        else f"no significant difference {figures}. {_NO_PROOF}"
    )
    return [f"{lead}. {tally}", f"Wilcoxon's signed-rank test finds {verdict}", reversals(found)]


def _omnibus(found: Analysis) -> str:
    test, alpha, df = found.omnibus, found.settings.alpha, omnibus_df(found)
    value = f"= {test.statistic:.2f}" if test.statistic < float("inf") else "is infinite"
    statistic = f"F({df[0]}, {df[1]}) {value}" if df[1:] else f"T {value} on {df[0]} df"
    figures = f"at the {alpha:g} level ({statistic}, {p_clause(test.p_value, alpha)})"
    name = TESTS[found.settings.test].omnibus
    subject = name[0].upper() + name[1:]
    if found.significant:
        return f"{subject} finds that the algorithms differ {figures}."
    return f"{subject} finds no significant difference among the algorithms {figures}. {_NO_PROOF}"


def _post_hoc(found: Analysis) -> Iterator[str]:
    pairs, settings = found.pairs, found.settings
    if not found.significant:
        if below := int((pairs["p_adjusted"] <= settings.alpha).sum()):
            yield (
                f"No pair is therefore declared different, although the adjusted p-value of "
                f"{below} of the {len(pairs)} is at most {settings.alpha:g}."
            )
        return
    count = int((pairs["verdict"] != "not significant").sum())
    family = "pairs" if settings.control is None else f"comparisons with {settings.control}"
    tests = "Wilcoxon's tests and " if settings.test == "wilcoxon" else ""
    opening = f"With {tests}{CORRECTIONS[settings.correct].name},"
    if not count:
        yield f"{opening} however, none of the {family} is significant."
        return
    if len(pairs) > 1:
        verb = "is" if count == 1 else "are"
        share = "all" if count == len(pairs) else f"{count} of the"
        yield f"{opening} {share} {len(pairs)} {family} {verb} significant."
    yield from _standing(pairs, _SIGNIFICANCE)
    if note := reversals(found):
        yield note


def _bayes(found: Analysis, test: str, pairs: pd.DataFrame) -> Iterator[str]:
    settings, decided = found.settings, int((pairs["verdict"] != "undecided").sum())
    share = "all" if decided == len(pairs) else f"{decided or 'none'} of the"
    count = f"{share} {len(pairs)} pairs"
    outcome = f"decides {count}" if len(pairs) > 1 else "decides" if decided else "cannot decide"
    yield (
        f"Counting differences of up to {settings.rope:g} as negligible, the Bayesian {test} "
        f"test {outcome} with a probability of at least {1 - settings.alpha:.12g}."
    )
    yield from _standing(pairs, _PRACTICE)


def _standing(pairs: pd.DataFrame, phrases: dict[str, str]) -> Iterator[str]:
    """How the control, or else the best ranked, stands against the others."""
    subject = pairs["first"].iloc[0]
    own = pairs[pairs["first"] == subject]
    rivals = {phrase: own["second"][own["verdict"] == key] for key, phrase in phrases.items()}
    parts = [
        f"{phrase} {names(others, 'or' if phrase.startswith('not') else 'and')}"
        for phrase, others in rivals.items()
        if len(others)
    ]
    for position, part in enumerate(parts):
        yield f"{'It' if position else subject} is {part}."

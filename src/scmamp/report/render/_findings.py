"""What a comparison found, in words."""

from collections.abc import Iterator

import pandas as pd

from scmamp._rlang.numbers import as_character
from scmamp.frequentist._max_t import WESTFALL_YOUNG
from scmamp.frequentist._omnibus import RankTestResult
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._pairs import NOT_SIGNIFICANT
from scmamp.report.analysis._record import Analysis, is_single_test
from scmamp.report.analysis._settings import PAIR_TESTS
from scmamp.report.analysis._tests import AnyPairResult
from scmamp.report.render._numbers import measurements, p_clause
from scmamp.report.render._procedures import CORRECTIONS, words_for
from scmamp.report.render._uncertainty import dependence_on_method, possible_winners
from scmamp.report.render._words import (
    capital,
    confidence,
    extent,
    names,
    rows,
    share,
    what_is_better,
)

_SIGNIFICANCE = {
    "better": "significantly better than",
    "worse": "significantly worse than",
    NOT_SIGNIFICANT: "not significantly different from",
}
_PRACTICE = {
    "better": "practically better than",
    "worse": "practically worse than",
    "equivalent": "practically equivalent to",
}
_NO_PROOF = "This does not show that they are equal."


def findings(found: Analysis) -> list[str]:
    """Short paragraphs. The first gives the best algorithm and the direction."""
    if is_single_test(found):
        paragraphs = _two_algorithms(found)
    else:
        margin = " ".join(filter(None, [possible_winners(found), _closest_rival(found)]))
        paragraphs = [_leader(found), margin, _omnibus(found), " ".join(_post_hoc(found))]
    paragraphs.append(" ".join(dependence_on_method(found)))
    if found.bayes is not None:
        paragraphs.append(" ".join(_bayes(found, found.bayes.test, found.bayes.pairs)))
    return list(filter(None, paragraphs))


def omnibus_df(found: Analysis) -> list[int]:
    """The degrees of freedom. R's result for Quade's test lacks the second."""
    if not isinstance(found.omnibus, RankTestResult):
        return []
    n, k = found.scores.shape
    return [k - 1] if found.settings.test == "aligned ranks" else [k - 1, (k - 1) * (n - 1)]


def reversals(found: Analysis) -> str:
    """A sentence on the pairs where the test favours the algorithm that ranks lower."""
    pairs = found.pairs
    sign = pairs["verdict"].map({"better": 1, "worse": -1})
    against = pairs[sign * pairs["rank_difference"] < 0]
    if against.empty or found.one_problem:
        return ""
    orders = zip(against["first"], against["verdict"], against["second"], strict=True)
    listed = names(f"{first} is {verdict} than {second}" for first, verdict, second in orders)
    reason = {
        "wilcoxon": "Wilcoxon's test weighs the sizes of the differences, which mean ranks ignore",
        "t-test": "The t-test weighs the sizes of the differences, which mean ranks ignore",
    }.get(found.settings.test, "The test of a pair ignores the other algorithms, unlike mean ranks")
    return f"{reason}. Against the order of the ranks, it finds that {listed}."


def _leader(found: Analysis) -> str:
    k, best = len(found.summary), found.best
    if found.one_problem:
        measure = f"mean ({measurements(found.summary['mean'], 4)[0]})"
    else:
        measure = f"{words_for(found).rank} ({found.mean_ranks.iloc[0]:.2f})"
    setting = f"on {extent(found)}, where {what_is_better(found)}."
    if len(best) == k:
        return f"{capital(share(k, k))} algorithms have the same {measure} {setting}"
    verb = "has" if len(best) == 1 else "share"
    return f"{names(best)} {verb} the best {measure} of the {k} algorithms {setting}"


def _closest_rival(found: Analysis) -> str:
    """The leader's record against the runner-up, or the control's against its best rival."""
    pair = found.pairs.iloc[0]
    if len(found.best) == len(found.summary):
        return ""
    return (
        f"Against {pair['second']}, {pair['first']} wins {pair['wins']}, ties {pair['ties']} and "
        f"loses {pair['losses']} of the {rows(found)}{_effect(found, 1)}."
    )


def _effect(found: Analysis, sign: int) -> str:
    """The size of the first pair's effect, to end a sentence. `sign` is -1 to turn it round."""
    pair = found.pairs.iloc[0]
    if "paired_delta" not in pair or found.one_problem:
        return ""
    low, high = sorted(sign * pair[f"paired_delta_{end}"] for end in ("lower", "upper"))
    against = sign * pair["paired_delta"] < 0 and pair["magnitude"] != "negligible"
    favour = f" in favour of {pair['second' if sign == 1 else 'first']}" if against else ""
    return (
        f", a {pair['magnitude']} effect{favour} "
        f"(paired delta {sign * pair['paired_delta']:z.2f}, "
        f"{confidence(found)} confidence interval {low:z.2f} to {high:z.2f})"
    )


def _two_algorithms(found: Analysis) -> list[str]:
    pair, test, alpha = found.pairs.iloc[0], found.omnibus, found.settings.alpha
    x, y, wins, losses, sign = pair["first"], pair["second"], pair["wins"], pair["losses"], 1
    if found.best == (y,):
        x, y, wins, losses, sign = y, x, losses, wins, -1
    measure = {"wilcoxon": "signed ranks", "sign": "wins", "t-test": "means"}[found.settings.test]
    sums, statistic = "", ""
    if isinstance(test, WilcoxonResult):
        smaller, larger = map(as_character, sorted((test.r_plus, test.r_minus)))
        sums, statistic = f" ({larger} to {smaller})", f"T = {smaller}, "
    lead = (
        f"{x} is ahead of {y} by {measure}{sums}"
        if len(found.best) == 1
        else f"{x} and {y} are level by {measure}"
    )
    tally = f"Of {extent(found)}, {x} wins {wins}, ties {pair['ties']} and loses {losses}"
    figures = f"at the {alpha:g} level ({statistic}{p_clause(test.p_value, alpha)})"
    verdict = (
        f"that {x} is significantly better than {y} {figures}."
        if found.significant
        else f"no significant difference {figures}. {_NO_PROOF}"
    )
    return [
        f"{lead}, where {what_is_better(found)}.",
        f"{tally}{_effect(found, sign)}.",
        f"{capital(words_for(found).single)} finds {verdict}",
        reversals(found),
    ]


def _omnibus(found: Analysis) -> str:
    test, alpha, df = found.omnibus, found.settings.alpha, omnibus_df(found)
    if isinstance(test, AnyPairResult):
        return ""
    value = f"= {test.statistic:.2f}" if test.statistic < float("inf") else "is infinite"
    statistic = f"largest T {value}"
    if df:
        statistic = f"F({df[0]}, {df[1]}) {value}" if df[1:] else f"T {value} on {df[0]} df"
    kind = {"exact": "exact ", "monte carlo": "permutation "}.get(getattr(test, "p_method", ""), "")
    agreement = "" if found.kendall_w is None else f"; Kendall's W = {found.kendall_w:.2f}"
    p = p_clause(test.p_value, alpha)
    figures = f"at the {alpha:g} level ({statistic}, {kind}{p}{agreement})"
    subject = capital(words_for(found).omnibus)
    if found.significant:
        return f"{subject} finds that the algorithms differ {figures}."
    return f"{subject} finds no significant difference among the algorithms {figures}. {_NO_PROOF}"


def _post_hoc(found: Analysis) -> Iterator[str]:
    pairs, settings = found.pairs, found.settings
    ungated = isinstance(found.omnibus, AnyPairResult)
    if not found.significant and not ungated:
        if below := int((pairs["p_adjusted"] <= settings.alpha).sum()):
            yield (
                f"No pair is therefore declared different, although the adjusted p-value of "
                f"{below:,} of the {len(pairs):,} is at most {settings.alpha:g}."
            )
        return
    number = int((pairs["verdict"] != NOT_SIGNIFICANT).sum())
    family = "pairs" if settings.control is None else f"comparisons with {settings.control}"
    named = settings.test in PAIR_TESTS and settings.correct != WESTFALL_YOUNG
    tests = f"{words_for(found).pairwise} and " if named else ""
    opening = f"With {tests}{CORRECTIONS[settings.correct].name},"
    level = f" at the {settings.alpha:g} level" if ungated else ""
    if not number:
        contrast = "" if ungated else "however, "
        yield f"{opening} {contrast}none of the {family} is significant{level}."
        if ungated:
            yield _NO_PROOF
        return
    if len(pairs) > 1:
        verb = "is" if number == 1 else "are"
        yield f"{opening} {share(number, len(pairs))} {family} {verb} significant{level}."
    yield from _standing(pairs, _SIGNIFICANCE)
    if note := reversals(found):
        yield note


def _bayes(found: Analysis, test: str, pairs: pd.DataFrame) -> Iterator[str]:
    settings, decided = found.settings, int((pairs["verdict"] != "undecided").sum())
    outcome = "decides" if decided else "cannot decide"
    if len(pairs) > 1:
        outcome = f"decides {share(decided, len(pairs))} pairs"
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

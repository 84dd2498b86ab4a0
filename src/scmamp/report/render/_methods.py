"""The methods paragraph: what was done, in enough detail to do it again."""

import scmamp
from scmamp.frequentist._max_t import WESTFALL_YOUNG, MaxTResult
from scmamp.frequentist._omnibus import RankTestResult
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._record import Analysis, is_single_test
from scmamp.report.analysis._runs import BOOTSTRAP_DRAWS
from scmamp.report.analysis._second_opinion import second_test
from scmamp.report.analysis._settings import Settings
from scmamp.report.render._overview import coverage
from scmamp.report.render._parts import Part, each_metric, parts
from scmamp.report.render._procedures import CORRECTIONS, MAX_T_SCORES, words_for
from scmamp.report.render._references import Prose, cite
from scmamp.report.render._words import (
    capital,
    confidence,
    count,
    direction,
    extent,
    names,
    what_is_better,
)

_BAYESIAN_WORKS = {
    "signed-rank": "benavoli2014",
    "hierarchical": "corani2017",
    "correlated": "corani2015",
}


def methods_paragraph(found: Analysis) -> Prose:
    settings = found.settings
    return [
        _design(found),
        *_averagings(found),
        *(_gaps(whole, by_metric=bool(found.metrics)) for whole in each_metric(found)),
        _ties(found),
        *_procedures(found),
        f" {coverage(found)}" if found.groups or found.metrics else "",
        *([] if is_single_test(found) else _max_t(found)),
        *_effects(found),
        *_runs(found),
        *([] if found.bayes is None else _bayes(found.bayes, settings)),
        f" The analysis was run with pyscmamp {scmamp.__version__}, a Python implementation of "
        "the methods of the R package scmamp",
        cite("calvo2016"),
        ", using that package's formulas." if settings.r_compat else ".",
    ]


def _design(found: Analysis) -> str:
    sizes = {len(whole.summary) for whole in each_metric(found)}
    number = f"{min(sizes)} to {max(sizes)}" if len(sizes) > 1 else len(found.summary)
    text = f"We compared {number} algorithms"
    if found.metrics:
        same = len({extent(whole) for whole in each_metric(found)}) == 1
        metrics = [
            f"{whole.metric} ({'' if same else f'on {extent(whole)}; '}{direction(whole)})"
            for whole in each_metric(found)
        ]
        text += f"{f' on {extent(found)}' if same else ''} by {names(metrics)}."
    else:
        text += f" on {extent(found)}, where {what_is_better(found)}."
    if found.groups:
        text += (
            f" We analysed all problems together, and each of their {len(found.groups)} groups "
            f"by {found.group_by}."
        )
    return text


def _averagings(found: Analysis) -> Prose:
    """What was averaged: once if that holds for every metric, and else for each."""
    texts = {whole.metric: _averaging(whole) for whole in each_metric(found)}
    if len(set(texts.values())) == 1:
        return [f" {capital(text)}."] if (text := texts[found.metric]) else []
    return [f" For {metric}, {text}." for metric, text in texts.items() if text]


def _averaging(found: Analysis) -> str:
    if found.one_problem or (found.runs is None and not found.n_folds):
        return ""
    number = "its"
    if found.runs is not None:
        sizes = found.runs.groupby(level=0).count().to_numpy()
        fewest, most = sizes[sizes > 0].min(), sizes.max()
        number = f"{most}" if fewest == most else f"{fewest} to {most}"
    columns = () if found.reading is None else found.reading.run_columns
    kind = "folds" if any("fold" in str(name).lower() for name in columns) else "runs"
    return f"an algorithm's result on a problem is the mean of {number} {kind}"


def _gaps(found: Analysis, by_metric: bool) -> str:
    """How missing and infinite results were treated."""
    reading, dropped, sentences = found.reading, len(found.dropped), []
    if dropped:
        were = "problem was" if dropped == 1 else "problems were"
        sentences.append(f"a further {dropped} {were} left out for missing results")
    ranked_last = reading.n_missing if reading is not None and reading.missing == "worst" else 0
    if found.one_problem and reading is not None and reading.runs[1] > len(found.scores):
        sentences.append("the folds with a missing or infinite result were left out")
    elif ranked_last:
        what = "missing results" if found.runs is None else "results with a missing run"
        sentences.append(f"{what} ({ranked_last:,}) were ranked last")
    elif found.runs is not None and (gaps := int(found.runs.isna().to_numpy().sum())):
        sentences.append(f"the means leave out {count(gaps, 'missing run')}")
    if "failures" in found.summary and found.summary["failures"].sum() > ranked_last:
        sentences.append("an infinite result counts as worse than any finite one")
    if not sentences:
        # A group has no record of the reading, and so cannot tell.
        return "" if by_metric or reading is None else " No result was missing."
    text = names(sentences)
    return f" For {found.metric}, {text}." if by_metric else f" {capital(text)}."


def _ties(found: Analysis) -> str:
    if found.one_problem:
        return ""
    # An analysis by version 0.1.0, which had no Kendall's W, took only equal results as ties.
    exactly = found.settings.r_compat or found.kendall_w is None
    rounding = "" if exactly else ", or differ only by floating-point rounding,"
    return f" Results that are equal{rounding} are ties and share their mean rank."


def _procedures(found: Analysis) -> Prose:
    """The tests of the whole, and then those of each part that was tested in another way.

    The defaults depend on the number of algorithms, and on whether the problems share a metric.
    """

    def kind(each: Analysis) -> tuple[object, ...]:
        return each.settings.test, each.settings.correct, len(each.pairs), each.one_problem

    others: dict[tuple[object, ...], list[Part]] = {}
    for part in parts(found):
        if kind(part.found) != kind(found):
            others.setdefault(kind(part.found), []).append(part)
    prose = _tests(found)
    for alike in others.values():
        subjects = names(part.subject for part in alike)
        prose += [f" For {subjects}, the tests were as follows.", *_tests(alike[0].found)]
    return prose


def _tests(found: Analysis) -> Prose:
    return _single_test(found) if is_single_test(found) else [*_omnibus(found), *_pair_tests(found)]


def _single_test(found: Analysis) -> Prose:
    settings, test = found.settings, words_for(found)
    return [
        f" We tested the difference at the {settings.alpha:g} level with {test.single}",
        cite(*test.pairwise_works),
        f", {_sides(settings)}",
        *_details(found),
        f", by {_flips(found.omnibus)}." if isinstance(found.omnibus, MaxTResult) else ".",
    ]


def _omnibus(found: Analysis) -> Prose:
    if not isinstance(found.omnibus, RankTestResult):
        return [" We compared "]
    test = words_for(found)
    source = {
        "exact": ", with an exact p-value from all permutations within the problems",
        "monte carlo": ", with a p-value from random permutations within the problems",
    }
    return [
        f" We tested for any difference with {test.omnibus}",
        cite(*test.works),
        "" if found.settings.r_compat else ", corrected for ties",
        source.get(found.omnibus.p_method, ""),
        ". We then compared ",
    ]


def _pair_tests(found: Analysis) -> Prose:
    settings, test, comparisons = found.settings, words_for(found), len(found.pairs)
    correction = CORRECTIONS[settings.correct]
    family = "all pairs" if settings.control is None else f"{settings.control} with the others"
    prose: Prose = [
        f"{family} by {_sides(settings)} {test.pairwise}",
        cite(*test.pairwise_works),
        *_details(found),
    ]
    if correction.work:
        prose += [
            f". The {comparisons:,} p-values were adjusted with {correction.name}",
            cite(correction.work),
            f" from {_flips(found.omnibus)}" if isinstance(found.omnibus, MaxTResult) else "",
            f", which {correction.effect}",
        ]
        if settings.correct == "li" and not settings.r_compat:
            prose += [", so no value was allowed below Hommel's", cite("hommel1988")]
    elif comparisons > 1:
        prose.append(f". We made {correction.name}")
    own = "adjusted p-value" if correction.work else "p-value"
    rule = f"its {own} is"
    if isinstance(found.omnibus, RankTestResult):
        rule = f"both its {own} and that of the omnibus test are"
    return [*prose, f". A pair differs significantly if {rule} at most {settings.alpha:g}."]


def _details(found: Analysis) -> Prose:
    """What the name of the pairwise test leaves open."""
    settings = found.settings
    corrected = not settings.r_compat and found.kendall_w is not None
    if found.one_problem:
        return [f", with a correlation of {settings.rho:g} between folds"]
    if settings.test == "sign":
        return [", leaving out ties"]
    if settings.test == "wilcoxon" and corrected:
        return [", ranking zero differences but giving them no sign", cite("pratt1959")]
    if settings.test == "wilcoxon":
        return [", splitting the ranks of zero differences evenly"]
    if settings.test in ("aligned ranks", "quade") and not settings.r_compat:
        return [", with standard errors from the permutation variance"]
    if settings.test == "friedman" and corrected and settings.correct != WESTFALL_YOUNG:
        return [", corrected for ties"]
    return []


def _sides(settings: Settings) -> str:
    """R halves Wilcoxon's p-value, which makes the test one-sided in the direction observed."""
    halved = settings.r_compat and settings.test == "wilcoxon"
    return "one-sided" if halved and settings.correct != WESTFALL_YOUNG else "two-sided"


def _flips(test: MaxTResult) -> str:
    if test.exact:
        return "all possible sign flips of the problems"
    return f"{test.nsim:,} random sign flips of the problems (seed {test.seed})"


def _max_t(found: Analysis) -> Prose:
    prose: Prose = []
    if found.max_t is not None and found.settings.correct != WESTFALL_YOUNG:
        prose += [
            " As a check, we also tested the pairs by step-down max-T",
            cite("westfall1993", "romano2005"),
            f" on their {MAX_T_SCORES[second_test(found.settings.test)]}, with "
            f"{_flips(found.max_t)}.",
        ]
    if found.could_be_best:
        prose += [
            f" Max-T on the differences of ranks gives simultaneous {confidence(found)} intervals "
            "for the algorithms' positions",
            cite("mogstad2024"),
            ".",
        ]
    return prose


def _effects(found: Analysis) -> Prose:
    contrasts: Prose = [" and contrast estimates based on medians", cite("garcia2010"), "."]
    if "paired_delta" not in found.pairs:
        opening = " Effect sizes are the matched-pairs rank-biserial correlation, Cliff's delta"
        return [opening, cite("cliff1993"), *contrasts]
    intervals = f"{confidence(found)} confidence intervals, which are not adjusted for multiplicity"
    if found.one_problem:
        return [f" We give the mean differences with {intervals}."]
    delta: Prose = [
        " Effect sizes are the paired delta (the share of problems won minus the share lost)",
        cite("cliff1993"),
    ]
    if found.mixed_metrics:
        return [*delta, f", with {intervals}."]
    others = ", the matched-pairs rank-biserial correlation and the median difference"
    return [*delta, f"{others}, with {intervals},", *contrasts]


def _runs(found: Analysis) -> Prose:
    prose: Prose = []
    if found.runs_table is not None:
        test = "signed-rank" if found.runs_table.paired else "rank-sum"
        prose += [
            f" On each problem, we compared the runs by two-sided Wilcoxon {test} tests",
            cite("wilcoxon1945"),
            ", corrected for ties but not for multiplicity.",
        ]
    if any(whole.interquartile_means is not None for whole in each_metric(found)):
        prose += [
            f" Interquartile means have intervals from {BOOTSTRAP_DRAWS:,} bootstrap samples of "
            "the runs within each problem",
            cite("agarwal2021"),
            ".",
        ]
    return prose


def _bayes(bayes: BayesianComparison, settings: Settings) -> Prose:
    folds = "" if settings.rho is None else f"a correlation of {settings.rho:g} between folds and "
    draws = f", from {bayes.draws:,} posterior draws (seed {settings.seed})" if bayes.draws else ""
    guard = ""
    if "equivalence_withheld" in bayes.pairs:
        guard = " Equivalence also needs a mean difference within twice that region."
    return [
        f" We also applied the Bayesian {bayes.test} test",
        cite(_BAYESIAN_WORKS[bayes.test]),
        f", with {folds}a region of practical equivalence of "
        f"\N{PLUS-MINUS SIGN}{settings.rope:g}{draws}. A pair is decided if one outcome has a "
        f"posterior probability of at least {1 - settings.alpha:.12g}.{guard}",
    ]

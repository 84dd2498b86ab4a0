"""The methods paragraph: what was done, in enough detail to do it again."""

import scmamp
from scmamp.frequentist._pairwise import WilcoxonResult
from scmamp.report.analysis._bayes import BayesianComparison
from scmamp.report.analysis._record import Analysis
from scmamp.report.analysis._settings import Settings
from scmamp.report.render._procedures import CORRECTIONS, TESTS
from scmamp.report.render._references import Prose, cite


def methods_paragraph(found: Analysis) -> Prose:
    settings, two = found.settings, isinstance(found.omnibus, WilcoxonResult)
    return [
        _design(found),
        *(_wilcoxon(settings) if two else _rank_tests(settings, len(found.pairs))),
        " Effect sizes are the matched-pairs rank-biserial correlation, Cliff's delta",
        cite("cliff1993"),
        " and contrast estimates based on medians",
        cite("garcia2010"),
        ".",
        *([] if found.bayes is None else _bayes(found.bayes, settings)),
        f" The analysis was run with pyscmamp {scmamp.__version__}, a Python implementation of "
        "the methods of the R package scmamp",
        cite("calvo2016"),
        ", using that package's formulas." if settings.r_compat else ".",
    ]


def _design(found: Analysis) -> str:
    (n, k), dropped = found.scores.shape, len(found.dropped)
    direction = "higher" if found.settings.decreasing else "lower"
    text = f"We compared {k} algorithms on {n} problems, where {direction} values are better."
    if dropped:
        were = "problem was" if dropped == 1 else "problems were"
        text += f" A further {dropped} {were} left out for missing results."
    if found.n_folds:
        text += " The frequentist tests take each problem's mean over its folds or runs."
    return text


def _wilcoxon(settings: Settings) -> Prose:
    return [
        f" We tested the difference at the {settings.alpha:g} level with a {_sides(settings)} "
        "Wilcoxon signed-rank test",
        cite("wilcoxon1945"),
        ", splitting the ranks of zero differences evenly",
        cite("demsar2006"),
        ".",
    ]


def _rank_tests(settings: Settings, comparisons: int) -> Prose:
    test, correction = TESTS[settings.test], CORRECTIONS[settings.correct]
    family = "all pairs" if settings.control is None else f"{settings.control} with the others"
    prose: Prose = [
        f" We tested for any difference with {test.omnibus}",
        cite(*test.works),
        f"{'' if settings.r_compat else ', corrected for ties'}. We then compared {family} by "
        f"{_sides(settings)} {test.pairwise}",
        cite(*test.pairwise_works),
    ]
    if settings.test in ("aligned ranks", "quade") and not settings.r_compat:
        prose.append(", with standard errors from the permutation variance")
    if correction.work:
        prose += [
            f". The {comparisons} p-values were adjusted with {correction.name}",
            cite(correction.work),
            f", which {correction.effect}",
        ]
        if settings.correct == "li" and not settings.r_compat:
            prose += [", so no value was allowed below Hommel's", cite("hommel1988")]
    elif comparisons > 1:
        prose.append(f". We made {correction.name}")
    own = "adjusted p-value" if correction.work else "p-value"
    return [
        *prose,
        f". A pair differs significantly if both its {own} and that of the omnibus test are at "
        f"most {settings.alpha:g}.",
    ]


def _sides(settings: Settings) -> str:
    """R halves Wilcoxon's p-value, which makes the test one-sided in the direction observed."""
    return "one-sided" if settings.r_compat and settings.test == "wilcoxon" else "two-sided"


def _bayes(bayes: BayesianComparison, settings: Settings) -> Prose:
    folds = "" if settings.rho is None else f"a correlation of {settings.rho:g} between folds, "
    return [
        f" We also applied the Bayesian {bayes.test} test",
        cite("benavoli2014" if settings.rho is None else "corani2017"),
        f", with {folds}a region of practical equivalence of "
        f"\N{PLUS-MINUS SIGN}{settings.rope:g} and {bayes.draws:,} posterior draws (seed "
        f"{settings.seed}). A pair is decided if one outcome has a posterior probability of at "
        f"least {1 - settings.alpha:.12g}.",
    ]

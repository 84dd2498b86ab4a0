"""What a reader of a comparison should know, although nothing in the call is amiss."""

from collections.abc import Iterator

from scmamp._options import option
from scmamp.frequentist._max_t import WESTFALL_YOUNG
from scmamp.report.analysis import _runs
from scmamp.report.analysis._data import Data
from scmamp.report.analysis._record import Analysis
from scmamp.report.analysis._settings import PAIR_TESTS

#: Demsar's (2006) rule of thumb for the large-sample approximations.
_FEW_PROBLEMS = 10


def caveats(found: Analysis, data: Data) -> Iterator[str]:
    yield from _on_the_data(found, data)
    yield from _on_the_correction(found)
    yield from _on_the_size(found, data)


def _on_the_data(found: Analysis, data: Data) -> Iterator[str]:
    settings, n = found.settings, len(found.scores)
    if n < _FEW_PROBLEMS and not data.one_problem:
        exact = settings.test in ("wilcoxon", "sign") or settings.correct == WESTFALL_YOUNG
        rough = "" if exact else ", and the p-values of the pairs are rough"
        yield f"With only {n} problems the tests have little power{rough}."
    if settings.r_compat and found.dropped:
        yield "R's scmamp keeps incomplete problems and ranks their missing values last."
    if data.mixed_metrics:
        yield "The problems have different metrics, so means and differences are not reported."
        if settings.test not in ("friedman", "sign"):
            yield (
                "This test weighs the problems by the sizes of their differences, which are in "
                f"different units. {option('test', 'friedman')} does not."
            )
    elif left_out := n - len(data.finite):
        yield (
            f"Means, medians and contrasts leave out the {left_out} of {n} problems on which a "
            "result is infinite or ranked last, so they flatter an algorithm that fails. The "
            "ranks and their tests count every problem."
        )


def _on_the_correction(found: Analysis) -> Iterator[str]:
    settings = found.settings
    if settings.test in ("wilcoxon", "sign") and settings.correct in ("shaffer", "bergmann"):
        test = "Wilcoxon's" if settings.test == "wilcoxon" else "the sign"
        yield (
            f"This correction assumes that equality is transitive, which {test} test does not "
            "promise. Holm's needs no such assumption."
        )
    if settings.correct in ("hommel", "hochberg", "rom", "BH", "fdr") and (
        settings.test in PAIR_TESTS or settings.control is None
    ):
        yield (
            "This correction assumes positively dependent tests, which these are not sure to be. "
            "Holm's needs no such assumption."
        )


def _on_the_size(found: Analysis, data: Data) -> Iterator[str]:
    if not data.one_problem and not found.could_be_best:
        missing = "the intervals of the positions"
        if found.max_t is None:
            missing = f"the check by max-T and {missing}"
        yield f"At this size and significance level, {missing} would take too long to compute."
    if data.runs is not None and found.runs_table is None:
        yield (
            f"The table of runs is left out. It takes at most {_runs.MOST_ALGORITHMS} algorithms "
            f"and {_runs.MOST_PROBLEMS:,} problems."
        )

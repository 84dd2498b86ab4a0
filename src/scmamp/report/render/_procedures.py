"""What a report calls each test and correction, and whom it cites for them."""

from typing import NamedTuple

from scmamp.frequentist._max_t import WESTFALL_YOUNG
from scmamp.report.analysis._record import Analysis


class TestWords(NamedTuple):
    omnibus: str
    works: tuple[str, ...]
    rank: str
    pairwise: str
    pairwise_works: tuple[str, ...]
    #: The pairwise test, where it is the only test of two algorithms.
    single: str = ""


class CorrectionWords(NamedTuple):
    name: str
    work: str | None = None
    #: What it does to the error rate, to follow "which".
    effect: str = "controls the family-wise error rate"


_FRIEDMAN = TestWords(
    "the Iman-Davenport test",
    ("friedman1937", "iman1980"),
    "mean rank",
    "z tests of the mean ranks",
    ("demsar2006",),
)
_TESTS = {
    "friedman": _FRIEDMAN,
    "wilcoxon": _FRIEDMAN._replace(
        pairwise="Wilcoxon signed-rank tests",
        pairwise_works=("wilcoxon1945", "demsar2006"),
        single="Wilcoxon's signed-rank test",
    ),
    "sign": _FRIEDMAN._replace(
        pairwise="sign tests", pairwise_works=("dixon1946",), single="the sign test"
    ),
    "t-test": _FRIEDMAN._replace(
        pairwise="paired t-tests", pairwise_works=(), single="the paired t-test"
    ),
    "aligned ranks": TestWords(
        "the Friedman aligned-ranks test",
        ("hodges1962",),
        "mean aligned rank",
        "z tests of the mean aligned ranks",
        ("garcia2010",),
    ),
    "quade": TestWords(
        "the Quade test",
        ("quade1979",),
        "weighted mean rank",
        "z tests of the weighted mean ranks",
        ("garcia2010",),
    ),
}
_ON_FOLDS = _FRIEDMAN._replace(
    pairwise="corrected resampled t-tests",
    pairwise_works=("nadeau2003",),
    single="the corrected resampled t-test",
)
#: What max-T sums over the problems, for each test.
MAX_T_SCORES = {
    "friedman": "differences of ranks",
    "wilcoxon": "signed ranks",
    "sign": "signs",
    "t-test": "differences",
}

_FALSE_DISCOVERIES = "controls the false discovery rate rather than the family-wise error rate"
_BH = CorrectionWords("the Benjamini-Hochberg correction", "benjamini1995", _FALSE_DISCOVERIES)
CORRECTIONS = {
    "bergmann": CorrectionWords("the Bergmann-Hommel correction", "bergmann1988"),
    "shaffer": CorrectionWords("Shaffer's static correction", "shaffer1986"),
    "holm": CorrectionWords("Holm's correction", "holm1979"),
    "hommel": CorrectionWords("Hommel's correction", "hommel1988"),
    "hochberg": CorrectionWords("Hochberg's correction", "hochberg1988"),
    "holland": CorrectionWords("the Holland-Copenhaver correction", "holland1987"),
    "rom": CorrectionWords("Rom's correction", "rom1990"),
    "bonferroni": CorrectionWords("the Bonferroni correction", "dunn1961"),
    "finner": CorrectionWords(
        "Finner's correction",
        "finner1993",
        "is sure to control the family-wise error rate only when no algorithms differ",
    ),
    "li": CorrectionWords(
        "Li's correction",
        "li2008",
        "is sure to control the family-wise error rate only for independent tests",
    ),
    "BH": _BH,
    "fdr": _BH,
    "BY": CorrectionWords(
        "the Benjamini-Yekutieli correction", "benjamini2001", _FALSE_DISCOVERIES
    ),
    WESTFALL_YOUNG: CorrectionWords("the Westfall-Young step-down correction", "westfall1993"),
    "none": CorrectionWords("no correction for multiple comparisons"),
}


def words_for(found: Analysis) -> TestWords:
    """What to call the tests of this comparison."""
    test = found.settings.test
    words = _ON_FOLDS if found.one_problem else _TESTS[test]
    if found.settings.correct != WESTFALL_YOUNG:
        return words
    return words._replace(
        omnibus="the max-T test",
        pairwise=f"sign-flip tests of the {MAX_T_SCORES[test]}",
        pairwise_works=("romano2005",),
        single=f"a test of the {MAX_T_SCORES[test]}",
    )

"""Cases for the Wilcoxon tests by the rules of R 4.6, which only that R can record."""

import itertools
from dataclasses import replace

import numpy as np

from r_reference.cases._designs import ALTERNATIVES, PRINTED, runs, table
from r_reference.cases._rstats import case
from r_reference.cases._standard import TIED
from r_reference.cases.rstats import two_samples
from scmamp import rstats
from scmamp._differences.pmcmrplus import NO_VARIANCE
from scmamp._differences.rstats import TIED_INTERVAL

DIFFERENCES = {"x": [1, -1, 0, -1, 2, 2, 0, -1, 2, 3, 1, 2, 0, 1, 0]}


def wilcoxon_cases():
    test = rstats.wilcox_test
    for paired, alternative in itertools.product((False, True), ALTERNATIVES):
        options = {"paired": paired, "alternative": alternative, "conf_int": True}
        for name, decimals in (("ties and zeros", 0), ("ties", 1), ("no ties", 6)):
            yield case(test, name, two_samples(14, decimals), **options)
            yield case(test, f"{name}, printed", two_samples(9, decimals), None, PRINTED, **options)
        yield case(test, "shifted", two_samples(14, 0), mu=1, conf_level=0.8, **options)
        yield case(test, "tiny", two_samples(3, 6), mirror_with=PRINTED, **options)
        yield case(test, "approximate", two_samples(14, 0), exact=False, correct=2, **options)
        for terms in range(4):
            yield case(test, "series", two_samples(9, 6), exact=False, correct=terms, **options)
    for paired in (False, True):
        yield case(test, "49", two_samples(49, 1), paired=paired)
        yield case(test, "50", two_samples(50, 1), paired=paired)
        yield case(test, "55", two_samples(55, 1), paired=paired, exact=True)
        yield case(test, "rounded", two_samples(14, 6), paired=paired, digits_rank=1, conf_int=True)
    yield case(test, "many zeros", DIFFERENCES)
    yield case(test, "zeros count towards 50", {"x": [0, 0, *range(1, 49)]})
    yield case(test, "unequal", {"x": np.arange(20) // 3, "y": [1, 2, 2]}, conf_int=True)
    yield case(test, "far tail", {"x": [1, *range(1, 31)], "y": np.arange(32, 61)})
    yield case(test, "series below 0", {"x": np.arange(1, 21)}, exact=False, correct=3)
    yield case(test, "all zero", {"x": [0, 0, 0]}, conf_int=True)
    yield case(test, "all tied", {"x": [1, 1], "y": [1, 1]}, conf_int=True)
    yield case(test, "all tied", {"x": [1, 1], "y": [1, 1]}, NO_VARIANCE, exact=False)
    short = {"x": [-2, 4, -3, -1, 5, -1, -2], "conf_int": True}
    yield case(test, "short interval", short)
    yield case(test, "short interval", short, TIED_INTERVAL, r_compat=False)


def pairwise_cases():
    test = rstats.pairwise_wilcox_test
    for paired, alternative in itertools.product((False, True), ALTERNATIVES):
        yield case(test, "table", {"x": TIED}, paired=paired, alternative=alternative)
    yield case(test, "series", {"x": table(12, 3, 1)}, exact=False, correct=3)
    yield case(test, "printed", runs([30, 60, 20], 2, decimals=1), mirror_with=PRINTED)


CASES = [
    replace(
        one,
        label=f"R 4.6, {one.label}",
        arguments=one.arguments | {"r_version": "4.6"},
        r_version="4.6",
    )
    for one in (*wilcoxon_cases(), *pairwise_cases())
]

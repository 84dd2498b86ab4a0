"""Cases for the functions of `scmamp.pmcmrplus` that mirror PMCMR 4.3."""

import numpy as np

from r_reference.cases import Case
from r_reference.cases._designs import (
    by_group,
    label,
    long_frame,
    option_sets,
    printed_by,
    runs,
    table,
    vectors,
)
from r_reference.cases._standard import BALANCED, TIED, TIED_RUNS, Y, standard_cases
from scmamp import pmcmrplus as pm
from scmamp._differences import pmcmr as differences
from scmamp._differences.pmcmrplus import DURBIN_MISSING, QUADE_NORMAL
from scmamp.bridge._mirrors.pmcmr import DECLARED

PRINTED = printed_by("PMCMR")
RIGHT = {"r_compat": False}


def case(test, name, arguments, differs=None, mirror_with=None, **options):
    return Case(test, label(name, **options), arguments | options, differs, mirror_with or {})


def declared_cases():
    expected = {
        (pm.posthoc_quade_test, shuffled): differences.QUADE_ROW_ORDER
        for shuffled in ("vectors of text", "formula")
    }
    for shuffled in ("ties", "equal sizes", "text", "formula", "two groups"):
        expected[pm.jonckheere_test, shuffled] = differences.JONCKHEERE_ROW_ORDER
    return standard_cases(
        DECLARED, expected, without=[(pm.jonckheere_test, "printed")], printed=PRINTED
    )


def blocked_cases():
    conover, quade = pm.posthoc_friedman_conover_test, pm.posthoc_quade_test
    gap = {"y": table(7, 4, 2).mask(TIED == 3)}
    for test in (pm.posthoc_friedman_nemenyi_test, conover, quade):
        yield case(test, "missing values", gap)
    yield case(
        pm.posthoc_friedman_nemenyi_test, "missing values", gap, differences.RANKED_LAST, **RIGHT
    )
    yield case(quade, "missing values", gap, dist="Normal")
    yield case(quade, "missing values", gap, differences.QUADE_DROPPED, **RIGHT)
    yield case(conover, "ties", {"y": TIED}, differences.CONOVER_SWAPPED, **RIGHT)
    yield case(conover, "square", {"y": table(4, 4, 1)}, **RIGHT)
    yield case(conover, "few blocks", {"y": table(5, 7, 3, step=0)})
    yield case(
        conover,
        "few blocks that agree",
        {"y": table(3, 6, 1, step=2)},
        differences.CONOVER_NEGATIVE,
    )
    yield case(quade, "Y", {"y": Y}, QUADE_NORMAL, dist="Normal", **RIGHT)
    yield case(
        quade, "sorted vectors", vectors(long_frame(TIED).sort_values(["method", "problem"]))
    )
    for test in (pm.durbin_test, pm.posthoc_durbin_test):
        yield case(test, "NA in vectors", vectors(long_frame(BALANCED)), DURBIN_MISSING)


def trend_cases():
    test, tied = pm.jonckheere_test, by_group(TIED_RUNS)
    for options in option_sets(test):
        yield case(test, "sorted", tied, **options)
        yield case(test, "sorted, printed", tied, mirror_with=PRINTED, **options)
    yield case(test, "far tail", by_group(runs([40] * 4, 3, step=1.5)))
    yield case(test, "sorted", tied, differences.JONCKHEERE_TIES, **RIGHT)


def result_cases():
    samples = runs([7, 5, 6, 4], 8, step=1.5)
    results = {
        "all pairs": pm.posthoc_kruskal_dunn_test(**samples),
        "control": pm.dunn_test_control(**samples),
        "far tail": pm.posthoc_durbin_test(table(40, 5, 1, step=1)),
    }
    for name, result in results.items():
        given = {"object": rounded(result)}
        yield Case(pm.summary, f"PMCMR, {name}", given, mirror_with={"needs": ("PMCMR",)})
        yield Case(pm.get_pvalues, name, given)
    yield Case(pm.get_pvalues, "PMCMRplus", {"object": rounded(pm.lsdTest(**samples))})


def rounded(result):
    """With numbers that are the same to the bit on every machine."""
    for matrix in (result.p_value, result.statistic):
        matrix.iloc[:, :] = np.vectorize(lambda value: float(f"{value:.9g}"))(matrix)
    return result


CASES = [*declared_cases(), *blocked_cases(), *trend_cases(), *result_cases()]

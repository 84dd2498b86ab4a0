"""The cross-check suite itself: it covers everything, and it can fail."""

import dataclasses

import numpy as np
import pytest

import scmamp
from r_reference.cases import areas, cases_of
from r_reference.record import replay, stored
from scmamp.bridge._mirrors import mirrors
from scmamp.bridge._session import evaluate

CASES = [case for area in areas() for case in cases_of(area)]


def named(name):
    return next(case for case in cases_of("frequentist") if case.name == f"scmamp::{name}")


def with_result(case, change):
    """The case, with `change` applied to our result before the comparison."""
    view = {"view": lambda result, _: change(result)}
    return dataclasses.replace(case, mirror_with=case.mirror_with | view)


def changed(field, change):
    return lambda result: dataclasses.replace(result, **{field: change(result[field])})


@pytest.mark.parametrize(
    ("name", "change", "caught"),
    [
        ("friedmanTest[smooth]", changed("statistic", lambda v: v * (1 + 1e-8)), "statistic"),
        ("friedmanTest[smooth]", changed("p_value", lambda p: 2 * p), "p.value"),
        ("friedmanTest[smooth]", changed("parameter", lambda df: df + 1), "parameter"),
        ("friedmanTest[smooth]", changed("method", str.upper), "method"),
        ("friedmanTest[smooth]", changed("statistic_name", str.upper), "statistic: labels"),
        ("friedmanTest[smooth]", lambda result: {"statistic": result.statistic}, "fields"),
        (
            "postHocTest[holm]",
            changed("corrected_pval", lambda p: p * (1 + 1e-8)),
            "corrected.pval",
        ),
        ("postHocTest[holm]", changed("raw_pval", lambda p: p.fillna(1)), "raw.pval"),
        ("postHocTest[holm]", changed("raw_pval", lambda p: p.iloc[1:]), "raw.pval: shape"),
        ("postHocTest[holm]", changed("summary", lambda m: m.add_prefix("x")), "summary: labels"),
        ("postHocTest[holm, groups]", changed("summary", lambda m: m.assign(kind="x")), "summary"),
        ("postHocTest[holm, groups]", changed("raw_pval", lambda p: p.sort_index()), "raw.pval"),
        ("friedmanPost[small]", lambda p: p.reset_index(drop=True), "labels"),
        ("wilcoxonSignedTest[far apart]", changed("p_value", lambda p: np.float64(0)), "p.value"),
    ],
)
def test_a_perturbed_result_is_caught(name, change, caught):
    case = named(name)
    outcome = replay("frequentist", case)
    assert case.problems(outcome) == []
    assert any(caught in problem for problem in with_result(case, change).problems(outcome))


def test_a_known_difference_excuses_only_its_own_fields():
    case = named("wilcoxonSignedTest[wilcoxon-halved]")
    spoiled = with_result(case, changed("method", str.upper))
    assert [p.partition(":")[0] for p in spoiled.problems(replay("frequentist", case))] == [
        "method"
    ]


def test_a_record_of_another_input_is_refused():
    case = named("friedmanTest[small]")
    other = dataclasses.replace(case, arguments={"data": case.arguments["data"] + 1})
    with pytest.raises(LookupError, match="no current record"):
        replay("frequentist", other)


@pytest.mark.parametrize("area", areas())
def test_records_and_cases_are_one_to_one(area):
    assert sorted(stored(area)) == sorted(case.name for case in cases_of(area))


def test_every_mirrored_function_has_a_case_that_agrees_in_every_field():
    """A comparison fails on a field that either side lacks, so this covers the fields too."""
    covered = {case.function for case in CASES if not case.differs}
    assert [function.__name__ for function in mirrors() if function not in covered] == []


@pytest.mark.parametrize(
    ("module", "package"),
    [
        pytest.param(module, package, marks=pytest.mark.r(package))
        for module, package in [("", "scmamp"), ("pmcmrplus", "PMCMRplus"), ("rstats", "stats")]
    ],
)
def test_every_function_that_r_has_too_is_mirrored(module, package):
    module = getattr(scmamp, module) if module else scmamp
    exports = set(evaluate(f"getNamespaceExports('{package}')").value.values)
    shared = [name for name in module.__all__ if name.replace("_", ".") in exports]
    assert len(shared) == len(exports) or package != "scmamp"
    assert [name for name in shared if getattr(module, name) not in mirrors()] == []

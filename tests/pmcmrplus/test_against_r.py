"""Seeded random designs, with every field and the printed text checked against live R."""

import numpy as np
import pandas as pd
import pytest

from r_reference.cases import Case
from r_reference.cases._designs import (
    by_group,
    long_frame,
    option_sets,
    runs,
    table,
    takes,
    vectors,
)
from r_reference.cases.pmcmrplus import BLOCKED, INDEPENDENT, PRINTED, SEEDED
from r_reference.record import run_in_r
from scmamp import pmcmrplus as pm
from scmamp._differences import pmcmrplus as differences
from scmamp._differences import tracing
from scmamp.bridge import verify
from scmamp.bridge._convert import decode

pytestmark = [pytest.mark.r("PMCMRplus"), pytest.mark.filterwarnings("ignore::UserWarning")]

ROUNDS = 8
#: Where R has no usable number. Each has cases of its own.
NO_REFERENCE = {
    differences.NO_VARIANCE,
    differences.FEW_DF,
    differences.TWO_GROUPS,
    differences.HOUSE_FAILS,
}


def agree_with_r(function, draw, compared):
    random, choices, checked = np.random.RandomState(7), list(option_sets(function)), 0
    for seed in range(ROUNDS):
        arguments = draw(random, seed) | choices[random.randint(len(choices))]
        if takes(function, "control") and seed % 2:
            arguments["control"] = 2
        with tracing() as trace:
            function(**arguments)
        if trace.departed & NO_REFERENCE:
            continue
        if differences.AD_TABLE in trace.departed:  # Small p-values need the independent check.
            verify(function, **arguments).assert_agrees()
        else:
            case = Case(function, str(seed), arguments, mirror_with=SEEDED)
            assert case.problems(run_in_r(case)) == [], arguments
        compared("PMCMRplus")
        checked += 1
    assert checked >= ROUNDS // 2


@pytest.mark.parametrize("function", BLOCKED)
def test_blocked_designs(function, compared):
    def draw(random, seed):
        wide = table(random.randint(2, 9), random.randint(2, 6), seed, random.choice([0, 1, 2]))
        if function is pm.frdHouseTest:  # R has no result for more than a few ties.
            wide = table(*wide.shape, seed, 2)
        return vectors(long_frame(wide)) if seed % 3 == 0 else {"y": wide}

    agree_with_r(function, draw, compared)


@pytest.mark.parametrize("function", INDEPENDENT)
def test_independent_samples(function, compared):
    def draw(random, seed):
        sizes = random.randint(3, 15, size=random.randint(2, 7))
        samples = runs(list(sizes), seed, random.choice([0, 1, 2]), random.choice([-2, 0, 0.5]))
        if takes(function, "nperm"):
            samples = by_group(samples) | {"nperm": 50}
        return samples | ({"seed": seed} if takes(function, "seed") else {})

    agree_with_r(function, draw, compared)


def test_skillings_mack_with_any_gaps(compared):
    def draw(random, seed):
        wide = table(10, random.randint(3, 7), seed, 1)
        gaps = random.rand(*wide.shape) < 0.3
        gaps[0] = gaps[np.arange(10), random.randint(wide.shape[1], size=10)] = False
        return {"y": wide.mask(gaps)}

    agree_with_r(pm.skillingsMackTest, draw, compared)


def with_random_p_values(seed):
    """A result whose p-values follow no order, and span many magnitudes."""
    random = np.random.RandomState(seed)
    k = random.randint(2, 12)
    result = pm.lsdTest(**runs([3] * k, seed))
    p = random.rand(k, k) ** random.choice([1, 3, 10, 60])
    p = p.round(random.choice([2, 4, 300, 300]))
    below = result.p_value.notna()
    result.p_value[below] = pd.DataFrame(p[1:, :-1], below.index, below.columns)
    result.p_matrix.iloc[:, :] = np.tril(p, -1) + np.tril(p, -1).T + np.diag([np.nan] * k)
    return result


@pytest.mark.parametrize("seed", range(20))
def test_presentation(seed, compared):
    result = with_random_p_values(seed)
    printing = {**PRINTED, "r_template": PRINTED["r_template"].replace("{call}", "object")}
    printing["view"] = lambda _, arguments: PRINTED["view"](result, arguments)
    for case in (
        Case(pm.summary, "summary", {"object": result}),
        Case(pm.toTidy, "tidy", {"mod": result}),
        Case(pm.summary, "print", {"object": result}, mirror_with=printing),
    ):
        assert case.problems(run_in_r(case)) == [], case.label
        compared("PMCMRplus")


def sets_of(lines):
    """Which groups share a letter, from the rows of a printed table."""
    cells = [line.split()[-1] for line in lines]
    return sorted([letter in cell for cell in cells] for letter in set("".join(cells)))


def test_letters(compared):
    renamed = 0
    for seed in range(40):
        result = with_random_p_values(seed)
        with tracing() as trace:
            ours = str(pm.summaryGroup(result)).split("\n")
        theirs = run_in_r(Case(pm.summaryGroup, "", {"x": result})).value.values
        k = len(result.p_matrix)
        assert sets_of(ours[-k:]) == sets_of(theirs[-k:])
        assert ours == theirs or differences.LETTER_NAMES in trace.departed
        renamed += ours != theirs
        compared("PMCMRplus")
    assert 0 < renamed < 5


@pytest.mark.parametrize("test", [pm.kwAllPairsDunnTest, pm.vanWaerdenAllPairsTest])
@pytest.mark.parametrize("as_list", [False, True])
def test_what_a_mirror_sidesteps_does_not_show(test, as_list, compared):
    samples = {"b": [1, 2, 4], "Z": [3, 6, 8], "a": [5, 10, 11]}
    long = {"x": np.ravel(list(samples.values())), "g": np.repeat(list(samples), 3)}
    case = Case(test, "", ({"x": samples} if as_list else long) | {"p_adjust_method": "none"})
    with tracing() as trace:
        test(**case.arguments)
    assert set() < trace.departed <= case.mirror.sidesteps
    assert case.problems(run_in_r(case)) == []
    compared("PMCMRplus")


@pytest.mark.parametrize("test", [pm.dscfAllPairsTest, pm.gamesHowellTest, pm.tamhaneT2Test])
def test_a_pair_without_variance_leaves_the_others_as_in_r(test, compared):
    samples = {"x": [[0, 0, 0, 0], [0, 0, 0, 0], [1, 2, 4, 6], [3, 5, 9, 14]]}
    theirs = decode(run_in_r(Case(test, "", samples)).value)["p.value"].to_numpy(float, copy=True)
    assert np.isnan(theirs[0, 0])
    theirs[0, 0] = 1
    ours = test(**samples)
    tolerance = Case(test, "", {}).mirror.tolerances_for(ours, samples)["p.value"]
    np.testing.assert_allclose(ours.p_value, theirs, tolerance.relative, tolerance.absolute)
    compared("PMCMRplus")

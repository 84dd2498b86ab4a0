"""How closely the tests of PMCMRplus and PMCMR can agree with R, and why."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from scmamp._kernels import bws, multiple_range
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors._range import ptukey_tolerance
from scmamp.pmcmrplus import PMCMR, bwsKSampleTest

_FROM_ONE = "R subtracts from 1, which loses small p-values."
CLOSED = {
    "statistic": Tolerance(absolute=1e-10, reason="A difference of equal means is rounding noise.")
}
QUADE = CLOSED | {
    "model": Tolerance(unchecked=True, reason="R's model repeats the whole table for each group.")
}


def from_one(result: PMCMR, arguments: Arguments) -> Tolerances:
    """For p-values that R takes as 1 minus a probability, and may multiply by the pairs."""
    noise = 1e-15 * len(result.p_matrix.columns) ** 2
    return CLOSED | {"p.value": Tolerance(absolute=noise, reason=_FROM_ONE)}


def wallace(result: Any, arguments: Arguments) -> Tolerances:
    beta = {"p.value": Tolerance(absolute=1e-15, reason=_FROM_ONE)}
    return CLOSED | (beta if "U" in result.parameter else {})


def _range(result: PMCMR, *df: float) -> Tolerances:
    return CLOSED | {"p.value": ptukey_tolerance(len(result.p_matrix), *df)}


def rank_range(result: PMCMR, arguments: Arguments) -> Tolerances:
    """For a test whose single-step form is a studentized range, on the df that it reports."""
    if result.p_adjust_method != "single-step":
        return CLOSED
    if result.dist != "q":
        return from_one(result, arguments)
    return _range(result, math.inf if result.parameter is None else result.parameter["df"])


def pooled_range(result: Any, arguments: Arguments) -> Tolerances:
    return _range(result, len(result.model) - len(result.p_matrix))


def welch_range(result: Any, arguments: Arguments) -> Tolerances:
    sizes = result.model["g"].value_counts()
    return _range(result, int(sizes.min()) - 1, 2 * int(sizes.max()))


def dunnett(result: PMCMR, arguments: Arguments, doubled: bool = False) -> Tolerances:
    """For a test whose single-step form R leaves to mvtnorm. It is exact up to three groups."""
    k = len(result.p_matrix.columns)
    if result.p_adjust_method != "single-step":
        return CLOSED
    if k <= 3:
        return from_one(result, arguments)
    # With more groups R runs out of points, and itself reports errors of up to 0.0025.
    error = 1e-3 if k <= 20 else 3e-3
    reason = f"R integrates with random points, to an absolute error of {error}."
    factor = 2 if doubled and result.alternative == "two.sided" else 1
    return CLOSED | {"p.value": Tolerance(absolute=factor * error, reason=reason, sampled=True)}


def old_range(result: PMCMR, arguments: Arguments) -> Tolerances:
    """For PMCMR's tests of Nemenyi, which call no adjustment single-step."""
    return _range(result, math.inf) if result.dist == "q" else from_one(result, arguments)


def duncan(result: Any, arguments: Arguments) -> Tolerances:
    """The error of the range's lower tail, after the root that the test takes of it."""
    error = pooled_range(result, arguments)["p.value"].absolute
    means = result.model["x"].groupby(result.model["g"].cat.codes).mean().to_numpy()
    places = multiple_range.places(means)
    roots = np.maximum(np.abs(places[1:, None] - places[:-1]), 1)
    lower = (1 - np.nan_to_num(result.p_value.to_numpy())) ** roots
    width = (lower + error) ** (1 / roots) - np.maximum(lower - error, 0) ** (1 / roots)
    reason = "R's ptukey has an absolute error, which Duncan's root enlarges where p is near 1."
    return CLOSED | {"p.value": Tolerance(absolute=width, reason=reason)}


def maximum_modulus(result: PMCMR, arguments: Arguments) -> Tolerances:
    """For all pairs by mvtnorm, which is exact for one comparison."""
    if len(result.p_matrix) == 2:
        return from_one(result, arguments)
    reason = "R integrates with random points, to an absolute error of 0.001."
    return CLOSED | {"p.value": Tolerance(absolute=1e-3, reason=reason, sampled=True)}


def steel(result: Any, arguments: Arguments) -> Tolerances:
    reason = "R integrates numerically, to a low precision."
    return CLOSED | {"p.value": Tolerance(absolute=1e-6, reason=reason)}


def anderson_darling(result: Any, arguments: Arguments) -> Tolerances:
    """Further out than this allows, R's table is a known difference and no agreement."""
    reason = "R interpolates in a simulated table of the distribution that we compute."
    noise = np.minimum(3e-5 * _gain(result), 0.03 * np.asarray(result.p_value))
    return CLOSED | {"p.value": Tolerance(0.02, noise, reason)}


def bws_pairs(result: Any, arguments: Arguments) -> Tolerances:
    if result.dist == "B":
        reason = "R cuts its series for the distribution short, which leaves an error of 2.5e-7."
        return CLOSED | {"p.value": Tolerance(absolute=3e-7 * _gain(result), reason=reason)}
    if not arguments.get("r_compat", True):
        return CLOSED | {"p.value": Tolerance(absolute=1e-15 * _gain(result), reason=_FROM_ONE)}
    sizes = result.model["g"].value_counts(sort=False).to_numpy()
    form: bws.Form = "Murakami" if result.alternative == "two.sided" else "Neuhauser"
    statistics = result.statistic.to_numpy()
    rows, columns = np.nonzero(~np.isnan(statistics))
    m, n = sizes[columns], sizes[rows + 1]
    if result.alternative == "greater":
        m, n = n, m
    less, equal, more = bws.null_counts(statistics[rows, columns], m, n, form)
    half = float(np.max(equal / (less + equal + more))) / 2
    reason = "Rounding decides how R counts the orders that give the observed statistic."
    return CLOSED | {"p.value": Tolerance(absolute=half * _gain(result) + 1e-14, reason=reason)}


def permutations(result: Any, arguments: Arguments, name: str, default: int) -> Tolerances:
    """For a p-value from `name` random draws. With a seed, they are the same in R."""
    if result.seed is None or arguments.get("seed") is not None:
        return CLOSED
    draws = arguments.get(name, default)
    p = np.clip(result.p_value, min(0.5, 5 / draws), max(0.5, 1 - 5 / draws))
    reason = "Without seed=, both sides are sampled apart: 5 standard errors are allowed."
    error = 5 * math.sqrt(2 * p * (1 - p) / draws)
    return CLOSED | {"p.value": Tolerance(absolute=error, reason=reason, sampled=True)}


def bws_k_sample(result: Any, arguments: Arguments) -> Tolerances:
    """Rounding makes R count some of the permutations that give the observed statistic."""
    if arguments.get("seed") is None:
        return permutations(result, arguments, "nperm", 1000)
    if not arguments.get("r_compat", True):
        return CLOSED
    draws = arguments.get("nperm", 1000)
    reached = (bwsKSampleTest(**{**arguments, "r_compat": False}).p_value * (draws + 1) - 1) / draws
    reason = "Rounding decides how R counts the permutations that give the observed statistic."
    equal = Tolerance(absolute=abs(reached - result.p_value) + 1e-14, reason=reason)
    return CLOSED | {"p.value": equal}


def random_ties(
    otherwise: Callable[[Any, Arguments], Tolerances],
) -> Callable[[Any, Arguments], Tolerances]:
    """For a test that breaks ties at random."""

    def tolerances(result: Any, arguments: Arguments) -> Tolerances:
        if result.seed is None or arguments.get("seed") is not None:
            return otherwise(result, arguments)
        reason = "Each side breaks the ties at random. Pass seed= to give both the same numbers."
        return dict.fromkeys(("statistic", "p.value"), Tolerance(unchecked=True, reason=reason))

    return tolerances


def one_from_one(result: Any, arguments: Arguments) -> Tolerances:
    """`from_one` for a single p-value."""
    return CLOSED | {"p.value": Tolerance(absolute=1e-15, reason=_FROM_ONE)}


def _gain(result: Any) -> float:
    """The most that the adjustment can multiply an error by."""
    if not isinstance(result, PMCMR) or result.p_adjust_method == "none":
        return 1
    count = int(result.p_value.notna().to_numpy().sum())
    return count * (1 + math.log(count) if result.p_adjust_method == "BY" else 1)

"""The Bayesian tests. R's two Stan tests need the environment in environment-rstan.yml."""

from functools import partial

import numpy as np
import pandas as pd

from r_reference.cases import Case
from scmamp import bCorrelatedTtest, bHierarchicalTest, bPlackettLuceModel, bSignedRankTest
from scmamp._differences import bayes as differences
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp.bridge._compare import Tolerance
from scmamp.bridge._mirrors.bayes import hierarchical_tolerances

_random = np.random.RandomState(2017)


def folds(datasets, count, mean, spread, noise=0.02):
    """Two tables of accuracies whose differences have this mean and spread between data sets."""
    y = _random.uniform(0.6, 0.9, (datasets, 1)) + _random.normal(0, noise, (datasets, count))
    x = y + _random.normal(mean, spread, (datasets, 1)) + _random.normal(0, noise, y.shape)
    labels = [f"set {i + 1}" for i in range(datasets)]
    return pd.DataFrame(x.round(4), labels), pd.DataFrame(y.round(4), labels)


Y = _random.uniform(0.6, 0.9, 20).round(4)
X = (Y + _random.normal(0.008, 0.025, 20)).round(4)
PAIR = {"x": X, "y": Y}
GAP = {"x": np.where(np.arange(20) == 3, np.nan, X), "y": Y}
ON_LIMIT = {"x": [0.81] * 6, "y": [0.8] * 6, "r_compat": False}

CORRELATED = {
    "defaults": PAIR,
    "rho": PAIR | {"rho": 0.1},
    "differences": {"x": X - Y, "rho": 0.2},
    "percent": {"x": 100 * X, "y": 100 * Y, "rho": 0.1, "rope": (-1, 1)},
    "uneven rope": PAIR | {"rope": (-0.002, 0.03)},
    "no rope": PAIR | {"rope": (0, 0)},
    "reversed rope": PAIR | {"rope": (0.01, -0.01)},
    "far tail": {"x": X + 0.2, "y": Y},
    "two folds": {"x": X[:2], "y": Y[:2], "rho": 0.5},
    "named": {"x": pd.Series(X, name="k-NN"), "y": Y, "names": ("k-NN", "Tree")},
    "identical": {"x": X, "y": X},
    "constant": {"x": [0.5] * 4},
}
SIGNED_RANK = {
    "defaults": PAIR,
    "differences": {"x": X - Y, "nsim": 10_000},
    "prior": PAIR | {"s": 4, "z0": -0.03, "nsim": 10_000},
    "no prior": PAIR | {"s": 0, "nsim": 10_000},
    "uneven rope": PAIR | {"rope": (-0.002, 0.015), "nsim": 10_000},
    "closed empty rope": {"x": [-1, 1, 2], "rope": (0, 0), "nsim": 10_000},
    "reversed rope": PAIR | {"rope": (0.01, -0.01)},
    "rounding beyond the rope": {"x": [0.81] * 6, "y": [0.8] * 6},
    "rounding within the rope": {"x": [0.82] * 6, "y": [0.81] * 6},
    "identical": {"x": X, "y": X, "names": ("A", "B")},
}

FOLDS_X, FOLDS_Y = folds(10, 10, 0.006, 0.025)
WIDE_X, WIDE_Y = folds(8, 7, -0.01, 0.05)
FOLDS = {"x_matrix": FOLDS_X, "y_matrix": FOLDS_Y, "rho": 0.1}
ROUNDED = pd.DataFrame([[1, 2, 4, 1], [2, 5, 1, 1], [0.3 - 0.1, 0.2, 0.5 - 0.3, 0.2]])
SAMPLER = {"engine": "numpy", "parallel": False, "seed": 1}
BRIEF = {"nsim": 200, "nchains": 2}

HIERARCHICAL = {
    "defaults": FOLDS,
    "percent differences, odd folds": {
        "x_matrix": 100 * (WIDE_X - WIDE_Y), "rho": 0.2, "rope": (-1, 2), "names": ("A", "B"),
        "nsim": 1500, "warmup": 500, "thin": 2, "nchains": 12, "control": {"adapt_delta": 0.9},
    },
    "binding bounds": FOLDS | {
        "std_upper": 0.95, "d0_lower": 0.004, "d0_upper": 0.03, "alpha_lower": 1, "alpha_upper": 2,
        "beta_lower": 0.3, "beta_upper": 1, "nsim": 1500, "nchains": 10,
    },
}  # fmt: skip

RANKS = pd.DataFrame(
    _random.normal([0, 0.4, 0.5, 1.3], 1, (15, 4)).round(4), columns=["A", "k-NN(k=1)", "C", "D"]
)
RANKS_WITH_GAPS = RANKS.mask(np.arange(60).reshape(15, 4) % 8 == 0)
PLACKETT_LUCE = {
    "defaults": {"x_matrix": RANKS},
    "largest best, prior": {
        "x_matrix": RANKS, "min": False, "prior": [4, 1, 0.5, 2], "nsim": 1200, "nchains": 10,
    },
    "missing values": {"x_matrix": RANKS_WITH_GAPS, "nsim": 1000},
}  # fmt: skip


def stan_case(function, label, arguments, differs=None, **mirror_with):
    return Case(function, label, arguments | SAMPLER, differs, mirror_with, slow=True)


def one_field(function, label, arguments, differs, r_value, value, **mirror_with):
    """A case that shows a difference in one part of the result, which the mirror smooths over."""

    def nest(inner, wrap):
        for name in reversed(path.split("/")):
            inner = wrap(name, inner)
        return inner

    path, r_code = r_value
    template = "r <- {call}\n" + nest(r_code, lambda name, inner: f"list(`{name}` = {inner})")
    mirror_with = {"tolerances": {}} | mirror_with
    return stan_case(
        function, label, arguments | BRIEF, differs, r_template=template, **mirror_with,
        view=lambda result, _: nest(value(result), lambda name, inner: {name: inner}),
    )  # fmt: skip


# These tables have a clear spread between data sets, so R's chains mix well.
WELL_MIXED = partial(hierarchical_tolerances, lag=3)
ORDER_OF_MAGNITUDE = {"*": Tolerance(absolute=2, reason="The noise is random.", sampled=True)}

CASES = [
    *(Case(bCorrelatedTtest, label, given) for label, given in CORRELATED.items()),
    Case(bCorrelatedTtest, "density", PAIR | {"r_compat": False}, differences.DENSITY_NOT_SCALED),
    Case(bCorrelatedTtest, "missing value", GAP, INCOMPLETE_DROPPED),
    *(Case(bSignedRankTest, label, given | {"seed": 1}) for label, given in SIGNED_RANK.items()),
    *(
        Case(bSignedRankTest, f"{label}, R's draws", given | {"nsim": 60, "seed": 7, "rng": "R"})
        for label, given in SIGNED_RANK.items()
    ),
    Case(bSignedRankTest, "on the limit", ON_LIMIT | {"seed": 1}, differences.ROUNDED_OUT_OF_ROPE),
    Case(bCorrelatedTtest, "on the limit", ON_LIMIT, differences.ROUNDED_OUT_OF_ROPE),
    Case(bSignedRankTest, "missing value", GAP | {"seed": 1}, INCOMPLETE_DROPPED),
    *(
        stan_case(bHierarchicalTest, label, given, tolerances=WELL_MIXED)
        for label, given in HIERARCHICAL.items()
    ),
    stan_case(
        bHierarchicalTest, "matrix",
        {"x_matrix": (FOLDS_X - FOLDS_Y).to_numpy(), "rho": 0.1} | BRIEF,
        differences.MATRIX_INPUT, frames=(),
    ),
    one_field(
        bHierarchicalTest, "settings", FOLDS, differences.SETTINGS_RESCALED,
        ("parameters/rope", "r$parameters$rope"), lambda result: result.parameters.rope,
    ),
    one_field(
        bHierarchicalTest, "rounding", {"x_matrix": ROUNDED, "rho": 0.2, "rope": (-1, 1)},
        differences.ROUNDING_AS_VARIANCE,
        ("additional/log10.sigma", "median(log10(r$additional$stan.results$sigma[, 3]))"),
        lambda result: np.median(np.log10(result.additional.stan_results["sigma"][:, 2])),
        tolerances=ORDER_OF_MAGNITUDE,
    ),
    *(stan_case(bPlackettLuceModel, label, given) for label, given in PLACKETT_LUCE.items()),
    stan_case(
        bPlackettLuceModel, "missing values dropped",
        PLACKETT_LUCE["missing values"] | {"r_compat": False}, differences.MISSING_PLACED_LAST,
    ),
    stan_case(
        bPlackettLuceModel, "matrix", {"x_matrix": RANKS.to_numpy()} | BRIEF,
        differences.MATRIX_INPUT, frames=(),
    ),
    one_field(
        bPlackettLuceModel, "scratch variables", {"x_matrix": RANKS}, differences.SCRATCH_VARIABLES,
        ("additional", "names(r$additional)"), lambda result: list(result.additional),
    ),
]  # fmt: skip

"""The Bayesian tests. Where the draws cannot be R's own, their means and shares are compared."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_seed
from scmamp._core.inputs import as_table
from scmamp._rlang.random import LARGEST_SEED
from scmamp.bayes._correlated import bCorrelatedTtest
from scmamp.bayes._hierarchical import bHierarchicalTest
from scmamp.bayes._plackett_luce import bPlackettLuceModel
from scmamp.bayes._signed_rank import bSignedRankTest
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments, Mirror, RCall

#: Standard errors allowed. Even with hundreds of figures, chance exceeds this very rarely.
_ERRORS = 5
#: Draws of R's sampler for each independent one. Its hierarchical chains mix slowly.
_HIERARCHICAL_LAG, _PLACKETT_LUCE_LAG = 12, 2
_OURS_ONLY = ("r_compat", "names", "engine", "progress", "stan_output_file")


def _sampled(deviation: Any, draws: int, lag: float = 1) -> Tolerance:
    """For the difference of two means, of `draws` values each with this deviation."""
    error = np.asarray(deviation) * np.sqrt(2 * lag / draws)
    reason = f"Both sides are sampled: {_ERRORS} standard errors of their difference are allowed."
    return Tolerance(absolute=_ERRORS * error, reason=reason, sampled=True)


def _share_deviation(shares: Any, draws: int, lag: float = 1) -> Any:
    """A share near 0 or 1 is moved inwards, since one side may have missed a rare event."""
    margin = min(0.5, _ERRORS * lag / draws)
    inner = np.clip(np.asarray(shares), margin, 1 - margin)
    return np.sqrt(inner * (1 - inner))


def _shares(shares: Any, draws: int, lag: float = 1) -> Tolerance:
    return _sampled(_share_deviation(shares, draws, lag), draws, lag)


def _means(values: Any, lag: float = 1) -> Tolerance:
    return _sampled(np.std(np.asarray(values), axis=0), len(values), lag)


def _masses(masses: pd.DataFrame, lag: float = 1) -> Tolerance:
    """A region's mass can be near 0 in all but rare draws, which a sample's deviation misses."""
    rare = np.sqrt(min(0.25, lag / len(masses)))
    return _sampled(np.hypot(masses.to_numpy().std(axis=0), rare), len(masses), lag)


def _unchecked(reason: str, *fields: str) -> Tolerances:
    return dict.fromkeys(fields, Tolerance(unchecked=True, reason=reason))


# The functions of the exact posterior are compared at these multiples of its scale.
_STEPS, _LEVELS = (-3, -0.5, 0.25, 2), (0.001, 0.25, 0.6, 0.975)
_CORRELATED = f"""r <- {{call}}
at <- r$additional$posterior.mean + r$additional$posterior.sd * c{_STEPS}
r$posterior <- r$posterior(at)
r$additional$pposterior <- r$additional$pposterior(at)
r$additional$qposterior <- r$additional$qposterior(c{_LEVELS})
r"""


def _correlated(result: Any, arguments: Arguments) -> dict[str, Any]:
    details = result.additional
    at = details.posterior_mean + details.posterior_sd * np.array(_STEPS)
    functions = {"pposterior": details.pposterior(at), "qposterior": details.qposterior(_LEVELS)}
    additional = details._r_fields() | functions
    return dict(result._r_fields(), posterior=result.posterior(at), additional=additional)


def _correlated_tolerances(result: Any, arguments: Arguments) -> Tolerances:
    scale = result.additional.posterior_sd
    subtracts = Tolerance(absolute=1e-15, reason="R takes an upper tail as 1 minus the lower.")
    cancels = Tolerance(absolute=1e-12 * scale, reason="A sum near 0 keeps only rounding error.")
    point = "The posterior is a single point, where R's functions give NaN."
    return {
        **_unchecked(point, *(() if scale else ("posterior", "additional/pposterior"))),
        "posterior.probabilities": subtracts,
        "additional/posterior.mean": cancels,
    }


_SUMMARY = "r$posterior <- list(draws = nrow(r$posterior), mean = colMeans(r$posterior))"


def _pair(result: Any, arguments: Arguments) -> dict[str, Any]:
    summary = {"draws": len(result.posterior), "mean": result.posterior.mean()}
    return dict(result._r_fields(), posterior=summary)


def _pair_tolerances(result: Any, arguments: Arguments, lag: float = 1) -> Tolerances:
    draws = len(result.posterior)
    return {
        "posterior.probabilities": _shares(result.posterior_probabilities, draws, lag),
        "posterior/mean": _masses(result.posterior, lag),
    }


def _repeats_rs_draws(arguments: Arguments) -> bool:
    return arguments.get("rng") == "R" and arguments.get("seed") is not None


class _SignedRankMirror(Mirror):
    """With R's generator and a seed, every draw is compared, and not only their means."""

    def r_call(self, arguments: Arguments) -> RCall:
        whole = replace(self, r_template="{call}")
        return Mirror.r_call(whole if _repeats_rs_draws(arguments) else self, arguments)


def _signed_rank(result: Any, arguments: Arguments) -> Any:
    if not _repeats_rs_draws(arguments):
        return _pair(result, arguments)
    return dict(result._r_fields(), posterior=result.posterior)


def _signed_rank_tolerances(result: Any, arguments: Arguments) -> Tolerances:
    if not _repeats_rs_draws(arguments):
        return _pair_tolerances(result, arguments)
    reason = "A small mass is a difference of two sums of weights, and keeps their rounding."
    return {"posterior": Tolerance(absolute=1e-15, reason=reason)}


def _with_rs_generator(arguments: Arguments) -> Arguments:
    seed = as_seed(arguments.get("seed"))
    if arguments.get("rng", "R") != "R" or seed > LARGEST_SEED:
        return {}
    return {"rng": "R", "seed": seed}


# Scales have heavy tails, so their logarithms are averaged.
_HEAVY = ("std0", "sigma", "nu")
_HIERARCHICAL = f"""r <- {{call}}
{_SUMMARY}
draws <- r$additional$stan.results
draws$lp__ <- NULL
for (name in c{_HEAVY}) draws[[name]] <- log(draws[[name]])
r$additional$stan.results <- lapply(draws, function(d) unname(colMeans(as.matrix(d))))
r"""


def _tamed(result: Any) -> dict[str, Any]:
    draws = result.additional.stan_results
    return {name: np.log(values) if name in _HEAVY else values for name, values in draws.items()}


def _hierarchical(result: Any, arguments: Arguments) -> dict[str, Any]:
    settings = result.parameters._r_fields()
    in_r_units = {k: np.divide(settings[k], result.scale) for k in ("d0.lower", "d0.upper", "rope")}
    table = result.additional.per_dataset.reset_index(drop=True)
    additional = result.additional._r_fields() | {
        "per.dataset": table.rename(columns={"mean_delta": "mean.delta"}),
        "stan.results": {name: values.mean(axis=0) for name, values in _tamed(result).items()},
    }
    return dict(_pair(result, arguments), parameters=settings | in_r_units, additional=additional)


def hierarchical_tolerances(result: Any, arguments: Arguments, lag: float) -> Tolerances:
    x, y = arguments["x_matrix"], arguments.get("y_matrix")
    differences = as_table(x).values - (0 if y is None else as_table(y).values)
    if (np.ptp(differences, axis=1) == 0).any():
        reason = "Each language adds its own random noise to a data set without variance."
        return _unchecked(reason, "posterior.probabilities", "posterior/mean", "additional")
    draws, details = len(result.posterior), result.additional
    deviations = _share_deviation(details.per_dataset, draws, lag)
    deviations[:, 0] = result.draws["delta"].std(axis=(0, 1))
    return {
        **_pair_tolerances(result, arguments, lag),
        "additional/per.dataset": _sampled(deviations, draws, lag),
        "additional/global.sign": _shares(details.global_sign, draws, lag),
        **{f"additional/stan.results/{k}": _means(v, lag) for k, v in _tamed(result).items()},
    }


_PLACKETT_LUCE = """r <- {call}
w <- r$posterior.weights
r$posterior.weights <- list(draws = nrow(w), mean = colMeans(w), square = colMeans(w^2))
r$additional$rest <- NULL
r$additional <- lapply(r$additional, function(d) unname(colMeans(as.matrix(d))))
r"""


def _plackett_luce(result: Any, arguments: Arguments) -> dict[str, Any]:
    weights = result.posterior_weights
    summary = {"draws": len(weights), "mean": weights.mean(), "square": (weights**2).mean()}
    means = {name: values.mean(axis=0) for name, values in result.additional.items()}
    return dict(result._r_fields(), additional=means) | {"posterior.weights": summary}


def _plackett_luce_tolerances(result: Any, arguments: Arguments) -> Tolerances:
    ordered = np.sort(as_table(arguments["x_matrix"]).values, axis=1)
    if (np.diff(ordered, axis=1) == 0).any():
        reason = "Each language breaks the ties with its own random numbers."
        return _unchecked(reason, "posterior.weights/[ms]*", "expected.*", "additional")
    weights, means = result.posterior_weights, partial(_means, lag=_PLACKETT_LUCE_LAG)
    return {
        "posterior.weights/mean": means(weights),
        "posterior.weights/square": means(weights**2),
        "expected.win.prob": means(weights),
        "expected.mode.rank": _masses(weights.rank(axis=1), _PLACKETT_LUCE_LAG),
        **{f"additional/{name}": means(values) for name, values in result.additional.items()},
    }


MIRRORS = [
    Mirror(
        bCorrelatedTtest,
        tolerances=_correlated_tolerances,
        ours_only=_OURS_ONLY,
        r_template=_CORRELATED,
        view=_correlated,
    ),
    _SignedRankMirror(
        bSignedRankTest,
        tolerances=_signed_rank_tolerances,
        ours_only=(*_OURS_ONLY, "rng"),
        r_template=f"r <- {{call}}\n{_SUMMARY}\nr",
        view=_signed_rank,
        with_r_stream=_with_rs_generator,
    ),
    Mirror(
        bHierarchicalTest,
        tolerances=partial(hierarchical_tolerances, lag=_HIERARCHICAL_LAG),
        frames=("x_matrix", "y_matrix"),
        ours_only=_OURS_ONLY,
        r_template=_HIERARCHICAL,
        view=_hierarchical,
        needs=("rstan", "metRology"),
    ),
    Mirror(
        bPlackettLuceModel,
        tolerances=_plackett_luce_tolerances,
        frames=("x_matrix",),
        ours_only=_OURS_ONLY,
        r_template=_PLACKETT_LUCE,
        view=_plackett_luce,
        needs=("rstan",),
    ),
]

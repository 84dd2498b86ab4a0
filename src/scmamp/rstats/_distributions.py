"""R's continuous distribution functions, with its names and defaults for their parameters."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from scmamp._core.arguments import as_number, as_positive, choose
from scmamp._core.types import Floats

#: The parameters that may be zero or negative.
_LOCATIONS = ("mean", "meanlog", "location", "min", "max")


def _uniform(q: Floats, min: float = 0, max: float = 1) -> Any:
    if min >= max:
        raise ValueError(f"min must be below max, but they are {min:g} and {max:g}.")
    return np.clip((q - min) / (max - min), 0, 1)


def _gamma(q: Floats, shape: float, rate: float | None = None, scale: float | None = None) -> Any:
    if rate and scale:
        raise TypeError("pgamma takes rate or scale, but not both.")
    return special.gammainc(shape, _positive(q) / (scale or 1 / (rate or 1)))


def _positive(q: Floats) -> Floats:
    return np.maximum(q, 0)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pnorm": lambda q, mean=0, sd=1: special.ndtr((q - mean) / sd),
    "punif": _uniform,
    "pexp": lambda q, rate=1: -np.expm1(-rate * _positive(q)),
    "pgamma": _gamma,
    "pbeta": lambda q, shape1, shape2: special.betainc(shape1, shape2, np.clip(q, 0, 1)),
    "pt": lambda q, df: special.stdtr(df, q),
    "pchisq": lambda q, df: special.chdtr(df, _positive(q)),
    "pf": lambda q, df1, df2: special.fdtr(df1, df2, _positive(q)),
    "plnorm": lambda q, meanlog=0, sdlog=1: special.ndtr((np.log(_positive(q)) - meanlog) / sdlog),
    "pweibull": lambda q, shape, scale=1: -np.expm1(-((_positive(q) / scale) ** shape)),
    "plogis": lambda q, location=0, scale=1: special.expit((q - location) / scale),
    "pcauchy": lambda q, location=0, scale=1: np.arctan2(scale, location - q) / np.pi,
}
_SIGNATURES = {name: inspect.signature(function) for name, function in _FUNCTIONS.items()}


def named_parameters(name: str, by_position: tuple[Any, ...], by_name: Any) -> dict[str, float]:
    """The checked parameters of the distribution function that R calls `name`."""
    signature = _SIGNATURES[choose(name, _FUNCTIONS, "y")]
    try:
        _, *given = signature.bind(None, *by_position, **by_name).arguments.items()
    except TypeError as error:
        known = ", ".join(list(signature.parameters)[1:])
        raise TypeError(f"{name} has the parameters {known}: {error}.") from None
    return {key: (as_number if key in _LOCATIONS else as_positive)(v, key) for key, v in given}


def probabilities(name: str, q: Floats, by_position: tuple[Any, ...], by_name: Any) -> Floats:
    """The value of that function at each of `q`."""
    parameters = named_parameters(name, by_position, by_name)
    with np.errstate(divide="ignore", over="ignore"):
        return np.asarray(_FUNCTIONS[name](q, **parameters))

"""Checks of scalar arguments, each naming the argument and the remedy."""

import difflib
import inspect
import math
import secrets
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import numpy as np

from scmamp._alerts import listing, warn
from scmamp._options import named, option

_Option = TypeVar("_Option", bound=str)
#: R takes seeds below 2^31, and CmdStan below 2^32.
_FRESH_SEEDS, _SEEDS = 2**31, 2**32


def suggestion(word: object, options: Iterable[object]) -> str:
    """`` Did you mean ...?`` when an option is close to `word`, else nothing."""
    by_lower = {str(known).lower(): str(known) for known in options}
    close = difflib.get_close_matches(str(word).lower(), by_lower, n=1)
    return f" Did you mean {by_lower[close[0]]!r}?" if close else ""


def choose(
    value: object, options: Collection[_Option], name: str, *, partial: bool = False
) -> _Option:
    """The option that `value` names. With `partial`, a unique prefix will do, as in R."""
    if isinstance(value, str):
        if value in options:
            return cast(_Option, value)
        matches = [known for known in options if partial and known.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    raise ValueError(
        f"{option(name, value)} is not known. Choose one of {listing(options, 30)}."
        + suggestion(value, options)
    )


def as_number(value: object, name: str) -> float:
    """A finite real number."""
    if isinstance(value, bool) or not isinstance(value, (float, Real)):
        raise TypeError(f"{named(name)} must be a number, not {value!r}.")
    if not math.isfinite(value):
        raise ValueError(f"{named(name)} must be finite, not {value}.")
    return float(value)


def as_positive(value: object, name: str) -> float:
    """A finite number above 0."""
    number = as_number(value, name)
    if number <= 0:
        raise ValueError(f"{named(name)} must be positive, not {value}.")
    return number


def as_count(value: object, name: str, minimum: int = 1) -> int:
    """A whole number of at least `minimum`. R's ``2000.0`` is one."""
    number = as_number(value, name)
    if not number.is_integer() or number < minimum:
        raise ValueError(
            f"{named(name)} must be a whole number of at least {minimum}, not {value}."
        )
    return int(value) if isinstance(value, Integral) else int(number)


def as_flag(value: object, name: str) -> bool:
    """True or False. Text is refused, because ``"FALSE"`` would count as true."""
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{named(name)} must be True or False, not {value!r}.")
    return bool(value)


def as_alpha(value: object, name: str = "alpha") -> float:
    """A significance level, strictly between 0 and 1."""
    alpha = as_number(value, name)
    if not 0 < alpha < 1:
        raise ValueError(
            f"{named(name)} must lie strictly between 0 and 1, such as 0.05, not {value}."
        )
    return alpha


def as_rho(value: object) -> float:
    """The correlation between the folds of a cross-validation."""
    remedy = f"For k-fold cross-validation, {named('rho')} is 1/k."
    if value is None:
        raise TypeError(f"This test needs {named('rho')}. {remedy}")
    rho = as_number(value, "rho")
    if not 0 <= rho < 1:
        raise ValueError(f"{named('rho')} must be at least 0 and below 1, not {value}. {remedy}")
    return rho


def as_seed(seed: object) -> int:
    """The seed to use and to record: a fresh one for None."""
    if seed is None:
        return secrets.randbelow(_FRESH_SEEDS)
    number = as_count(seed, "seed", minimum=0)
    if number >= _SEEDS:
        raise ValueError(f"{named('seed')} must be below 2**32, not {seed}.")
    return number


def declared(function: Callable[..., object], **settings: object) -> dict[str, object]:
    """Those of `settings` that `function` has a parameter for."""
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:  # Some compiled functions have no signature.
        return {}
    return {name: value for name, value in settings.items() if name in parameters}


def ignore(function: str, given: Mapping[str, object], harmless: Collection[str]) -> None:
    """Handle what R's ``...`` swallows: warn about the `harmless` names, refuse the rest."""
    for name in given:
        if name not in harmless:
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
    for name in given:
        warn(f"{name}= has no effect on {function}(), here or in R.")


def choose_adjustment(value: str, methods: tuple[str, ...], options: dict[str, Any]) -> str:
    """The adjustment, whose default is `methods[0]`. R lets its name and its value be cut short."""
    for name in ("p_adjust", "p_adj"):
        if name in options:
            if value != methods[0]:
                raise TypeError(f"{name} is short for p_adjust_method: give only one of them.")
            value = options.pop(name)
    return choose(value, methods, "p_adjust_method", partial=True)

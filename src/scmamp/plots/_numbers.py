"""Numbers as the plots write them."""

import math
import re

import numpy as np
from matplotlib.ticker import MaxNLocator

from scmamp._core.types import Floats


def format_chance(event: str, p: float) -> str:
    """``P(event) = 0.042``, with a bound in place of 0 or 1."""
    value = "< 0.001" if p < 0.001 else "> 0.999" if p > 0.999 else f"= {p:.3f}"
    return f"P({event}) {value}"


def format_p(p: float, alpha: float) -> str:
    """``<0.001``, or at least three decimals: as many as keep p on its own side of alpha."""
    digits = next((n for n in range(3, 17) if (round(float(p), n) > alpha) == (p > alpha)), 17)
    return "<0.001" if p < 0.001 else f"{p:.{digits}f}"


def format_values(values: Floats, step: float) -> list[str]:
    """Numbers in one format that tells apart those `step` apart: fixed, unless that is long."""
    last = math.floor(math.log10(step) + 1e-6)
    first = math.floor(math.log10(max(np.abs(values).max(), step)))
    fixed = [f"{value:z.{max(0, -last)}f}" for value in values]
    short = [f"{value:z.{max(0, first - last)}e}".replace("e+0", "e") for value in values]
    texts = fixed if max(map(len, fixed)) <= max(7, *map(len, short)) else short
    return [text.replace("-", "\N{MINUS SIGN}") for text in texts]


def format_each(values: Floats, texts: list[str]) -> list[str]:
    """The `texts`, unless one shows a value as 0 that is not: then three digits of each value."""
    shown = np.array([float(text.replace("\N{MINUS SIGN}", "-")) for text in texts])
    if not values[shown == 0].any():
        return texts
    return [format_short(value) for value in values]


def format_short(value: float) -> str:
    """Up to three significant digits, with a short exponent where one is needed."""
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:z.3g}").replace("-", "\N{MINUS SIGN}")


def round_ticks(values: Floats) -> Floats:
    """A few evenly spaced round numbers, whose range covers the values."""
    locator = MaxNLocator(5, steps=[1, 2, 5, 10])
    low, high = values.min(), values.max()
    margin = 0 if high - low > 1e-12 * abs(high) else abs(high) / 10 or 1
    # The locator takes any range below 1e-13 or so for an empty one.
    unit = 10.0 ** math.floor(math.log10(high - low + 2 * margin)) if high - low < 1e-9 else 1.0
    ticks = locator.tick_values((low - margin) / unit, (high + margin) / unit)
    return np.asarray(np.multiply(ticks, unit))

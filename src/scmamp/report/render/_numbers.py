"""Numbers as a report writes them."""

import math
import re
from collections.abc import Iterable

#: Below this, a p-value says no more than that it is tiny.
_SMALLEST_P = 1e-16
#: A statistic, a p-value or a negative effect size in a sentence, which is set as one unit.
FORMULA = re.compile(
    r"((?:(?:F\(\d+, \d+\)|\b[TpW]) [=<] \d[\d.]*(?:e-\d+)?|(?<= )-\d\.\d\d)(?=[,;)]| on | to )"
    r"|F\(\d+, \d+\)(?= is infinite))"
)
#: The exponent of a number such as ``5.9e-05``: its sign, and its digits.
EXPONENT = re.compile(r"e\+?(-?)0*(\d+)")


def p_value(p: float, alpha: float) -> str:
    """Three decimals, or two digits if small; more if those would cross `alpha`."""
    if p < _SMALLEST_P <= alpha:
        return f"<{_SMALLEST_P:g}"
    texts = (f"{p:.{n}e}" if p < 0.001 else f"{p:.{n + 2}f}" for n in range(1, 18))
    return next(text for text in texts if (float(text) <= alpha) == (p <= alpha))


def p_clause(p: float, alpha: float) -> str:
    """``p = 0.012``, or ``p < 0.001`` where that is enough to show the verdict."""
    if p < 0.001 <= alpha:
        return "p < 0.001"
    text = p_value(p, alpha)
    return f"p < {text[1:]}" if text.startswith("<") else f"p = {text}"


def chance(p: float, threshold: float) -> str:
    """A sampled probability, which is never written as 0 or 1 and never crosses `threshold`."""
    if math.isnan(p):
        return "n/a"
    if p < 0.001 or (p > 0.999 >= threshold):
        return "<0.001" if p < 0.001 else ">0.999"
    texts = (f"{p:.{n}f}" for n in range(3, 20))
    return next(text for text in texts if (float(text) >= threshold) == (p >= threshold))


def measurements(values: Iterable[float], digits: int) -> list[str]:
    """Values in the data's units: with common decimals, unless their sizes lie far apart."""
    values = list(values)
    finite = list(filter(math.isfinite, values))
    sizes = sorted(abs(value) for value in finite if value) or [1.0]
    largest, middle = sizes[-1], sizes[(len(sizes) - 1) // 2]
    spread = max(finite, default=0) - min(finite, default=0)
    if spread > 1e-11 * largest:  # Two digits of it show, however large the common part.
        digits = max(digits, 2 + _exponent(largest) - _exponent(min(spread, largest)))
    if not 1e-3 <= largest < 1e6 or largest > 100 * middle:
        return _written(values, f"z.{digits}g")
    decimals = max(0, digits - 1 - _exponent(largest), 1 - _exponent(middle))
    return _written(values, f"z.{decimals}f")


def fixed(values: Iterable[float]) -> list[str]:
    """Ranks and correlations, to two decimals."""
    return _written(values, "z.2f")


def _written(values: Iterable[float], layout: str) -> list[str]:
    return ["n/a" if math.isnan(value) else format(value, layout) for value in values]


def _exponent(size: float) -> int:
    return math.floor(math.log10(size))

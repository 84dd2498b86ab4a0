"""Numbers as R writes them."""

import math
import re
import sys
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

_NUMERAL = re.compile(r"\s*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)\s*", re.IGNORECASE)


def is_numeral(text: str) -> bool:
    """Whether R's ``as.numeric`` reads `text` as a decimal number or an infinity."""
    return _NUMERAL.fullmatch(text) is not None


def as_character(value: float) -> str:
    """A number as ``as.character`` and ``paste`` write it, to 15 significant digits."""
    return format_number(value, 15)


def format_numbers(values: Iterable[float], digits: int = 7) -> list[str]:
    """Numbers in one common format that shows each to `digits` significant digits.

    The notation is fixed unless scientific is narrower.
    """
    values = [float(value) for value in values]
    shapes = [_exponent_and_digits(value, digits) for value in values if math.isfinite(value)]
    decimals = max([0] + [needed - exponent - 1 for exponent, needed in shapes])
    mantissa = max([0] + [needed - 1 for _, needed in shapes])
    fixed = [_format(value, f".{decimals}f") for value in values]
    scientific = [_format(value, f".{mantissa}e") for value in values]
    return min(fixed, scientific, key=lambda texts: max(map(len, texts), default=0))


def format_number(value: float, digits: int = 7) -> str:
    """One number to at most `digits` significant digits."""
    return format_numbers([value], digits)[0]


def format_p_value(p: float) -> str:
    """``= 0.0155`` or ``< 2.2e-16``, as in the report of a test."""
    return "< 2.2e-16" if p < sys.float_info.epsilon else f"= {format_number(p, 4)}"


def format_p_values(p: Iterable[float], digits: int) -> list[str]:
    """P-values as R shows them together: large and small ones each in a common format."""
    values = np.array(list(p), dtype=float)
    texts = np.full(len(values), "-", dtype=object)
    tiny = values < sys.float_info.epsilon
    large = values >= 1e-4
    for chosen in (large, ~large & ~tiny & ~np.isnan(values)):
        texts[chosen] = format_numbers(values[chosen], digits)
    width = max(map(len, texts[values >= sys.float_info.epsilon]), default=math.inf)
    shown = max(1, digits - 2)
    if shown + 6 > width:
        shown = max(1, int(width) - 7)
    gap = "" if shown == 1 and not 6 < width < math.inf else " "
    texts[tiny] = f"<{gap}{format_number(sys.float_info.epsilon, shown)}"
    return list(texts)


def format_significant(value: float, digits: int) -> str:
    """``formatC(format = "fg")``: no exponent, and no digit before the point is lost."""
    if value == 0:
        return "0"
    rounded = Decimal(f"{value:.{digits}g}")
    whole = Decimal(value).adjusted() == rounded.adjusted() >= max(digits, 1)
    text = f"{value:.0f}" if whole else f"{rounded:f}"
    return text if abs(value) < 1e-4 else text.rjust(digits + 1)


def _exponent_and_digits(value: float, digits: int) -> tuple[int, int]:
    mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
    return int(exponent), max(1, len(mantissa.replace(".", "").rstrip("0")))


def _format(value: float, spec: str) -> str:
    if math.isnan(value):
        return "NA"
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return format(value + 0.0, spec)  # Adding zero turns -0.0 into 0.0.

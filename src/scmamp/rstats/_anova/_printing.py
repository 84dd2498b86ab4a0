"""Tables of an analysis of variance as R's console shows them."""

import math

import numpy as np
import pandas as pd

from scmamp._core.printing import format_grid, star_legend, stars
from scmamp._core.types import Floats
from scmamp._rlang.numbers import format_number, format_numbers, format_p_values


def format_anova(table: pd.DataFrame, digits: int) -> str:
    """A table of some of R's columns from ``Df`` to ``Pr(>F)``, with stars if it earns any."""
    columns, legend = [], []
    for name, column in table.items():
        values = column.to_numpy(dtype=float)
        present = ~np.isnan(values)
        cells = np.full(len(values), "", dtype=object)
        cells[present] = _cells(str(name), values[present], digits)
        if table.index[-1] == "Residuals" and not table["Df"].iloc[-1]:  # R divides 0 by 0.
            cells[:-1][~present[:-1]] = "NaN"
            cells[-1] = "NaN" if name == "Mean Sq" else cells[-1]
        columns.append([str(name), *cells])
        if name == "Pr(>F)" and (values < 0.1).any():
            marks = [stars(p) if shown else "" for p, shown in zip(values, present, strict=True)]
            columns.append(["", *(mark.ljust(max(map(len, marks))) for mark in marks)])
            legend = ["---", star_legend()]
    return "\n".join([format_grid(list(table.index), columns), *legend])


def format_terms(table: pd.DataFrame, coefficients: "pd.Series[float]", balanced: bool) -> str:
    """What R prints of a fit or a stratum: each term's sum of squares and degrees of freedom."""
    table = table if len(table) == 1 else table.drop("(Intercept)", errors="ignore")
    has_residuals = table.index[-1] == "Residuals"
    has_terms, sums = len(table) > has_residuals, table["Sum Sq"].to_numpy()
    squares = format_numbers(_zapped(sums, 7) if has_terms else sums)
    squares = [text.rjust(max(map(len, squares))) for text in squares]
    columns = list(zip(table.index, squares, map(format_number, table["Df"]), strict=True))
    lines = ["Terms:", format_grid(["Sum of Squares", "Deg. of Freedom"], columns), ""]
    if has_residuals:
        lines += [f"Residual standard error: {format_number(table['Mean Sq'].iloc[-1] ** 0.5)}"]
    if has_terms:
        if lost := int(coefficients.isna().sum()):
            lines += [f"{lost} out of {len(coefficients)} effects not estimable"]
        lines += [f"Estimated effects {'are balanced' if balanced else 'may be unbalanced'}"]
    return "\n".join(lines)


def format_call(formula: str, *, weighted: bool = False, keep_order: bool = False) -> str:
    formula = f"terms({formula}, keep.order = TRUE)" if keep_order else formula
    return f"aov(formula = {formula}, data = data{', weights = weights' * weighted})"


def omitted_lines(count: int) -> list[str]:
    return [f"{count} observation{'s' * (count > 1)} deleted due to missingness"] if count else []


def _cells(name: str, values: Floats, digits: int) -> list[str]:
    if name == "Pr(>F)":
        return format_p_values(values, digits - 1)
    if name == "F value":
        return format_numbers([round(value, digits - 1) for value in values.tolist()], digits)
    return format_numbers(values if name == "Df" else _zapped(values, digits), digits)


def _zapped(values: Floats, digits: int) -> list[float]:
    """R's ``zapsmall``: all values rounded to about `digits` digits of the largest."""
    largest = float(np.abs(values[np.isfinite(values)]).max(initial=0))
    decimals = math.floor(max(0, digits - math.log10(largest or 1)) + 0.5)
    return [round(value, decimals) for value in values.tolist()]

"""The forms of samples that only base R's tests take."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_flag
from scmamp._core.inputs import as_table
from scmamp._core.types import Floats, TableLike
from scmamp._core.vectors import as_pair, as_vector
from scmamp._designs.designs import Samples
from scmamp._designs.forms import read_samples
from scmamp._designs.formulas import crossed, read_formula, term_name
from scmamp._rlang.syntax import Call, operands


@dataclass(frozen=True, eq=False)
class OneOrTwo:
    """Samples that may still hold missing values."""

    x: Floats
    y: Floats | None
    paired: bool
    data_name: str
    #: The two groups of a formula, and its response.
    levels: tuple[Any, ...] = ()
    response: str = ""

    def observed(self) -> tuple[Floats, Floats | None]:
        """The two independent samples, or one sample or the pairs' differences and None."""
        if self.y is None:
            return _present(self.x, "values of x"), None
        if self.paired:
            return _present(self.x - self.y, "pairs"), None
        return _present(self.x, "values of x"), _present(self.y, "values of y")


def read_one_or_two(
    x: Any,
    y: Any,
    paired: bool,
    data: TableLike | None,
    options: dict[str, Any],
    *,
    infinite: bool = False,
) -> OneOrTwo:
    """Samples from vectors or from a formula. Takes its keys from `options`."""
    paired = as_flag(paired, "paired")
    if x is None and "formula" in options:
        x = options.pop("formula")
    if isinstance(x, str):
        if y is not None and data is not None:
            raise TypeError("A formula names the samples itself: leave out y.")
        return _from_formula(x, y if data is None else data, options, paired, infinite)
    if data is not None:
        raise TypeError("data= is for a formula. Pass one as x, or the samples without data=.")
    x, y, sample = cells_of(x, "x"), cells_of(y, "y"), partial(as_vector, infinite=infinite)
    if y is None:
        if paired:
            raise ValueError("paired=True needs the second sample, y.")
        return OneOrTwo(sample(x, "x"), None, False, "x")
    first, second = as_pair(x, y) if paired else (sample(x, "x"), sample(y, "y"))
    return OneOrTwo(first, second, paired, "x and y")


def cells_of(x: Any, name: str) -> Any:
    """A matrix as one sample, column by column, as R takes it. Anything else stays as it is."""
    if len(getattr(x, "shape", ())) != 2 or (isinstance(x, pd.DataFrame) and x.shape[1] == 1):
        return x
    values = as_table(x, name, min_rows=1, min_columns=1, infinite=True).values
    if min(values.shape) > 1:
        warn(
            f"{name} is a table of {len(values)} x {values.shape[1]}. As in R, all its cells count "
            "as one sample, and its columns are not compared. To test a column, pass it alone."
        )
    return values.ravel(order="F")


def read_crossed(
    x: Any, g: Any, data: TableLike | None, options: dict[str, Any], *operators: str
) -> Samples:
    """As `read_samples`, but a formula may join factors by `operators`. Their cells are groups."""
    if x is None and "formula" in options:
        x = options.pop("formula")
    if not isinstance(x, str) or (g is not None and data is not None):
        return read_samples(x, g, data, options)
    formula = read_formula(x, g if data is None else data, options, "y ~ g")
    response, right = formula.terms
    terms = list(dict.fromkeys(operands(right, *operators)))
    if any(len(operands(term, "+")) > 1 for term in terms):
        raise ValueError(f"This test is for crossed factors, but {x!r} adds some: write * for +.")
    factors = [formula.factor(term) for term in terms]
    groups = crossed(factors, ".") if len(factors) > 1 else factors[0]
    values = as_vector(formula.column(response), term_name(response))
    return Samples(values, groups, "formula", formula.names)


def require_spread(samples: Samples, test: str) -> None:
    if (single := samples.sizes < 2).any():
        raise ValueError(
            f"{test} needs at least 2 values in each group, to estimate its variance. "
            f"These have only one: {listing(samples.levels[single])}."
        )


def _from_formula(
    text: str, data: TableLike | None, options: dict[str, Any], paired: bool, infinite: bool
) -> OneOrTwo:
    formula = read_formula(text, data, options, "y ~ g", "y ~ 1", "Pair(x, y) ~ 1")
    response, name = formula.terms[0], formula.names[0]
    match formula.terms:
        case [Call("Pair", (_, _) as pair), 1]:
            first, second = (as_vector(formula.column(term), term_name(term)) for term in pair)
            return OneOrTwo(first, second, True, name)
    if paired:
        raise ValueError(
            "paired=True cannot tell from this formula which values belong together. "
            'Pass the two samples, or write "Pair(x, y) ~ 1".'
        )
    if formula.terms[1] == 1:
        values = as_vector(formula.column(response), name, infinite=infinite)
        return OneOrTwo(values, None, False, name)
    samples = read_samples(text, None, formula.frame, {}).observed()
    if len(samples.levels) != 2:
        raise ValueError(
            f"{formula.names[1]} must have exactly 2 groups, but has {listing(samples.levels)}. "
            "Choose two with subset=."
        )
    samples.groups.check_order("the sign of the difference")
    first, second = (samples if infinite else samples.finite()).split()
    return OneOrTwo(first, second, False, samples.data_name, tuple(samples.levels), name)


def _present(values: Floats, what: str) -> Floats:
    missing = np.isnan(values)
    if missing.all():
        raise ValueError(f"There are no {what} to test, apart from missing ones.")
    if missing.any():
        positions = listing(np.flatnonzero(missing) + 1)
        warn(f"Dropped {missing.sum()} of {len(values)} {what} as missing, at {positions}.")
    return values[~missing]

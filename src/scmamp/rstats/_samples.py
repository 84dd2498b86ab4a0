"""The one or two samples of ``wilcox.test`` and ``t.test``."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_flag
from scmamp._core.types import Floats, TableLike
from scmamp._core.vectors import as_pair, as_vector
from scmamp._designs.forms import read_samples
from scmamp._designs.formulas import read_formula, term_name
from scmamp._rlang.syntax import Call


@dataclass(frozen=True, eq=False)
class OneOrTwo:
    """Samples that may still hold missing values."""

    x: Floats
    y: Floats | None
    paired: bool
    data_name: str
    #: The two groups of a formula.
    levels: tuple[Any, ...] = ()

    def observed(self) -> tuple[Floats, Floats | None]:
        """The two independent samples, or one sample or the pairs' differences and None."""
        if self.y is None:
            return _present(self.x, "values of x"), None
        if self.paired:
            return _present(self.x - self.y, "pairs"), None
        return _present(self.x, "values of x"), _present(self.y, "values of y")


def read_one_or_two(
    x: Any, y: Any, paired: bool, data: TableLike | None, options: dict[str, Any]
) -> OneOrTwo:
    """Samples from vectors or from a formula. Takes its keys from `options`."""
    paired = as_flag(paired, "paired")
    if x is None and "formula" in options:
        x = options.pop("formula")
    if isinstance(x, str):
        if y is not None and data is not None:
            raise TypeError("A formula names the samples itself: leave out y.")
        return _from_formula(x, y if data is None else data, options.pop("subset", None), paired)
    if data is not None:
        raise TypeError("data= is for a formula. Pass one as x, or the samples without data=.")
    if y is None:
        if paired:
            raise ValueError("paired=True needs the second sample, y.")
        return OneOrTwo(as_vector(x, "x"), None, False, "x")
    first, second = as_pair(x, y) if paired else (as_vector(x, "x"), as_vector(y, "y"))
    return OneOrTwo(first, second, paired, "x and y")


def _from_formula(text: str, data: TableLike | None, subset: Any, paired: bool) -> OneOrTwo:
    formula = read_formula(text, data, subset, "y ~ g", "y ~ 1", "Pair(x, y) ~ 1")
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
        return OneOrTwo(as_vector(formula.column(response), name), None, False, name)
    samples = read_samples(text, None, formula.frame, {}).observed()
    if len(samples.levels) != 2:
        raise ValueError(
            f"{formula.names[1]} must have exactly 2 groups, but has {listing(samples.levels)}. "
            "Choose two with subset=."
        )
    samples.groups.check_order("the sign of the difference")
    first, second = samples.split()
    return OneOrTwo(first, second, False, samples.data_name, tuple(samples.levels))


def _present(values: Floats, what: str) -> Floats:
    missing = np.isnan(values)
    if missing.all():
        raise ValueError(f"There are no {what} to test, apart from missing ones.")
    if missing.any():
        positions = listing(np.flatnonzero(missing) + 1)
        warn(f"Dropped {missing.sum()} of {len(values)} {what} as missing, at {positions}.")
    return values[~missing]

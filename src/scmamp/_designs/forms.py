"""Samples and blocks, read from each form of input that R's tests take.

A value can be infinite, which is all the same to a test of ranks. Any other calls `Samples.finite`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeGuard

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.inputs import as_frame, as_results
from scmamp._core.results import Result
from scmamp._core.types import Floats, TableLike
from scmamp._core.vectors import as_vector
from scmamp._designs.designs import Blocks, Cells, Form, Samples, name_cells, require_two
from scmamp._designs.factors import Factor, as_factor
from scmamp._designs.formulas import read_formula
from scmamp._differences.pmcmrplus import MISSING_RUNS

#: R's name for the column of a fit's data that holds its weights.
WEIGHTS = "(weights)"


@dataclass(frozen=True, eq=False)
class LongForm:
    """Parallel vectors: the values, and one or two factors."""

    values: Floats
    factors: list[Factor]
    form: Form
    names: list[str]


class Fit(Protocol):
    """What `scmamp.rstats.aov` returns."""

    @property
    def formula(self) -> str: ...
    @property
    def data(self) -> pd.DataFrame: ...


def is_fit(value: object) -> TypeGuard[Fit]:
    return isinstance(value, Result) and hasattr(value, "formula") and hasattr(value, "data")


def unweighted(fit: Fit) -> tuple[str, pd.DataFrame]:
    """The formula and the data of a fit, for a test that has no use for weights."""
    if WEIGHTS in fit.data:
        warn("The fit has weights. As in R, this test ignores them and counts every row once.")
    return fit.formula, fit.data


def read_samples(x: Any, g: Any, data: TableLike | None, options: dict[str, Any]) -> Samples:
    """Samples in any of their forms, such as a formula or a list. Takes its keys from `options`."""
    if is_fit(x):
        if g is not None or data is not None:
            raise TypeError("A fit holds its own data. Pass the test's options by name.")
        if len(getattr(x, "xlevels", ())) != 1:
            raise ValueError(
                f"This test compares the groups of one factor, but the fit is of {x.formula}. "
                "rstats.TukeyHSD takes a fit with blocks or further factors."
            )
        x, data = unweighted(x)
    long = read_long_form({"x": x, "g": g}, data, options)
    if long is not None:
        return Samples(long.values, long.factors[0], long.form, long.names)
    if hasattr(x, "columns") or (isinstance(x, np.ndarray) and x.ndim == 2):
        x = dict(as_frame(x, "x").items())
    elif isinstance(x, pd.Series) and x.dtype == object:
        x = dict(as_frame(x.to_frame().T, "x").iloc[0].items())
    elif isinstance(x, Iterable) and not isinstance(x, Mapping):
        x = dict(enumerate(x, 1))
    if not isinstance(x, Mapping) or any(np.isscalar(sample) for sample in x.values()):
        raise TypeError(
            "Pass the values x with their groups g; or a table, dict or list of samples; "
            'or a formula such as "y ~ g" with data=.'
        )
    levels = pd.Index(list(x), tupleize_cols=False)
    require_two(levels, "samples")
    samples = [as_vector(cells, f"Sample {quote(n)}", infinite=True) for n, cells in x.items()]
    empty = [name for name, sample in zip(x, samples, strict=True) if np.isnan(sample).all()]
    if empty:
        raise ValueError(f"Every sample needs a value. Fill or leave out: {listing(empty)}.")
    codes = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    return Samples(np.concatenate(samples), Factor(codes, levels), "table", ["x"])


def read_blocks(
    y: Any, groups: Any, blocks: Any, data: TableLike | None, options: dict[str, Any]
) -> Blocks:
    """A design from a table, vectors or a formula. Takes its keys from `options`."""
    long = read_long_form({"y": y, "groups": groups, "blocks": blocks}, data, options)
    if long is not None:
        return _tabulate(long)
    table = as_results(y, "y", infinite=True)
    if isinstance(table.columns.dtype, pd.StringDtype):  # Inferring the type again is slow.
        levels = table.columns.rename(None)
    else:
        levels = pd.Index(table.columns.tolist(), tupleize_cols=False)
    columns = Factor(np.arange(len(levels)), levels)
    return Blocks(table.values, table.rows, columns, "table", ["y"], [])


def read_cells(
    y: Any, groups: Any, blocks: Any, data: TableLike | None, options: dict[str, Any]
) -> Cells:
    """As `read_blocks`, but vectors can hold several values of a group in a block."""
    long = read_long_form({"y": y, "groups": groups, "blocks": blocks}, data, options)
    if long is None:
        table = read_blocks(y, None, None, None, {}).complete()
        columns, rows = np.indices(table.values.T.shape).reshape(2, -1)
        factors = Factor(columns, table.levels), Factor(rows, table.block_levels())
        return Cells(table.values.T.ravel(), *factors, "table", table.names)
    groups, blocks = _labelled(long)
    keep = ~np.isnan(long.values)
    counts = np.zeros((len(blocks.levels), len(groups.levels)), dtype=int)
    np.add.at(counts, (blocks.codes[keep], groups.codes[keep]), 1)
    if not counts.all():
        empty = name_cells(np.argwhere(counts == 0).tolist(), blocks.levels, groups.levels)
        raise ValueError(
            f"This test needs every group in every block, but there is no value for {empty}. "
            "Add the values, or leave out those blocks."
        )
    if not keep.all():
        MISSING_RUNS.note()
        warn(f"Dropped {(~keep).sum()} of {len(keep)} values as missing.")
    return Cells(long.values[keep], groups[keep], blocks[keep], long.form, long.names)


def read_long_form(
    arguments: dict[str, Any], data: TableLike | None, options: dict[str, Any]
) -> LongForm | None:
    """The vectors of a call, or of its formula. None if the first argument stands alone."""
    names, (first, *others) = list(arguments), arguments.values()
    if first is None and "formula" in options:
        first = options.pop("formula")
    form: Form = "vectors"
    if isinstance(first, str):
        if data is None:  # As in R, the data can follow the formula.
            data, others[0] = others[0], None
        shape = "y ~ g | b" if len(others) == 2 else "y ~ g"
        formula = read_formula(first, data, options, shape)
        if any(other is not None for other in others):
            raise TypeError(f"A formula names the groups itself: leave out {listing(names[1:])}.")
        form, names = "formula", formula.names
        first, *others = map(formula.column, formula.terms)
    elif first is None or data is not None:
        raise TypeError(f"Pass the values as {names[0]}, or a formula together with data=.")
    elif all(other is None for other in others):
        return None
    elif isinstance(first, Mapping) or getattr(first, "shape", ())[1:] > (1,):
        raise TypeError(f"{names[0]} is a table, so leave out {listing(names[1:])}.")
    values = as_vector(first, names[0], infinite=True)
    factors = [as_factor(labels, name) for labels, name in zip(others, names[1:], strict=True)]
    lengths = [len(values), *(len(factor.codes) for factor in factors)]
    if len(set(lengths)) > 1:
        raise ValueError(f"{listing(names)} must have one length, but have {listing(lengths)}.")
    return LongForm(values, factors, form, names)


def _labelled(long: LongForm) -> tuple[Factor, Factor]:
    """The groups and the blocks, without unused levels. Every value must have both."""
    for factor, name in zip(long.factors, long.names[1:], strict=True):
        if (factor.codes < 0).any():
            raise ValueError(
                f"{name} has no label at position {np.argmin(factor.codes) + 1}. "
                "Label that value or leave it out."
            )
    groups, blocks = (factor[factor.codes >= 0] for factor in long.factors)
    require_two(groups.levels, "groups")
    require_two(blocks.levels, "blocks")
    return groups, blocks


def _tabulate(long: LongForm) -> Blocks:
    groups, blocks = _labelled(long)
    shape = len(blocks.levels), len(groups.levels)
    cells = np.ravel_multi_index((blocks.codes, groups.codes), shape)
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    if (counts > 1).any():
        repeated = name_cells(np.argwhere(counts > 1).tolist(), blocks.levels, groups.levels)
        raise ValueError(
            f"A group can have one value in a block, but there are several for {repeated}. "
            "Average repeated runs first."
        )
    values = np.full(shape, np.nan)
    values.flat[cells] = long.values
    columns = replace(groups, codes=np.arange(shape[1]))
    absent = np.argwhere(counts == 0).tolist()
    shuffled = bool((np.diff(cells[np.argsort(blocks.codes, kind="stable")]) < 0).any())
    return Blocks(values, blocks.levels, columns, long.form, long.names, absent, shuffled)

"""Independent samples and blocked designs, from each form of input that R's tests take."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from scmamp._core.alerts import listing, quote, warn
from scmamp._core.differences.common import INCOMPLETE_DROPPED
from scmamp._core.factors import Factor, as_factor
from scmamp._core.families import Family
from scmamp._core.formulas import read_formula
from scmamp._core.inputs import as_frame, as_results, as_vector
from scmamp._core.types import Column, Floats, TableLike

#: A table or a collection of samples; parallel vectors; or a formula with its data.
Form = Literal["table", "vectors", "formula"]


@dataclass(frozen=True, eq=False)
class Samples:
    """Values with the group of each. Either can be missing until `observed` is called."""

    values: Floats
    groups: Factor
    form: Form
    names: list[str]

    @property
    def levels(self) -> pd.Index:
        return self.groups.levels

    @property
    def data_name(self) -> str:
        return (" by " if self.form == "formula" else " and ").join(self.names)

    @property
    def sizes(self) -> Floats:
        return np.bincount(self.groups.codes).astype(float)

    def observed(self) -> "Samples":
        """Without missing values and empty groups, of which a warning tells."""
        keep = ~np.isnan(self.values) & (self.groups.codes >= 0)
        groups = self.groups[keep]
        _require_two(groups.levels, "groups with data")
        if not keep.all():
            codes = np.unique(self.groups.codes[~keep])
            where = listing(self.levels[code] if code >= 0 else "<no label>" for code in codes)
            warn(f"Dropped {(~keep).sum()} of {len(keep)} values as missing, in groups {where}.")
        return replace(self, values=self.values[keep], groups=groups)

    def led_by(self, control: Column | None) -> "Samples":
        return replace(self, groups=self.groups.led_by(control))

    def all_pairs(self) -> Family:
        self.groups.check_order()
        return Family.all_pairs(self.levels)

    def split(self) -> list[Floats]:
        """The values of each group, in their order."""
        order = np.argsort(self.groups.codes, kind="stable")
        starts = np.searchsorted(self.groups.codes[order], np.arange(len(self.levels)))
        return np.split(self.values[order], starts)[1:]

    def model(self) -> pd.DataFrame:
        return _model({"x": self.values, "g": self.groups.categorical()})


@dataclass(frozen=True, eq=False)
class Blocks:
    """A table of blocks by groups, in which NaN is a missing value or an absent cell."""

    values: Floats
    blocks: pd.Index
    #: The factor of the table's columns.
    groups: Factor
    form: Form
    names: list[str]
    #: Row and column of each cell that long-form input has no entry for.
    absent: list[list[int]]

    @property
    def levels(self) -> pd.Index:
        return self.groups.levels

    @property
    def data_name(self) -> str:
        return "y, groups and blocks" if self.form == "vectors" else " and ".join(self.names)

    @property
    def spaced_name(self) -> str:
        """`data_name` as Page's and the Skillings-Mack test spell it."""
        return "y , groups and blocks" if self.form == "vectors" else self.data_name

    def all_pairs(self) -> Family:
        self.groups.check_order()
        return Family.all_pairs(self.levels)

    def complete(self, *, r_drops_too: bool = False) -> "Blocks":
        """Without the blocks that hold a missing value. An absent cell is an error."""
        self.require_every_cell()
        dropped = np.isnan(self.values).any(axis=1)
        if not dropped.any():
            return self
        count, total, names = int(dropped.sum()), len(dropped), listing(self.blocks[dropped])
        if total - count < 2:
            raise ValueError(
                f"Only {total - count} of {total} blocks have no missing value, and at least 2 "
                f"are needed. Incomplete: {names}. skillingsMackTest takes incomplete blocks."
            )
        if not r_drops_too:
            INCOMPLETE_DROPPED.note()
        warn(f"Dropped {count} of {total} blocks with missing values: {names}.")
        return replace(self, values=self.values[~dropped], blocks=self.blocks[~dropped])

    def require_every_cell(self) -> None:
        if self.absent:
            raise ValueError(
                "This test needs every group in every block, but there is no value for "
                f"{_cells(self.absent, self.blocks, self.levels)}. Add the values, leave out "
                "those blocks, or use skillingsMackTest."
            )

    def led_by(self, control: Column | None) -> "Blocks":
        groups = self.groups.led_by(control)
        values = self.values[:, np.argsort(groups.codes)]
        return replace(self, values=values, groups=replace(groups, codes=np.sort(groups.codes)))

    def block_levels(self) -> pd.Index:
        """The blocks' labels, or numbers from 1 if the labels cannot tell them apart."""
        labels = self.blocks
        unnamed = self.form == "table" and labels.equals(pd.RangeIndex(len(labels)))
        if unnamed or labels.nlevels > 1 or labels.hasnans or not labels.is_unique:
            return pd.RangeIndex(1, len(labels) + 1)
        return pd.Index(labels.tolist()) if isinstance(labels, pd.CategoricalIndex) else labels

    def model(self) -> pd.DataFrame:
        """The values that are present, in long form, group by group."""
        present = ~np.isnan(self.values.T)
        columns, rows = np.nonzero(present)
        groups, blocks = Factor(columns, self.levels), Factor(rows, self.block_levels())
        return _model(
            {"x": self.values.T[present], "g": groups.categorical(), "b": blocks.categorical()}
        )


@dataclass(frozen=True, eq=False)
class LongForm:
    """Parallel vectors: the values, and one or two factors."""

    values: Floats
    factors: list[Factor]
    form: Form
    names: list[str]


def read_samples(x: Any, g: Any, data: TableLike, options: dict[str, Any]) -> Samples:
    """Samples from vectors, a formula, or a table, dict or list. Takes its keys from `options`."""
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
    _require_two(levels, "samples")
    samples = [as_vector(sample, f"Sample {quote(name)}") for name, sample in x.items()]
    empty = [name for name, sample in zip(x, samples, strict=True) if np.isnan(sample).all()]
    if empty:
        raise ValueError(f"Every sample needs a value. Fill or leave out: {listing(empty)}.")
    codes = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    return Samples(np.concatenate(samples), Factor(codes, levels), "table", ["x"])


def read_blocks(
    y: Any, groups: Any, blocks: Any, data: TableLike, options: dict[str, Any]
) -> Blocks:
    """A design from a table, vectors or a formula. Takes its keys from `options`."""
    long = read_long_form({"y": y, "groups": groups, "blocks": blocks}, data, options)
    if long is not None:
        return _tabulate(long)
    table = as_results(y, "y")
    levels = pd.Index(table.columns.tolist(), tupleize_cols=False)
    columns = Factor(np.arange(len(levels)), levels)
    return Blocks(table.values, table.rows, columns, "table", ["y"], [])


def read_long_form(
    arguments: dict[str, Any], data: TableLike, options: dict[str, Any]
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
        formula = read_formula(first, data, options.pop("subset", None), shape)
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
    values = as_vector(first, names[0])
    factors = [as_factor(labels, name) for labels, name in zip(others, names[1:], strict=True)]
    lengths = [len(values), *(len(factor.codes) for factor in factors)]
    if len(set(lengths)) > 1:
        raise ValueError(f"{listing(names)} must have one length, but have {listing(lengths)}.")
    return LongForm(values, factors, form, names)


def _tabulate(long: LongForm) -> Blocks:
    for factor, name in zip(long.factors, long.names[1:], strict=True):
        if (factor.codes < 0).any():
            raise ValueError(
                f"{name} has no label at position {np.argmin(factor.codes) + 1}. "
                "Label that value or leave it out."
            )
    groups, blocks = (factor[factor.codes >= 0] for factor in long.factors)
    _require_two(groups.levels, "groups")
    _require_two(blocks.levels, "blocks")
    shape = len(blocks.levels), len(groups.levels)
    cells = np.ravel_multi_index((blocks.codes, groups.codes), shape)
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    if (counts > 1).any():
        repeated = _cells(np.argwhere(counts > 1).tolist(), blocks.levels, groups.levels)
        raise ValueError(
            f"A group can have one value in a block, but there are several for {repeated}. "
            "Average repeated runs first."
        )
    values = np.full(shape, np.nan)
    values.flat[cells] = long.values
    columns = replace(groups, codes=np.arange(shape[1]))
    absent = np.argwhere(counts == 0).tolist()
    return Blocks(values, blocks.levels, columns, long.form, long.names, absent)


def _cells(cells: list[list[int]], blocks: pd.Index, groups: pd.Index) -> str:
    shown = ", ".join(f"{quote(groups[j])} in block {quote(blocks[i])}" for i, j in cells[:10])
    return shown if len(cells) <= 10 else f"{shown} and {len(cells) - 10} more"


def _require_two(levels: pd.Index, what: str) -> None:
    if len(levels) < 2:
        raise ValueError(f"At least 2 {what} are needed, but the input has {len(levels)}.")


def _model(columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(columns["x"]) + 1), copy=False)

"""Independent samples and blocked designs."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.cells import INFINITE_REMEDY
from scmamp._core.types import Column, Floats, Ints
from scmamp._designs.factors import Factor
from scmamp._designs.families import Family
from scmamp._differences.common import INCOMPLETE_DROPPED
from scmamp._differences.pmcmrplus import INFINITE_VALUES
from scmamp._kernels.blocked import Ranking, rank_blocks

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
        require_two(groups.levels, "groups with data")
        if not keep.all():
            codes = np.unique(self.groups.codes[~keep])
            where = listing(self.levels[code] if code >= 0 else "<no label>" for code in codes)
            warn(f"Dropped {(~keep).sum()} of {len(keep)} values as missing, in groups {where}.")
        return replace(self, values=self.values[keep], groups=groups)

    def finite(self) -> "Samples":
        """These samples, for a test that needs more than the order of their values."""
        if (infinite := np.isinf(self.values)).any():
            group = self.levels[self.groups.codes[infinite.argmax()]]
            raise ValueError(
                f"Sample {quote(group)} has an infinite value, which this test cannot take. "
                f"{INFINITE_REMEDY}"
            )
        return self

    def with_control_first(self, control: Column | None) -> "Samples":
        return replace(self, groups=self.groups.with_control_first(control))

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
    #: Whether long-form input lists the groups of some block in another order than the levels'.
    shuffled: bool = False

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

    def quade_ranking(self) -> Ranking:
        if np.isinf(self.values[(self.values == self.values[:, :1]).all(axis=1)]).any():
            INFINITE_VALUES.note()  # R finds no range for a block of equal infinities.
        return rank_blocks(self.values, "quade")

    def require_every_cell(self) -> None:
        if self.absent:
            raise ValueError(
                "This test needs every group in every block, but there is no value for "
                f"{name_cells(self.absent, self.blocks, self.levels)}. Add the values, leave out "
                "those blocks, or use skillingsMackTest."
            )

    def with_control_first(self, control: Column | None) -> "Blocks":
        groups = self.groups.with_control_first(control)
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
class Cells:
    """A blocked design that has one or more values of every group in every block."""

    values: Floats
    groups: Factor
    blocks: Factor
    form: Form
    names: list[str]

    @property
    def levels(self) -> pd.Index:
        return self.groups.levels

    @property
    def data_name(self) -> str:
        return "y, groups and blocks" if self.form == "vectors" else " and ".join(self.names)

    def by_block(self) -> list[tuple[Floats, Ints]]:
        """The values of each block, and the code of each value's group."""
        order = np.argsort(self.blocks.codes, kind="stable")
        starts = np.cumsum(np.bincount(self.blocks.codes))[:-1]
        return [(self.values[part], self.groups.codes[part]) for part in np.split(order, starts)]

    def model(self) -> pd.DataFrame:
        groups, blocks = self.groups.categorical(), self.blocks.categorical()
        return _model({"x": self.values, "g": groups, "b": blocks})


def name_cells(cells: list[list[int]], blocks: pd.Index, groups: pd.Index) -> str:
    return listing(
        cells, spell=lambda at: f"{quote(groups[at[1]])} in block {quote(blocks[at[0]])}"
    )


def require_two(levels: pd.Index, what: str) -> None:
    if len(levels) < 2:
        raise ValueError(f"At least 2 {what} are needed, but the input has {len(levels)}.")


def _model(columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(columns["x"]) + 1), copy=False)

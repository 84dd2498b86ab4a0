"""A table's algorithm columns, and its rows split into groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core.columns import as_list, column_positions
from scmamp._core.grouping import first_rows, group_codes
from scmamp._core.inputs import Table, as_frame, as_results
from scmamp._core.types import Bools, Columns, Floats, Ints, TableLike

_NO_LABELS = pd.DataFrame(index=[0])


@dataclass(frozen=True, eq=False)
class Selection:
    """The columns that `algorithms` and `group_by` choose from a frame."""

    frame: pd.DataFrame
    algorithms: list[int]
    group_by: list[int]

    @classmethod
    def of(
        cls, data: TableLike, algorithms: Columns | None, group_by: Columns | None
    ) -> "Selection":
        frame = with_group_columns(as_frame(data), group_by)
        groups = [] if group_by is None else column_positions(frame.columns, group_by, "group_by")
        if algorithms is None:
            return cls(frame, [j for j in range(frame.shape[1]) if j not in groups], groups)
        chosen = column_positions(frame.columns, algorithms, "algorithms")
        if both := sorted(set(chosen) & set(groups)):
            raise ValueError(f"algorithms and group_by both name {listing(frame.columns[both])}.")
        return cls(frame, chosen, groups)

    def table(self, *, infinite: bool = False) -> Table:
        """The algorithms' results."""
        everything = self.algorithms == list(range(self.frame.shape[1]))
        frame = self.frame if everything else self.frame.iloc[:, self.algorithms]
        return as_results(frame, infinite=infinite)

    def groups(self, kept: Bools | None = None) -> "Groups":
        """The groups in order of first appearance, with their rows among those `kept`."""
        if not self.group_by:
            return Groups(_NO_LABELS, [np.arange(len(self.frame) if kept is None else kept.sum())])
        keys = self.frame.iloc[:, self.group_by]
        if (unlabelled := keys.isna().to_numpy().any(axis=1)).any():
            raise ValueError(
                f"group_by has no value in rows {listing(keys.index[unlabelled])}. "
                "Fill them in or leave them out."
            )
        codes = group_codes([column for _, column in keys.items()], len(keys))
        labels = keys.iloc[first_rows(codes)].reset_index(drop=True)
        codes = codes if kept is None else codes[kept]
        sizes = np.bincount(codes, minlength=len(labels))
        if sizes.min() < 2:
            raise ValueError(
                f"Each group needs at least 2 usable rows, but "
                f"{labels.iloc[[int(sizes.argmin())]].to_dict('records')[0]} has {sizes.min()}."
            )
        return Groups(labels, np.split(codes.argsort(kind="stable"), sizes.cumsum()[:-1]))


@dataclass(frozen=True, eq=False)
class Groups:
    """A row of labels for each group, and the positions of its rows."""

    labels: pd.DataFrame
    rows: list[Ints]

    def beside(self, values: Floats, columns: pd.Index) -> pd.DataFrame:
        """The labels, then one row of `values` for each group."""
        return self._marked(pd.concat([self.labels, pd.DataFrame(values, columns=columns)], axis=1))

    def stacked(self, matrices: Floats, columns: pd.Index) -> pd.DataFrame:
        """A k x k matrix for each group, under the row index (groups..., algorithm)."""
        levels = [column.repeat(len(columns)) for _, column in self.labels.items()]
        index = pd.MultiIndex.from_arrays(
            [*levels, np.tile(columns, len(self.rows))], names=[*self.labels.columns, None]
        )
        return self._marked(pd.DataFrame(matrices.reshape(-1, len(columns)), index, columns))

    def _marked(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Name the group columns, so that the plots can tell them from algorithms."""
        frame.attrs["group_by"] = list(self.labels.columns)
        return frame


def with_group_columns(frame: pd.DataFrame, group_by: Columns | None) -> pd.DataFrame:
    """The frame with the index levels that `group_by` names added as its last columns."""
    wanted = as_list(group_by)
    levels = [n for n in frame.index.names if isinstance(n, str) and n in wanted and n not in frame]
    return frame.assign(**{n: frame.index.get_level_values(n) for n in levels}) if levels else frame

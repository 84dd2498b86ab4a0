"""The row and column names that a table or vector would have in R."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.inputs import as_frame, is_numbered, is_vector
from scmamp._core.types import TableLike
from scmamp._differences import tables as differences


def labelled(table: TableLike) -> tuple[pd.DataFrame, pd.Index | None, pd.Index | None]:
    """A table with the row and column names that it would have in R. A matrix may have none."""
    if is_vector(table):
        differences.LATEX_LAYOUT.note()
        frame = as_row(table)
        return frame, None, frame.columns if isinstance(table, pd.Series) else None
    frame = as_frame(table, "table")
    if frame.shape[1] == 0:
        raise ValueError("table has no columns.")
    if frame.empty:
        differences.LATEX_LAYOUT.note()
    if isinstance(table, np.ndarray | list | tuple):
        return frame, None, None
    if not is_unlabelled(frame.index):
        return frame, frame.index, frame.columns
    if len(frame) == 1 and all(dtype.kind == "f" for dtype in frame.dtypes):
        return frame, None, frame.columns  # R's 1 x k matrices, such as postHocTest's summary.
    return frame, pd.RangeIndex(1, len(frame) + 1), frame.columns


def label_text(label: object) -> str:
    """A row's or column's name, with the levels of a MultiIndex side by side."""
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def as_row(vector: Any) -> pd.DataFrame:
    return pd.Series(vector).to_frame(0).T


def is_unlabelled(index: pd.Index) -> bool:
    return is_numbered(index) and index.name is None


def text_columns(frame: pd.DataFrame) -> list[int]:
    """The positions of the columns that hold anything but numbers."""
    doubtful = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind not in "fiu"]
    return [j for j in doubtful if frame.iloc[:, j].infer_objects().dtype.kind not in "fiu"]

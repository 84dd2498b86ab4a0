"""The labels of rows, held as codes so that a million of them group quickly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmamp._core.grouping import combined, first_rows
from scmamp._core.types import Ints
from scmamp.tables.read._raw import FOOT, RawTable, Unreadable, distinct

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0)?")


@dataclass(frozen=True, eq=False)
class Key:
    """Each row's index among the distinct labels, which are in order of appearance."""

    codes: Ints
    labels: pd.Index


def read_key(raw: RawTable, columns: Sequence[int]) -> Key:
    """The labels in some columns. Those of several columns are joined by `` / ``."""
    parts = [_part(raw, j) for j in columns]
    name = " / ".join(raw.names[j] for j in columns if raw.names[j]) or None
    if len(parts) == 1:
        return Key(parts[0].codes, parts[0].labels.rename(name))
    codes = combined([part.codes for part in parts])
    rows = first_rows(codes)
    pieces = zip(*(part.labels[part.codes[rows]].tolist() for part in parts), strict=True)
    return Key(codes, pd.Index([" / ".join(map(str, piece)) for piece in pieces], name=name))


def _part(raw: RawTable, column: int) -> Key:
    codes, texts = distinct(raw.columns[column])
    if column in raw.originals:
        labels = [raw.originals[column][text] for text in texts]
        return Key(codes, pd.Index(labels, tupleize_cols=False))
    if "" in texts:
        empty = codes == texts.index("")
        place = raw.place(int(np.argmax(empty)))
        # Among the rows, an empty label may stand for the one above, and its row must not be lost.
        labelled = np.flatnonzero(~empty)
        above_foot = labelled[: -min(FOOT, len(labelled) // 4) or None]
        at_edges = len(above_foot) > 1 and not empty[above_foot[0] : above_foot[-1]].any()
        raise Unreadable(
            f"The label in {place}, {raw.title(column)} is empty. Fill it in, or leave out the "
            "row.",
            raw.keeping(column, "!is.na({name})") if at_edges else None,
        )
    if all(map(_WHOLE.fullmatch, texts)):
        merged, numbers = pd.factorize(np.array([int(text.removesuffix(".0")) for text in texts]))
        return Key(merged[codes], pd.Index(numbers))
    return Key(codes, pd.Index(texts))

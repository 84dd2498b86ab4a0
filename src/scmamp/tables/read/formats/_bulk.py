"""The quick way through a long text table in which every line is a full row."""

import io
import re
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from scmamp.tables.read._numbers import is_number
from scmamp.tables.read._raw import Cells, RawTable
from scmamp.tables.read.formats._body import named_columns
from scmamp.tables.read.formats._header import Header, Row

#: With four decimals or more, the mark cannot be a thousands separator.
_PRECISE = re.compile(r"-?\d+[.,]\d{4,}([eE][-+]?\d+)?")
_GAPS = ["", "NA", "NaN", "nan"]
#: Before version 3.1, pandas reads a number to the last bit only on request.
_EXACT: dict[str, Any] = (
    {"float_precision": "round_trip"}
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    else {}
)


def read_bulk(text: str, sep: str, sample: list[Row], header: Header) -> RawTable | None:
    """The table that `to_raw_table` would give, or None if any line needs a closer look."""
    rows = sample[header.body :]
    if not rows or len(sep.encode()) > 1:
        return None
    first_line, width = rows[0][0], len(rows[0][1])
    if width < max(len(header.names), 2) or any(len(cells) != width for _, cells in rows):
        return None
    glimpse = list(zip(*(cells for _, cells in rows[::7]), strict=True))[: len(header.names)]
    found = {m: [j for j, texts in enumerate(glimpse) if _is_measured(texts, m)] for m in ".,"}
    mark = "," if sep != "," and found[","] else "."
    body = text.split("\n", first_line - 1)[-1].rstrip("\n").encode()
    frame = _parse(body, sep, mark, found[mark], width)
    if frame is None or (0 in found[mark] and frame[0].isna().any()):
        return None
    columns: list[Cells] = []
    separators = len(frame) * (width - 1)
    for j, (_, column) in enumerate(frame.items()):
        if j in found[mark]:
            columns.append(column.to_numpy())
            continue
        codes, labels = pd.factorize(column.to_numpy())
        texts = labels.tolist()
        if codes.min() < 0 or not _are_plain(texts, j, header):
            return None
        if mark == "," and any(is_number(cell) and not {*cell}.isdisjoint(".,") for cell in texts):
            return None  # These must be weighed against the commas, which are gone.
        if any(sep in cell for cell in texts):
            separators += np.array([cell.count(sep) for cell in texts])[codes].sum()
        columns.append(pd.Categorical.from_codes(codes, pd.Index(labels, dtype=object)))
    places = _filled_lines(body, first_line)
    if body.count(sep.encode()) != separators or len(places) != len(frame):
        return None  # pandas fills up short rows in silence.
    return named_columns(header, columns[: len(header.names)], places, "line", sep)


def _parse(body: bytes, sep: str, mark: str, floats: list[int], width: int) -> pd.DataFrame | None:
    options: dict[str, Any] = {
        # Not "category": it is faster on few labels, but pandas 3.1 reads 01 and 1 as one.
        "dtype": {j: "float64" if j in floats else "object" for j in range(width)},
        "na_values": dict.fromkeys(floats, _GAPS),
        "keep_default_na": False,
        "skipinitialspace": True,
    }
    try:
        frame = pd.read_csv(
            io.BytesIO(body), sep=sep, decimal=mark, header=None, **options | _EXACT
        )
    except ValueError:
        return None
    return cast(pd.DataFrame, frame)


def _filled_lines(body: bytes, first: int) -> Sequence[int]:
    """The numbers of the lines that are not empty."""
    ends = np.flatnonzero(np.frombuffer(body, dtype=np.uint8) == ord("\n"))
    filled = np.diff(ends, prepend=-1, append=len(body)) > 1
    if filled.all():
        return range(first, first + len(filled))
    return list((np.flatnonzero(filled) + first).tolist())


def _is_measured(texts: Sequence[str], mark: str) -> bool:
    """Whether a column's sample is mostly long, distinct decimals, which no labels are."""
    return (
        sum(mark in text and bool(_PRECISE.fullmatch(text)) for text in set(texts)) > len(texts) / 2
    )


def _are_plain(texts: list[str], column: int, header: Header) -> bool:
    """No padding, and no sign of a blank row, a comment, a rule or a second header."""
    if column >= len(header.names):
        return texts == [""]
    if any(text != text.strip() for text in texts):
        return False
    return column > 0 or not any(
        text in ("", header.cells[0] if header.cells else "")
        or text.startswith(("#", "`", "=", ":", "_", "--", "+-"))
        for text in texts
    )

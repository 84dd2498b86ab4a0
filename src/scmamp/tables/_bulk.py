"""The quick way through a long text table in which every line is a full row."""

import io
import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from scmamp.tables._layout import Header, Row, named_columns
from scmamp.tables._sheet import Cells, Sheet

#: With four decimals or more, the point cannot be a thousands separator.
_PRECISE = re.compile(r"-?\d+\.\d{4,}([eE][-+]?\d+)?")
_GAPS = ["", "NA", "NaN", "nan"]
#: Before version 3.1, pandas reads a number to the last bit only on request.
_EXACT: dict[str, Any] = (
    {"float_precision": "round_trip"}
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    else {}
)


def read_bulk(text: str, sep: str, sample: list[Row], header: Header) -> Sheet | None:
    """The sheet that `to_sheet` would give, or None if any line needs a closer look."""
    rows = sample[header.body :]
    if not rows or len(sep.encode()) > 1:
        return None
    first_line, width = rows[0][0], len(rows[0][1])
    if width < max(len(header.names), 2) or any(len(cells) != width for _, cells in rows):
        return None
    body = text.split("\n", first_line - 1)[-1].rstrip("\n").encode()
    measured = {j for j in range(width) if _is_measured([cells[j] for _, cells in rows[::7]])}
    if max(measured, default=0) >= len(header.names):
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO(body),
                sep=sep,
                header=None,
                dtype={j: "float64" if j in measured else "object" for j in range(width)},
                keep_default_na=False,
                na_values=dict.fromkeys(measured, _GAPS),
                skipinitialspace=True,
                **_EXACT,
            )
    except (ValueError, pd.errors.ParserWarning):
        return None
    columns: list[Cells] = []
    separators = len(frame) * (width - 1)
    for j, (_, column) in enumerate(frame.items()):
        if j in measured:
            columns.append(column.to_numpy())
            continue
        codes, found = pd.factorize(column.to_numpy())
        texts = found.tolist()
        if codes.min() < 0 or not _are_plain(texts, j, header):
            return None
        if any(sep in cell for cell in texts):
            separators += np.array([cell.count(sep) for cell in texts])[codes].sum()
        columns.append(pd.Categorical.from_codes(codes, pd.Index(found, dtype=object)))
    if body.count(sep.encode()) != separators or body.count(b"\n") + 1 != len(frame):
        return None
    if 0 in measured and frame[0].isna().any():
        return None
    places = range(first_line, first_line + len(frame))
    return named_columns(header, columns[: len(header.names)], places, "line", sep)


def _is_measured(texts: list[str]) -> bool:
    """Whether a column's sample is mostly long, distinct decimals, which no labels are."""
    return sum(bool(_PRECISE.fullmatch(text)) for text in set(texts)) > len(texts) / 2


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

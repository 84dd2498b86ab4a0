"""The quick way through a long text table in which every line is a full row."""

import io
import re
import warnings

import numpy as np
import pandas as pd

from scmamp.tables._layout import Header, Row, named_columns
from scmamp.tables._sheet import Cells, Sheet

#: With four decimals or more, the point cannot be a thousands separator.
_PRECISE = re.compile(r"-?\d+\.\d{4,}([eE][-+]?\d+)?")
_GAPS = ["", "NA", "NaN", "nan"]


def read_bulk(text: str, sep: str, sample: list[Row], header: Header) -> Sheet | None:
    """The sheet that `to_sheet` would give, or None if any line needs a closer look."""
    rows = sample[header.body :]
    if not rows or len(sep.encode()) > 1:
        return None
    first_line, width = rows[0][0], len(rows[0][1])
    if width < max(len(header.names), 2) or any(len(cells) != width for _, cells in rows):
        return None
    body = text.split("\n", first_line - 1)[-1].rstrip("\n").encode()
    measured = [j for j in range(width) if _is_measured({cells[j] for _, cells in rows}, len(rows))]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            frame = pd.read_csv(
                io.BytesIO(body),
                sep=sep,
                header=None,
                dtype={j: "float64" if j in measured else "category" for j in range(width)},
                keep_default_na=False,
                na_values=dict.fromkeys(measured, _GAPS),  # type: ignore[arg-type]
                float_precision="round_trip",
                skipinitialspace=True,
            )
    except (ValueError, Warning):
        return None
    columns: list[Cells] = []
    separators = len(frame) * (width - 1)
    for j, (_, column) in enumerate(frame.items()):
        if j in measured:
            columns.append(column.to_numpy())
            continue
        texts, codes = column.cat.categories.tolist(), column.cat.codes.to_numpy()
        if codes.min() < 0 or not _are_plain(texts, j, header):
            return None
        if any(sep in cell for cell in texts):
            separators += np.array([cell.count(sep) for cell in texts])[codes].sum()
        columns.append(pd.Categorical(column))
    if body.count(sep.encode()) != separators or body.count(b"\n") + 1 != len(frame):
        return None
    if 0 in measured and frame[0].isna().any():
        return None
    places = range(first_line, first_line + len(frame))
    return named_columns(header, columns[: len(header.names)], places, "line", sep)


def _is_measured(texts: set[str], count: int) -> bool:
    """Whether a column's sample is mostly long, distinct decimals, which no labels are."""
    return sum(bool(_PRECISE.fullmatch(text)) for text in texts) > count / 2


def _are_plain(texts: list[str], column: int, header: Header) -> bool:
    """No padding, and no sign of a blank row, a comment, a rule or a second header."""
    if column >= len(header.names):
        return texts == [""]
    if any(text != text.strip() for text in texts):
        return False
    return column > 0 or not any(
        text in ("", header.cells[0] if header.cells else "")
        or text.startswith(("#", "--", "==", ":-"))
        for text in texts
    )

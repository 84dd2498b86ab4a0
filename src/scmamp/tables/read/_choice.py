"""Which columns of a file hold the labels, and which the results."""

from collections import Counter
from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core.columns import as_list, column_position
from scmamp._options import is_flag, option
from scmamp.tables.read._names import names_problems
from scmamp.tables.read._numbers import resembles_number
from scmamp.tables.read._raw import (
    FAILURE,
    Cells,
    Format,
    RawTable,
    Unreadable,
    distinct,
    holds_floats,
    texts_of,
)
from scmamp.tables.read.formats._decode import tidy


def positions(names: list[str], wanted: object, argument: str) -> list[int]:
    """The columns that an option names, in the order given; none for None."""
    if wanted is None:
        return []
    known = {name: j for j, name in enumerate(names)}
    columns = cache(lambda: pd.Index(names, dtype=object))  # Slow to build, and names need none.
    try:
        found = [
            known[tidy(item)]
            if isinstance(item, str) and tidy(item) in known
            else column_position(columns(), _as_position(item, len(names)), argument)
            for item in as_list(wanted)
        ]
    except ValueError as error:
        raise Unreadable(str(error)) from None
    if not found or len(set(found)) < len(found):
        raise ValueError(
            f"{option(argument)} must name one or more distinct columns, not {wanted!r}."
        )
    check_distinct(names, [item for item in as_list(wanted) if isinstance(item, str)])
    return found


def _as_position(item: object, width: int) -> object:
    """A command has only text to give a position in."""
    fits = isinstance(item, str) and item.isascii() and item.isdigit() and 0 < int(item) <= width
    return int(str(item)) if fits and is_flag("problem") else item


def check_distinct(names: list[str], used: Collection[str]) -> None:
    counts = Counter(names)
    repeated = [name for name in dict.fromkeys(used) if counts[name] > 1]
    if repeated:
        raise Unreadable(
            f"Several columns are called {listing(repeated)}. Give each its own name. If the "
            f"header is another line, pass {option('skip')}."
        )


def default_labels(raw: RawTable, free: list[int], form: Format) -> tuple[list[int], list[int]]:
    """Among the `free` columns, the one that labels the problems, if any, and the rest."""
    text = next((j for j in free if is_text(raw.columns[j], form)), None)
    label = text
    if free and free[0] == 0 and not raw.names[0]:
        label = text if text is not None and is_counter(raw.columns[0], gaps=True) else 0
        free = free[1:]
    elif text is None:
        label = next((j for j in free[:2] if names_problems(raw.names[j])), None)
    elif names_problems(raw.names[free[0]]) and not is_counter(raw.columns[free[0]]):
        label = free[0]
    return [] if label is None else [label], [j for j in free if j != label]


def is_text(cells: Cells, form: Format) -> bool:
    """Whether most of a column's entries are words rather than numbers."""
    if holds_floats(cells):
        return False
    missing = form.missing
    texts = [text for text in texts_of(cells[:50]) if text.lower() not in missing]
    if not texts:  # A sparse column may have its entries further down.
        spread = texts_of(cells[:: len(cells) // 500 + 1])
        texts = [text for text in spread if text.lower() not in missing]
    others = [text for text in texts if not resembles_number(text)]
    numbers = len(texts) - len(others)
    words = [text for text in others if not FAILURE.fullmatch(text)] if numbers else others
    # Names may be mixed with numbers, but results are not mixed with so many different words.
    return numbers < len(words) or len({word for word in words if word[0].isalpha()}) > 7


def is_counter(cells: Cells, *, gaps: bool = False) -> bool:
    """Whether a column counts the rows. With `gaps`, rows may since have been moved or removed."""
    codes, texts = distinct(cells)
    if len(texts) < len(codes) or not all(text.isdecimal() and len(text) < 19 for text in texts):
        return False
    return gaps or bool((np.diff(list(map(int, texts))) == 1).all())

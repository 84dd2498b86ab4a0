"""A file's table before its cells are interpreted, and the options that say how it is written."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmamp._alerts import listing, quote
from scmamp._core.arguments import as_count, as_flag, choose
from scmamp._core.columns import as_list
from scmamp._core.grouping import combined
from scmamp._core.types import Ints
from scmamp._options import option
from scmamp._rlang.text import r_name

#: A column: text as objects or categories, or floats where the file leaves no doubt.
Cells: TypeAlias = NDArray[Any] | pd.Categorical

#: The options that would read a table rightly, by keyword. None takes an option away.
Remedy: TypeAlias = dict[str, Any]

#: The most that a file may hold once it is unpacked.
MAX_BYTES = 256_000_000
#: The most cells that a workbook, an R object or a pivoted table may have.
MAX_CELLS = 20_000_000

#: The rows at the foot of a table among which summaries are looked for.
FOOT = 8

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "null", "none", "nil"}
    | {"\\n", "missing", "?", ".", "-", "--", "---", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}"}
    | {"#nv", "#n/d", "#n/b", "#\u043d/\u0434"}  # Excel's #N/A in other languages.
)
#: What a program or a paper writes in place of the result of a run that failed.
FAILURE = re.compile(
    r"time[- ]?(d[- ]?)?(out|limit)|mem(ory)?[- ]?out|out of (memory|time)|fail(ed|ure)?|crash(ed)?"
    r"|error|diverged|infeasible|unsolved|oo[mt]|dnf|[tm]le|[tm][./]?o\.?",
    re.IGNORECASE,
)
#: In the name of a sheet that describes the experiment.
_ABOUT = re.compile(
    r"info|read ?me|note|descri|propert|config|param|setting|meta ?data", re.IGNORECASE
)


class Unreadable(ValueError):
    """Something is wrong with a file. `naming` puts the file's name before the message."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy or {}


class SeveralTables(Unreadable):
    """A file holds several tables. `names` has the likeliest to be wanted first."""

    def __init__(self, names: list[str], sizes: list[int]) -> None:
        super().__init__(
            f"It has several tables: {listing(names)}. Choose one with {option('sheet')}."
        )
        # The results are larger than their summaries, and the main ones come before the rest.
        size = dict(zip(names, sizes, strict=True))
        results = [name for name in names if not _ABOUT.search(name)] or names
        largest = max(size[name] for name in results)
        self.names = sorted(results, key=lambda name: 2 * size[name] <= largest)


class BadNumber(Unreadable):
    """A cell among the results cannot be read as a number, or not in one way."""


class Unclear(Unreadable):
    """The columns do not fit the parts that they were given, but may fit others."""


@contextmanager
def naming(path: object, spelling: Mapping[str, str] | None = None) -> Iterator[None]:
    """Turn `Unreadable` into a plain ValueError that starts with `path`.

    `spelling` renames the options in the message, for a reader that calls them otherwise.
    """
    try:
        yield
    except Unreadable as error:
        message = str(error)
        for usual, own in (spelling or {}).items():
            message = message.replace(f" {usual}", f" {own}")
        raise ValueError(f"{path}: {message}") from None


@dataclass(frozen=True)
class Format:
    """How a file is written. None means that it is found from the file."""

    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip: int | None = None
    header: bool = True
    na: str | Sequence[str] = ()
    percent: str | None = None
    sheet: str | None = None
    fill: bool = False
    first_number: bool = False
    #: No columns are passed over as notes to the right of the table.
    all_columns: bool = False

    def __post_init__(self) -> None:
        as_flag(self.header, "header")
        as_flag(self.fill, "fill")
        as_flag(self.first_number, "first_number")
        if self.skip is not None:
            object.__setattr__(self, "skip", as_count(self.skip, "skip", 0))
        if self.decimal is not None:
            choose(self.decimal, (".", ","), "decimal")
        if self.percent is not None:
            choose(self.percent, ("number", "fraction"), "percent")
        if self.sep is not None:
            sep = {"tab": "\t", "\\t": "\t", "space": " ", "": " "}.get(self.sep, self.sep)
            if not isinstance(sep, str) or len(sep) != 1 or sep in '"\r\n':
                raise ValueError(
                    f"{option('sep')} must be one character, 'tab' or 'space', not {sep!r}."
                )
            object.__setattr__(self, "sep", sep)

    @property
    def extra_missing(self) -> list[str]:
        return [str(word).strip() for word in as_list(self.na)]

    @property
    def missing(self) -> frozenset[str]:
        """The spellings of a missing value, in lower case."""
        return MISSING.union(word.lower() for word in self.extra_missing)


@dataclass(frozen=True, eq=False)
class RawTable:
    """Named columns of equal length. A name may be empty or repeated."""

    names: list[str]
    columns: list[Cells]
    #: Each row's place in the file, and what the file calls such a place.
    places: Sequence[object]
    unit: str = "line"
    #: The first column holds R's row names, which have no header.
    row_names: bool = False
    #: What separates the fields of a text file.
    sep: str | None = None
    #: The file is UTF-8 text with nothing but a header and rows.
    plain: bool = False
    #: The columns to which the format itself gives a role, by the option that would name them.
    roles: Mapping[str, list[int]] = field(default_factory=dict)
    #: The columns that hold no results unless an option says so.
    aside: tuple[int, ...] = ()
    #: The metric, if the header names it above all the algorithms.
    metric: str | None = None
    #: For a column from a frame's index, the label that each text stands for.
    originals: Mapping[int, Mapping[str, object]] = field(default_factory=dict)
    #: Phrases for the rows that have been left out.
    left_out: tuple[str, ...] = ()
    #: The names of the columns that were passed over as notes to the right of the table.
    side_notes: tuple[str, ...] = ()
    #: What ``where=`` has already asked of the rows.
    condition: object = None

    def take(self, rows: Ints, left_out: str | None = None) -> "RawTable":
        """Some of the rows. `left_out` describes the others."""
        columns = [cells[rows] for cells in self.columns]
        return replace(
            self,
            columns=[
                c.remove_unused_categories() if isinstance(c, pd.Categorical) else c
                for c in columns
            ],
            places=np.asarray(self.places)[rows].tolist(),
            left_out=(*self.left_out, left_out) if left_out else self.left_out,
        )

    def with_columns(self, kept: list[int]) -> "RawTable":
        """Some of the columns, with all that is known of them."""
        moved = {j: place for place, j in enumerate(kept)}
        return replace(
            self,
            names=[self.names[j] for j in kept],
            columns=[self.columns[j] for j in kept],
            roles={role: [moved[j] for j in js if j in moved] for role, js in self.roles.items()},
            aside=tuple(moved[j] for j in self.aside if j in moved),
            originals={moved[j]: found for j, found in self.originals.items() if j in moved},
        )

    def as_option(self, columns: Sequence[int]) -> str | int | list[str | int] | None:
        """Columns as an option takes them: by name, or by position if they have none."""
        found = [self.names[j] or j + 1 for j in columns]
        return found if len(found) > 1 else next(iter(found), None)

    def keeping(self, column: int, test: str, label: object = None) -> Remedy:
        """The remedy that keeps only those of these rows that also pass a test of one column.

        In `test`, ``{name}`` stands for the column and ``{label}`` for the label.
        """
        name = self.names[column]
        if not name or callable(self.condition):
            return {}
        spelled = name if r_name(name) == name else f"`{name}`"
        # Double quotes stay readable inside the single ones of a shell.
        added = test.format(name=spelled, label=json.dumps(label, ensure_ascii=False))
        return {"where": f"({self.condition}) & {added}" if self.condition else added}

    def sample(self, column: int, size: int = 500) -> list[str]:
        """At most `size` texts, taken evenly from all over a column."""
        return texts_of(self.columns[column][:: len(self.places) // size + 1])

    def place(self, row: int) -> str:
        return f"{self.unit} {self.places[row]}"

    def handle(self, column: int) -> str:
        """What ``exclude=`` calls a column."""
        return self.names[column] or self.title(column)

    def title(self, column: int) -> str:
        """A column as a message names it."""
        return f"column {quote(self.names[column]) if self.names[column] else column + 1}"


def holds_floats(cells: Cells) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind == "f"


def distinct(cells: Cells) -> tuple[NDArray[np.intp], list[str]]:
    """Each cell's index among the distinct texts, and those texts in order of appearance."""
    if len(cells) < 500 and not holds_floats(cells):  # Here pandas' overhead outweighs its speed.
        seen: dict[Any, int] = {}
        return np.array([seen.setdefault(t, len(seen)) for t in cells.tolist()], np.intp), [*seen]
    codes, found = pd.factorize(cells, use_na_sentinel=False)
    return codes, texts_of(found)


def codes_of(cells: Cells) -> Ints:
    """The first result of `distinct`, without the cost of writing numbers as text."""
    return pd.factorize(cells, use_na_sentinel=False)[0]


def count_distinct(codes: Ints) -> int:
    """The number of distinct codes, given that they count from 0 without gaps."""
    return int(codes.max()) + 1


def count_combinations(*codes: Ints) -> int:
    return len(pd.unique(combined(codes)))


def texts_of(cells: Cells) -> list[str]:
    entries: list[Any] = cells.tolist()
    return list(map(number_text, entries)) if holds_floats(cells) else entries


def number_text(number: float) -> str:
    """The shortest text that reads back as `number`; nothing for NaN."""
    return "" if number != number else repr(number).removesuffix(".0")

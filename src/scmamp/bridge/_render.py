"""Verifications as text and as Markdown."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from scmamp._differences import Difference, Kind
from scmamp.bridge._compare import FieldCheck, Verdict
from scmamp.bridge._findings import Findings

_WIDTH = 100
#: A vector of up to this many values fits on a line, and a table of so many cells on a page.
_ON_A_LINE, _ON_A_PAGE = 4, 400
_GOOD = (Verdict.AGREES, Verdict.MONTE_CARLO)


def text(call: Findings) -> str:
    """One call, with a line for each field."""
    rows = [("field", "here", "in R", "verdict"), *_rows(call, 7)]
    rows = [tuple(cell if len(cell) <= 32 else f"{cell[:29]}..." for cell in row) for row in rows]
    table = ["", *_aligned(rows)] if len(rows) > 1 else []
    remarks = [textwrap.fill(remark, _WIDTH) for remark in _remarks(call)]
    heading = [one_line(call.call), f"Against {call.r_function or 'R'}: {call.verdict.value}"]
    return "\n".join([*heading, *table, *([""] if remarks else []), *remarks])


def overview(calls: Sequence[Findings]) -> str:
    """A line for each call, then each distinct remark once, with the calls that it is about."""
    rows = [
        (str(number), one_line(call.source), call.call.partition("(")[0], call.verdict.value)
        for number, call in enumerate(calls, 1)
    ]
    about: dict[str, list[str]] = {}
    for number, call in enumerate(calls, 1):
        for remark in _remarks(call):
            about.setdefault(remark, []).append(str(number))
    remarks = [textwrap.fill(f"[{', '.join(about[r])}] {r}", _WIDTH) for r in about]
    parts = [tally(calls), "\n".join(_aligned(rows)), "\n".join(remarks)]
    return "\n\n".join(filter(None, parts))


def tally(calls: Sequence[Findings]) -> str:
    counts = Counter(call.verdict for call in calls)
    if not calls:
        return "No mirrored function was called, so nothing was verified."
    found = ", ".join(
        f"{verdict.value} {counts[verdict]}" for verdict in Verdict if counts[verdict]
    )
    return f"{len(calls)} call{'s' * (len(calls) > 1)} against R: {found}."


def markdown(
    record: dict[str, Any],
    calls: Sequence[Findings],
    title: str = "Verification against R",
    preface: Iterable[str] = (),
) -> str:
    """A document. `preface` holds paragraphs that are Markdown already."""
    versions = ", ".join(f"{name} {number}" for name, number in record["versions"].items())
    index = [
        (str(number), call.source, call.call.partition("(")[0], call.verdict.value)
        for number, call in enumerate(calls, 1)
    ]
    parts = [f"# {escape(title)}", tally(calls), f"Made on {record['created']} with {versions}."]
    parts += [*preface, _table(("Call", "Source", "Function", "Verdict"), index)]
    for number, call in enumerate(calls, 1):
        parts += _section(number, call)
    return "\n\n".join(filter(None, parts)) + "\n"


def escape(words: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", one_line(words))


def one_line(words: str) -> str:
    """Text without line breaks or control characters."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in words)


def explanation(difference: Difference) -> str:
    by_choice = difference.kind in (Kind.WRONG, Kind.CONVENTION)
    return f"{difference.in_r} {'With r_compat=False' if by_choice else 'Here'}: {difference.here}"


def _section(number: int, call: Findings) -> Iterator[str]:
    yield f"## {number}. {escape(call.call.partition('(')[0])}: {call.verdict.value}"
    yield _block(one_line(call.call))
    facts = {"Source": call.source, "In R": call.r_function, "Data SHA-256": call.data_sha256}
    remarks = [f"{name}: {fact}" for name, fact in facts.items() if fact] + _remarks(call)
    remarks += [f"R warned: {warning}" for warning in dict.fromkeys(call.r_warnings)]
    yield "\n".join(f"- {escape(remark)}" for remark in remarks)
    yield _table(("Field", "Here", "In R", "Verdict"), list(_rows(call, 12)))
    for check in call.fields:
        if _is_large(check.theirs) and np.size(check.theirs) <= _ON_A_PAGE:
            yield f"{escape(_name(check))}, here and then in R:"
            yield _block(f"{_in_full(check.ours)}\n\n{_in_full(check.theirs)}")


def _rows(call: Findings, digits: int) -> Iterator[tuple[str, ...]]:
    for check in call.fields:
        if check.field or check.verdict is not Verdict.NOT_CHECKED:
            compared = check.ours is not None or check.theirs is not None
            values = [_brief(v, digits) if compared else "" for v in (check.ours, check.theirs)]
            yield (one_line(_name(check)), *values, check.verdict.value)


def _remarks(call: Findings) -> list[str]:
    remarks = [
        f"{check.verdict.value.capitalize()}{f' ({check.field})' if check.field else ''}: "
        + check.detail
        for check in call.fields
        if check.verdict in (Verdict.MISMATCH, Verdict.NOT_CHECKED)
        and (check.verdict is Verdict.MISMATCH or call.verdict not in _GOOD)
    ]
    remarks += [f"Known difference ({d.key}): {explanation(d)}" for d in call.differences]
    by_basis: dict[str, list[str]] = {}
    for check in call.fields:
        if check.checked_against and check.verdict not in (Verdict.MISMATCH, Verdict.NOT_CHECKED):
            by_basis.setdefault(check.checked_against, []).append(check.field or "value")
    for basis, names in by_basis.items():
        which = ", ".join(names) if len(names) <= _ON_A_LINE else f"{len(names)} fields"
        remarks.append(f"Our {which}: confirmed by {basis}.")
    remarks += [f"Rests on a fault of R ({d.key}): {explanation(d)}" for d in call.r_faults]
    return [one_line(remark) for remark in (*remarks, *call.notes)]


def _name(check: FieldCheck) -> str:
    return check.field or "(value)"


def _is_large(value: Any) -> bool:
    return np.size(value) > 1 and (np.ndim(value) > 1 or np.size(value) > _ON_A_LINE)


def _brief(value: Any, digits: int) -> str:
    if _is_large(value):
        shape = np.shape(value)
        return f"{' x '.join(map(str, shape))} {'table' if len(shape) > 1 else 'values'}"
    if value is None:
        return "NULL"
    return ", ".join(_cell(cell, digits) for cell in np.asarray(value, dtype=object).flat)


def _cell(cell: Any, digits: int = 10) -> str:
    if pd.isna(cell):
        return "NA"
    return f"{cell:.{digits}g}" if isinstance(cell, float) else one_line(str(cell))


def _in_full(value: Any) -> str:
    if isinstance(value, pd.DataFrame | pd.Series):
        return str(value.to_string(float_format=_cell, na_rep="NA"))
    cells = [_cell(cell) for cell in np.asarray(value, dtype=object).flat]
    is_text = any(isinstance(cell, str) and " " in cell for cell in cells)
    return "\n".join(cells) if is_text else textwrap.fill(" ".join(cells), _WIDTH)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([escape(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def _block(content: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return f"{fence}\n{content}\n{fence}"

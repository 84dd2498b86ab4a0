"""Numbers as people write them: decimal commas, thousands, percent signs and spreads."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from scmamp._core.types import Floats, Ints
from scmamp._options import option
from scmamp.tables.read._raw import (
    FAILURE,
    BadNumber,
    Cells,
    Format,
    RawTable,
    Remedy,
    Unreadable,
    distinct,
    holds_floats,
)

_MINUS = "\N{MINUS SIGN}\N{EN DASH}"
_GROUPING = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\u2019"
_DIGITS = rf"(?:[1-9]\d{{0,2}}(?:[{_GROUPING}]\d{{3}})+|\d+|(?=[.,]\d))(?:[.,]\d+)*\.?"
_SPREAD = rf"[\d.,]+(?:e[-+{_MINUS}]?\d+)?\s*%?"
_RAISED = "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
#: What may follow a result, as a paper's verdict on it. Signs count only after a spread.
_STARS, _VERDICTS = "*†‡•◦", f"-+{_MINUS}≈=~"
#: A power of ten needs a sign, a caret or raised digits, since 20 times 100 may name a problem.
_NUMBER = re.compile(
    rf"""(?:'|="|\$|\*\*?)? (?P<sign>[-+{_MINUS}]?)
    (?: (?P<infinite>inf|infinity|∞)
      | (?P<digits>{_DIGITS})
        (?: (?:e|\s*[\xd7·]\s*10(?:\^|(?![0-9])))
            (?P<power>[-+{_MINUS}]?\d{{1,4}}|[⁺⁻]?[{_RAISED[2:]}]{{1,4}}) )? )
    (?:\s*%)? (?:\*\*)?
    (?: (?: \s*(?:±|\+/?-|\$?\\pm\$?)\s*(?:{_SPREAD}|nan?) | (?<=\d)\+\d+[.,]\d+\s*%?
          | \s*\(\s*±?\s*{_SPREAD}\s*\) )
        (?:\s*[{_VERDICTS}])? )?
    (?:\s*[{_STARS}]+)? [$"]?""",
    re.VERBOSE | re.IGNORECASE,
)
#: A decimal number with something attached, such as a unit.
_MARKED_NUMBER = re.compile(r"\W*\d+[.,]\d+([eE][-+]?\d+)?([^\w.,].*|\w{0,2})")
_WITH_UNIT = re.compile(
    r"^(?P<number>[-+]?\d[\d.,]*) ?(?P<unit>[nuµm]?s|secs?|seconds|min|h|[kKMG]i?B|x)$"
)
#: A number, and after a sign a second, as in ``94.2/92.3``. A unit such as ``min`` is no sign.
_FIRST = re.compile(r"(?P<number>[-+]?\.?\d+([.,]\d+)*([eE][-+]?\d+)?%?) ?[/|±(\[;@][^a-zA-Z]*\d")
#: A short word or a few signs in place of a number, such as ``X``.
_PLACEHOLDER = re.compile(r"[A-Za-z]{1,2}|[^\w\s]{1,4}")
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.(\d\d){1,2}|\d{4}\.\d\d?\.\d\d?")
_GAP_WITH_SPREAD = re.compile(
    r"(nan?|n/a|-+)\s*((±|\+/?-)\s*\S+|\+nan?|\(\s*(nan?|n/a|-+|[\d.e+-]+)\s*\))(\s*[-+=≈])?",
    re.IGNORECASE,
)
_PLAIN_POWER = str.maketrans(_RAISED + _MINUS, "+-0123456789--")
#: The digits that each decimal mark allows, with the other mark between thousands.
_ALLOWED = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?"),
}
_OTHER = {".": ",", ",": "."}
_NO_GROUPING = str.maketrans("", "", _GROUPING)


#: For each column, its cells' codes and the distinct texts that these stand for.
_Coded: TypeAlias = Mapping[int, tuple[Ints, list[str]]]


def is_number(text: str) -> bool:
    if text.replace(".", "", 1).isdecimal():
        return True
    return _NUMBER.fullmatch(text) is not None and not _DOTTED_DATE.fullmatch(text)


def resembles_number(text: str) -> bool:
    """Whether `text` is meant as a result, readable or not, and so must not pass for a name.

    A whole number with a unit, such as ``10s`` or ``2x``, is as likely to be a name.
    """
    return is_number(text) or bool(
        _MARKED_NUMBER.fullmatch(text) or _GAP_WITH_SPREAD.fullmatch(text)
    )


def has_unit(text: str) -> bool:
    return _WITH_UNIT.fullmatch(text) is not None


def are_numbers(raw: RawTable, columns: Sequence[int], form: Format) -> bool:
    """Whether `read_numbers` can read the given columns."""
    try:
        read_numbers(raw, columns, form, "")
    except Unreadable:
        return False
    return True


def read_numbers(raw: RawTable, columns: Sequence[int], form: Format, advice: str) -> list[Floats]:
    """The given columns as floats, all read by one convention.

    `advice` ends the message about a cell that is not a number.
    """
    plain = plain_numbers(raw, columns, form)
    if plain is not None:
        return plain
    coded: _Coded = {j: distinct(raw.columns[j]) for j in columns}
    if form.decimal == "," or (form.decimal is None and raw.sep == ";"):
        with suppress(ValueError):
            return _without_codes([_with_commas(t, form)[c] for c, t in coded.values()], form)
    coded = _without_unit(coded, form)
    found = list(_parse(raw, coded, form, advice))
    mark = form.decimal or _decimal_mark(raw, found)
    shift = _percent_shift(raw, found, form)
    values = {j: np.full(len(texts), np.nan) for j, (_, texts) in coded.items()}
    for number in found:
        own_mark = "." if holds_floats(raw.columns[number.column]) else mark
        if not _ALLOWED[own_mark].fullmatch(number.digits):
            raise Unreadable(f"{number.shown(raw)} is not a number with {option('decimal', mark)}.")
        values[number.column][number.code] = number.value(own_mark, shift)
    return _without_codes([values[j][codes] for j, (codes, _) in coded.items()], form)


def plain_numbers(raw: RawTable, columns: Sequence[int], form: Format) -> list[Floats] | None:
    """The columns in the usual case, in which ``float`` reads them as they stand."""
    if form.decimal == ",":
        return None
    chosen = [raw.columns[j] for j in columns]
    try:
        values = [_floats(cells, form) for cells in chosen]
    except ValueError:
        return None
    if raw.sep == ";" and form.decimal is None and not any(map(holds_floats, chosen)):
        dotted = (text for cells in chosen for text in distinct(cells)[1] if "." in text)
        if all(map(_ALLOWED[","].fullmatch, dotted)):  # The points may part thousands.
            return None
    return _without_codes(values, form)


def _without_unit(coded: _Coded, form: Format) -> _Coded:
    """The texts without a unit, as in ``0.16s``, if every number has the same one."""
    missing = form.missing
    texts = (text for _, texts in coded.values() for text in texts if text.lower() not in missing)
    found = (_WITH_UNIT.fullmatch(text) for text in texts if not FAILURE.fullmatch(text))
    units = {match and match["unit"] for match in found}
    if len(units) != 1 or None in units:
        return coded
    return {
        j: (codes, [_WITH_UNIT.sub(r"\g<number>", text) for text in texts])
        for j, (codes, texts) in coded.items()
    }


def _with_commas(texts: list[str], form: Format) -> Floats:
    """Numbers that are plain but for their decimal comma. Any others are a ValueError."""
    if "." in "".join(texts):
        raise ValueError("A point needs a closer look.")
    return _floats(np.array([text.replace(",", ".") for text in texts], dtype=object), form)


def _without_codes(values: list[Floats], form: Format) -> list[Floats]:
    """NaN for the numbers that ``na=`` names, such as -1, however they are written."""
    codes = [float(w) for w in form.extra_missing if re.fullmatch(r"[-+]?(\d+\.?\d*|[Ii]nf)", w)]
    return [np.where(np.isin(v, codes), np.nan, v) for v in values] if codes else values


def _floats(cells: Cells, form: Format) -> Floats:
    if isinstance(cells, pd.Categorical):
        return np.take(_floats(cells.categories.to_numpy(dtype=object), form), cells.codes)
    if holds_floats(cells):
        return np.asarray(cells)
    if "_" in "".join(cells.tolist()):
        raise ValueError("Python alone writes 1_000.")
    try:
        return cells.astype(np.float64)
    except ValueError:
        missing = form.missing
        return np.array([np.nan if text.lower() in missing else float(text) for text in cells])


@dataclass(frozen=True, slots=True)
class _Written:
    """One distinct number of a column, taken apart."""

    column: int
    code: int
    parts: re.Match[str]
    digits: str

    @property
    def is_percent(self) -> bool:
        return "%" in self.parts[0]

    def value(self, mark: str, shift: int) -> float:
        size = np.inf
        if not self.parts["infinite"]:
            power = int((self.parts["power"] or "0").translate(_PLAIN_POWER))
            digits = self.digits.replace(_OTHER[mark], "").replace(mark, ".")
            size = float(f"{digits}e{power + shift * self.is_percent}")
        return size if self.parts["sign"] in "+" else -size

    def shown(self, raw: RawTable) -> str:
        return _cell(raw, self.column, self.code)


def _cell(raw: RawTable, column: int, code: int) -> str:
    codes, texts = distinct(raw.columns[column])
    place = raw.place(int(np.argmax(codes == code)))
    return f"{texts[code][:60]!r} ({place}, {raw.title(column)})"


def _parse(
    raw: RawTable,
    coded: _Coded,
    form: Format,
    advice: str,
) -> Iterator[_Written]:
    missing = form.missing
    for column, (_, texts) in coded.items():
        for code, text in enumerate(texts):
            if text.lower() in missing or _GAP_WITH_SPREAD.fullmatch(text):
                continue
            parts = _NUMBER.fullmatch(text)
            if not parts and form.first_number and (first := _FIRST.match(text)):
                parts = _NUMBER.fullmatch(first["number"])
            digits = (parts["digits"] or "").translate(_NO_GROUPING) if parts else ""
            if not parts or not any(allowed.fullmatch(digits) for allowed in _ALLOWED.values()):
                remedy = f"If it marks a missing value, pass {option('na', text[:60])}."
                if _FIRST.match(text) and not form.first_number:
                    remedy = f"To read only its first number, pass {option('first_number', True)}."
                elif resembles_number(text) or has_unit(text):
                    remedy = "Remove what is attached to it."
                raise BadNumber(
                    f"{_cell(raw, column, code)} is not a number. {remedy} {advice}".strip(),
                    _remedy_for(text, coded, form),
                )
            yield _Written(column, code, parts, digits)


def _remedy_for(word: str, coded: _Coded, form: Format) -> Remedy | None:
    """The options that would read a cell, if it shows what it is."""
    if _FIRST.match(word):
        return {"first_number": True}
    if not FAILURE.fullmatch(word):
        return {"na": [*form.extra_missing, word]} if _PLACEHOLDER.fullmatch(word) else None
    # Every failed run is ranked last. Dropping them would favour whatever failed.
    found = (text for _, texts in coded.values() for text in texts if FAILURE.fullmatch(text))
    return {"na": list(dict.fromkeys([*form.extra_missing, *found])), "missing": "worst"}


def _decimal_mark(raw: RawTable, found: list[_Written]) -> str:
    """The mark that the numbers prove. The other may then part thousands, if that is proved too."""
    marked = [number for number in found if not number.digits.isdigit() and number.digits]
    proof = {
        mark: next((n for n in marked if not _ALLOWED[_OTHER[mark]].fullmatch(n.digits)), None)
        for mark in _OTHER
    }
    if proof["."] and proof[","]:
        raise Unreadable(
            f"It has both decimal points and decimal commas: {proof['.'].shown(raw)} and "
            f"{proof[','].shown(raw)}. Write them all one way."
        )
    usual = "," if raw.sep == ";" else "."
    mark = next((mark for mark in proof if proof[mark]), usual)
    grouped = [number for number in marked if _OTHER[mark] in number.digits]
    if grouped and not any(len(re.findall("[.,]", number.digits)) > 1 for number in grouped):
        raise Unreadable(
            f"{grouped[0].shown(raw)} is ambiguous: {_OTHER[mark]!r} may be a decimal mark or may "
            f"part thousands. Name the decimal mark with {option('decimal', '.')} or "
            f"{option('decimal', ',')}."
        )
    return mark


def _percent_shift(raw: RawTable, found: list[_Written], form: Format) -> int:
    """The power of ten by which a percent sign scales its number."""
    signed = next((number for number in found if number.is_percent), None)
    bare = next((n for n in found if not n.is_percent and n.digits.strip("0.,")), None)
    if signed and bare and form.percent is None:
        raise BadNumber(
            f"{signed.shown(raw)} has a percent sign, but {bare.shown(raw)} has none. Pass "
            f"{option('percent', 'number')} to read 91% as 91, or {option('percent', 'fraction')} "
            "to read it as 0.91."
        )
    return -2 if form.percent == "fraction" else 0

"""The text of ``study.py``."""

import ast
import copy
import json
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator, Mapping

from scmamp._port.trace.syntax import Place
from scmamp._port.translate.code import call, literal, mark, marked, source_of, statement
from scmamp._port.translate.drafting import Draft
from scmamp._port.translate.slicing import all_statements, blocks_of, names_read, own_parts
from scmamp.bridge._render import one_line

_WIDTH = 88
_DOCSTRING = '''"""An R study in Python, written by `scmamp port`. It needs no R.

It reads its data from inputs/ and writes to output/. Change the data and run it again.
parity.md compares each result with R's, and `scmamp recheck` does so after an edit.
"""'''
#: The opening lines, each with the names that call for it. None stands for a blank line.
_OPENING = [
    ("import statistics", "statistics"),
    ("from pathlib import Path", "INPUTS OUTPUT figures frozen"),
    None,
    ("import numpy as np", "np"),
    ("import pandas as pd", "pd"),
    ("import scipy", "scipy"),
    ("import scmamp", "scmamp"),
    ("from scmamp import pmcmrplus", "pmcmrplus"),
    ("from scmamp import rbase as r", "console"),
    ("from scmamp import rstats", "rstats"),
    None,
    ("HERE = Path(__file__).parent", "INPUTS OUTPUT figures frozen"),
    ('INPUTS = HERE / "inputs"', "INPUTS"),
    ('OUTPUT = HERE / "output"', "OUTPUT figures"),
    ("OUTPUT.mkdir(exist_ok=True)", "OUTPUT figures"),
    ("console = r.Console()", "console"),
    ('figures = r.Figures(OUTPUT / "Rplots.pdf")', "figures"),
    ('frozen = r.Frozen(HERE / "frozen.json")', "frozen"),
]
#: What ruff objects to, and is here as it should be.
_EXCUSES = {
    "B023": "a function in a loop is called at once",
    "BLE001": "R's try catches every error",
    "SIM102": "the study has these conditions one inside the other",
    "SIM114": "the study has these branches apart",
    "S110": "R's try goes on after an error",
}
_ITEM = re.compile(r'(\s+)(-?[\d.e+-]+|"[^"\\]*"|np\.nan|True|False),')


def script_text(
    study: str, draft: Draft, comments: Mapping[str, Mapping[int, str]], stopped: str | None
) -> str:
    body = _without_empty_files(draft.body)
    _ask_for_complete_data(body)
    _drop_unread_locals(body)
    endings = [
        f"NOT PORTED: {step.call.source}: {step.left_out}" for step in draft.steps if step.left_out
    ]
    endings += [f"INCOMPLETE. The rest is not ported, since {stopped}"] if stopped else []
    used = {
        part.id
        for one in all_statements(body)
        for part in own_parts(one)
        if isinstance(part, ast.Name)
    }
    ending = [statement("figures.close_all()")] * ("figures" in used)
    ending += [statement("console.close()")] * ("console" in used)
    ending += [ast.Expr(call("print", one_line(text))) for text in dict.fromkeys(endings)]
    used |= {"console"}
    opening = [
        "" if line is None else line[0]
        for line in _OPENING
        if line is None or used & set(line[1].split())
    ]
    code = _Commenter(comments).text(body)
    closing = "\n".join(map(source_of, ending))
    heading = "\n".join(_comment(f"Ported from {study}", ""))
    return _formatted(
        "\n\n".join(
            [_DOCSTRING, heading, re.sub("\n\n+", "\n\n", "\n".join(opening)), code, closing]
        )
    )


def _ask_for_complete_data(body: list[ast.stmt]) -> None:
    """A comparison that was checked only without missing values needs a warning if some turn up."""
    parts = [part for one in all_statements(body) for part in own_parts(one)]
    if any(mark(part, "assumes_no_gaps") for part in parts):
        for part in {id(part): part for part in parts if mark(part, "read_complete")}.values():
            part.keywords.append(ast.keyword("complete", literal(True)))  # type: ignore[attr-defined]


def _drop_unread_locals(body: list[ast.stmt]) -> None:
    """A function keeps a statistical call whose result it never reads, but not the variable."""
    for function in (one for one in all_statements(body) if isinstance(one, ast.FunctionDef)):
        inner = list(all_statements(function.body))
        used = {name for one in inner for name in (*names_read(one), *getattr(one, "names", ()))}
        for block in (block for one in (function, *inner) for block in blocks_of(one)):
            for number, one in enumerate(block):
                match one:
                    case ast.Assign([ast.Name(name)], value) if name not in used:
                        notes = {key: mark(one, key) for key in ("place", "is_unchecked")}
                        block[number] = marked(ast.Expr(value), **notes)


def _without_empty_files(block: list[ast.stmt]) -> list[ast.stmt]:
    """A figure file whose plots are all left out is not opened."""
    made: list[ast.stmt] = []
    for one in block:
        for inner in blocks_of(one):
            inner[:] = _without_empty_files(inner)
        made.append(one)
        acting = [
            s
            for s in made
            if mark(s, "role") not in ("note", "plot data") and not isinstance(s, ast.Assign)
        ]
        since = made[made.index(acting[-2]) :] if len(acting) > 1 else []
        is_pair = [source_of(s).partition("(")[0] for s in acting[-2:]] == [
            "figures.open",
            "figures.close",
        ]
        if acting[-1:] == [one] and is_pair and not any(isinstance(s, ast.Assign) for s in since):
            for gone in acting[-2:]:
                made[made.index(gone)] = ast.copy_location(ast.Pass(), gone)
                vars(made[-1 if gone is one else len(made) - len(since)]).update(
                    role="note", place=mark(gone, "place")
                )
    return made


class _Commenter:
    """Writes statements out with the study's comments and blank lines, and with our remarks."""

    def __init__(self, comments: Mapping[str, Mapping[int, str]]) -> None:
        self._comments = {file: dict(lines) for file, lines in comments.items()}

    def text(self, body: list[ast.stmt]) -> str:
        return "\n".join(self._block(body, "", None, False))

    def _block(
        self, block: list[ast.stmt], indent: str, outer: Place | None, is_unchecked: bool
    ) -> Iterator[str]:
        last_line = {outer.file: outer.first} if outer else {}
        is_first = True
        for number, one in enumerate(block):
            place: Place | None = mark(one, "place")
            lines = []
            if place is not None:
                following = block[number + 1 : number + 4]
                own = [one, *_until_next_place(following)]
                is_kept = any(not isinstance(s, ast.Pass) or mark(s, "remarks") for s in own)
                lines = self._before(
                    place, last_line.get(place.file, 0), is_kept, bool(blocks_of(one)), indent
                )
                last_line[place.file] = place.last
            if heading := mark(one, "heading"):
                lines += ["", *_comment(heading, indent)]
            if mark(one, "is_unchecked") and not is_unchecked and not isinstance(one, ast.Pass):
                lines += _comment("R did not run this, so it is not checked.", indent)
                is_unchecked = True
            lines += [line for remark in _remarks(one) for line in _comment(remark, indent)]
            lines += self._statement(one, indent, place or outer, is_unchecked)
            while is_first and lines[:1] == [""]:
                del lines[0]
            is_first &= not lines
            yield from lines
        if outer is not None and all(isinstance(one, ast.Pass) for one in block):
            yield f"{indent}pass"

    def _before(
        self, place: Place, previous: int, is_kept: bool, is_compound: bool, indent: str
    ) -> list[str]:
        """The comments up to a statement. Those right above one that is dropped go with it."""
        comments = self._comments.get(place.file, {})
        start = place.first
        while start - 1 in comments and start - 1 > previous:
            start -= 1
        lines, line = [], previous
        for number in [
            n
            for n in sorted(comments)
            if previous < n <= (place.first if is_compound else place.last)
        ]:
            text = comments.pop(number)
            if is_kept or number < start or re.match(r"##|.*(----|====)", text):
                lines += [""] * (number > line + 1 and number <= place.first) + _comment(
                    re.sub(r"^#+[!']? ?", "", text), indent
                )
            line = number
        return lines + [""] * (place.first > line + 1)

    def _statement(
        self, one: ast.stmt, indent: str, place: Place | None, is_unchecked: bool
    ) -> Iterator[str]:
        place = place or Place("", 0, 0)

        def clause(header: str, block: list[ast.stmt]) -> Iterator[str]:
            yield f"{indent}{header}:"
            yield from self._block(block, f"{indent}    ", place, is_unchecked)

        if isinstance(one, ast.If):
            word = "if"
            while True:
                yield from clause(f"{word} {source_of(one.test)}", one.body)
                rest = [s for s in one.orelse if not isinstance(s, ast.Pass) or mark(s, "remarks")]
                if len(rest) != 1 or not isinstance(rest[0], ast.If) or _remarks(rest[0]):
                    break
                word, one = "elif", rest[0]
            yield from clause("else", one.orelse) if rest else ()
        elif isinstance(one, ast.Try):
            yield from clause("try", one.body)
            for handler in one.handlers:
                yield from clause("except Exception", handler.body)
            yield from clause("finally", one.finalbody) if one.finalbody or not one.handlers else ()
        elif isinstance(one, ast.For | ast.While | ast.FunctionDef):
            header = copy.copy(one)
            header.body = [ast.Pass()]
            yield from clause(
                source_of(header).strip().rpartition(":")[0], _without_last_return(one)
            )
        elif not isinstance(one, ast.Pass):
            yield indent + source_of(one)


def _without_last_return(one: ast.For | ast.While | ast.FunctionDef) -> list[ast.stmt]:
    last = one.body[-1] if one.body else None
    is_idle = isinstance(last, ast.Return) and source_of(last) in ("return", "return None")
    return one.body[:-1] if is_idle and isinstance(one, ast.FunctionDef) else one.body


def _until_next_place(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for one in statements:
        if mark(one, "place") is not None:
            return
        yield one


def _remarks(one: ast.stmt) -> list[str]:
    remarks = list(mark(one, "remarks", ()))
    for part in own_parts(one):
        freeze = mark(part, "freeze")
        if freeze is not None and freeze.node is not None:
            state = "Frozen" if freeze.values else "Not translated"
            remarks += [f"{state}, since {freeze.reason}. In R:", f"  {freeze.code}"]
    return list(dict.fromkeys(remarks))


def _comment(words: str, indent: str) -> list[str]:
    text = one_line(words).rstrip()
    start = f"{indent}# "
    if re.fullmatch(r"(.)\1{9,}", text):  # A rule across the page.
        text = text[: _WIDTH - len(start)]
    # A word such as "noqa" or "fmt:" would speak to the tools, not the reader.
    text = re.sub(r"(?i)^\s*(noqa|fmt:|ruff:|type:|isort:|coding[:=]|-\*-)", r"R: \1", text)
    return textwrap.wrap(text, _WIDTH, initial_indent=start, subsequent_indent=start)


def _ruff(source: str, *arguments: str) -> str:
    command = [
        sys.executable,
        "-m",
        "ruff",
        *arguments,
        "--isolated",
        "--stdin-filename",
        "study.py",
    ]
    with tempfile.TemporaryDirectory() as empty:  # What lies around decides how imports are sorted.
        done = subprocess.run(
            command, input=source.encode(), capture_output=True, cwd=empty, check=False
        )
    if done.returncode:
        raise RuntimeError(f"ruff failed on the script: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode().replace("\r\n", "\n")


def _formatted(source: str) -> str:
    source = _ruff(_ruff(source, "check", "--select", "I", "--fix-only", "--quiet"), "format")
    found = json.loads(_ruff(source, "check", "--exit-zero", "--output-format", "json"))
    excused = [code for code in _EXCUSES if any(one["code"] == code for one in found)]
    excuses = "".join(f"# ruff: noqa: {code} ({_EXCUSES[code]})\n" for code in excused)
    return _with_filled_lists(source.replace("# Ported from", f"{excuses}# Ported from", 1))


def _with_filled_lists(source: str) -> str:
    """The formatter gives each value of a long list a line. Data read better in full lines."""
    lines = source.split("\n")
    lists = [
        part
        for part in ast.walk(ast.parse(source))
        if isinstance(part, ast.List) and len(part.elts) > 5 and part.elts[0].lineno > part.lineno
    ]
    simple = [
        s for s in ast.walk(ast.parse(source)) if isinstance(s, ast.stmt) and not blocks_of(s)
    ]
    filled: dict[int, list[str]] = {}
    for part in lists:
        span = range(part.lineno, (part.end_lineno or 0) - 1)
        items = [found for number in span if (found := _ITEM.fullmatch(lines[number]))]
        owner = next((s for s in simple if s.lineno <= part.lineno <= (s.end_lineno or 0)), None)
        if len(items) != len(span) or owner is None:
            continue
        rows = [items[0][1].removesuffix(" ")]
        for item in items:
            if len(rows[-1]) + len(item[2]) + 2 > _WIDTH and rows[-1].strip():
                rows.append(item[1].removesuffix(" "))
            rows[-1] += f" {item[2]},"
        end = (owner.end_lineno or 0) - 1
        filled |= {number: [] for number in span} | {
            span[0]: rows,
            end: [f"{lines[end]}  # fmt: skip"],
        }
    return "\n".join(new for number, line in enumerate(lines) for new in filled.get(number, [line]))

"""Tables with a column for each run, such as ``SVM_fold1``, ``SVM_fold2``, or ``Run 1``."""

import re
from dataclasses import replace

import numpy as np

from scmamp._alerts import quote
from scmamp._options import option
from scmamp.tables.read._choice import is_counter, is_text
from scmamp.tables.read._names import names_problems
from scmamp.tables.read._raw import MAX_CELLS, Cells, RawTable, Unreadable, holds_floats, texts_of
from scmamp.tables.read._request import Request

_RUN = re.compile(
    r"(?<![a-z])(run|fold|split|seed|rep|trial|resample)[\W_]*(\d+)(?![^\W_])", re.IGNORECASE
)
#: Beside another run's number, ``CV5`` is likelier to be part of an algorithm's name.
_FOLD = re.compile(r"(?<![a-z])(cv)[\W_]*(\d+)(?![^\W_])", re.IGNORECASE)
_LAST_NUMBER = re.compile(r"()(?<!\d)(\d+)$")

#: For what is left of a name without its run, the position of each run's column.
RunColumns = dict[str, dict[str, int]]


def find_runs(raw: RawTable, request: Request, *, bare_numbers: bool = False) -> RunColumns:
    """The columns whose names differ only in a run's number, or in several as ``rep1_fold2``.

    With `bare_numbers`, a last number counts without a word such as "run" before it.
    """
    excluded = request.names("exclude")
    taken = {j for columns in raw.roles.values() for j in columns}.union(raw.aside)
    found: RunColumns = {}
    for j, name in enumerate(raw.names):
        pattern = _LAST_NUMBER if bare_numbers else _RUN if _RUN.search(name) else _FOLD
        if j in taken or name in excluded or not (numbers := pattern.findall(name)):
            continue
        rest = " ".join(filter(None, (part.strip(" _-.:#/") for part in pattern.split(name)[::3])))
        run = " / ".join(number.lstrip("0") or "0" for _, number in numbers)
        if (other := found.setdefault(rest, {}).setdefault(run, j)) != j:
            raise Unreadable(
                f"Columns {quote(raw.names[other])} and {quote(name)} both hold run {run}. Rename "
                f"one, or leave it out with {option('exclude')}."
            )
    repeated = {rest: runs for rest, runs in found.items() if len(runs) > 1}
    # Beside "A_run1" and "A_run2", a lone "B_run1" is a run too, but "C45" is only a name.
    return found if repeated and not bare_numbers else repeated


def stack_runs(raw: RawTable, request: Request) -> RawTable:
    """The table with a row for each run, and a column ``run`` that numbers them."""
    groups = find_runs(raw, request) or find_runs(raw, request, bare_numbers=True)
    if not groups:
        raise Unreadable(
            f"{option('runs_in_columns', True)} needs columns whose names differ only in the "
            "number of a run, such as 'run1' and 'run2', or 'SVM_1' and 'SVM_2'."
        )
    numbers = list(dict.fromkeys(number for runs in groups.values() for number in runs))
    stacked = {j for runs in groups.values() for j in runs.values()}
    others = raw.with_columns([j for j in range(len(raw.names)) if j not in stacked])
    rows = len(raw.places)
    if rows * len(numbers) * (len(others.names) + len(groups)) > MAX_CELLS:
        raise Unreadable(
            f"With a row for each of {len(numbers):,} runs, the table exceeds the limit of "
            f"{MAX_CELLS:,} cells."
        )
    narrow = _with_rows_labelled(others, request).take(np.tile(np.arange(rows), len(numbers)))
    results = [_one_below_another(raw, [runs.get(n) for n in numbers]) for runs in groups.values()]
    title = "run in columns" if "run" in narrow.names else "run"
    return replace(
        narrow,
        names=[*narrow.names, title, *(rest or "result" for rest in groups)],
        columns=[*narrow.columns, np.repeat(np.array(numbers, dtype=object), rows), *results],
        roles={**narrow.roles, "fold": [*narrow.roles.get("fold", []), len(narrow.names)]},
    )


def _with_rows_labelled(raw: RawTable, request: Request) -> RawTable:
    """Number the rows if nothing labels them, and set their numbers aside if something does.

    Once the rows are repeated for each run, neither can be seen any more.
    """
    if not raw.names:
        numbers = np.array([str(i + 1) for i in range(len(raw.places))], dtype=object)
        return replace(raw, names=["problem"], columns=[numbers])
    rest = zip(raw.names[1:], raw.columns[1:], strict=True)
    has_labels = request.problem is not None or any(
        names_problems(name) or is_text(cells, request.form) for name, cells in rest
    )
    if has_labels and not raw.names[0] and is_counter(raw.columns[0], gaps=True):
        return replace(raw, aside=(0, *raw.aside))
    return raw


def _one_below_another(raw: RawTable, columns: list[int | None]) -> Cells:
    """Some columns as one. None stands for a run that has no column, and so is missing."""
    absent = np.full(len(raw.places), np.nan)
    pieces = [absent if j is None else raw.columns[j] for j in columns]
    if all(map(holds_floats, pieces)):
        return np.concatenate(pieces)
    return np.array([text for piece in pieces for text in texts_of(piece)], dtype=object)

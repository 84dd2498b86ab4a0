"""Tables with a column for each run, such as ``SVM_fold1``, ``SVM_fold2``, or ``Run 1``."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scmamp._options import option
from scmamp.tables.read._raw import Cells, RawTable, Unreadable, holds_floats, texts_of

_RUN = re.compile(
    r"(?P<before>.*?)(?<![a-z])(run|fold|split|seed|rep|trial|resample|cv)[\W_]*"
    r"(?P<number>\d+)(?P<after>([\W_].*)?)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?P<before>.*?)(?P<number>\d+)(?P<after>)")

#: For what is left of a name without its run, the position of each run's column.
RunColumns = dict[str, dict[str, int]]


def find_runs(names: Sequence[str], *, bare_numbers: bool = False) -> RunColumns:
    """The columns whose names differ only in a run's number.

    With `bare_numbers`, a last number counts without a word such as "run" before it.
    """
    found: RunColumns = {}
    for j, name in enumerate(names):
        if match := (_NUMBERED if bare_numbers else _RUN).fullmatch(name):
            rest = " ".join(match[part].strip(" _-.:#/") for part in ("before", "after")).strip()
            runs = found.setdefault(rest, {})
            if runs.setdefault(match["number"], j) != j:
                raise Unreadable(f"Several columns are called {name!r}. Give each its own name.")
    return {rest: runs for rest, runs in found.items() if len(runs) > 1}


def stack_runs(raw: RawTable) -> RawTable:
    """The table with a row for each run, and a column ``run`` that numbers them."""
    groups = find_runs(raw.names) or find_runs(raw.names, bare_numbers=True)
    if not groups:
        raise Unreadable(
            f"{option('runs_in_columns', True)} needs columns whose names differ only in the "
            "number of a run, such as 'run1' and 'run2', or 'SVM_1' and 'SVM_2'."
        )
    numbers = list(dict.fromkeys(number for runs in groups.values() for number in runs))
    stacked = {j for runs in groups.values() for j in runs.values()}
    kept = [j for j in range(len(raw.names)) if j not in stacked]
    rows = len(raw.places)
    narrow = raw.with_columns(kept).take(np.tile(np.arange(rows), len(numbers)))
    results = [_one_below_another(raw, [runs.get(n) for n in numbers]) for runs in groups.values()]
    return replace(
        narrow,
        names=[*narrow.names, "run", *(rest or "result" for rest in groups)],
        columns=[*narrow.columns, np.repeat(np.array(numbers, dtype=object), rows), *results],
        roles={**narrow.roles, "fold": [*narrow.roles.get("fold", []), len(kept)]},
    )


def _one_below_another(raw: RawTable, columns: list[int | None]) -> Cells:
    """Some columns as one. None stands for a run that has no column, and so is missing."""
    absent = np.full(len(raw.places), np.nan)
    pieces = [absent if j is None else raw.columns[j] for j in columns]
    if all(map(holds_floats, pieces)):
        return np.concatenate(pieces)
    return np.array([text for piece in pieces for text in texts_of(piece)], dtype=object)

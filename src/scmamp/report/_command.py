"""The work of ``scmamp compare``."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import scmamp
from scmamp._alerts import collecting
from scmamp.report._compare import read_and_compare
from scmamp.report._result import as_analysis
from scmamp.report._save import check_folder, save_report
from scmamp.report.render._json import dumps
from scmamp.report.render._look import as_look
from scmamp.report.render._text import printable
from scmamp.tables.read._results import Results


def compare_command(
    read: Callable[[], Sequence[Results]],
    source: Mapping[str, Any],
    analysis: Mapping[str, Any],
    appearance: Mapping[str, Any],
    *,
    out: Path | None,
    as_json: bool,
    verify: bool,
) -> int:
    """Read, compare, save and print. The exit status is 1 if R's numbers differ from ours.

    `source` is what results.json says of the input.
    """
    look = as_look(**appearance)
    if out is not None:
        check_folder(out, look)
    # The summary shows every warning of the analysis, as a doubt or as a note.
    with collecting() as warned, scmamp.bridge.verifying() if verify else nullcontext() as log:
        found = read_and_compare(read, **analysis)
    asides = list(dict.fromkeys([*warned, *found.notes])) if as_json else []
    record = {}
    if as_json or out is not None:
        checks = None if log is None else log.to_dict()
        record = found.to_dict() | {"input": source, "verification": checks}
    if out is not None:
        with collecting() as warned:
            save_report(as_analysis(found), out, look, record, log)
        asides += warned

    print(dumps(record) if as_json else found, flush=True)
    rest = sys.stderr if as_json else sys.stdout
    if log is not None:
        print(f"\n{log}", file=rest, flush=True)
    for aside in asides:
        print(f"scmamp: warning: {printable(aside)}", file=sys.stderr)
    if out is not None:
        print(f"\nThe report is in {out / f'{look.prefix}report.html'}", file=rest)
    return int(log is not None and bool(log.mismatches))

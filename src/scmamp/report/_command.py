"""The work of ``scmamp compare``."""

import sys
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import scmamp
from scmamp._alerts import collecting
from scmamp.report._save import check_folder, dumps, save_report
from scmamp.report.render._text import printable


def compare_command(
    file: Path,
    reading: Mapping[str, Any],
    analysis: Mapping[str, Any],
    *,
    out: Path | None,
    as_json: bool,
    verify: bool,
) -> int:
    """Read, compare, save and print. The exit status is 1 if R's numbers differ from ours."""
    if out is not None:
        check_folder(out)
    with collecting() as warned:
        data = scmamp.readTable(file, **reading)
        with scmamp.bridge.verifying() if verify else nullcontext() as log:
            found = scmamp.compare(data, **analysis)
    found = replace(found, notes=tuple(dict.fromkeys([*warned, *found.notes])))
    asides = list(found.notes) if as_json else []
    record = {}
    if as_json or out is not None:
        record = found.to_dict() | {
            "input": {"file": file.name, "options": dict(reading)},
            "verification": None if log is None else log.to_dict(),
        }
    if out is not None:
        with collecting() as warned:
            save_report(found, out, record, log)
        asides += warned

    for aside in asides:
        print(f"scmamp: warning: {printable(aside)}", file=sys.stderr)
    print(dumps(record) if as_json else found, flush=True)
    rest = sys.stderr if as_json else sys.stdout
    if log is not None:
        print(f"\n{log}", file=rest, flush=True)
    if out is not None:
        print(f"\nThe report is in {out / 'report.html'}", file=rest)
    return int(log is not None and bool(log.mismatches))

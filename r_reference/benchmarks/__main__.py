"""Run the benchmarks and print them as Markdown. Exits with 1 if a peer disagrees."""

import argparse
import gc
import importlib
import os
import pkgutil
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path

from r_reference.benchmarks import _page
from r_reference.benchmarks._page import DISAGREES, Measured
from r_reference.benchmarks._peers import Absent, Peer
from r_reference.benchmarks._rows import Row
from r_reference.benchmarks._timing import Side, peak_bytes, take_turns


def measure(row: Row, growth: bool) -> Measured:
    """A peer is timed further only once its first answer has been checked against ours."""
    gc.collect()
    gc.freeze()  # Some peers collect garbage in every call, and must not pay for ours.
    before = os.times().children_user
    ours = Side(row.ours)
    in_another_process = os.times().children_user > before
    peers = [(peer, _checked(peer, ours)) for peer in row.peers]
    larger = [Side(row.tenfold())] if growth and row.tenfold else []
    take_turns([ours, *larger, *(side for _, side in peers if isinstance(side, Side))])
    return Measured(
        row,
        ours.seconds,
        [(peer, s.seconds / ours.seconds if isinstance(s, Side) else s) for peer, s in peers],
        None if in_another_process else peak_bytes(row.ours),
        larger[0].seconds / ours.seconds if larger else None,
    )


def _checked(peer: Peer, ours: Side) -> Side | str:
    try:
        side = Side(peer.call)
    except Absent:
        return "absent"
    return side if peer.agrees(ours.result, side.result) else DISAGREES


def _run_area(rows: Iterable[Row], *, every_row: bool, growth: bool) -> bool:
    """Print an area's rows as they are measured. Returns whether a peer disagreed."""
    listed, quick = [], []
    for row in rows:
        found = measure(row, growth)
        if every_row or found.is_telling:
            print(*([] if listed else ["", _page.HEADING]), _page.line(found), sep="\n", flush=True)
            listed.append(found)
        else:
            quick.append(found)
    if quick:
        print("\n" + "\n\n".join(_page.summary(quick)))
    return any(found.disagrees for found in listed)


def main() -> int:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    areas = [module.name for module in modules if module.name[0] != "_"]
    parser = argparse.ArgumentParser(description="Time pyscmamp beside its peers.")
    parser.add_argument("area", nargs="*", help=f"any of {', '.join(areas)}; all by default")
    parser.add_argument("--match", default="", help="only rows whose call or size contains this")
    parser.add_argument("--slow", action="store_true", help="include rows that take minutes")
    parser.add_argument("--all", action="store_true", help="list the quick rows too, one by one")
    parser.add_argument("--growth", action="store_true", help="also time ten times the rows")
    options = parser.parse_args()
    if unknown := sorted(set(options.area) - set(areas)):
        parser.error(f"{unknown[0]} is not an area. Choose among {', '.join(areas)}.")
    warnings.simplefilter("ignore")
    print(_page.opening())
    disagreed = False
    for area in options.area or areas:
        module = importlib.import_module(f"r_reference.benchmarks.{area}")
        print(f"\n## {module.TITLE}")
        rows = (
            row
            for row in module.rows()
            if options.match in f"{row.call} {row.size}" and (options.slow or not row.slow)
        )
        every_row = options.all or bool(options.match)
        disagreed |= _run_area(rows, every_row=every_row, growth=options.growth)
    return int(disagreed)


if __name__ == "__main__":
    sys.exit(main())

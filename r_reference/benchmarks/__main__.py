"""Run the benchmarks and print Markdown tables. Exits with 1 if a peer disagrees."""

import argparse
import importlib
import pkgutil
import sys
import tracemalloc
import warnings
from pathlib import Path

from r_reference.benchmarks import Absent, Peer, Row, Timed, best_time

DISAGREES = "DISAGREES"


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def peak_memory(row: Row) -> str:
    tracemalloc.start()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        row.ours()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    over = " (OVER THE LIMIT)" if row.memory_limit and peak > row.memory_limit else ""
    return f"{peak / 1e6:.1f} MB{over}"


def against(peer: Peer, ours: Timed) -> str:
    try:
        theirs = peer.run()
    except Absent:
        return f"{peer.name}: absent"
    if not peer.agrees(ours.result, theirs.result):
        return f"{peer.name}: {DISAGREES}"
    ratio = theirs.seconds / ours.seconds
    goal = f", target {peer.target:,.4g}" if peer.target != 1 else ""
    missed = " MISSED" if ratio < peer.target else ""
    return f"{peer.name} **{ratio:,.{1 if ratio < 20 else 0}f}x**{goal}{missed}"


def line(row: Row) -> str:
    ours = best_time(row.ours)
    peers = "; ".join(against(peer, ours) for peer in row.peers)
    growth = f"{best_time(row.tenfold).seconds / ours.seconds:.1f}x" if row.tenfold else ""
    return f"| {row.name} | {duration(ours.seconds)} | {peers} | {peak_memory(row)} | {growth} |"


def main() -> int:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    areas = [module.name for module in modules if module.name[0] != "_"]
    parser = argparse.ArgumentParser(description="Time pyscmamp beside its peers.")
    parser.add_argument("area", nargs="*", help=f"any of {', '.join(areas)}; all by default")
    parser.add_argument("--match", default="", help="only rows whose name contains this")
    parser.add_argument("--slow", action="store_true", help="include rows that take minutes")
    options = parser.parse_args()
    disagreed = False
    for area in options.area or areas:
        print(f"\n### {area}\n")
        print("| Call | Our time | Peer's time over ours | Peak memory | At 10x the rows |")
        print("|---|---|---|---|---|")
        for row in importlib.import_module(f"r_reference.benchmarks.{area}").rows():
            if options.match in row.name and (options.slow or not row.slow):
                text = line(row)
                disagreed |= DISAGREES in text
                print(text, flush=True)
    return int(disagreed)


if __name__ == "__main__":
    sys.exit(main())

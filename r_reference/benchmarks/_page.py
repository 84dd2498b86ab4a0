"""What was measured, as the Markdown of docs/benchmarks.md."""

import os
import platform
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata

from r_reference.benchmarks._peers import Peer
from r_reference.benchmarks._rows import Row
from scmamp.bridge._session import version

DISAGREES, MISSED = "DISAGREES", "MISSED"
HEADING = "| Call | Size | Our time | Peer's time over ours | Peak memory |\n|---|---|---|---|---|"
#: Nobody waits for a call that takes fewer seconds than this.
_NOTICEABLE = 0.1
_MEMORY_LIMIT = 1e9
_LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib", "scikit-posthocs", "baycomp", "autorank")


@dataclass(frozen=True)
class Measured:
    row: Row
    seconds: float
    #: Each peer with its time over ours, or with the word that says why there is no ratio.
    ratios: Sequence[tuple[Peer, float | str]]
    #: None if the work was done in another process, whose memory is not seen.
    peak_bytes: int | None
    #: Our time on ten times the rows, over `seconds`.
    growth: float | None

    @property
    def disagrees(self) -> bool:
        return any(ratio == DISAGREES for _, ratio in self.ratios)

    @property
    def is_telling(self) -> bool:
        """Whether a user waits for the call, it has a target of its own, or a peer disagrees."""
        has_target = any(peer.target != 1 for peer, _ in self.ratios)
        return self.seconds >= _NOTICEABLE or has_target or self.disagrees


def opening() -> str:
    installed = {
        name.lower() for names in metadata.packages_distributions().values() for name in names
    }
    found = {name: metadata.version(name) for name in _LIBRARIES if name in installed}
    found |= {"R": version("base")} | {name: version(name) for name in ("scmamp", "PMCMRplus")}
    versions = ", ".join(f"{name} {number}" for name, number in found.items() if number)
    return "# Benchmarks\n\n" + _paragraph(
        "This is the output of `python -m r_reference.benchmarks`; [Performance](performance.md) "
        f"gives the method. It ran on {os.cpu_count()} cores of {platform.machine()} "
        f"{platform.system()}, with Python {platform.python_version()}, {versions}."
    )


def line(found: Measured) -> str:
    """A row of the table."""
    growth = "" if found.growth is None else f" ({found.growth:.1f}x at ten times the rows)"
    cells = [
        found.row.call,
        found.row.size,
        _duration(found.seconds) + growth,
        "; ".join(f"{peer.name} {_verdict(peer, ratio)}" for peer, ratio in found.ratios),
        "" if found.peak_bytes is None else _memory(found.peak_bytes),
    ]
    return f"| {' | '.join(cells)} |"


def summary(quick: Sequence[Measured]) -> Iterator[str]:
    """Paragraphs that stand for the rows which are too quick to matter."""
    ratios = [(found, peer, ratio) for found in quick for peer, ratio in found.ratios]
    timed = [(found, peer, ratio) for found, peer, ratio in ratios if not isinstance(ratio, str)]
    text = f"{len(quick)} more rows take at most {_duration(max(f.seconds for f in quick))} each."
    if in_r := [ratio for _, peer, ratio in timed if peer.name == "R"]:
        text += f" R takes {_ratio(min(in_r))} to {_ratio(max(in_r))} times as long as we do."
    slower = [
        f"{found.row.call} at {found.row.size} ({peer.name} {_ratio(ratio)}x)"
        for found, peer, ratio in timed
        if ratio < 1
    ]
    yield _paragraph(f"{text} A peer is faster for {', '.join(slower)}." if slower else text)
    names = dict.fromkeys(name for f in quick for name in re.findall(r"^`.*?`", f.row.call))
    yield f"<details><summary>Their calls</summary>\n\n{_paragraph(', '.join(names))}\n\n</details>"


def _paragraph(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False)


def _duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def _ratio(ratio: float) -> str:
    decimals = 3 if ratio < 0.3 else 2 if ratio < 1.2 else 1 if ratio < 20 else 0
    return f"{ratio:,.{decimals}f}"


def _verdict(peer: Peer, ratio: float | str) -> str:
    if isinstance(ratio, str):
        return ratio
    goal = f", target {round(peer.target, 3):,g}" if peer.target != 1 else ""
    missed = f" {MISSED}" if ratio < peer.target else ""
    return f"**{_ratio(ratio)}x**{goal}{missed}"


def _memory(peak: int) -> str:
    shown = f"{peak / 1e6:.1f} MB" if peak >= 1e6 else f"{peak / 1e3:.0f} kB"
    return f"{shown} {MISSED}" if peak > _MEMORY_LIMIT else shown

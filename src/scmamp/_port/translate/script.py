"""The text of ``study.py``."""

import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scmamp._port.trace.capture import Captured
from scmamp._port.translate.inputs import Input
from scmamp._port.translate.literals import literal
from scmamp.bridge._compare import Verdict
from scmamp.bridge._record import Verification
from scmamp.bridge._render import one_line

SCOPE = (
    "This ports the statistics, not the data wrangling before them. The files under inputs/ hold "
    "the values that R's calls were given, also those that the study computed from earlier "
    "results. Loops are written out. What the study added to a plot afterwards is left out."
)
OPENING = '''\
import runpy
import statistics
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import scmamp
from scmamp import pmcmrplus, rstats

HERE = Path(__file__).parent
INPUTS = HERE / "inputs"
OUTPUT = HERE / "output"
OUTPUT.mkdir(exist_ok=True)


def read(name, **options):
    """A table from inputs/, exact to the last bit."""
    options |= {"na_values": ["NA"], "keep_default_na": False}
    table = pd.read_csv(INPUTS / name, **options)
    text = pd.read_csv(INPUTS / name, **options | {"dtype": object})
    for column in table.select_dtypes("float"):  # pandas' own parser can be a bit off.
        table[column] = [float(cell) for cell in text[column]]
    return table


def save(ax, name):
    """Write a plot to output/."""
    ax.figure.savefig(OUTPUT / name)
    plt.close(ax.figure)
    print(f"Saved {OUTPUT / name}")
'''
#: So many characters of the study's statement are quoted above each call.
_MOST_CODE = 140
#: The parts of `OPENING` that a script has only if it holds their key.
_OPTIONAL = {
    "runpy.": r"import runpy\n",
    "statistics.": r"import statistics\n",
    "np.": r"import numpy as np\n",
    "pmcmrplus.": r"pmcmrplus, ",
    "rstats.": r", rstats|from scmamp import rstats\n",
    "save(": r"import matplotlib.pyplot as plt\n|\n\ndef save.*",
    "OUTPUT": r"OUTPUT = [^\n]*\n[^\n]*\n",
}


@dataclass(frozen=True)
class Step:
    """One call of the study, ported or `left_out` for the given reason."""

    call: Captured
    verification: Verification
    statement: str = ""
    variable: str = ""
    #: The function that shows the result, if the call does not do so itself.
    ending: str = ""
    inputs: tuple[Input, ...] = ()
    #: How the statement departs from the study's call.
    notes: tuple[str, ...] = ()
    left_out: str | None = None


def script_text(study: str, steps: Sequence[Step], stopped: str | None) -> str:
    loaded = dict.fromkeys(found for step in steps for found in step.inputs)
    blocks = ["\n".join(found.statement for found in loaded)]
    blocks += ["\n".join(_lines(number, step)) for number, step in enumerate(steps, 1)]
    if stopped:
        blocks.append(_announced(f"INCOMPLETE. The rest is not ported, since {stopped}"))
    body = "\n\n".join(filter(None, blocks))
    code = "\n".join(line for line in body.split("\n") if not line.startswith("#"))
    opening = OPENING
    for key, part in _OPTIONAL.items():
        if not re.search(rf"(?<![\w.]){re.escape(key)}", code.replace("save(", "OUTPUT save(")):
            opening = re.sub(part, "", opening, flags=re.DOTALL)
    about = textwrap.fill(f"{SCOPE} parity.md compares each result with R's.", 88)
    heading = (
        f'"""The statistics of an R study, written by `scmamp port`. It needs no R.\n\n{about}\n"""'
    )
    return f"{heading}\n\n{_comment(f'Ported from {study}')}\n\n{opening}\n\n{body}\n"


def _lines(number: int, step: Step) -> Iterator[str]:
    call, verification = step.call, step.verification
    title = f"{number}. {call.source}"
    code = " ".join(one_line(_whole_call(call.code)).split())
    yield _comment(f"{title}: {code[:_MOST_CODE]}{' ...' * (len(code) > _MOST_CODE)}")
    if step.left_out:
        yield _announced(f"{title}: NOT PORTED: {step.left_out}")
        return
    if verification.verdict in (Verdict.MISMATCH, Verdict.NOT_CHECKED, Verdict.KNOWN_DIFFERENCE):
        yield _comment(f"Against R: {verification.verdict.value}. See parity.md.")
    if faults := ", ".join(fault.key for fault in verification.r_faults):
        yield _comment(f"Rests on a known fault of R: {faults}. See parity.md.")
    yield from map(_comment, step.notes)
    yield f"print({literal(f'{chr(10)}## {one_line(title)}: {call.name}')})"
    yield step.statement
    if step.ending:
        file = f", {literal(f'{number:02}_{step.variable}.pdf')}" if step.ending == "save" else ""
        yield f"{step.ending}({step.variable}{file})"


def _whole_call(lines: list[str]) -> str:
    """The first lines, up to the one that closes their brackets."""
    texts = list(itertools.accumulate(lines, "{} {}".format))
    return next((text for text in texts if text.count("(") <= text.count(")")), texts[-1])


def _announced(message: str) -> str:
    """A statement that prints a message, so that a gap shows in the output too."""
    lines = textwrap.wrap(f"## {one_line(message)}", 76, drop_whitespace=False)
    parts = [literal(line) for line in (f"\n{lines[0]}", *lines[1:])]
    if len(parts) == 1:
        return f"print({parts[0]})"
    return "print(\n    " + "\n    ".join(parts) + "\n)"


def _comment(words: str) -> str:
    return textwrap.fill(one_line(words), 88, initial_indent="# ", subsequent_indent="# ")

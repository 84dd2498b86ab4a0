"""``scmamp compare``."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from scmamp._commands.reading import READING, read
from scmamp._commands.values import number, path, several, width
from scmamp._options import Command, named, running

#: The options of `compare`, under that function's own names.
_ANALYSIS: dict[str, dict[str, Any]] = {
    "control": {"metavar": "NAME", "help": "compare only with this algorithm (default: all pairs)"},
    "test": {
        "type": lambda name: name.replace("aligned-", "aligned "),
        "help": "friedman, aligned-ranks, quade, wilcoxon, sign or t-test (default: friedman, or "
        "wilcoxon for two algorithms)",
    },
    "correct": {
        "metavar": "NAME",
        "help": "bergmann, shaffer, holm, hommel, hochberg, holland, rom, finner, li, bonferroni, "
        "BH, BY, westfall-young or none (default: bergmann, or what suits the test)",
    },
    "alpha": {"type": number, "help": "the significance level (default: 0.05)"},
    "rope": {
        "type": number,
        "help": "add a Bayesian test, in which differences up to this size are negligible",
    },
    "rho": {
        "type": number,
        "help": "the correlation between folds, needed for the folds of one problem and for "
        "--rope with --fold: 1/10 for 10-fold cross-validation, 0 for independent runs",
    },
    "seed": {
        "type": int,
        "help": "for the Bayesian test and westfall-young (the seed used is reported)",
    },
    "nsim": {"type": int, "help": "the random draws, or the iterations of each chain"},
    "engine": {"choices": ("auto", "stan", "numpy"), "help": "the hierarchical test's sampler"},
    "r_compat": {"action": "store_true", "help": "use R's formulas even where they are wrong"},
    "metric_name": {"metavar": "TEXT", "help": "what to call the results, such as accuracy"},
    "paired_runs": {"action": "store_true", "help": "pair the runs in the table of runs"},
}
#: The options of `Comparison.save`, under that method's own names.
_APPEARANCE: dict[str, dict[str, Any]] = {
    "width": {"type": width, "help": "of the figures: column, page or a number of inches"},
    "prefix": {"metavar": "TEXT", "help": "start the files' names and LaTeX labels with this"},
    "highlight": {"metavar": "NAME", "help": "make this algorithm stand out in the figures"},
    "best": {"choices": ("left", "right"), "help": "the best algorithm's side in the diagrams"},
    "linewidth": {"type": number, "metavar": "FACTOR", "help": "scale the figures' lines"},
    "figures": several(
        "NAME",
        "draw only these: ranking, panel, intervals, pvalues, matrix, scatter, posteriors, "
        "profiles, boxes or iqm (default: all that suit the data)",
    ),
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",  # See _take_file.
        type=Path,
        metavar="FILE",
        help="a table with a row for each problem and a column for each algorithm, or with one "
        "result a row; - reads standard input",
    )
    analysis, output, reading = map(parser.add_argument_group, ("analysis", "output", "reading"))
    analysis.add_argument(
        "--lower-is-better", action="store_true", help="for errors, costs and times"
    )
    output.add_argument(
        "--out",
        type=path,
        metavar="DIR",
        help="write report.html, results.json, LaTeX and figures",
    )
    output.add_argument("--json", action="store_true", help="print JSON in place of the summary")
    output.add_argument("--verify", action="store_true", help="check the numbers against R")
    for group, options in ((analysis, _ANALYSIS), (output, _APPEARANCE), (reading, READING)):
        for name, option in options.items():
            group.add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, **option)


def run(arguments: argparse.Namespace) -> int:
    from scmamp.report._command import compare_command

    _take_file(arguments)
    given = vars(arguments)
    reading, analysis, appearance = (
        {name: given[name] for name in names if name in given}
        for names in (READING, _ANALYSIS, _APPEARANCE)
    )
    if len(reading.get("value", ())) == 1:  # results.json has always held one column as text.
        (reading["value"],) = reading["value"]
    others = {"decreasing": not arguments.lower_is_better}
    others |= {name: given[name] for name in ("out", "json", "verify")}
    command = Command(
        start=["scmamp", "compare", str(arguments.file)],
        flags={*READING, *_ANALYSIS, *_APPEARANCE, *others},
        given=reading | analysis | others | appearance,
    )
    with running(command):
        if appearance and arguments.out is None:
            raise ValueError(
                f"{named(next(iter(appearance)))} is for a saved report. Add --out DIR."
            )
        return compare_command(
            partial(read, arguments),
            {"file": arguments.file.name, "options": reading},
            analysis,
            appearance,
            out=arguments.out,
            as_json=arguments.json,
            verify=arguments.verify,
        )


def _take_file(arguments: argparse.Namespace) -> None:
    """Find FILE after ``--value COL``, where it could stand when that flag took only one word."""
    if arguments.file is None:
        if len(getattr(arguments, "value", ())) < 2:
            raise ValueError(
                "the following arguments are required: FILE. Put it before the options."
            )
        arguments.file = Path(arguments.value.pop())

"""``scmamp compare``."""

import argparse
from pathlib import Path
from typing import Any

from scmamp._commands.reading import READING
from scmamp._commands.values import number, path
from scmamp._options import Command, running

#: The options of `compare`, under that function's own names.
_ANALYSIS: dict[str, dict[str, Any]] = {
    "control": {"metavar": "NAME", "help": "compare only with this algorithm (default: all pairs)"},
    "test": {
        "type": lambda name: name.replace("-", " "),
        "help": "friedman, aligned-ranks, quade or wilcoxon (default: friedman, or wilcoxon for "
        "two algorithms)",
    },
    "correct": {
        "metavar": "NAME",
        "help": "bergmann, shaffer, holm, hommel, hochberg, holland, rom, finner, li, bonferroni, "
        "BH, BY or none (default: the strongest that is valid)",
    },
    "alpha": {"type": number, "help": "the significance level (default: 0.05)"},
    "rope": {
        "type": number,
        "help": "add a Bayesian test, in which differences up to this size are negligible",
    },
    "rho": {
        "type": number,
        "help": "the correlation between folds, needed for --rope with --fold: 1/10 for 10-fold "
        "cross-validation, 0 for independent runs",
    },
    "seed": {
        "type": int,
        "help": "for the Bayesian test (default: a fresh one, which is reported)",
    },
    "nsim": {"type": int, "help": "the Bayesian test's draws, or iterations of each chain"},
    "engine": {"choices": ("auto", "stan", "numpy"), "help": "the hierarchical test's sampler"},
    "r_compat": {"action": "store_true", "help": "use R's formulas even where they are wrong"},
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a text, Excel or R table, with a row for each problem and a column for each "
        "algorithm, or with one result a row",
    )
    analysis, output, reading = map(parser.add_argument_group, ("analysis", "output", "reading"))
    analysis.add_argument(
        "--lower-is-better", action="store_true", help="for errors, costs and times"
    )
    for group, options in ((analysis, _ANALYSIS), (reading, READING)):
        for name, option in options.items():
            group.add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, **option)
    output.add_argument(
        "--out",
        type=path,
        metavar="DIR",
        help="write report.html, results.json, LaTeX and figures",
    )
    output.add_argument("--json", action="store_true", help="print JSON in place of the summary")
    output.add_argument("--verify", action="store_true", help="check the numbers against R")


def run(arguments: argparse.Namespace) -> int:
    from scmamp.report._command import compare_command

    given = vars(arguments)
    reading, analysis = (
        {n: given[n] for n in names if n in given} for names in (READING, _ANALYSIS)
    )
    analysis["decreasing"] = not arguments.lower_is_better
    output = {name: given[name] for name in ("out", "json", "verify")}
    start = ["scmamp", "compare", str(arguments.file)]
    flags = {*READING, *_ANALYSIS, *analysis, *output}
    with running(Command(start, flags, reading | analysis | output)):
        return compare_command(
            arguments.file,
            reading,
            analysis,
            out=arguments.out,
            as_json=arguments.json,
            verify=arguments.verify,
        )

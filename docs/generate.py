"""Write the parts of the manual that come from the source: ``python docs/generate.py``.

These are api.md, differences.md, and in any other page the text between a marker such as
``<!-- count: cases -->`` and the next ``<!-- end -->``.
"""

import importlib
import inspect
import re
import sys
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))  # r_reference is not installed.

import scmamp  # noqa: E402
from r_reference.cases import areas, cases_of  # noqa: E402
from scmamp._differences import Kind, registry  # noqa: E402
from scmamp.bridge._mirrors import mirrors  # noqa: E402
from scmamp.bridge._mirrors._declarations import manual_table  # noqa: E402

NOTICE = "<!-- Written by docs/generate.py from the source. -->"
MARKED = re.compile(r"(<!-- (count|table): ([\w ]+) -->).*?(<!-- end -->)", re.DOTALL)
#: The title of each package whose names are offered at the top level.
AREAS = {
    "report": "A whole comparison",
    "frequentist": "Frequentist tests",
    "bayes": "Bayesian tests",
    "tables": "Files and tables",
    "plots": "Plots",
    "_alerts": "Warnings",
}
RULES = {
    Kind.WRONG: "By default you get R's number and an `RCompatWarning`, because a study may have "
    "printed it.",
    Kind.CONVENTION: "By default you get R's number, without a warning.",
    Kind.ACCIDENT: "You always get the right answer.",
    Kind.FAILS: "These calls work here.",
    Kind.REFUSED: "These calls are errors here.",
    Kind.VERSION: "A published study may have these numbers. `verify`, `scmamp port` and "
    "`scmamp doctor` name the version when it is the one that runs.",
}


def public_objects():
    """The public functions and classes by their full names, in groups by title."""
    members = {f"scmamp.{name}": getattr(scmamp, name) for name in scmamp.__all__}
    groups = {title: {} for title in AREAS.values()}
    for name, member in members.items():
        if inspect.ismodule(member):
            groups[name] = {f"{name}.{n}": getattr(member, n) for n in sorted(member.__all__)}
        else:
            groups[AREAS[member.__module__.split(".")[1]]][name] = member
    # A result type that is offered in several places is described once.
    results = groups.pop("scmamp.results")
    others = {
        title: {name: item for name, item in group.items() if item not in results.values()}
        for title, group in groups.items()
    }
    return others | {"scmamp.results": results}


def api_page():
    lines = [
        "# API reference",
        "",
        NOTICE,
        "",
        "On the [built site](contributing.md#the-manual), each name links to its arguments, fields",
        "and example. `help(scmamp.friedmanTest)` shows the same text in Python.",
    ]
    for title, objects in public_objects().items():
        lines += ["", f"## {title}", "", "| Name | What it is |", "|---|---|"]
        for name, item in objects.items():
            first_paragraph = (inspect.getdoc(item) or "").partition("\n\n")[0]
            summary = " ".join(first_paragraph.replace("``", "`").replace("|", r"\|").split())
            lines.append(f"| [`{name.rpartition('.')[2]}`](#{name}) | {summary} |")
    return "\n".join(lines) + "\n"


def as_text(text):
    """Plain text for a cell of a Markdown table."""
    return re.sub(r"([\\|*<$`\[])", r"\\\1", text)


def differences_page():
    lines = [
        "# Differences from R",
        "",
        NOTICE,
        "",
        "A function gives R's numbers unless it is listed here. The list is for scmamp 0.3.2,",
        "PMCMRplus 1.9.12, PMCMR 4.3 and R 4.4.3. Each difference has a key, which `verify` and",
        "`scmamp port` print when they meet it, so you can search this page for it.",
        "",
        "`r_compat=False` is a keyword of each function that needs it; there is no global switch.",
        "`compare()` and the command line start new analyses, so they default to it.",
    ]
    for kind in Kind:
        ours = "With `r_compat=False`" if kind in (Kind.WRONG, Kind.CONVENTION) else "Here"
        lines += ["", f"## {kind.value}", "", RULES[kind], ""]
        lines += [f"| Key and functions | In R | {ours} |", "|---|---|---|"]
        for entry in (entry for entry in registry() if entry.kind is kind):
            functions, *cells = map(as_text, (", ".join(entry.functions), entry.in_r, entry.here))
            lines.append(f"| `{entry.key}`<br>{functions} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def all_cases():
    return [case for area in areas() for case in cases_of(area)]


def count(what, *packages):
    """How many cases or differences there are, or how many functions of R packages are mirrored."""
    if what == "functions":
        return len({m.r_name for m in mirrors().values() if m.package in packages})
    return len({"cases": all_cases, "differences": registry}[what]())


def table(what, *packages):
    """The cases by R package, or the functions that an area of the mirrors declares."""
    if what != "cases":
        area = importlib.import_module(f"scmamp.bridge._mirrors.{what}")
        return manual_table(area.DECLARED, *packages)
    cases = Counter(case.mirror.package for case in all_cases())
    differing = Counter(case.mirror.package for case in all_cases() if case.differs)
    heading = "| R package | Cases | Of which show a [known difference](differences.md) |"
    rows = [f"| {name} | {total} | {differing[name]} |" for name, total in cases.most_common()]
    return "\n".join([heading, "|---|---|---|", *rows])


def filled(match):
    opening, kind, words, closing = match.groups()
    if kind == "count":
        return f"{opening}{count(*words.split()):,}{closing}"
    return f"{opening}\n\n{table(*words.split())}\n\n{closing}"


def pages():
    """The text that each page should have, by its path."""
    written = [HERE.parent / "README.md", *sorted(HERE.glob("*.md"))]
    texts = {path: MARKED.sub(filled, path.read_text(encoding="utf-8")) for path in written}
    return texts | {HERE / "api.md": api_page(), HERE / "differences.md": differences_page()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")

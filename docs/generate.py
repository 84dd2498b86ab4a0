"""Write api.md and differences.md from the source: ``python docs/generate.py``."""

import dataclasses
import inspect
import itertools
import re
from pathlib import Path

import scmamp
from scmamp._differences import Kind, registry

HERE = Path(__file__).parent
NOTICE = "<!-- Written by docs/generate.py from the source. -->"
AREAS = {
    "report": "One call for a whole analysis",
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
}


def as_text(text):
    """Plain text for a cell of a Markdown table."""
    return re.sub(r"([\\|*<$`\[])", r"\\\1", text)


def differences_page():
    lines = [
        "# Differences from R",
        "",
        NOTICE,
        "",
        "These hold for scmamp 0.3.2, PMCMRplus 1.9.12 and R 4.4.3. A function gives R's numbers",
        "unless it is listed here. `r_compat=False` is a keyword of each function that needs it;",
        "there is no global switch. `compare()` and the command line default to it.",
    ]
    for kind, rule in RULES.items():
        ours = "With `r_compat=False`" if kind in (Kind.WRONG, Kind.CONVENTION) else "Here"
        lines += ["", f"## {kind.value}", "", rule, "", f"| Functions | In R | {ours} |"]
        lines.append("|---|---|---|")
        for entry in (entry for entry in registry() if entry.kind is kind):
            cells = (", ".join(entry.functions), entry.in_r, entry.here)
            lines.append(f"| {' | '.join(map(as_text, cells))} |")
    return "\n".join(lines) + "\n"


class Named(str):
    __repr__ = str.__str__


def signature(function):
    def plain(parameter):
        default = parameter.default
        if callable(default) and default is not parameter.empty:
            default = Named(default.__name__)
        return parameter.replace(annotation=parameter.empty, default=default)

    shown = [plain(p) for p in inspect.signature(function).parameters.values()]
    return f"{function.__name__}{inspect.Signature([p for p in shown if p.name != 'ignored'])}"


def documentation(item):
    """A numpydoc docstring as Markdown, without its examples."""
    summary, *parts = re.split(r"\n\n(\w[\w ]*)\n-{3,}\n", inspect.getdoc(item))
    blocks = [summary]
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        if title in ("Parameters", "Returns", "Raises"):
            entries = [entry.partition("\n") for entry in re.split(r"\n(?=\S)", body.strip())]
            label = "" if title == "Parameters" else f"{title} "
            bullets = [f"- {label}`{head}` {' '.join(text.split())}" for head, _, text in entries]
            blocks.append("\n".join(bullet.rstrip() for bullet in bullets))
        elif title != "Examples":
            blocks.append(body.strip())
    return "\n\n".join(blocks).replace("``", "`")


def section(name, item):
    if inspect.isclass(item):
        return [f"### {name}", documentation(item)]
    blocks = [f"### {name}", f"```\n{signature(item)}\n```", documentation(item)]
    returned = inspect.signature(item).return_annotation
    if dataclasses.is_dataclass(returned):
        names = [f.name for f in dataclasses.fields(returned) if not f.name.startswith("_")]
        blocks.append(f"Fields: {', '.join(f'`{name}`' for name in names)}.")
    return blocks


def api_page():
    members = {name: getattr(scmamp, name) for name in scmamp.__all__}
    groups = {
        title: {
            n: m for n, m in members.items() if callable(m) and m.__module__.split(".")[1] == area
        }
        for area, title in AREAS.items()
    }
    for module in (scmamp.pmcmrplus, scmamp.rstats, scmamp.bridge):
        groups[module.__name__] = {name: getattr(module, name) for name in sorted(module.__all__)}
    blocks = ["# API reference", NOTICE, "`help(function)` shows the same text, with an example."]
    for title, group in groups.items():
        blocks.append(f"## {title}")
        blocks += itertools.chain.from_iterable(itertools.starmap(section, group.items()))
    return "\n\n".join(blocks) + "\n"


PAGES = {"api.md": api_page, "differences.md": differences_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (HERE / name).write_text(page(), encoding="utf-8")

"""Running a study in a separate R process, under the tracer."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scmamp._port.trace.run import MOST_RUNS, Run
from scmamp.bridge._mirrors import SUMMARIES, by_r_name
from scmamp.bridge._session import evaluate, version

_TRACER = Path(__file__).with_name("r")

#: These install, or need a person at the screen.
_SKIPPED = """View install.packages update.packages remove.packages install_github install_version
    install_cran install_url install_local install biocLite pkg_install p_install restore edit fix
    browseURL help ? vignette x11 X11 windows quartz dev.new win.graph browser beep"""


def _roles(role: str, position: int, parameters: str, functions: str) -> dict[str, list[Any]]:
    return {name: [role, parameters.split(), position] for name in functions.split()}


#: For each function, what it does with a path, the path's parameters, and its position among the
#: arguments without a name (0 if it must have one). Any ``read.x`` or ``read_x`` reads its first.
_PATH_ROLES = {
    **_roles("read", 1, "file con input directory", "readRDS load fread scan readLines import"),
    **_roles("source", 1, "file", "source"),
    **_roles("enter", 1, "dir", "setwd"),
    **_roles("list", 1, "path", "list.files dir"),
    **_roles("test", 1, "paths", "file.exists dir.exists"),
    **_roles("make", 1, "path", "dir.create"),
    **_roles(
        "write", 1, "file filename", "pdf png jpeg tiff bmp svg postscript cairo_pdf cairo_ps"
    ),
    **_roles("write", 1, "file filename", "sink ggsave"),
    **_roles("write", 2, "file path con", "write.csv write.csv2 write.table write_csv write_tsv"),
    **_roles("write", 2, "file con", "fwrite saveRDS writeLines write writeTabular write.xlsx"),
    **_roles("write", 0, "file", "cat print print.xtable capture.output save"),
}
#: The functions that call another on each part of their data, with their own parameters.
_APPLIERS = {
    **{name: ["X", "FUN"] for name in ("lapply", "sapply")},
    **{name: [".x", ".f"] for name in ("map", "map_dbl", "map_chr", "map_lgl", "map_dfr", "walk")},
    "vapply": ["X", "FUN", "FUN.VALUE"],
    "apply": ["X", "MARGIN", "FUN"],
    "tapply": ["X", "INDEX", "FUN"],
}


@dataclass(frozen=True)
class Study:
    """A script, and how it is to be run."""

    script: Path
    #: The folder that R starts in, and the one that the port will be written to.
    directory: Path
    out: Path
    arguments: Sequence[str]
    #: Paths that start with one of these keys are taken to start with its value.
    maps: Mapping[str, str]


def capture(study: Study, folder: Path, known: Mapping[str, Any]) -> Run:
    """Run the study. The tracer's files go to `folder`.

    `known` tells the tracer whose arguments it can watch: see `rules.tracer_settings`.
    """
    settings = {
        "MOST_RUNS": MOST_RUNS,
        "tracer": _TRACER.as_posix(),
        "study": study.script.resolve().as_posix(),
        "out": study.out.resolve().as_posix(),
        "arguments": list(study.arguments),
        "maps": dict(sorted(study.maps.items(), key=lambda pair: len(pair[0]))),
        "mirrored": list(by_r_name()),
        "summaries": list(SUMMARIES),
        "skipped": _SKIPPED.split(),
        "path_roles": _PATH_ROLES,
        "appliers": _APPLIERS,
        **known,
    }
    source = "".join(f"{name} <- {_r_source(value)}\n" for name, value in settings.items())
    (folder / "settings.R").write_text(source, encoding="ascii")
    (folder / "records").touch()
    rscript = evaluate('file.path(R.home("bin"), "Rscript")').value.values[0]
    with (
        (folder / "output").open("wb") as output,
        subprocess.Popen(
            [rscript, str(_TRACER / "main.R")],
            cwd=study.directory,
            env=os.environ | {"SCMAMP_PORT_FOLDER": str(folder)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        ) as process,
    ):
        # Meanwhile our own R loads the packages that the comparisons will need.
        code = study.script.read_bytes()
        for package in {mirror.package for mirror in by_r_name().values()}:
            if re.search(rb"\b%b\b" % package.encode(), code):
                version(package)
        status = process.wait()
    return Run(folder, status)


def _r_source(value: Any) -> str:
    if isinstance(value, str):
        plain = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c):x}}}" for c in value)
        return f'"{"".join(plain)}"'
    if isinstance(value, Mapping):
        items = ", ".join(map(_r_source, value.values()))
        return f"`names<-`(list({items}), {_r_source(list(value))})"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return f"c(character(), {', '.join(map(_r_source, value))})" if value else "character()"
    if isinstance(value, list):
        return f"list({', '.join(map(_r_source, value))})"
    return str(value)

"""A fixture that compiles LaTeX, for the folders whose conftest imports it."""

import shutil
import subprocess

import pytest
from matplotlib import font_manager


@pytest.fixture
def typeset(tmp_path):
    """Compile an article, and return the text of its PDF and the log. It skips without TeX."""

    def compile_(body, preamble="", *, engine="pdflatex", options="", fonts=()):
        for program in (engine, "pdftotext", "kpsewhich"):
            if shutil.which(program) is None:
                pytest.skip(f"needs {program}")
        for package in ("booktabs", "tikz", "fontspec"):
            if package in preamble and not run("kpsewhich", f"{package}.sty").stdout:
                pytest.skip(f"needs LaTeX's {package}")
        installed = " ".join(font_manager.findSystemFonts()) if fonts else ""
        if missing := [font for font in fonts if font.replace(" ", "") not in installed]:
            pytest.skip(f"needs the font {missing[0]}")
        lines = [rf"\documentclass[{options}]{{article}}", preamble, r"\begin{document}", body]
        (tmp_path / "a.tex").write_text("\n".join([*lines, r"\end{document}"]), encoding="utf-8")
        compiled = run(engine, "-interaction=nonstopmode", "-halt-on-error", "a.tex")
        assert compiled.returncode == 0, compiled.stdout[-1500:]
        log = (tmp_path / "a.log").read_text(encoding="utf-8", errors="replace")
        return run("pdftotext", "-enc", "UTF-8", "-layout", "a.pdf", "-").stdout, log

    def run(*command):
        text = {"encoding": "utf-8", "errors": "replace"}
        return subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300, **text)

    return compile_

"""Greek, Cyrillic and other names in LaTeX."""

import unicodedata

import pandas as pd
import pytest

from scmamp import InputWarning, writeTabular
from scmamp._core.latex_escape import escape_latex
from scmamp._core.latex_scripts import advice, engine, preamble

GREEK = "".join(c for c in map(chr, range(0x386, 0x3CF)) if unicodedata.category(c)[0] == "L")
RUSSIAN = "".join(map(chr, range(0x410, 0x450))) + "Ёё"


def test_all_of_modern_greek_needs_nothing(typeset):
    source = " ".join(map(escape_latex, GREEK))
    assert source.isascii()
    assert (preamble(source), advice(source)) == ("", None)
    text, log = typeset(source + r"\par " + escape_latex("λάθος"))
    assert "Missing character" not in log
    assert "λ" in text


def test_cyrillic_compiles_with_pdflatex(typeset):
    source = rf"{' '.join(RUSSIAN)} \par \textbf{{Лес}} \section{{Њ}}"
    assert engine(source) == "pdflatex"
    text, log = typeset(source, preamble(source))
    assert "Missing character" not in log
    assert RUSSIAN in "".join(text.split())


def test_the_warning_holds_a_preamble_that_prints_every_name(typeset):
    table = pd.DataFrame([[1, 2, 3]], ["x"], ["Лес", "شجرة", "(μ+λ)-ES ★"])
    with pytest.warns(InputWarning, match="the command lualatex.*DejaVu Sans") as caught:
        source = writeTabular(table, False)
    [warning] = caught
    lines = str(warning.message).partition("\n")[2]
    text, _ = typeset(source, lines, engine="lualatex", fonts=["DejaVu Sans", "DejaVu Serif"])
    assert "Лес" in text
    assert "★" in text
    assert set("شجرة") <= set(unicodedata.normalize("NFKC", text))


def test_a_character_that_no_font_has_stops_lualatex(typeset):
    with pytest.raises(AssertionError, match="Missing character"):
        typeset("\u1b05", preamble("\u1b05"), engine="lualatex", fonts=["DejaVu Sans"])

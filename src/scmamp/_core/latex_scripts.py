r"""What a LaTeX document needs in order to print names in scripts other than the Latin one.

Greek needs nothing, as `escape_latex` writes it in mathematics. Cyrillic needs a few lines in the
preamble, which use a font that every TeX distribution has. Other scripts need LuaLaTeX and a font
of the system's.
"""

import re
import unicodedata
from typing import Literal

from scmamp._alerts import listing, warn

_BEYOND_LATIN = re.compile("[^\0-\u017f\u0218-\u021b\u2010-\u2026€™←→]")
#: The letters of the font wncyr, by their places in it. A dot stands where it has something else.
_WNCYR = (
    "ЊЉЏЭІЄЂЋњљџэієђћ" "ЮЖЙЁѴѲЅЯюжйёѵѳѕя" "...Ѣ.......ѣ...." "................"
    ".АБЦДЕФГХИЈКЛМНО" "ПЧРСТУВЩШЫЗ...ЬЪ" ".абцдефгхијклмно" "пчрстувщшыз..№ьъ"
)  # fmt: skip
#: Letters that the font lacks, but which look like a Latin letter with an accent.
_LOOKALIKES = {"Ї": r"\"{I}", "ї": r"\"{\i}"}
_CYRILLIC_FONT = r"""\DeclareFontFamily{U}{wncy}{}
\DeclareFontShape{U}{wncy}{m}{n}{<->wncyr10}{}
\DeclareFontShape{U}{wncy}{m}{it}{<->wncyi10}{}
\DeclareFontShape{U}{wncy}{b}{n}{<->wncyb10}{}
\DeclareFontShape{U}{wncy}{bx}{n}{<->wncyb10}{}
\DeclareRobustCommand{\wncy}[2]{{\leavevmode% Its place in the font, and its Unicode.
  \pdfliteral page{/Span<</ActualText<FEFF#2>>>BDC}%
  \fontencoding{U}\fontfamily{wncy}\selectfont\symbol{#1}\pdfliteral page{EMC}}}"""
#: For each script, by the first word of its characters' names: a language of babel's that is
#: written in it, and the font to ask for.
_FONTS = {
    "CYRILLIC": ("russian", "DejaVu Serif"),
    "GREEK": ("greek", "DejaVu Serif"),
    "ARABIC": ("arabic", "DejaVu Sans"),
    "HEBREW": ("hebrew", "DejaVu Sans"),
    "ARMENIAN": ("armenian", "DejaVu Sans"),
    "GEORGIAN": ("georgian", "DejaVu Sans"),
    "CJK": ("japanese", "Noto Serif CJK SC"),
    "HIRAGANA": ("japanese", "Noto Serif CJK SC"),
    "KATAKANA": ("japanese", "Noto Serif CJK SC"),
    "HANGUL": ("korean", "Noto Serif CJK KR"),
    "DEVANAGARI": ("hindi", "Noto Serif Devanagari"),
    "THAI": ("thai", "Noto Serif Thai"),
}
#: The font for the characters of no script above, such as symbols and Vietnamese letters.
_FALLBACK = "DejaVu Sans"


def engine(text: str) -> Literal["pdflatex", "lualatex"]:
    """The program that can compile a document with this LaTeX text and its `preamble`."""
    is_easy = all(_in_wncyr(character) for character in _foreign(text))
    return "pdflatex" if is_easy else "lualatex"


def preamble(text: str) -> str:
    """The lines that a document needs for this LaTeX text. They are none for most texts."""
    foreign = _foreign(text)
    if not foreign:
        return ""
    lines = [r"\usepackage{iftex}", r"\ifPDFTeX"]
    if engine(text) == "pdflatex":
        lines += [_CYRILLIC_FONT, *map(_declaration, foreign)]
    else:
        lines += [r"\errmessage{Compile this document with lualatex, for the script of its names}"]
    lines += [r"\else", r"\tracinglostchars=3 % A character that no font has is an error."]
    reads_leftwards = any(unicodedata.bidirectional(each) in ("R", "AL") for each in foreign)
    lines += [r"\usepackage{fontspec}", rf"\usepackage{'[bidi=basic]' * reads_leftwards}{{babel}}"]
    scripts = [_FONTS.get(_script(character)) for character in foreign]
    if None in scripts:
        lines.append(
            rf'\directlua{{luaotfload.add_fallback("names", {{"{_FALLBACK}:mode=node;"}})}}'
        )
        lines.append(r"\babelfont{rm}[RawFeature={fallback=names}]{Latin Modern Roman}")
    for language, font in dict.fromkeys(filter(None, scripts)):
        lines.append(rf"\babelprovide[onchar=ids fonts]{{{language}}}")
        lines.append(rf"\babelfont[{language}]{{rm}}{{{font}}}")
    return "\n".join([*lines, r"\fi", ""])


def advice(text: str, where: str = "the preamble") -> str | None:
    """One sentence or two on compiling this text, once `where` holds its `preamble`."""
    foreign = _foreign(text)
    if not foreign:
        return None
    if engine(text) == "pdflatex":
        return f"The Cyrillic names need a font for their script, which the lines of {where} load."
    fonts = dict.fromkeys(_FONTS.get(_script(each), ("", _FALLBACK))[1] for each in foreign)
    hard = [character for character in foreign if not _in_wncyr(character)]
    return (
        f"pdfLaTeX cannot set {listing(hard, 5)}. Use LuaLaTeX (the command lualatex) and the "
        f"lines of {where}, which need these fonts installed: {', '.join(fonts)}."
    )


def warn_of_scripts(text: str) -> None:
    """Say what a document needs for this piece of LaTeX, if it needs anything."""
    if message := advice(text, "the preamble below"):
        warn(f"{message}\n{preamble(text)}")


def _foreign(text: str) -> list[str]:
    """The characters that are neither Latin nor common punctuation."""
    return sorted(set(_BEYOND_LATIN.findall(text)))


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def _in_wncyr(character: str) -> bool:
    return character in _WNCYR or character in _LOOKALIKES


def _declaration(letter: str) -> str:
    code = f"{ord(letter):04X}"
    glyph = _LOOKALIKES.get(letter) or rf"\wncy{{{_WNCYR.index(letter)}}}{{{code}}}"
    return rf"\DeclareUnicodeCharacter{{{code}}}{{{glyph}}}"

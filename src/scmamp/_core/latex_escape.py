"""A user's text as LaTeX that prints that very text."""

import re
import unicodedata

_GREEK = {
    letter: name.capitalize() if letter.isupper() else name
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
}
#: The Greek letters that mathematics has no command for, since they look like Latin ones.
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))  # noqa: RUF001
_GREEK_ACCENTS = {"\N{COMBINING ACUTE ACCENT}": "acute", "\N{COMBINING DIAERESIS}": "ddot"}
_GREEK |= {"ς": "varsigma", "ϑ": "vartheta", "ϕ": "phi", "ϵ": "epsilon"}
_MATHS = _GREEK | {"≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∞": "infty", "\u2113": "ell"}


def _in_maths(letter: str) -> str:
    """A letter of modern Greek, with any accents, as mathematics."""
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base in _GREEK:
        maths = "\\" + _GREEK[base]
    else:
        maths = rf"\mathrm{{{_LIKE_LATIN[base]}}}" if base.isupper() else _LIKE_LATIN[base]
    for accent in accents:
        maths = rf"\{_GREEK_ACCENTS[accent]}{{{maths}}}"
    return rf"\ensuremath{{{maths}}}"


_REPLACEMENTS = {
    **{letter: _in_maths(letter) for letter in "".join(_LIKE_LATIN) + "ΆΈΉΊΌΎΏΐΪΫάέήίΰϊϋόύώ"},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: rf"\ensuremath{{\{name}}}" for character, name in _MATHS.items()},
    **{chr(0x2080 + digit): rf"\textsubscript{{{digit}}}" for digit in range(10)},
    "\N{MINUS SIGN}": r"\ensuremath{-}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    **dict.fromkeys(map(chr, [*range(32), 127]), " "),
}
_TABLE = str.maketrans(_REPLACEMENTS)
_PROSE = re.compile(
    r"(?P<latex>\$(\\.|[^$\\])+\$|\\\(.*?\\\)"
    r"|\\(text[a-z]{2}|emph|underline|mbox|footnote)(?=\{)"  # What these enclose is prose again.
    r"|\\[a-zA-Z]+(\[[^]]*\])?(\{[^{}]*\})*|\\.|[`~{}])|.",
    re.DOTALL,
)


def escape_latex(text: object, *, starts_row: bool = True) -> str:
    r"""`text` with every character that LaTeX would act on made literal.

    At the start of a table's row, ``[`` and ``*`` would be read as part of the ``\\`` before
    them. They are guarded too, unless `starts_row` is false.
    """
    escaped = unicodedata.normalize("NFC", str(text)).translate(_TABLE)
    escaped = re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # These pairs would join.
    return "{}" + escaped if starts_row and escaped.lstrip()[:1] in ("[", "*") else escaped


def escape_prose(text: str) -> str:
    """A caption, in which formulas, commands, braces, dashes and ties keep their meaning."""

    def escaped(match: re.Match[str]) -> str:
        if match["latex"]:
            return re.sub(r"(?<!\\)%", r"\\%", match[0])
        return match[0].translate(_TABLE)

    return _PROSE.sub(escaped, text)

"""A user's text as LaTeX that prints that very text."""

import re

_SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_PATTERN = re.compile("|".join(map(re.escape, _SPECIAL)))


def escape_latex(text: object) -> str:
    """`text` with every character that LaTeX would act on made literal."""
    return _PATTERN.sub(lambda match: _SPECIAL[match[0]], str(text))

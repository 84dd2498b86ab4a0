"""R's names, its order of text, and its regular expressions."""

import re
import unicodedata
from functools import lru_cache

_POSIX_CLASSES = {
    "digit": "0-9",
    "xdigit": "0-9a-fA-F",
    "alpha": "a-zA-Z",
    "alnum": "a-zA-Z0-9",
    "lower": "a-z",
    "upper": "A-Z",
    "blank": r" \t",
    "space": r"\s",
    "punct": r"!-/:-@\[-`{-~",
}
_RESERVED = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"}
    | {"TRUE", "FALSE", "NULL", "Inf", "NaN", "NA"}
    | {"NA_integer_", "NA_real_", "NA_complex_", "NA_character_"}
)
_WORD_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}
#: These sort before digits and letters in Unicode's default collation.
_MARKS = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def r_name(name: str) -> str:
    """``k-NN`` as ``k.NN``, ``1R`` as ``X1R`` and ``NA`` as ``NA.``, as in R's readers."""
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return prefix + re.sub(r"[^\w.]", ".", name) + "." * (name in _RESERVED)


def backquoted(name: str) -> str:
    """R source for a name that may hold any characters."""
    return "`" + re.sub(r"[\\`]", r"\\\g<0>", name) + "`"


@lru_cache(maxsize=4096)
def locale_key(text: str) -> tuple[tuple[tuple[int, str], ...], str, str]:
    """A sort key close to that of R's usual locales: letters, then accents, then case."""
    letters = unicodedata.normalize("NFD", text)
    plain = [c for c in letters.casefold() if not unicodedata.combining(c)]
    weights = [(_MARKS.index(c), "") if c in _MARKS else (len(_MARKS), c) for c in plain]
    return tuple(weights), letters.casefold(), letters.swapcase()


def r_pattern(pattern: str, role: str) -> re.Pattern[str]:
    """A regular expression that may hold R's classes, such as ``[[:digit:]]``, and word edges."""

    def translated(part: re.Match[str]) -> str:
        if part[1] and part[1] not in _POSIX_CLASSES:
            raise re.error(f"{part[0]} is not supported")
        return _POSIX_CLASSES[part[1]] if part[1] else _WORD_EDGES.get(part[0], part[0])

    try:
        return re.compile(re.sub(r"\\.|\[:(\w+):\]", translated, pattern))
    except re.error as error:
        raise ValueError(f"{role} is not a regular expression: {error}.") from None

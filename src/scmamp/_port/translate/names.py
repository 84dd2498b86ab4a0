"""Python names for the study's variables."""

import keyword
import re
import unicodedata
from collections.abc import Iterable

#: What a script imports, defines in its opening lines or needs of Python's own, and the names that
#: are too like a digit for ruff.
_RESERVED = """HERE INPUTS OUTPUT Path contextlib console figures frozen np pd pmcmrplus r random
    rstats scipy scmamp statistics abs all any bool dict enumerate float int isinstance len list
    map max min print range set slice str sum zip Exception RuntimeError SystemExit l I O"""
_UNUSABLE = {*_RESERVED.split(), *keyword.kwlist}


class Names:
    """Gives each of R's names one name in Python, and makes further ones that are free."""

    def __init__(self, used: Iterable[str]) -> None:
        self._taken = set(_UNUSABLE)
        self._of: dict[str, str] = {}
        # A name that is valid as it is must not be taken by another that is made like it.
        for name in sorted(set(used), key=lambda name: (_valid(name) != name, name)):
            self[name]

    def __getitem__(self, name: str) -> str:
        if name not in self._of:
            self._of[name] = self.new(name)
        return self._of[name]

    def spare(self, wish: str) -> str:
        """A name that the study does not use, and the same one for the same wish."""
        return self[f" {wish}"]

    def new(self, wish: str) -> str:
        stem = _valid(wish)
        name, number = f"{stem}_" if stem in _UNUSABLE else stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name)
        return name


def _valid(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name)
    words = "".join(c if f"a{c}".isidentifier() else "_" for c in letters)
    stem = re.sub("__+", "_", words).strip("_") or "value"
    return stem if stem.isidentifier() else f"x{stem}"

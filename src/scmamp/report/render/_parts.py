"""The analyses that one report holds: of each metric, over all its problems and by group."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from scmamp.report.analysis._record import Analysis

_LONGEST_KEY = 40


@dataclass(frozen=True)
class Part:
    #: Empty if the report has no other part.
    title: str
    #: The start of the names of its files. It is empty, or ends with a hyphen.
    key: str
    found: Analysis
    is_group: bool = False

    @property
    def subject(self) -> str:
        """Its title inside a sentence."""
        return self.title if self.key else "all problems together"


def each_metric(found: Analysis) -> list[Analysis]:
    return list(found.metrics.values()) if found.metrics else [found]


def parts(found: Analysis) -> list[Part]:
    """The parts in order. All problems of a sole metric keep the plain names of the files."""
    result: list[Part] = []
    taken = {"overview-"}
    for title, part, is_group in _titled(found):
        key = _key(title, taken) if found.metrics or is_group else ""
        taken.add(key)
        result.append(Part(title, key, part, is_group))
    return result


def _titled(found: Analysis) -> Iterator[tuple[str, Analysis, bool]]:
    for whole in each_metric(found):
        metric = str(whole.metric) if found.metrics else ""
        yield metric or ("All problems" if whole.groups else ""), whole, False
        for label, group in (whole.groups or {}).items():
            title = f"{whole.group_by} {label}"
            yield f"{metric} ({title})" if metric else title, group, True


def _key(title: str, taken: set[str]) -> str:
    """`title` in letters that every file system and LaTeX accept, numbered if that is taken."""
    words = re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", title).lower())
    stem = "-".join(words)[:_LONGEST_KEY].rstrip("-") or "part"
    numbered = (f"{stem}-{number}-" for number in range(2, len(taken) + 3))
    return next(key for key in (f"{stem}-", *numbered) if key not in taken)

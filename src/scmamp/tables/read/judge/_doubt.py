"""A reason to think that a table was not read as it is meant."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scmamp._alerts import listing
from scmamp.tables.read._raw import Remedy


@dataclass(frozen=True)
class Doubt:
    """What is suspicious, in whole sentences, and the options that would put it right."""

    message: str
    remedy: Remedy = field(default_factory=dict)
    #: The evidence is strong enough to stop the command.
    strong: bool = False
    #: The remedy is likelier right than not, so it joins a command that is suggested anyway.
    likely: bool = False


def read_as(noun: str, labels: Sequence[object], likeness: str, role: str) -> str:
    """A sentence that says what some rows or columns look like, and what they are read as."""
    if len(labels) > 1:
        return f"{noun}s {listing(labels)} each look like {likeness}, but are read as {role}s."
    article = "an" if role[0] in "aeiou" else "a"
    return f"{noun} {listing(labels)} looks like {likeness}, but is read as {article} {role}."

"""A reason to think that a table was not read as it is meant."""

from dataclasses import dataclass, field

from scmamp.tables.read._raw import Remedy


@dataclass(frozen=True)
class Doubt:
    """What is suspicious, in whole sentences, and the options that would put it right."""

    message: str
    remedy: Remedy = field(default_factory=dict)
    #: The evidence is strong enough to stop the command.
    strong: bool = False

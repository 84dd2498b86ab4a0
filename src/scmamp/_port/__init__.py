"""``scmamp port`` and ``scmamp recheck``.

`trace` runs a study in R and records the value of each expression. `translate` writes it in Python
by those values, runs that, and freezes what disagrees. `write` makes the folder and its report.
"""

from scmamp._port.command import port_command

__all__ = ["port_command"]

"""How each of R's functions is written in Python: one rule a function, in tables by topic."""

from typing import Any

from scmamp._port.translate.rules import (  # noqa: F401 (importing a table declares its rules)
    applying,
    computing,
    data_table,
    indexing,
    models,
    operators,
    ordering,
    output,
    random_numbers,
    reading,
    reshaping,
    rstatix,
    statistics,
    tables,
    text,
    vectors,
    verbs,
)
from scmamp._port.translate.rules.table import RULES
from scmamp.bridge._mirrors import by_r_name

#: The statements translate these, whose arguments R evaluates in the usual way.
_ORDINARY = ("try", "tryCatch", "walk", "source")


def tracer_settings() -> dict[str, Any]:
    """Whose arguments the tracer can watch, and which functions name things after their code."""
    mirrored = [mirror.r_name for mirror in by_r_name().values() if mirror.r_name != "plot"]
    watching = {name: {rule.watch for rule in rules} for name, rules in RULES.items()}
    return {
        "all_watched": [
            *(n for n, w in watching.items() if w == {"all"}),
            *mirrored,
            "summary",
            *_ORDINARY,
        ],
        "first_watched": [name for name, ways in watching.items() if "first" in ways],
        "deparsing": [*mirrored, "data.frame", "as.data.frame", "cbind"],
        "wrappers": statistics.WRAPPERS,
    }

"""What the name of a column or row says about its role."""

import re

_PROBLEMS = re.compile(
    r"(problem|data ?set|data|instance|function|func|benchmark|task|db|case|test case|name)s?"
    r"( ?(name|id|no|number))?"
)
_IDS = re.compile(
    r"(.* )?(id|idx|index)|#|no|nr|num|number|row|unnamed 0"
    r"|(run|fold|split|seed|rep|repeat|repetition|replicate|iter|iteration|trial|resample)"
    r"( ?(no|number))?"
)
_SUMMARIES = re.compile(
    r"(overall |grand )?(mean|average|avg|ave|median|total|sum|overall|std|sd|stdev|rank|wins?"
    r"|media|promedio|moyenne|mittelwert|durchschnitt)s?"
    r"( (rank(ing)?s?|acc(uracy)?|error|score|value|dev(iation)?|all))?"
)


def names_problems(name: str) -> bool:
    """Such as ``dataset`` or ``Problem name``."""
    return _PROBLEMS.fullmatch(_words(name)) is not None


def names_ids(name: str) -> bool:
    """Such as ``id``, ``task_id`` or ``fold``."""
    return _IDS.fullmatch(_words(name)) is not None


def names_summary(name: str) -> bool:
    """Such as ``Average`` or ``Avg. rank``."""
    return _SUMMARIES.fullmatch(_words(name)) is not None


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower())) or name

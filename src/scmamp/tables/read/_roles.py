"""What the name of a column or row says about its role."""

import re

_PROBLEMS = re.compile(
    r"(problem|data ?set|data|instance|function|func|benchmark|task|db|case|test case|name"
    r"|problema|problème|datensatz|instancia|función|fonction|funktion)s?"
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
_SUMMARY_ROWS = re.compile(
    r"(mean|average|avg|median|total) .*|.* (rank(ing)?s?|mean|avg)|p values?"
)
_SPREADS = re.compile(r".* (std|sd|stdev|stddev|stderr|sem)|(std|sd|stdev) .*")
_PROPERTIES = re.compile(
    r"((n|no|nr|num|number)( of)? )?"
    r"(size|n|d|dim|dimension|feat|feature|attr|attribute|class|classe|sample|example|inst|instance)s?"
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


def names_summary_row(name: str) -> bool:
    """Also such as ``Mean of all``. Among columns, ``Mean shift`` is an algorithm."""
    return names_summary(name) or _SUMMARY_ROWS.fullmatch(_words(name)) is not None


def names_spread(name: str) -> bool:
    """Such as ``SVM_std``."""
    return _SPREADS.fullmatch(_words(name)) is not None


def names_property(name: str) -> bool:
    """Such as ``Size`` or ``#features``."""
    return _PROPERTIES.fullmatch(_words(name)) is not None


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower())) or name

"""The layout that a table seems to have, where it does not fit the one that it was given."""

from collections.abc import Iterator

from scmamp._alerts import listing
from scmamp._options import option
from scmamp.tables.read import _names as names
from scmamp.tables.read._raw import Unclear
from scmamp.tables.read.judge._as_long import as_long, name_algorithms
from scmamp.tables.read.judge._as_wide import as_wide
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._families import main_family
from scmamp.tables.read.judge._survey import Survey


def propose(survey: Survey, error: Unclear) -> Doubt:
    """An error with the options under which the columns would fit, or else with general advice."""
    if long := as_long(survey):
        return long
    if other := _for_repeated_folds(survey) or as_wide(survey):
        return Doubt(f"{error} {other.message}", other.remedy, strong=True)
    return Doubt(
        f"{error} For a table with one result a row, pass {option('problem')}, "
        f"{option('algorithm')} and {option('value')}. Otherwise name the labels' columns in "
        f"{option('problem')} and {option('fold')}, leave out others with {option('exclude')}, "
        f"average repeated rows with {option('repeated', 'mean')}, or pass {option('na')} for text "
        f"that marks missing values. The columns are {listing(survey.raw.names, 30)}.",
        strong=True,
    )


def other_layout(survey: Survey) -> Doubt | None:
    """The options for a table whose numbers are not all results, where its names show that."""
    request, headers = survey.request, [survey.raw.names[j] for j in survey.results]
    if request.value is not None or request.algorithms is not None:
        return None
    if long := as_long(survey):
        return long
    family = main_family(headers)
    others = [name for name in headers if name not in family]
    if not (others and name_algorithms(headers, has_column=False)):
        return None
    message = f"The columns hold different metrics, such as {listing([family[0], others[-1]])}."
    return Doubt(message, request.excluding(others), strong=True)


def other_starts(survey: Survey) -> Iterator[Doubt]:
    """Every layout that the columns allow: long, with each column of algorithms, and wide."""
    rows = len(survey.raw.places)
    repeating = [j for j in survey.labels if 1 < survey.count(j) <= rows / 2 and j in survey.text]
    for j in repeating[:4]:
        if long := as_long(survey, [j]):
            yield long
    for transpose in (False, True):
        if wide := as_wide(survey, transpose):
            yield wide


def _for_repeated_folds(survey: Survey) -> Doubt | None:
    """The column that tells apart the rows of a long table that share a fold."""
    raw, given = survey.raw, survey.given
    known = [*given["problem"], *given["algorithm"], *given["fold"], *given["metric"]]
    if not (given["algorithm"] and given["value"] and given["fold"]):
        return None
    for j in [*survey.runs, *survey.labels, *survey.descriptions]:
        few_labels = survey.count(j) < len(raw.places) / 2
        if few_labels and survey.count(*known, j) >= 1.5 * survey.count(*known):
            is_variant = j in survey.algorithms or names.names_variants(raw.names[j])
            role = "fold" if j in survey.runs else "algorithm" if is_variant else "problem"
            remedy = {role: raw.as_option([*given[role], j])}
            return Doubt(f"The rows differ in {raw.title(j)}.", remedy)
    return Doubt("No other column tells the rows apart.", {"repeated": "mean"})

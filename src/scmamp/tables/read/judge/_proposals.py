"""The layout that a table seems to have, where it does not fit the one that it was given."""

from itertools import combinations

from scmamp._alerts import listing
from scmamp._options import option
from scmamp.tables.read import _names as names
from scmamp.tables.read._raw import Remedy, Unclear
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._metrics import are_metric_columns, metric_families, separating
from scmamp.tables.read.judge._survey import Survey


def propose(survey: Survey, error: Unclear) -> Doubt:
    """An error with the options under which the columns would fit, or else with general advice."""
    if long := as_long(survey):
        return long
    if other := _for_repeated_folds(survey) or _as_wide(survey):
        return Doubt(f"{error} {other.message}", other.remedy, strong=True)
    return Doubt(
        f"{error} For a table with one result a row, pass {option('problem')}, "
        f"{option('algorithm')} and {option('value')}. Otherwise name the labels' columns in "
        f"{option('problem')} and {option('fold')}, leave out others with {option('exclude')}, "
        f"average repeated rows with {option('repeated', 'mean')}, or pass {option('na')} for text "
        f"that marks missing values. The columns are {listing(survey.raw.names, 30)}.",
        strong=True,
    )


def as_long(survey: Survey) -> Doubt | None:
    """The options for a table with one result a row, if it is one and they are not all given."""
    raw, given = survey.raw, survey.given
    algorithm = given["algorithm"] or _algorithm_column(survey)
    if survey.request.transpose or not algorithm or not (given["value"] or survey.results):
        return None
    problem = _problem_columns(survey, algorithm)
    fold = [j for j in given["fold"] if j not in algorithm + problem]
    fold = fold if fold or problem else survey.runs
    value = given["value"] or [min(survey.results, key=lambda j: _rank_as_value(survey, j))]
    roles = {"problem": problem, "algorithm": algorithm, "value": value, "fold": fold}
    if not (problem or fold) or all(given[role] == columns for role, columns in roles.items()):
        return None
    message = (
        f"The table seems to hold one result a row, with the algorithms in "
        f"{raw.title(algorithm[0])} and the results in {raw.title(value[0])}."
    )
    if not given["value"] and len(survey.results) > 1:
        others = listing((raw.names[j] for j in survey.results if j not in value), 6)
        message += f" Other choices for {option('value')} are {others}."
    remedy: Remedy = {role: raw.as_option(columns) for role, columns in roles.items()}
    return Doubt(message, remedy | {"repeated": None}, strong=True)


def _algorithm_column(survey: Survey) -> list[int]:
    """The column in which the algorithms' names repeat, if the numbers look like metrics."""
    crossed = [pair for pair in combinations(survey.labels[:6], 2) if survey.crossed(*pair)]
    if not (survey.given["value"] or _numbers_are_metrics(survey, has_grid=bool(crossed))):
        return []
    named = sorted(survey.algorithms, key=lambda j: survey.count(j) == 1)
    # Where the names do not tell, an experiment has fewer algorithms than problems. Of
    # equally many, the algorithms are the later column.
    unnamed = [j for pair in crossed for j in sorted(pair, key=lambda j: (survey.count(j), -j))]
    problems = survey.problems + (survey.given["problem"] if survey.request.problem else [])
    found = [*named, *(j for j in unnamed if j not in problems)]
    return [j for j in found[:1] if survey.count(j) <= 0.6 * len(survey.raw.places)]


def _numbers_are_metrics(survey: Survey, *, has_grid: bool) -> bool:
    """Whether the columns of numbers are metrics, as opposed to algorithms or problems.

    Fewer of their names need to say so if the table `has_grid`: two columns of labels that come in
    many combinations, as the problems and algorithms of a long table do.
    """
    headers = [survey.raw.names[j] for j in survey.results]
    if metric_families(headers):
        return False
    if len(headers) == 1 or are_metric_columns(headers) or not survey.request.form.header:
        return True
    # Initials, such as GD and CE, are algorithms too.
    kinds = {names.metric_in(h) for h in headers if names.names_metric(h) and len(h) > 2}
    if not survey.algorithms:
        varying = [j for j in survey.results if not survey.is_fixed_by_problem(j)]
        return has_grid and len(kinds) >= (1 if len(varying) == 2 else 2)
    measures = len(kinds) + any(map(names.names_spread, headers))
    return bool(survey.problems) or (has_grid and measures >= min(2, len(headers) / 2))


def _problem_columns(survey: Survey, algorithm: list[int]) -> list[int]:
    given = [] if survey.request.problem is None else survey.given["problem"]
    shared = [
        j
        for j in survey.labels + survey.descriptions
        if j not in algorithm + survey.algorithms
        and survey.splits(j, algorithm)
        and (j in survey.problems or survey.crossed(j, algorithm[0]))
    ]
    return [j for j in given if j not in algorithm] or shared[:1]


def _rank_as_value(survey: Survey, column: int) -> tuple[bool, bool, bool, float]:
    """The likeliest result sorts first: a full and varied column, with a well-known name."""
    name = survey.raw.names[column]
    word = names.metric_in(name)
    is_poor = survey.share_of_numbers(column) < 0.7
    is_flat = survey.share_of_commonest(column) > 0.5 or survey.is_fixed_by_problem(column)
    is_aside = names.names_spread(name) or (word != "time" and "train" in names.words(name))
    # A column with an unknown name is likelier to be the result than a time is.
    place = names.METRICS.index(word) if word else names.METRICS.index("time") - 0.5
    return is_flat, is_poor, is_aside, place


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


def _as_wide(survey: Survey) -> Doubt | None:
    """The columns that together label the rows, and the other text, which is left out."""
    raw, request, given = survey.raw, survey.request, survey.given
    headers = [raw.names[j] for j in survey.results]
    named = survey.problems or survey.algorithms or survey.labels
    labels = given["algorithm" if request.transpose else "problem"]
    labels = labels or sorted(named, key=survey.count, reverse=True)[:1]
    asked_long = not request.transpose and (given["algorithm"] or given["value"])
    if asked_long or not labels or len(headers) < 2:
        return None
    are_metrics = are_metric_columns(headers) or metric_families(headers)
    transpose = request.transpose or (labels[0] in survey.algorithms and not are_metrics)
    labels, fold, repeated = _telling_rows_apart(survey, labels)
    remedy: Remedy = {"problem": raw.as_option(labels), "fold": raw.as_option(fold)}
    if transpose:
        remedy |= {"transpose": True, "problem": None, "algorithm": raw.as_option(labels)}
    remarks = [j for j in survey.text if j not in labels + fold and j not in raw.aside]
    for j in survey.metrics:
        remedy |= separating(raw, j, request)
        remarks = [i for i in remarks if i != j or not request.for_analysis]
    # Text among numbers is a result that failed to be read, and no remark.
    if any(survey.share_of_numbers(j) > 0.1 or not raw.names[j] for j in remarks):
        return None
    if remarks:
        remedy |= request.excluding([raw.names[j] for j in remarks])
    kind = "algorithms" if transpose else "problems"
    message = f"The {kind} seem to be named in {' and '.join(map(raw.title, labels))}."
    if repeated and request.repeated is None:
        remedy["repeated"] = "mean" if transpose else repeated
        fate = "runs" if remedy["repeated"] == "mean" else "different problems, as they are few"
        message += f" Rows with the same name are taken for {fate}."
    return Doubt(message, remedy)


def _telling_rows_apart(
    survey: Survey, labels: list[int]
) -> tuple[list[int], list[int], str | None]:
    """The columns of the labels and of the runs, and what to do if rows repeat even so."""
    labels, fold, rows = list(labels), list(survey.given["fold"]), len(survey.raw.places)
    fixed = [*survey.given["metric"], *survey.given["group_by"], *survey.metrics]
    settings = [j for j in survey.descriptions if survey.count(j) < rows]
    for j in [*survey.runs, *survey.labels, *settings]:
        if survey.splits(j, labels + fold + fixed):
            (fold if j in survey.runs else labels).append(j)
    distinct = survey.count(*labels, *fold, *fixed)
    return labels, fold, None if distinct == rows else "mean" if rows >= 1.5 * distinct else "keep"

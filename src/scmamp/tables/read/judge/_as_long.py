"""The options that read a table with one result a row."""

from itertools import combinations

from scmamp._alerts import listing
from scmamp._options import option
from scmamp.tables.read import _metric_names as metric_names
from scmamp.tables.read import _names as names
from scmamp.tables.read._raw import Remedy
from scmamp.tables.read.judge import _famous as famous
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._families import main_family, metric_families
from scmamp.tables.read.judge._metrics import are_metric_columns
from scmamp.tables.read.judge._results_column import likeliest_result
from scmamp.tables.read.judge._survey import Survey


def as_long(survey: Survey, algorithm: list[int] | None = None) -> Doubt | None:
    """The options for a table with one result a row, if it is one and they are not all given."""
    raw, given = survey.raw, survey.given
    algorithm = algorithm or given["algorithm"] or _algorithm_column(survey)
    if survey.request.transpose or not algorithm or not (given["value"] or survey.results):
        return None
    problem = _problem_columns(survey, algorithm)
    fold = [j for j in given["fold"] if j not in algorithm + problem]
    fold = fold if fold or problem else survey.runs
    value = given["value"] or [likeliest_result(survey, algorithm, problem)]
    roles = {"problem": problem, "algorithm": algorithm, "value": value, "fold": fold}
    are_all_distinct = survey.count(*problem) == len(raw.places) and not given["problem"]
    if are_all_distinct and survey.count(*algorithm) > 1:
        return None  # No two algorithms would share a problem.
    # Without labels for them, an algorithm's rows can only be its runs on one problem.
    are_runs = not (problem or fold) and survey.repeats_evenly(algorithm)
    if not (problem or fold or are_runs):
        return None
    if not are_runs and all(given[role] == columns for role, columns in roles.items()):
        return None
    message = (
        f"The table seems to hold one result a row, with the algorithms in "
        f"{raw.title(algorithm[0])} and the results in {raw.title(value[0])}."
    )
    if not given["value"] and len(survey.results) > 1:
        others = listing((raw.names[j] for j in survey.results if j not in value), 6)
        message += f" Other choices for {option('value')} are {others}."
    remedy: Remedy = {role: raw.as_option(columns) for role, columns in roles.items()}
    if are_runs:
        message += " No column names the problems, so the rows are taken for the runs of one."
    return Doubt(message, remedy | {"repeated": "keep" if are_runs else None}, strong=True)


def _algorithm_column(survey: Survey) -> list[int]:
    """The column in which the algorithms' names repeat, if the numbers look like metrics."""
    ids = [j for j in survey.descriptions if survey.is_whole(j) and survey.count(j) > 2]
    pairs = combinations([*survey.labels[:6], *ids[:2]], 2)
    crossed = [pair for pair in pairs if survey.crossed(*pair)]
    in_grid = [j for j in survey.text if any(j in pair for pair in crossed)]
    well_known = [j for j in in_grid if famous.are_algorithms(survey.labels_in(j))]
    named = sorted([*survey.algorithms, *well_known], key=lambda j: survey.count(j) == 1)
    if not (survey.given["value"] or _numbers_are_metrics(survey, named, has_grid=bool(crossed))):
        return []
    # Where the names do not tell, an experiment has fewer algorithms than problems. Of
    # equally many, the algorithms are the later column.
    unnamed = [j for pair in crossed for j in sorted(pair, key=lambda j: (survey.count(j), -j))]
    problems = survey.problems + (survey.given["problem"] if survey.request.problem else [])
    found = [*named, *(j for j in unnamed if j not in problems + ids)]
    return [j for j in found[:1] if survey.count(j) <= 0.6 * len(survey.raw.places)]


def _numbers_are_metrics(survey: Survey, algorithms: list[int], *, has_grid: bool) -> bool:
    """Whether the columns of numbers are metrics, as opposed to algorithms or problems.

    Fewer of their names need to say so if the table `has_grid`: two columns of labels that come in
    many combinations, as the problems and algorithms of a long table do.
    """
    headers = [survey.raw.names[j] for j in survey.results]
    if name_algorithms(headers, has_column=bool(algorithms and survey.problems and has_grid)):
        return False
    if len(headers) == 1 or are_metric_columns(headers) or not survey.request.form.header:
        return True
    # Initials, such as GD and CE, are algorithms too.
    longer = [name for name in headers if len(name) > 2]
    kinds = set(map(metric_names.metric_in, filter(metric_names.names_metric, longer)))
    has_metric = any(metric_names.metric_in(name, loosely=True) for name in longer)
    if has_grid and has_metric and _are_unlike(survey):
        return True
    if not algorithms:
        varying = [j for j in survey.results if not survey.is_fixed_by_problem(j)]
        return has_grid and len(kinds) >= (1 if len(varying) == 2 else 2)
    measures = len(kinds) + any(map(names.names_spread, headers))
    return bool(survey.problems) or (has_grid and measures >= min(2, len(headers) / 2))


def name_algorithms(headers: list[str], *, has_column: bool) -> bool:
    """Whether the headers join algorithms to metrics, as ``SVM_acc`` does.

    That takes more if the table `has_column` of algorithms, since ``node_f1`` looks the same.
    """
    family = main_family(headers)
    if has_column:
        return famous.are_algorithms(family) or (len(family) > 2 and famous.has_algorithm(family))
    return bool(metric_families(headers)) or famous.are_algorithms(family)


def _are_unlike(survey: Survey) -> bool:
    """Whether the columns of numbers differ in size as metrics do, and have no famous names."""
    sizes = [size for j in survey.results if (size := survey.typical(j)) > 0]
    headers = [survey.raw.names[j] for j in survey.results]
    return bool(sizes) and max(sizes) > 10 * min(sizes) and not famous.has_algorithm(headers)


def _problem_columns(survey: Survey, algorithm: list[int]) -> list[int]:
    given = [] if survey.request.problem is None else survey.given["problem"]
    shared = [
        j
        for j in survey.labels + survey.descriptions
        if j not in algorithm + survey.algorithms
        and survey.splits(j, algorithm)
        and (j in survey.problems or survey.crossed(j, algorithm[0]))
    ]
    # Of several columns with such a name, the problems are those that most algorithms share.
    titled = [j for j in shared if j in survey.problems]
    reach = {j: survey.count(j, *algorithm) / survey.count(j) for j in titled}
    shared = [j for j in titled if reach[j] > 0.8 * max(reach.values())] or shared
    return [j for j in given if j not in algorithm] or shared[:1]

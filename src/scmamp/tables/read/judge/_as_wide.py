"""The options that read a table with a column for each algorithm, or for each problem."""

from scmamp.tables.read._raw import Remedy
from scmamp.tables.read.judge import _famous as famous
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._families import metric_families
from scmamp.tables.read.judge._metrics import are_metric_columns, separating
from scmamp.tables.read.judge._survey import Survey


def as_wide(survey: Survey, transpose: bool | None = None) -> Doubt | None:
    """The columns that together label the rows, and the other text, which is left out."""
    raw, request, given = survey.raw, survey.request, survey.given
    headers = [raw.names[j] for j in survey.results]
    named = survey.problems or survey.algorithms or survey.labels[:1]
    labels = given["algorithm" if request.transpose else "problem"]
    labels = labels or sorted(named, key=survey.count, reverse=True)[:1]
    asked_long = not request.transpose and (given["algorithm"] or given["value"])
    if asked_long or not labels or len(headers) < 2:
        return None
    are_metrics = are_metric_columns(headers) or metric_families(headers)
    may_be_problems = not (are_metrics or famous.are_algorithms(headers, share=0.5))
    if transpose is None:
        transpose = request.transpose or (labels[0] in survey.algorithms and may_be_problems)
    labels, fold, repeated = _telling_rows_apart(survey, labels)
    remedy: Remedy = {"problem": raw.as_option(labels), "fold": raw.as_option(fold)}
    if labels == given["problem"] and not repeated:
        del remedy["problem"]
    if transpose:
        remedy |= {"transpose": True, "problem": None, "algorithm": raw.as_option(labels)}
    remarks = [j for j in survey.text if j not in labels + fold and j not in raw.aside]
    for j in survey.metrics:
        remedy |= separating(raw, j, request)
        remarks = [i for i in remarks if i != j or not request.for_analysis]
    # Text among numbers is a result that failed to be read, and no remark.
    if any(survey.share_of_numbers(j) > 0.1 for j in remarks):
        return None
    if remarks:
        remedy |= request.excluding([raw.handle(j) for j in remarks])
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
    # A column that tells all rows apart makes any others, such as a date, needless.
    known = [*labels, *fold, *fixed, *survey.runs]
    others = sorted([*survey.labels, *settings], key=lambda j: survey.count(*known, j) < rows)
    for j in [*survey.runs, *others]:
        before = survey.count(*labels, *fold, *fixed)
        gained = survey.count(*labels, *fold, *fixed, j) - before
        # A column that parts only a few of the rows that repeat does so by accident.
        if gained > 0 and (gained > (rows - before) / 2 or gained >= before / 2):
            (fold if j in survey.runs else labels).append(j)
    distinct = survey.count(*labels, *fold, *fixed)
    return labels, fold, None if distinct == rows else "mean" if rows >= 1.5 * distinct else "keep"

"""A wide table whose rows seem to be the algorithms, or whose columns seem to be runs."""

from collections.abc import Sequence

import pandas as pd

from scmamp._alerts import listing, quote
from scmamp.tables.read import _names as names
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import Remedy
from scmamp.tables.read.judge import _famous as famous
from scmamp.tables.read.judge._as_long import as_long
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._families import main_family, metric_families
from scmamp.tables.read.judge._metrics import are_metric_columns
from scmamp.tables.read.judge._survey import Survey


def doubt_orientation(part: Part) -> Doubt | None:
    layout, raw, request = part.layout, part.layout.raw, part.request
    headers, labels = list(part.values), part.problems.labels[:50].tolist()
    if request.algorithms is not None:
        return None
    names_algorithms = any(map(names.names_algorithms, layout.names(layout.problem + layout.fold)))
    if names_algorithms or any(map(names.names_algorithms, headers)):
        survey = Survey(raw, request)
        if survey.algorithms and (long := as_long(survey)):
            return long
    if not layout.problem:
        return None
    # Beside each problem's metrics, the algorithms may be in the rows. Beside bare metrics, no
    # turning of the table gives a comparison.
    in_one_column = names_algorithms and len(layout.problem) == 1
    families = metric_families(headers)
    if (families or main_family(headers) == headers) and famous.has_algorithm(headers):
        return None
    # Networks are the problems of compilers and optimisers, even in a column called "model".
    may_be_workloads = famous.may_be_workloads(labels) and not famous.has_problem(headers)
    if may_be_workloads and famous.leaning(headers) > 0:
        return None
    by_fame = _sign_of_fame(headers, labels)
    if families and not (in_one_column or by_fame):
        return None
    if are_metric_columns(headers) and not main_family(headers):
        return None
    # A column that is only called "name" may name anything.
    titles = [title for title in layout.names(layout.problem) if names.words(title) != ("name",)]
    is_titled = any(map(names.names_problems, titles))
    if is_titled and (may_be_workloads or not by_fame):
        return _doubt_runs_in_columns(headers)
    if names.are_problems(labels):
        return _doubt_runs_in_columns(headers) if names.are_runs(headers) else None
    sign = None if is_titled else _sign_of_transposing(part, headers, labels)
    if by_fame and not (sign and sign[1]):
        sign = by_fame, not (is_titled or may_be_workloads)
    if sign is None:
        return None
    remedy: Remedy = {"transpose": True, "problem": None}
    if request.problem is not None:
        remedy["algorithm"] = raw.as_option(layout.problem)
    reason, strong = sign
    if request.problem is not None and (may_be_workloads or famous.leaning(headers) > 0):
        strong = False  # The caller has said what the rows are, and may well be right.
    message = f"The algorithms seem to be in the rows ({listing(labels[:3])}), since {reason}."
    return Doubt(message, remedy, strong, likely=True)


def _sign_of_fame(headers: list[str], labels: list[object]) -> str | None:
    """The reason to think that the rows are algorithms, if well-known names give one."""
    if famous.are_algorithms(headers) or famous.leaning(labels) - famous.leaning(headers) < 0.1:
        return None
    if famous.are_algorithms(labels):
        return "they have the names of well-known algorithms"
    if famous.are_problems(headers):
        return "the columns have the names of well-known problems"
    return None


def _sign_of_transposing(
    part: Part, headers: list[str], labels: list[object]
) -> tuple[str, bool] | None:
    """The reason to think that the rows are algorithms, and whether it is a strong one."""
    raw = part.layout.raw
    if famous.are_algorithms(headers, share=0.5) or famous.are_problems(labels):
        return None
    for j in part.layout.problem:
        if names.names_algorithms(raw.names[j]):
            # A corner cell may also name the header, above many problems that differ a lot.
            n, k = part.table.shape
            like_problems = n > 3 * k and _differ_more(part.table.T)
            return f"they are named in {raw.title(j)}", not like_problems
    if not all(isinstance(label, str) for label in labels):
        return None
    if len(headers) > 2 and (names.are_problems(headers) or names.are_runs(headers)):
        return f"the columns have names like {quote(headers[0])}", not _share_a_stem(labels)
    for j, name in enumerate(raw.names):
        if names.names_model_size(name):
            return f"{raw.title(j)} describes a model", True
    if famous.has_algorithm(headers) or famous.has_problem(labels):
        return None
    have_names = not (_share_a_stem(labels) or _share_a_stem(headers))
    is_known = famous.has_algorithm(labels) or famous.has_problem(headers)
    if len(headers) > 1.5 * len(part.problems.labels) and is_known:
        return "they are fewer than the columns, and some names are well known", False
    # A few algorithms may differ much, so it takes more to doubt a table that has more rows.
    times = 2 if len(headers) >= len(part.table) else 6
    if len(headers) >= 8 and have_names and _differ_more(part.table, times, steadily=True):
        return "the columns differ more than the rows, as problems do", False
    return None


def _doubt_runs_in_columns(headers: list[str]) -> Doubt | None:
    numbered = len(headers) >= 10 and headers == list(map(str, range(len(headers))))
    if not (numbered or names.are_runs(headers)):
        return None
    return Doubt(
        f"The columns ({listing(headers, 3)}) look like the runs of one algorithm. A comparison "
        "needs several algorithms.",
        strong=not numbered,
    )


def _share_a_stem(labels: Sequence[object]) -> bool:
    """Whether labels differ only in a number, which says little of what they name."""
    return len({str(label).rstrip("0123456789") for label in labels}) == 1


def _differ_more(table: pd.DataFrame, times: float = 2, *, steadily: bool = False) -> bool:
    """Whether the columns vary `times` as much as the rows. With `steadily`, the rows do vary."""
    ranks = pd.Series(table.to_numpy().ravel()).rank().to_numpy().reshape(table.shape)
    frame = pd.DataFrame(ranks)
    of_rows, of_columns = frame.mean(axis=1).var(), frame.mean(axis=0).var()
    by_chance = frame.var(axis=0).mean() / table.shape[1]
    return bool(of_columns > times * of_rows and (of_rows > 3 * by_chance or not steadily))

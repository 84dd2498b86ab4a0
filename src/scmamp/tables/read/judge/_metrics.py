"""Several metrics in one table: side by side, named in a column, or mixed without a name."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.grouping import first_rows
from scmamp._options import option
from scmamp.tables.read import _metric_names as metric_names
from scmamp.tables.read._choice import is_text
from scmamp.tables.read._names import common_ending
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import (
    RawTable,
    Remedy,
    Unreadable,
    count_combinations,
    distinct,
    texts_of,
)
from scmamp.tables.read._request import Request
from scmamp.tables.read.judge._doubt import Doubt
from scmamp.tables.read.judge._scales import correlation


def are_metric_columns(headers: list[str]) -> bool:
    """Whether most of the columns are named for metrics, and not for one that they all share."""
    named = [name for name in headers if metric_names.names_metric(name)]
    kinds = set(map(metric_names.metric_in, named))
    bare = [name for name in named if not metric_names.without_metric(name)]
    if metric_names.metric_in(common_ending(headers)):  # As in "hinge_loss_acc" and "Mean_acc".
        return sum(len(metric_names.metric_in(name) or "") > 2 for name in bare) > len(headers) / 2
    only_initials = all(len(kind or "") < 3 for kind in kinds)  # GD and CE are algorithms too.
    most = len(named) > len(headers) / 2
    return most and not only_initials and (len(kinds) > 1 or len(bare) > 1)


def holds_metrics(raw: RawTable, column: int, request: Request) -> bool:
    """Whether a column says which of several metrics each row's result is in."""
    if not is_text(raw.columns[column], request.form):
        return False
    labels = distinct(raw.columns[column])[1]
    if len(labels) < 2 or not metric_names.are_metrics(raw.names[column], labels):
        return False
    # If each metric has a column of its own, the labels are a setting, such as the metric for
    # which a model was tuned, unless the results may be in a column that holds any of them.
    others = [name for j, name in enumerate(raw.names) if j != column]
    with_column = [text for text in labels[:50] if text and any(text in name for name in others)]
    results = request.names("value") or others
    return len(with_column) < 2 or any(map(metric_names.names_any_result, results))


def separating(raw: RawTable, column: int, request: Request) -> Remedy:
    """The options that keep the metrics in a column apart."""
    if request.for_analysis:
        return {"metric": raw.as_option([column])}
    return raw.keeping(column, "{name} == {label}", texts_of(raw.columns[column][:1])[0])


def doubt_named_metrics(part: Part) -> Iterator[Doubt]:
    """Refuse to average over metrics, and doubt problems that differ in theirs."""
    layout, raw, request = part.layout, part.layout.raw, part.request
    for j in [*layout.unused, *layout.fold, *layout.problem]:
        if j in layout.group or layout.metric or not holds_metrics(raw, j, request):
            continue
        remedy = separating(raw, j, request)
        for role in ("problem", "fold") if request.for_analysis else ():
            if j in (columns := getattr(layout, role)):
                remedy[role] = raw.as_option([i for i in columns if i != j])
        codes, labels = distinct(raw.columns[j])
        found = f"There are several metrics in {raw.title(j)} ({listing(labels, 5)})"
        pooled = count_combinations(part.cells, codes) > count_combinations(part.cells)
        if pooled and j not in layout.problem:
            raise Unreadable(f"{found}, which cannot be averaged.", remedy)
        if layout.problem == [j]:
            yield Doubt(f"{found}, but they are read as problems.", strong=True)
        else:
            yield Doubt(f"{found}, but all are ranked in one direction.", remedy, strong=True)


def doubt_reversal(part: Part, scores: pd.DataFrame) -> Iterator[Doubt]:
    """Two kinds of problem with opposite rankings, as a metric of each direction would give."""
    layout, raw = part.layout, part.layout.raw
    if scores.shape[1] < 4 or layout.metric or len(scores) != len(part.problems.labels):
        return
    for j in [*layout.unused, *layout.problem]:
        if j in layout.group or not is_text(raw.columns[j], part.request.form):
            continue
        codes, labels = distinct(raw.columns[j])
        if len(labels) > 4 or count_combinations(part.problems.codes, codes) > len(scores):
            continue
        kinds = codes[first_rows(part.problems.codes)]
        ranks = scores.rank(axis=1).groupby(kinds).mean().dropna(axis=1).to_numpy()
        other = min(range(len(labels)), key=lambda i: correlation(ranks[0], ranks[i]))
        if np.bincount(kinds).min() < 5 or correlation(ranks[0], ranks[other]) > -0.8:
            continue
        message = (
            f"The ranking on {quote(labels[0])} is the reverse of that on {quote(labels[other])}, "
            f"in {raw.title(j)}, as if they had different metrics."
        )
        # Beside a score that stays within 1, what goes beyond it is a loss.
        losses = [name for i, name in enumerate(labels) if (scores[kinds == i] > 1).any(axis=None)]
        if len(labels) == 2 and len(losses) == 1 and part.request.decreasing:
            yield Doubt(message, {"metric": raw.as_option([j]), "minimize": losses}, strong=True)
        else:
            yield Doubt(
                f"{message} If they do, pass {option('metric', raw.as_option([j]))}, and name with "
                f"{option('minimize')} the one in which lower is better."
            )


def doubt_mixed_value(part: Part) -> Iterator[Doubt]:
    """A result that copies one metric on some problems, and on others one of opposite direction."""
    layout, raw = part.layout, part.layout.raw
    named = [j for j in layout.unused if metric_names.higher_is_better(raw.names[j]) is not None]
    if layout.metric or len({metric_names.higher_is_better(raw.names[j]) for j in named}) < 2:
        return
    values = raw.sample(layout.value[0], 2000)
    copied = {}
    for j in named:
        others = raw.sample(j, 2000)
        # Short numbers, such as 1 or 0.5, agree by chance.
        same = sum(a == b and len(a) > 4 for a, b in zip(values, others, strict=True))
        if same > 0.05 * len(values):
            copied[raw.names[j]] = metric_names.higher_is_better(raw.names[j])
    if len(set(copied.values())) > 1:
        yield Doubt(
            f"The results in {raw.title(layout.value[0])} are those of {listing(copied)} by turns, "
            "but all are ranked in one direction.",
            {"value": list(copied) if part.request.for_analysis else next(iter(copied))},
            strong=True,
        )

"""Columns of a wide table that are read as algorithms, but look like something else."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.types import Bools, Floats
from scmamp.tables.read import _names as names
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import Remedy, codes_of
from scmamp.tables.read.judge._doubt import Doubt

#: A column is judged by at most this many of its rows.
_SAMPLE = 2000
_ID, _DESCRIPTION, _SUMMARY = "a row number or id", "a description of the problems", "a summary"


@dataclass(frozen=True, eq=False)
class _Columns:
    """The results of a wide table, with NaN for all that are not finite."""

    names: list[str]
    values: Floats

    @cached_property
    def whole(self) -> Bools:
        return np.asarray(((self.values == np.rint(self.values)) | np.isnan(self.values)).all(0))

    @cached_property
    def typical(self) -> Floats:
        """The median size of each column's values."""
        sizes = np.sort(np.abs(self.values), axis=0)
        middle = (~np.isnan(sizes)).sum(axis=0) // 2
        return np.asarray(sizes[np.minimum(middle, len(sizes) - 1), np.arange(len(self.names))])

    @cached_property
    def bounded(self) -> Bools:
        """The columns that could be proportions."""
        return np.asarray(~((self.values < 0) | (self.values > 1)).any(axis=0))

    def follows(self, column: int, others: list[int]) -> bool:
        """Whether a column rises and falls with others, as on hard and easy problems."""
        ranks = pd.DataFrame(self.values[:, [column, *others]]).dropna().rank().to_numpy()
        return correlation(ranks[:, 0], ranks[:, 1:].sum(axis=1)) > 0.7


def correlation(x: Floats, y: Floats) -> float:
    """Pearson's correlation, or 0 where there is none to compute."""
    if len(x) < 3 or x.min() == x.max() or y.min() == y.max():
        return 0
    return float(np.corrcoef(x, y)[0, 1])


def doubt_columns(part: Part) -> Iterator[Doubt]:
    values = np.column_stack([column[:_SAMPLE] for column in part.values.values()])
    columns = _Columns(list(part.values), np.where(np.isfinite(values), values, np.nan))
    confirmed = part.request.algorithms is not None
    if metrics := _doubt_metrics(columns.names, confirmed):
        yield metrics
        return
    suspects = {} if confirmed else _suspects(columns, part)
    for strong in (True, False):
        chosen = [j for j, (_, certain) in sorted(suspects.items()) if certain == strong]
        kinds = {
            kind: [j for j in chosen if suspects[j][0] == kind] for kind, _ in suspects.values()
        }
        sentences = [
            f"Column {listing(columns.names[j] for j in found)} looks like {kind}, but is read as "
            "an algorithm."
            for kind, found in kinds.items()
            if found
        ]
        if sentences:
            labels = [j for j in chosen if suspects[j][0] in (_ID, _DESCRIPTION)]
            yield Doubt(" ".join(sentences), _remedy(part, chosen, labels), strong)
    rest = [j for j in range(len(columns.names)) if j not in suspects]
    if len(values) >= 5:
        yield from _doubt_units(columns, rest, part.request.decreasing)


def metric_families(headers: list[str]) -> list[list[str]]:
    """The columns of each metric, if the same algorithms come once for each, as in ``SVM_acc``.

    The metric that a paper is likeliest to be about comes first.
    """
    families: dict[str | None, dict[str, str]] = {}
    for name in headers:
        if (stem := names.without_metric(name)) and not names.names_spread(name):
            families.setdefault(names.metric_in(name), {})[stem] = name
    shared = [a.keys() & b.keys() for a, b in combinations(families.values(), 2)]
    stems = max(shared, key=len, default=set())
    if len(stems) < 2:
        return []
    order = sorted(families, key=lambda word: names.METRICS.index(word or "value"))
    return [list(families[word].values()) for word in order if stems <= families[word].keys()]


def are_metric_columns(headers: list[str]) -> bool:
    """Whether most of the columns are named for metrics, and not for one that they all share."""
    named = [name for name in headers if names.metric_in(name)]
    kinds = set(map(names.metric_in, named))
    bare = [name for name in named if not names.without_metric(name)]
    return len(named) > len(headers) / 2 and (len(kinds) > 1 or len(bare) > 1)


def _doubt_metrics(headers: list[str], confirmed: bool) -> Doubt | None:
    if families := metric_families(headers):
        return Doubt(
            f"The columns hold different metrics, such as {quote(families[0][0])} and "
            f"{quote(families[1][0])}, but all are read as algorithms. Compare one metric at a "
            "time.",
            {"algorithms": families[0]},
            strong=not confirmed,
        )
    if are_metric_columns(headers):
        return Doubt(
            f"The columns hold different metrics ({listing(headers, 6)}), but are read as "
            "algorithms. A comparison needs one metric, for several algorithms on several "
            "problems.",
            strong=not confirmed,
        )
    return None


def _suspects(columns: _Columns, part: Part) -> dict[int, tuple[str, bool]]:
    """What each column that is no algorithm looks like, and whether the evidence is strong."""
    everyone = range(len(columns.names))
    kinds = {j: kind for j in everyone if (kind := _kind_by_name(columns.names[j]))}
    if {"a", "b"} <= {name.lower() for name in columns.names}:  # Then D is no dimension.
        kinds = {j: kind for j, kind in kinds.items() if len(columns.names[j]) > 1}
    core = [j for j in everyone if j not in kinds]
    found = {j: (kind, _content_agrees(columns, j, kind, core)) for j, kind in kinds.items()}
    fractional = [j for j in core if not columns.whole[j]]
    variety = np.median([len(np.unique(columns.values[:, j])) for j in core or everyone])
    for j in core:
        column, others = columns.values[:, j], [i for i in core if i != j]
        measured = bool(others) and not columns.whole[others].all()
        step = _even_step(column) if j == 0 and columns.whole[j] else 0
        # Whole results may well count up in a small example, so it takes a second sign.
        if step and measured and len(column) > 4 and not part.layout.problem:
            found[j] = _ID if step == 1 else _DESCRIPTION, True
        elif _holds_over_blocks(part.values[columns.names[j]], variety) or (
            columns.whole[j] and _counts_something_else(columns, j, fractional)
        ):
            found[j] = _DESCRIPTION, True
        elif len(others) > 1 and _is_mean_of(columns, j, others):
            found[j] = _SUMMARY, True
        elif step == 1 or (step and measured):
            found[j] = _ID, False
    return found | dict.fromkeys(_strays(found, len(everyone)), (_DESCRIPTION, True))


def _kind_by_name(name: str) -> str | None:
    if names.names_ids(name) or names.names_problems(name):
        return _ID
    if names.names_property(name):
        return _DESCRIPTION
    if names.names_bound(name):
        return "the optimum or the best known value"
    if names.names_summary(name):
        return _SUMMARY
    if names.names_spread(name):
        return "a spread"
    # Short names, such as GD and CE, are as likely to be algorithms.
    is_metric = len(name) > 3 and names.metric_in(name) and not names.without_metric(name)
    return "another metric" if is_metric else None


def _content_agrees(columns: _Columns, j: int, kind: str, core: list[int]) -> bool:
    """Whether a column's numbers bear out its name, which an algorithm might also have."""
    if not core:
        return False
    column, others = columns.values[:, [j]], columns.values[:, core]
    usual, own = np.median(columns.typical[core]), columns.typical[j]
    apart = not usual / 3 <= own <= usual * 3
    if kind in (_ID, _DESCRIPTION):
        is_letter = len(columns.names[j]) == 1
        other_numbers = columns.whole[j] and not (is_letter and columns.whole[core].any())
        return bool(other_numbers or (apart and not is_letter))
    if names.names_bound(columns.names[j]):
        return not (column < others).any() or not (column > others).any()
    return apart or (kind == _SUMMARY and _is_mean_of(columns, j, core))


def _even_step(column: Floats) -> float:
    """The amount by which a column grows from each row to the next, or 0 if that varies."""
    steps = np.diff(column)
    return max(float(steps[0]), 0) if len(steps) > 2 and (steps == steps[0]).all() else 0


def _holds_over_blocks(column: Floats, variety: float) -> bool:
    """Whether a column stays the same over blocks of rows, in which the results vary."""
    changes = np.flatnonzero(column[1:] != column[:-1]) + 1
    if not 0 < len(changes) < len(column) / 4 or np.diff([0, *changes, len(column)]).min() < 4:
        return False
    levels = np.unique(column)
    # An algorithm may reach 0 or 1, or time out, on a whole family of problems.
    return bool(3 * len(levels) <= variety and np.isfinite(levels).all() and {*levels} - {0, 1})


def _counts_something_else(columns: _Columns, j: int, fractional: list[int]) -> bool:
    """Whether whole numbers lie far above the measured results, and do not follow them."""
    own = columns.typical[j]
    alike = columns.whole & (columns.typical > own / 3) & (columns.typical < own * 3)
    if len(fractional) < 2 or alike.sum() >= len(fractional):
        return False
    column, results = columns.values[:, j], columns.values[:, fractional]
    top = np.fmax.reduce(np.abs(results), axis=1)
    if columns.bounded[fractional].all():
        above = (column > 1).mean() > 0.5
        # Whole percentages among proportions are an algorithm in another unit.
        above &= not (np.nanmax(column) <= 100 and np.nanmedian(np.abs(column / 100 - top)) < 0.15)
    else:
        above = (column > 2 * top).mean() >= 0.9 and np.median(columns.typical[fractional]) > 0
    return bool(above) and not columns.follows(j, fractional)


def _is_mean_of(columns: _Columns, j: int, others: list[int]) -> bool:
    """Whether a column is the others' mean, much more nearly than they agree with each other."""
    column, results = columns.values[:, j], columns.values[:, others]
    if len(column) < 5 or not abs(column[0] - results[0].mean()) <= 0.05 * np.ptp(results[0]):
        return False
    with np.errstate(all="ignore"):
        error, spread = np.abs(column - results.mean(axis=1)), np.ptp(results, axis=1)
        is_evident = len(others) > 2 or not columns.whole[j]
        return is_evident and bool(error.max() < 0.02 * np.median(spread))


def _strays(found: dict[int, tuple[str, bool]], width: int) -> list[int]:
    """The few columns that descriptions cut off from the algorithms, which stand side by side."""
    descriptions = {j for j, verdict in found.items() if verdict == (_DESCRIPTION, True)}
    stretches = [
        list(run) for cut, run in groupby(range(width), descriptions.__contains__) if not cut
    ]
    if len(descriptions) < 2 or not stretches:
        return []
    longest = max(map(len, stretches))
    return [j for run in stretches if 4 * len(run) <= longest for j in run if j not in found]


def _remedy(part: Part, suspects: list[int], labels: list[int]) -> Remedy:
    """Let `labels` name the problems or runs where that is needed, and leave out the rest."""
    layout, raw = part.layout, part.layout.raw
    candidates = [layout.value[j] for j in labels]
    remedy: Remedy = {}
    used: list[int] = []
    if not (layout.problem or layout.fold) or len(part.table) < len(raw.places):
        runs = [j for j in candidates if names.names_runs(raw.names[j])]
        used = [j for j in candidates if j in runs or codes_of(raw.columns[j]).any()]
        if problem := [j for j in used if j not in runs]:
            remedy["problem"] = raw.as_option([*layout.problem, *problem])
        if runs:
            remedy["fold"] = raw.as_option([*layout.fold, *runs])
    rest = [raw.names[layout.value[j]] for j in suspects if layout.value[j] not in used]
    return remedy | (part.request.excluding(rest) if rest else {})


def _doubt_units(columns: _Columns, rest: list[int], higher_is_better: bool) -> Iterator[Doubt]:
    """A few columns on another scale. A slow algorithm looks the same, so this only warns."""
    small = [j for j in rest if columns.bounded[j] and not columns.whole[j]]
    large = [j for j in rest if columns.typical[j] > 1.5]
    if small and large and len(small) + len(large) == len(rest):
        proportions = columns.values[:, small]
        low, high = np.nanquantile(proportions, [0.25, 0.75])
        ratio = np.median(columns.typical[large]) / max(np.median(columns.typical[small]), 1e-9)
        in_percent = 30 < ratio < 300 and np.nanmax(columns.values[:, large]) <= 100
        odd, usual = (large, small) if len(large) <= len(small) else (small, large)
        wins = (odd is large) == higher_is_better
        unrelated = len(usual) > 1 and ratio > 10 and wins and not columns.follows(odd[0], usual)
        # Times and errors range over powers of ten, and proportions seldom do.
        if high < 4 * low and (in_percent or unrelated):
            yield _other_scale(columns, odd, usual)
    elif higher_is_better and len(rest) > 2:
        top = max(rest, key=lambda j: columns.typical[j])
        usual = [j for j in rest if j != top]
        far = columns.typical[top] > 20 * columns.typical[usual].max() > 0
        if far and columns.follows(usual[0], usual[1:]) and not columns.follows(top, usual):
            yield _other_scale(columns, [top], usual)


def _other_scale(columns: _Columns, odd: list[int], usual: list[int]) -> Doubt:
    return Doubt(
        f"Column {listing(columns.names[j] for j in odd)} has values near "
        f"{np.median(columns.typical[odd]):.3g}, and the others near "
        f"{np.median(columns.typical[usual]):.3g}. If it is in another unit, such as percent, "
        "convert it. If it is no algorithm, leave it out."
    )

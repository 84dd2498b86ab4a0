"""Columns of a wide table that are read as algorithms, but look like something else."""

import re
from collections.abc import Iterator
from itertools import groupby, permutations
from typing import NamedTuple

import numpy as np

from scmamp._alerts import listing, quote
from scmamp._core.types import Floats
from scmamp.tables.read import _metric_names as metric_names
from scmamp.tables.read import _names as names
from scmamp.tables.read._parts import Part
from scmamp.tables.read._raw import Remedy, codes_of, count_combinations
from scmamp.tables.read.judge._doubt import Doubt, read_as
from scmamp.tables.read.judge._families import metric_families, other_metrics, other_statistics
from scmamp.tables.read.judge._metrics import are_metric_columns
from scmamp.tables.read.judge._scales import Scales, doubt_suffixes, doubt_units, doubt_unmoved

#: A column is judged by at most this many of its rows.
_SAMPLE = 2000
_ID, _DESCRIPTION, _SUMMARY = "a row number or id", "a description of the problems", "a summary"
_BOUND, _SPREAD = "the optimum or the best known value", "a spread"
_METRIC, _PICK = "another metric", "a choice among the others"
_COMPARISON = "the difference or ratio of two others"


class Verdict(NamedTuple):
    """What a column that is no algorithm looks like, and whether the evidence is strong."""

    kind: str
    strong: bool


_SURE_DESCRIPTION = Verdict(_DESCRIPTION, strong=True)


def doubt_columns(part: Part) -> Iterator[Doubt]:
    values = np.column_stack([column[:_SAMPLE] for column in part.values.values()])
    columns = Scales.of(list(part.values), values)
    confirmed = part.request.algorithms is not None
    if metrics := _doubt_metrics(columns, part, confirmed):
        yield metrics
        return
    suspects = {} if confirmed else _suspects(columns, part)
    for strong in (True, False):
        kinds = {j: kind for j, (kind, certain) in sorted(suspects.items()) if certain == strong}
        sentences = [
            read_as(
                "Column", [columns.names[j] for j in kinds if kinds[j] == kind], kind, "algorithm"
            )
            for kind in dict.fromkeys(kinds.values())
        ]
        if sentences:
            yield Doubt(" ".join(sentences), _remedy(part, kinds), strong, likely=True)
    rest = [j for j in range(len(columns.names)) if j not in suspects]
    if len(values) >= 5:
        yield from doubt_suffixes(columns, rest)
        yield from doubt_unmoved(columns, rest)
        yield from doubt_units(columns, rest, part.request.decreasing)


def _doubt_metrics(columns: Scales, part: Part, confirmed: bool) -> Doubt | None:
    headers = columns.names
    if (others := other_metrics(headers, columns)) and (not confirmed or metric_families(headers)):
        family = [name for name in headers if name not in others]
        kinds = {headers.index(name): _kind_by_name(name) or _METRIC for name in others}
        return Doubt(
            f"The columns hold different metrics, such as {quote(family[0])} and "
            f"{quote(others[-1])}, but all are read as algorithms. Compare one metric at a time.",
            {"algorithms": family} if confirmed else _remedy(part, kinds),
            strong=not confirmed,
        )
    if not confirmed and (others := other_statistics(headers, columns)):
        message = read_as("Column", others, "another summary of the same runs", "algorithm")
        return Doubt(message, part.request.excluding(others), strong=True)
    if are_metric_columns(headers):
        return Doubt(
            f"The columns hold different metrics ({listing(headers, 6)}), but are read as "
            "algorithms. A comparison needs one metric, for several algorithms on several "
            "problems.",
            strong=not confirmed,
        )
    return None


def _suspects(columns: Scales, part: Part) -> dict[int, Verdict]:
    """The columns that seem to be no algorithms: by name, then by content, then by place."""
    everyone = range(len(columns.names))
    stems = _without_common_metric(columns.names)
    kinds = {j: kind for j in everyone if (kind := _kind_by_name(stems[j]))}
    if {"a", "b"} <= {name.lower() for name in columns.names}:  # Then D is no dimension.
        kinds = {j: kind for j, kind in kinds.items() if len(columns.names[j]) > 1}
    unnamed = [j for j in everyone if j not in kinds]
    found = {
        j: Verdict(kind, strong)
        for j, kind in kinds.items()
        if (strong := _content_agrees(columns, j, kind, unnamed)) is not None
    }
    core = [j for j in everyone if j not in found]
    variety = np.median([len(np.unique(columns.values[:, j])) for j in core or everyone])
    for j in core:
        if verdict := _judge_by_content(columns, j, core, variety, part):
            found[j] = verdict
    found |= dict.fromkeys(_beside_descriptions(columns, found), _SURE_DESCRIPTION)
    return found | dict.fromkeys(_strays(found, len(everyone)), _SURE_DESCRIPTION)


def _without_common_metric(headers: list[str]) -> list[str]:
    """The names without an ending that they all have, as in ``GD_fitness`` and ``PSO_fitness``."""
    ending = names.common_ending(headers)
    if not (metric_names.metric_in(ending) or _kind_by_name(ending) in (_ID, _DESCRIPTION)):
        return headers
    pattern = re.compile(r"[\W_]*".join(["", *ending.split(), "$"]), re.IGNORECASE)
    return [pattern.sub("", name) for name in headers]


def _judge_by_content(
    columns: Scales, j: int, core: list[int], variety: float, part: Part
) -> Verdict | None:
    """What a column's numbers alone say, beside the `core` of columns that may be algorithms.

    `variety` is the number of distinct values that such a column usually has.
    """
    column = columns.values[:, j]
    fractional = [i for i in core if not columns.whole[i]] if columns.whole[j] else []
    step = _even_step(column) if j == 0 and columns.whole[j] else 0
    # Whole results may well count up in a small example, so it takes a second sign.
    if step and fractional and len(column) > 4 and not part.layout.problem:
        return Verdict(_ID if step == 1 else _DESCRIPTION, strong=True)
    if _holds_over_blocks(part.values[columns.names[j]], variety):
        return _SURE_DESCRIPTION
    if _counts_something_else(columns, j, fractional):
        if part.request.decreasing or columns.bounded[fractional].all():
            return _SURE_DESCRIPTION
        # Among times, it may be a slow algorithm that was timed in whole seconds.
        is_slow = columns.follows(j, fractional, loosely=True)
        return None if is_slow else Verdict(_DESCRIPTION, strong=False)
    if j in (core[0], core[-1]) and _is_mean_of(columns, j, [i for i in core if i != j]):
        return Verdict(_SUMMARY, strong=True)
    if j == core[-1] and _compares_two(columns, j, core[:-1]):
        return Verdict(_COMPARISON, strong=True)
    if _is_lone_count(columns, j, core):
        return Verdict("a count of something else", strong=False)
    return Verdict(_ID, strong=False) if step == 1 or (step and fractional) else None


def _kind_by_name(name: str) -> str | None:
    if names.names_ids(name) or names.names_problems(name):
        return _ID
    if names.names_property(name):
        return _DESCRIPTION
    if names.names_bound(name):
        return _BOUND
    if names.names_summary(name):
        return _SUMMARY
    if names.names_spread(name):
        return _SPREAD
    # Short names, such as GD and CE, are as likely to be algorithms.
    if len(name) > 3 and metric_names.metric_in(name) and not metric_names.without_metric(name):
        return _METRIC
    if names.names_pick(name):
        return _PICK
    return _COMPARISON if names.names_comparison(name) or names.is_like_formula(name) else None


def _content_agrees(columns: Scales, j: int, kind: str, core: list[int]) -> bool | None:
    """Whether a column's numbers bear out its name, which an algorithm might also have.

    None means that they speak against it, as those of ``N-BEATS`` or ``MO-SD`` would.
    """
    if not core:
        return None if kind in (_PICK, _COMPARISON) else False
    column, others = columns.values[:, [j]], columns.values[:, core]
    usual, own = np.median(columns.typical[core]), columns.typical[j]
    apart = not usual / 3 <= own <= usual * 3
    if kind in (_ID, _DESCRIPTION):
        few_values = 3 * len(np.unique(column)) <= len(np.unique(others[:, 0]))
        if columns.whole[j]:
            stands_out = bool(apart or few_values or not columns.whole[core].all())
            # A letter such as N or D is a poor sign by itself.
            return stands_out if stands_out or len(columns.names[j]) > 1 else None
        return few_values if few_values or apart else None
    if names.names_pick(columns.names[j]) and _repeats_one(column, others):
        return True
    if kind == _PICK:
        return None
    if kind == _COMPARISON:
        is_signed = bool((column < 0).any() and not (others < 0).any())
        if is_signed or (apart and " vs" in columns.names[j]) or _compares_two(columns, j, core):
            return True
        return apart if len(names.words(columns.names[j])) == 1 else None
    if kind == _BOUND:
        return not (column < others).any() or not (column > others).any()
    if kind == _SPREAD and not apart:
        stem = " ".join(names.words(columns.names[j])[:-1])
        stems = [metric_names.without_metric(columns.names[i]) for i in core]
        return True if metric_names.without_metric(stem) in filter(None, stems) else None
    if names.names_centre(columns.names[j]) and not apart:
        # No mean or median of the others lies beyond them all, but an algorithm may.
        is_beyond = (column < others).all(axis=1) | (column > others).all(axis=1)
        if is_beyond.mean() > 0.2:
            return None
    is_sum = np.allclose(column[:, 0], others.sum(axis=1), rtol=1e-3) and len(core) > 1
    is_mean = _is_mean_of(columns, j, core) or _is_mean_of(columns, j, [i for i in core if i < j])
    return apart or (kind == _SUMMARY and (is_sum or is_mean))


def _repeats_one(column: Floats, others: Floats) -> bool:
    """Whether a varied column equals one of several others in nearly every row."""
    is_varied = others.shape[1] > 1 and len(np.unique(column)) > 4
    return is_varied and bool((column == others).any(axis=1).mean() > 0.9)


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


def _counts_something_else(columns: Scales, j: int, fractional: list[int]) -> bool:
    """Whether whole numbers lie far above the measured results, and do not follow them."""
    own = columns.typical[j]
    if len(fractional) < 2 or np.isnan(own):
        return False
    alike = columns.whole & (columns.typical > own / 3) & (columns.typical < own * 3)
    if alike.sum() >= len(fractional):
        return False
    column, results = columns.values[:, j], columns.values[:, fractional]
    top = np.fmax.reduce(np.abs(results), axis=1)
    if columns.bounded[fractional].all():
        # Whole percentages among proportions are an algorithm in another unit.
        in_percent = np.nanmax(column) <= 100 and (np.abs(column / 100 - top) < 0.15).mean() > 0.5
        above = (column > 1).mean() > 0.5 and not in_percent
    else:
        above = (column > 2 * top).mean() >= 0.9 and np.median(columns.typical[fractional]) > 0
    return bool(above) and not columns.follows(j, fractional)


def _is_lone_count(columns: Scales, j: int, core: list[int]) -> bool:
    """Whether one column has a few whole numbers, which bear no relation to the measured rest."""
    if not columns.whole[j] or len(core) < 3 or columns.whole[core].sum() > 1:
        return False
    others = [i for i in core if i != j]
    levels, rows = len(np.unique(columns.values[:, j])), len(columns.values)
    is_measured = all(len(np.unique(columns.values[:, i])) > 3 * levels for i in others)
    return (
        rows >= 20 and levels > 2 and is_measured and not columns.follows(j, others, loosely=True)
    )


def _is_mean_of(columns: Scales, j: int, others: list[int]) -> bool:
    """Whether a column keeps to the others' mean, while they move about it."""
    column, results = columns.values[:, j], columns.values[:, others]
    if len(column) < 5 or len(others) < 2:
        return False
    with np.errstate(all="ignore"):
        means = results.mean(axis=1)
        movement = (results - means[:, None]).std(axis=0).min()
        return bool(np.abs(column - means).max() < 0.1 * movement and movement > 1e-9 * means.std())


def _compares_two(columns: Scales, j: int, others: list[int]) -> bool:
    """Whether a column keeps to the difference or ratio of two others, but to neither of them."""
    column = columns.values[:, j]
    if len(others) > 12 or len(np.unique(column)) < 5:
        return False
    with np.errstate(all="ignore"):
        for a, b in permutations(columns.values[:, others].T, 2):
            # Medians, since one huge row would otherwise leave room for anything in the rest.
            slack = 0.05 * min(np.median(np.abs(x - np.median(x))) for x in (column, column - a))
            if any(np.abs(column - derived).max() < slack for derived in (a - b, a / b)):
                return True
    return False


def _beside_descriptions(columns: Scales, found: dict[int, Verdict]) -> list[int]:
    """The doubtful columns that stand next to a sure description, as descriptions stand together.

    A column is doubtful by its name, or if it alone is no proportion.
    """
    doubtful = {j for j, verdict in found.items() if verdict == Verdict(_DESCRIPTION, strong=False)}
    rest = [j for j in range(len(columns.names)) if j not in found]
    unbounded = [j for j in rest if not columns.bounded[j]]
    if len(rest) > 3 and len(unbounded) == 1:
        (odd,), usual = unbounded, [j for j in rest if columns.bounded[j]]
        if columns.typical[odd] > 1.5 and not columns.follows(odd, usual):
            doubtful.add(odd)
    return [j for j in doubtful if _SURE_DESCRIPTION in (found.get(j - 1), found.get(j + 1))]


def _strays(found: dict[int, Verdict], width: int) -> list[int]:
    """The few columns that descriptions cut off from the algorithms, which stand side by side."""
    descriptions = {j for j, verdict in found.items() if verdict == _SURE_DESCRIPTION}
    stretches = [
        list(run) for cut, run in groupby(range(width), descriptions.__contains__) if not cut
    ]
    if len(descriptions) < 2 or not stretches:
        return []
    longest = max(map(len, stretches))
    certain = {j for j, (_, strong) in found.items() if strong}
    return [j for run in stretches if 2 * len(run) <= longest for j in run if j not in certain]


def _remedy(part: Part, kinds: dict[int, str]) -> Remedy:
    """Let ids and descriptions name the problems or runs if need be, and leave out the rest."""
    layout, raw = part.layout, part.layout.raw
    suspects = {layout.value[j]: kind for j, kind in kinds.items()}
    labels = [j for j, kind in suspects.items() if kind in (_ID, _DESCRIPTION)]
    rows_are_named = bool(layout.problem or layout.fold) and len(part.table) == len(raw.places)
    labels = [] if rows_are_named else [j for j in labels if codes_of(raw.columns[j]).any()]
    runs = [j for j in labels if names.names_runs(raw.names[j])]
    problem = [*layout.problem, *(j for j in labels if j not in runs)]
    remedy: Remedy = {"fold": raw.as_option([*layout.fold, *runs])} if runs else {}
    if problem != layout.problem:
        remedy["problem"] = raw.as_option(problem)
        distinct = count_combinations(*(codes_of(raw.columns[j]) for j in problem + runs))
        if distinct < len(raw.places) and not layout.fold:
            # Two problems may have the same size by chance. Runs repeat throughout.
            remedy["repeated"] = "mean" if len(raw.places) >= 2 * distinct else "keep"
    rest = [raw.names[j] for j in suspects if j not in labels]
    return remedy | (part.request.excluding(rest) if rest else {})

"""Columns whose names join a metric to an algorithm or a problem, as ``SVM_acc`` does."""

from itertools import combinations

import numpy as np

from scmamp.tables.read import _metric_names as metric_names
from scmamp.tables.read import _names as names
from scmamp.tables.read.judge._scales import Scales

#: The columns of one metric, by what else their names hold.
Family = dict[str, str]
#: Words for several summaries of the same runs. A paper is likelier to be about an earlier one.
_STATISTICS = (
    *("test", "mean", "avg", "average", "median", "val", "valid", "validation"),
    *("best", "min", "max", "worst", "train", "training"),
)


def metric_families(headers: list[str]) -> list[list[str]]:
    """The columns of each metric, if the same algorithms come once for each.

    The metric that a paper is likeliest to be about comes first.
    """
    families = _by_metric(headers)
    shared = [a.keys() & b.keys() for a, b in combinations(families.values(), 2)]
    stems = max(shared, key=len, default=set())
    if len(stems) < 2:
        return []
    return [list(family.values()) for family in families.values() if stems <= family.keys()]


def main_family(headers: list[str]) -> list[str]:
    """The columns of the likeliest metric among those that several columns are named for.

    Columns that are marked as algorithms, as ``algo_SVM`` is, are such a family too.
    """
    if families := metric_families(headers):
        return families[0]
    named = [family for word, family in _by_metric(headers).items() if word and len(word) > 2]
    plain = [[name for name in family.values() if not names.is_coined(name)] for family in named]
    marked = [
        name for name in headers if names.names_algorithms(name.partition("_")[0]) and "_" in name
    ]
    largest = max(map(len, [marked, *named]))
    return next((family for family in (marked, *plain) if len(family) >= max(2, largest / 2)), [])


def other_metrics(headers: list[str], columns: Scales) -> list[str]:
    """The columns outside the main family, if names or numbers show that it is the results."""
    family = main_family(headers)
    others = [j for j, name in enumerate(headers) if name not in family]
    if not family or not others:
        return []
    sizes = columns.typical[[headers.index(name) for name in family]]
    alike = (columns.typical >= np.min(sizes) / 2) & (columns.typical <= np.max(sizes) * 2)
    # "RF_entropy" and "RF_gini" are two algorithms, so such a word needs the numbers behind it.
    said = {metric_names.metric_in(name, loosely=True) for name in headers} - {None}
    is_sure = len(said) > 1 or any(map(metric_names.metric_in, headers))
    rest = [headers[j] for j in others]
    if metric_families(headers) or _repeat_stems(family, rest):
        return rest if is_sure or not alike[others].all() else []
    if metric_names.metric_in(names.common_ending(headers)):
        return []
    # An algorithm may lack the ending that the others have. Or a few times or costs may stand
    # beside more results, or beside other metrics of one algorithm.
    plain = [name for name in rest if not _is_explained(name)]
    bare = [name for name in rest if not metric_names.without_metric(name)]
    is_main = len(plain) <= len(family) and len(bare) < len(family)
    return rest if is_main and not alike[others].all() else []


def other_statistics(headers: list[str], columns: Scales) -> list[str]:
    """The columns beside ``A_mean`` or ``A_test``, such as ``A_best`` and ``A_train``."""
    by_word: dict[str, dict[tuple[str, ...], int]] = {}
    for j, name in enumerate(headers):
        said = names.words(name)
        if word := next((word for word in said if word in _STATISTICS), None):
            by_word.setdefault(word, {})[tuple(w for w in said if w != word)] = j
    main = next((by_word[word] for word in _STATISTICS if len(by_word.get(word, ())) > 1), {})
    beside = [
        (word, main[stem], j)
        for word, family in by_word.items()
        for stem, j in family.items()
        if family is not main and stem in main
    ]
    # "CNN_mean" and "CNN_max" may be two algorithms, but then neither is always the higher.
    differences = [columns.values[:, j] - columns.values[:, i] for _, i, j in beside]
    are_ordered = all(not ((d > 0).any() and (d < 0).any()) for d in differences)
    is_sure = any(word.startswith(("train", "val")) for word, _, _ in beside)
    if len(beside) < 2 or not (is_sure or are_ordered or any(map(names.names_spread, headers))):
        return []
    return [headers[j] for _, _, j in sorted(beside, key=lambda entry: entry[2])]


def _is_explained(name: str) -> bool:
    signs = (names.names_property, names.names_ids, names.names_spread, names.names_comparison)
    return any(sign(name) for sign in signs) or bool(metric_names.metric_in(name, loosely=True))


def _repeat_stems(family: list[str], others: list[str]) -> bool:
    """Whether the algorithms of a family come again, with a metric whose name is unknown."""
    stems = [set(metric_names.without_metric(name, loosely=True).split()) for name in family]
    return all(any(stem <= set(names.words(name)) for name in others) for stem in stems)


def _by_metric(headers: list[str]) -> dict[str | None, Family]:
    families: dict[str | None, Family] = {}
    for name in headers:
        stem = metric_names.without_metric(name, loosely=True)
        if stem and not names.names_spread(name):
            families.setdefault(metric_names.metric_in(name, loosely=True), {})[stem] = name
    # Beside "SVM_time", plain "SVM" is the main result.
    order = sorted(
        families, key=lambda word: metric_names.place_among_metrics(word) if word else -1
    )
    return {word: families[word] for word in order}

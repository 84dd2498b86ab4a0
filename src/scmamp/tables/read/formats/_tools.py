"""The tables of scikit-learn and Weka, whose columns have fixed meanings."""

import re
from dataclasses import replace

import numpy as np

from scmamp.tables.read._raw import Cells, RawTable, codes_of, holds_floats, texts_of
from scmamp.tables.read._request import Request

_SPLIT = re.compile(r"split(\d+)_test_(.+)")


def with_known_roles(raw: RawTable, request: Request) -> RawTable:
    """The table as its tool means it, unless the options lay it out as a plain table."""
    if "params" in raw.names and any(map(_SPLIT.fullmatch, raw.names)):
        search = _cv_results(raw)
        options = ("problem", "algorithm", "value", "fold", "algorithms")
        named = {name for option in options for name in request.names(option)}
        by_position = any(map(str.isdigit, named))
        return raw if by_position or named & ({*raw.names} - {*search.names}) else search
    if {"Key_Dataset", "Key_Scheme"} <= set(raw.names):
        experiment = _weka_experiment(raw)
        is_laid_out = all(map(request.names, ("problem", "algorithm", "value")))
        return replace(experiment, roles={}) if is_laid_out else experiment
    return raw


def _cv_results(raw: RawTable) -> RawTable:
    """A search's test scores, with a row for each candidate and split."""
    scores: dict[str, list[Cells]] = {}
    for name, cells in zip(raw.names, raw.columns, strict=True):
        if match := _SPLIT.fullmatch(name):
            scores.setdefault(match[2], []).append(cells)
    splits = len(next(iter(scores.values())))
    if any(len(columns) != splits for columns in scores.values()):
        return raw
    rows = np.tile(np.arange(len(raw.places)), splits)
    # A halving search tries a candidate again in each round, on more data.
    labels = [name for name in ("params", "iter") if name in raw.names]
    columns = [raw.columns[raw.names.index(name)][rows] for name in labels]
    columns.append(np.repeat(np.arange(splits, dtype=float), len(raw.places)))
    for pieces in scores.values():
        texts = (np.array(texts_of(piece), dtype=object) for piece in pieces)
        columns.append(np.concatenate(pieces if all(map(holds_floats, pieces)) else [*texts]))
    roles = {
        "algorithm": list(range(len(labels))),
        "fold": [len(labels)],
        "value": list(range(len(labels) + 1, len(columns))),
    }
    places = [raw.places[row] for row in rows]
    return RawTable(
        [*labels, "split", *scores], columns, places, raw.unit, sep=raw.sep, roles=roles
    )


def _weka_experiment(raw: RawTable) -> RawTable:
    def present(*names: str) -> list[int]:
        return [raw.names.index(name) for name in names if name in raw.names]

    def varying(*names: str) -> list[int]:
        return [j for j in present(*names) if codes_of(raw.columns[j]).any()]

    columns = list(raw.columns)
    for j in present("Key_Scheme_options"):  # A scheme may have none.
        texts = [text.strip("'") or "default" for text in texts_of(columns[j])]
        columns[j] = np.array(texts, dtype=object)
    roles = {
        "problem": present("Key_Dataset"),
        "algorithm": varying("Key_Scheme", "Key_Scheme_options") or present("Key_Scheme"),
        "fold": varying("Key_Run", "Key_Fold"),
        "value": present("Percent_correct", "Root_mean_squared_error")[:1],
    }
    return replace(raw, columns=columns, roles=roles)

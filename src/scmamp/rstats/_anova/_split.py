"""The parts into which ``summary(split=)`` divides a term's sum of squares."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from scmamp._alerts import quote
from scmamp._core.arguments import as_count, choose
from scmamp._core.columns import as_list
from scmamp._core.types import Ints
from scmamp._differences.rstats import SPLIT_PARTS
from scmamp.rstats._anova._fit import Analysis, Cells, Part, analyse, analyse_strata
from scmamp.rstats._anova._model import Design, Model
from scmamp.rstats._anova._terms import label, plain_label

#: For some terms, the 1-based positions of the contrasts in each part.
Split: TypeAlias = Mapping[str, Mapping[str, int | Sequence[int]] | Sequence[int | Sequence[int]]]
#: The same by the position of the term, with names for all parts and positions from 0.
_Wanted: TypeAlias = dict[int, dict[str, Ints]]


def split_tables(
    model: Model, split: Split, expand: bool, keep_empty: bool
) -> dict[str | None, pd.DataFrame]:
    """The table of each stratum, or that of the whole model under the key None."""
    wanted, cells = read_split(split, model.design), Cells.of(model)
    analyses: dict[str | None, Analysis] = {}
    if model.strata is None:
        analyses[None] = analyse(model, cells, model.matrix(model.design))
    else:
        analyses.update(analyse_strata(model, cells, model.strata))
    tables = {}
    for stratum, analysis in analyses.items():
        parts = [p for p in _parts(analysis, wanted, expand) if keep_empty or len(p.effects)]
        tables[stratum] = analysis.table(cells.intercept_norm, parts)()
    return tables


def read_split(split: Any, design: Design) -> _Wanted:
    if not isinstance(split, Mapping):
        raise TypeError('split must be a dict such as {"size": {"linear": 1, "rest": [2, 3]}}.')
    terms = {name(t): i for name in (plain_label, label) for i, t in enumerate(design.terms) if i}
    wanted: _Wanted = {}
    for name, parts in split.items():
        term = terms[choose(name, terms, "split")]
        width = np.count_nonzero(design.assign == term)
        if not isinstance(parts, Mapping | pd.Series):
            parts = {f"C{number}": part for number, part in enumerate(as_list(parts), 1)}
        wanted[term] = {}
        for part, given in parts.items():
            positions = [as_count(position, "A position in split") for position in as_list(given)]
            if not positions or max(positions) > width or len(set(positions)) < len(positions):
                raise ValueError(
                    f"In split, the part {quote(part)} of {quote(name)} needs distinct positions "
                    f"from 1 to {width}, the number of that term's contrasts, but has {positions}."
                )
            wanted[term][str(part)] = np.array(positions) - 1
    return wanted


def _parts(analysis: Analysis, wanted: _Wanted, expand: bool) -> Iterator[Part]:
    for term in np.unique(analysis.assign).tolist():
        effects = np.flatnonzero(analysis.assign == term)
        if term in wanted:
            for name, positions in wanted[term].items():
                if positions.max() >= len(effects):  # Some of its columns are redundant here.
                    SPLIT_PARTS.note()
                yield Part(term, name, effects[positions[positions < len(effects)]])
        elif expand:
            yield from _inherited(analysis, wanted, term, effects)


def _inherited(analysis: Analysis, wanted: _Wanted, term: int, effects: Ints) -> Iterator[Part]:
    """The parts of an interaction: one for each combination of the parts of its factors."""
    design, codings = analysis.design, analysis.design.codings[term]
    mains = {design.terms[i][0]: i for i in wanted if len(design.terms[i]) == 1}
    names = [name for name in codings if name in mains]
    if not names:
        return
    SPLIT_PARTS.note()
    if any(codings[n].suffixes != design.codings[mains[n]][n].suffixes for n in names):
        return  # As in a/b, the interaction is not made of the contrasts that were split.
    columns = analysis.columns[analysis.fit.kept[effects]] - np.argmax(design.assign == term)
    widths = [len(coding.suffixes) for coding in codings.values()]
    contrast_of = dict(zip(codings, np.unravel_index(columns, widths, order="F"), strict=True))
    for backwards in itertools.product(*(wanted[mains[name]] for name in reversed(names))):
        chosen = dict(zip(names, reversed(backwards), strict=True))
        held = [np.isin(contrast_of[n], wanted[mains[n]][part]) for n, part in chosen.items()]
        yield Part(term, ".".join(chosen.values()), effects[np.all(held, axis=0)])

"""A formula and its data as a response and a design matrix.

Runs that agree in every variable form a cell. The design has one row for each cell, so that its
size does not grow with the number of runs.
"""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import collecting, listing, quote, warn
from scmamp._core.arguments import choose
from scmamp._core.types import Bools, Floats, Ints, TableLike, VectorLike
from scmamp._core.vectors import as_vector
from scmamp._designs.factors import Factor, as_factor
from scmamp._designs.forms import WEIGHTS
from scmamp._designs.formulas import (
    FACTOR_FUNCTIONS,
    Formula,
    level_names,
    read_formula,
    term_name,
)
from scmamp._rlang.syntax import Call, Name, Node, deparse, names_in
from scmamp.rstats._anova._coding import Coding, contrasts_of, indicators, read_contrasts
from scmamp.rstats._anova._terms import (
    Term,
    has_intercept,
    label,
    split_error,
    terms_of,
    variables_of,
)

#: A design with this many entries takes 400 MB, and its fit about half a minute.
MOST_ENTRIES = 50_000_000


@dataclass(frozen=True, eq=False)
class Variable:
    """A factor; or a covariate, whose levels are its distinct values."""

    #: For each cell, the position of its level.
    factor: Factor
    #: None for a covariate.
    contrasts: str | Coding | None

    def coding(self, *, in_full: bool) -> Coding:
        if self.contrasts is None:
            return Coding(self.factor.levels.to_numpy(dtype=float)[:, None], [""])
        levels = level_names(self.factor.levels)
        if in_full:
            return indicators(levels)
        kind = self.contrasts
        return contrasts_of(levels, kind) if isinstance(kind, str) else kind


@dataclass(frozen=True, eq=False)
class Design:
    """The columns of some terms."""

    terms: list[Term]
    #: For each term, how each of its variables is coded.
    codings: list[dict[Node, Coding]]
    has_intercept: bool

    @classmethod
    def of(
        cls, terms: list[Term], variables: Mapping[Node, Variable], cells: int, has_intercept: bool
    ) -> "Design":
        """A factor has a column for every level, unless an earlier term holds the others.

        Without an intercept, so has the first factor of all, which then stands in for it.
        """
        sizes = {name: len(v.factor.levels) if v.contrasts else 1 for name, v in variables.items()}
        width = sum(math.prod(sizes[name] for name in term) for term in terms)
        if max(cells, *sizes.values(), 1) * width > MOST_ENTRIES:
            raise ValueError(
                f"The model is too large: it has about {width:,} effects for {cells:,} "
                "combinations of its variables. Leave out an interaction, or average first."
            )

        factors = ((n, i) for i, term in enumerate(terms) for n in term if variables[n].contrasts)
        stand_in = None if has_intercept else next(factors, None)

        def coding(name: Node, position: int) -> Coding:
            has_margin = any(map((set(terms[position]) - {name}).issubset, terms[:position]))
            return variables[name].coding(in_full=not has_margin or (name, position) == stand_in)

        codings = [{name: coding(name, i) for name in term} for i, term in enumerate(terms)]
        return cls(terms, codings, has_intercept)

    @property
    def assign(self) -> Ints:
        """For each column, the position of its term."""
        widths = [math.prod(len(c.suffixes) for c in term.values()) for term in self.codings]
        return np.repeat(np.arange(len(widths)), [self.has_intercept, *widths[1:]])

    @property
    def names(self) -> list[str]:
        names = [label(())] * self.has_intercept
        for term in self.codings[1:]:
            parts = [_prefixed(deparse(name), coding.suffixes) for name, coding in term.items()]
            names += (":".join(words[::-1]) for words in itertools.product(*parts[::-1]))
        return names

    def rows(self, levels: Mapping[Node, Ints], shares: Mapping[Node, Floats], n: int) -> Floats:
        """n rows for these `levels`. Other variables are averaged with their levels' `shares`."""
        blocks = [np.ones((n, int(self.has_intercept)))]
        for term in self.codings[1:]:
            block = np.ones((n, 1))
            for name, coding in term.items():
                part = coding.rows[levels[name]] if name in levels else shares[name] @ coding.rows
                block = (np.atleast_2d(part)[:, :, None] * block[:, None, :]).reshape(n, -1)
            blocks.append(block)
        return np.hstack(blocks)


@dataclass(frozen=True, eq=False)
class Model:
    formula: str
    keep_order: bool
    response_name: str
    #: The columns that the formula uses, the labels of their rows, and which rows are complete.
    columns: dict[str, Any]
    rows: pd.Index
    complete: Bools
    #: For each complete row, its value, its weight and its cell.
    response: Floats
    weights: Floats
    cell_of: Ints
    #: For each cell, the sum of its rows' weights.
    counts: Floats
    #: All variables that the formula mentions, by row; and those of its terms, by cell.
    mentioned: dict[Node, Variable]
    variables: dict[Node, Variable]
    design: Design
    #: The design of ``Error()``.
    strata: Design | None

    @property
    def data(self) -> Callable[[], pd.DataFrame]:
        return partial(_frame, self.columns, self.rows)

    @property
    def size(self) -> int:
        """The number of rows that count, which those of weight 0 do not."""
        return int(np.count_nonzero(self.weights))

    @property
    def contrasts(self) -> dict[str, Any]:
        """For each factor, the name of its coding or the matrix."""
        found: dict[str, Any] = {}
        for name, variable in self.variables.items():
            if isinstance(kind := variable.contrasts, Coding):
                levels = level_names(variable.factor.levels)
                found[term_name(name)] = pd.DataFrame(kind.rows, levels, kind.suffixes)
            elif kind:
                found[term_name(name)] = kind
        return found

    def matrix(self, design: Design) -> Floats:
        levels = {name: variable.factor.codes for name, variable in self.variables.items()}
        return design.rows(levels, {}, len(self.counts))


def _prefixed(start: str, ends: list[str]) -> list[str]:
    return [start + end for end in ends]


def model_of(fit: Any) -> Model:
    """The model of a result of `aov`, which keeps only what it was read from."""
    weights = WEIGHTS if WEIGHTS in fit.data else None
    with collecting():  # aov gave them.
        return read_model(fit.formula, fit.data, None, fit.contrasts, weights, fit.keep_order)


def read_model(
    text: str,
    data: TableLike | None,
    subset: VectorLike | None = None,
    contrasts: Mapping[str, Any] | None = None,
    weights: VectorLike | str | None = None,
    keep_order: bool = False,
    must_be_complete: bool = False,
) -> Model:
    if not isinstance(text, str):
        raise TypeError(
            'aov takes a formula such as "score ~ algorithm + problem", with a table that has one '
            "row for each value. DataFrame.melt makes that from a column for each algorithm."
        )
    shapes = "y ~ a", "y ~ a * b", "y ~ a + Error(b)"
    formula = read_formula(text, data, {"subset": subset}, *shapes, is_model=True)
    left, right = formula.terms
    fixed, error = split_error(right)
    if error is not None:
        _check_strata(error, weights)
    others = [name for name in formula.columns if name not in (*names_in(left), WEIGHTS)]
    terms = terms_of(fixed, others, keep_order=keep_order)
    strata = [] if error is None else terms_of(error, others)
    names = variables_of(fixed if error is None else Call("+", (fixed, error)), others)
    if left in names:
        raise ValueError(f"The response {quote(term_name(left))} is on both sides of the formula.")
    response = as_vector(formula.column(left), term_name(left))
    read = {name: _read_variable(formula, name) for name in names}
    by_row = np.ones(len(response)) if weights is None else _weights(weights, formula, subset)
    has_levels = (variable.factor.codes >= 0 for variable in read.values())
    complete = np.all([~np.isnan(response), ~np.isnan(by_row), *has_levels], axis=0)
    if complete.sum() < 2:
        raise ValueError(f"aov needs at least 2 complete rows, but data has {complete.sum()}.")
    if np.count_nonzero(by_row[complete]) < 2:
        raise ValueError("aov needs at least 2 complete rows whose weights are above 0.")
    if not complete.all():
        rows = listing(formula.frame.index[~complete])
        if must_be_complete:
            raise ValueError(f'na_action is "na.fail", and values are missing in rows {rows}.')
        warn(f"Dropped {(~complete).sum()} of {len(complete)} rows with missing values: {rows}.")
    used = {name: read[name] for name in names if any(name in term for term in (*terms, *strata))}
    for name in used:
        _check_covariate(name, used[name])
    cell_of, variables = _cells(used, complete, _chosen(contrasts or {}, used))
    counts = np.bincount(cell_of, by_row[complete])
    # A matrix with few contrasts must not narrow a stratum.
    uncoded = {name: Variable(v.factor, read[name].contrasts) for name, v in variables.items()}
    columns = _used_columns(formula, [left, *names], read)
    return Model(
        deparse(Call("~", (left, right))),
        keep_order,
        term_name(left),
        columns if weights is None else columns | {WEIGHTS: by_row},
        formula.frame.index,
        complete,
        response[complete],
        by_row[complete],
        cell_of,
        counts,
        read,
        variables,
        Design.of(terms, variables, len(counts), has_intercept(right)),
        Design.of(strata, uncoded, len(counts), has_intercept(right)) if strata else None,
    )


def _check_strata(error: Node, weights: object) -> None:
    if weights is not None:
        raise ValueError("A model with Error() takes no weights, here or in R.")
    if not has_intercept(error):
        raise ValueError("To leave out the intercept, write - 1 outside Error().")


def _weights(given: VectorLike | str, formula: Formula, subset: VectorLike | None) -> Floats:
    """The weight of each row in the subset."""
    if isinstance(given, str):
        weights = as_vector(formula.column(Name(choose(given, formula.columns, "weights"))), given)
    else:
        weights = as_vector(given, "weights")
        kept = np.ones(len(formula.frame), dtype=bool) if subset is None else np.asarray(subset)
        if len(weights) != len(kept):
            raise ValueError(f"weights has {len(weights)} values, but data has {len(kept)} rows.")
        weights = weights[kept]
    if (wrong := (weights != 0) & ((weights < 1e-40) | (weights > 1e40))).any():
        raise ValueError(
            f"A weight must be 0, or positive and between 1e-40 and 1e40, but row "
            f"{listing(formula.frame.index[wrong][:1])} has {weights[wrong][0]:g}."
        )
    return weights


def _read_variable(formula: Formula, name: Node) -> Variable:
    column = formula.column(name)
    if column.dtype == object:
        column = column.infer_objects()
    is_wrapped = isinstance(name, Call) and name.function in FACTOR_FUNCTIONS
    if is_wrapped or column.dtype.kind not in "fiu":
        factor = as_factor(column, term_name(name))
        factor.check_order()
        is_ordered = getattr(column.dtype, "ordered", False)
        return Variable(factor, "contr.poly" if is_ordered else "contr.treatment")
    codes, values = pd.factorize(as_vector(column, term_name(name)), sort=True)
    return Variable(Factor(codes, pd.Index(values)), None)


def _check_covariate(name: Node, variable: Variable) -> None:
    """Whole numbers that each occur several times are more often labels than measurements."""
    if variable.contrasts or not isinstance(name, Name):
        return
    values = variable.factor.levels.to_numpy()
    if 2 < len(values) <= len(variable.factor.codes) / 2 and not (values % 1).any():
        warn(
            f"{quote(name.text)} holds numbers, so it is fitted as one straight line, as in R. If "
            f"they label groups or blocks, write factor({deparse(name)}) in the formula."
        )


def _chosen(contrasts: Any, variables: dict[Node, Variable]) -> dict[Node, Any]:
    if not isinstance(contrasts, Mapping):
        raise TypeError('contrasts must be a dict such as {"algorithm": "contr.sum"}.')
    factors = {term_name(name): name for name, variable in variables.items() if variable.contrasts}
    return {factors[choose(name, factors, "contrasts")]: kind for name, kind in contrasts.items()}


def _cells(
    by_row: dict[Node, Variable], complete: Bools, contrasts: dict[Node, Any]
) -> tuple[Ints, dict[Node, Variable]]:
    """The cell of each complete row, and the variables by cell, without their unused levels."""
    factors = {name: variable.factor[complete] for name, variable in by_row.items()}
    cell_of = np.zeros(complete.sum(), dtype=np.intp)
    for name, factor in factors.items():
        if by_row[name].contrasts and len(factor.levels) < 2:
            raise ValueError(
                f"{quote(term_name(name))} has only the level {listing(factor.levels)}, so it "
                "explains nothing. Leave it out of the formula."
            )
        cell_of = pd.factorize(cell_of * len(factor.levels) + factor.codes)[0]
    row_of = np.zeros(cell_of.max() + 1, dtype=np.intp)
    row_of[cell_of] = np.arange(len(cell_of))
    kinds = {name: variable.contrasts for name, variable in by_row.items()}
    for name, given in contrasts.items():
        kinds[name] = read_contrasts(given, term_name(name), level_names(factors[name].levels))
    return cell_of, {
        name: Variable(Factor(factor.codes[row_of], factor.levels), kinds[name])
        for name, factor in factors.items()
    }


def _used_columns(
    formula: Formula, terms: list[Node], read: dict[Node, Variable]
) -> dict[str, Any]:
    """The columns that the terms name. Text becomes a factor, which fixes its order."""
    used: dict[str, Any] = {}
    for name in dict.fromkeys(name for term in terms for name in names_in(term)):
        column = formula.column(Name(name))
        if column.dtype == object:
            column = column.infer_objects()
        if column.dtype.kind in "fiub" or isinstance(column.dtype, pd.CategoricalDtype):
            used[name] = column.array.copy()
        else:
            used[name] = read[Name(name)].factor if Name(name) in read else as_factor(column, name)
    return used


def _frame(columns: dict[str, Any], rows: pd.Index) -> pd.DataFrame:
    cells = {name: c.categorical() if isinstance(c, Factor) else c for name, c in columns.items()}
    return pd.DataFrame(cells, rows)

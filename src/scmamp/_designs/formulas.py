"""The formulas that tests take: ``y ~ g``, ``y ~ g | b``, ``y ~ 1``, ``~ x + y`` and the like."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypedDict, get_args

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote
from scmamp._core.arguments import choose, suggestion
from scmamp._core.inputs import as_frame
from scmamp._core.types import Floats, TableLike, VectorLike
from scmamp._core.vectors import as_vector
from scmamp._designs.factors import Factor, as_factor
from scmamp._kernels.ranks import rank
from scmamp._rlang.numbers import as_character
from scmamp._rlang.syntax import Call, Name, Node, deparse, names_in, operands, parse_formula

NaAction: TypeAlias = Literal["na.omit", "na.exclude", "na.pass", "na.fail"]

FACTOR_FUNCTIONS = ("factor", "as.factor")
_TRANSFORMS: dict[str, Callable[[Floats], Any]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "rank": rank,
}
_MOST_COMBINATIONS = 1_000_000


class FormulaOptions(TypedDict, total=False):
    """R's name for a formula that is passed first, and the rows of `data` to use."""

    formula: str
    subset: VectorLike
    na_action: NaAction


@dataclass(frozen=True, eq=False)
class Formula:
    """The terms of a formula, response first, and the rows that they refer to."""

    terms: list[Node]
    frame: pd.DataFrame
    _taken: dict[str, "pd.Series[Any]"] = field(default_factory=dict)

    @cached_property
    def columns(self) -> list[str]:
        return [str(name) for name in self.frame.columns.tolist()]

    def column(self, term: Node) -> "pd.Series[Any]":
        """The values of a term: a column, or a function of columns that formulas often hold."""
        name, names = term_name(term), self.columns
        if name in names and not isinstance(term, Call):
            if name not in self._taken:
                self._taken[name] = self.frame[self.frame.columns[names.index(name)]]
            return self._taken[name]
        match term:
            case Call(function, (inner,)) if function in FACTOR_FUNCTIONS:
                return self.column(inner)
            case Call("interaction", (_, *_) as parts):
                return pd.Series(crossed([self.factor(part) for part in parts], ".").categorical())
            case Call(function, (inner,)) if function in _TRANSFORMS:
                return pd.Series(self._transformed(function, inner))
        raise ValueError(
            f"The formula's term {quote(name)} is not a column of data, which has "
            f"{listing(names, 30)}. A term is one column's name, or that in factor(), "
            f"interaction(), {'(), '.join(_TRANSFORMS)}(): compute anything else first."
            + suggestion(name, names)
        )

    def factor(self, term: Node) -> Factor:
        return as_factor(self.column(term), term_name(term))

    def _transformed(self, function: str, term: Node) -> Floats:
        values = as_vector(self.column(term), term_name(term))
        with np.errstate(all="ignore"):
            found: Floats = _TRANSFORMS[function](values)
        if (undefined := np.isnan(found) != np.isnan(values)).any():
            raise ValueError(
                f"{function}({term_name(term)}) has no value in row {undefined.argmax() + 1}, "
                f"where {term_name(term)} is {values[undefined][0]:g}. Leave that row out."
            )
        return found

    @property
    def names(self) -> list[str]:
        return [term_name(term) for term in self.terms]


def term_name(term: Node) -> str:
    """A term as a report shows it."""
    return term.text if isinstance(term, Name) else deparse(term)


def crossed(factors: Sequence[Factor], mark: str) -> Factor:
    """The combinations of levels, of which the first factor's varies fastest, as in R."""
    sizes = [len(factor.levels) for factor in factors]
    if math.prod(sizes) > _MOST_COMBINATIONS:
        raise ValueError(
            f"Factors with {listing(sizes)} levels have more than {_MOST_COMBINATIONS:,} "
            "combinations. Is one of them a measurement?"
        )
    codes = np.array([factor.codes for factor in factors])
    joint = np.ravel_multi_index(tuple(codes), sizes, mode="clip", order="F")
    combinations = itertools.product(*(level_names(factor.levels) for factor in factors[::-1]))
    labels = pd.Index([mark.join(levels[::-1]) for levels in combinations])
    if not labels.is_unique:
        twice = quote(labels[labels.duplicated()][0])
        raise ValueError(f"Two combinations of levels are both called {twice}. Rename a level.")
    return Factor(np.where((codes < 0).any(axis=0), -1, joint), labels)


def level_names(levels: pd.Index) -> list[str]:
    """Levels as R spells them."""
    if levels.inferred_type == "boolean":
        return [str(level).upper() for level in levels]
    return [as_character(x) if isinstance(x, float) else str(x) for x in levels.tolist()]


def read_formula(
    text: str,
    data: TableLike | None,
    options: dict[str, Any],
    *shapes: str,
    is_model: bool = False,
) -> Formula:
    """Parse a formula that must look like one of `shapes`, such as ``"y ~ g | b"``.

    Takes its keys from `options`. An intercept matters only in a model.
    """
    if data is None and "~" in text:
        raise TypeError(f"The formula {text!r} needs data=, a table with those columns.")
    frame = pd.DataFrame() if data is None else as_frame(data)
    terms: list[Node] = []
    match parse_formula(text, map(str, frame.columns.tolist())) if "~" in text else None:
        case Call("~", (right,)) if shapes[0].startswith("~"):
            terms = operands(right, "+")
        case Call("~", (response, right)) if not shapes[0].startswith("~"):
            terms = [response, *operands(right if is_model else _groups_of(right), "|")]
    if len(terms) != 2 + shapes[0].count("|"):
        raise ValueError(
            f"{text!r} is not a formula of the form {' or '.join(map(repr, shapes))}. "
            "Pass the values themselves, or such a formula with data=."
        )
    if (subset := options.pop("subset", None)) is not None:
        keep = np.asarray(subset)
        if keep.dtype != bool or keep.shape != (len(frame),):
            raise ValueError("subset must hold True or False for each row of data.")
        frame = frame[keep]
    formula = Formula(terms, frame)
    if refuses_gaps(options.pop("na_action", "na.omit")):
        names = dict.fromkeys(name for term in terms for name in names_in(term))
        if gaps := [name for name in names if formula.column(Name(name)).hasnans]:
            raise ValueError(f'na_action is "na.fail", and values of {listing(gaps)} are missing.')
    return formula


def refuses_gaps(na_action: Any) -> bool:
    """R's tests drop missing values themselves, so only "na.fail" makes a difference."""
    return str(choose(na_action, get_args(NaAction), "na_action")) == "na.fail"


def _groups_of(right: Node) -> Node:
    """The g of ``g - 1``, ``g + 0``, ``0 + g`` or ``-1 + g``."""
    match right:
        case Call("+" | "-", (groups, 0 | 1)) | Call("+", (0 | 1 | Call("-", (1,)), groups)):
            return groups
    return right

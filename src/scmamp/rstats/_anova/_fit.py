"""A model's sequential sums of squares, as a whole or by stratum.

Series and tables are returned as functions that build them, because that takes longer than a
small fit does. The results call them when a field is first read.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from scmamp._core.types import Floats, Ints
from scmamp._differences.rstats import PERFECT_FIT
from scmamp._kernels import least_squares
from scmamp._kernels.least_squares import Fit
from scmamp.rstats._anova._model import Design, Model
from scmamp.rstats._anova._terms import label

#: A part of the response that is shorter than this share of the whole is rounding noise.
NOISE = 1e-13
#: As in R, a column whose sum of squares in a stratum is below this has no part in it.
_ABSENT = 1e-5


@dataclass(frozen=True, eq=False)
class Cells:
    """The response about its mean, split into the cells' means and the spread within cells."""

    #: In a model without an intercept it is taken as 0.
    mean: float
    deviations: Floats
    #: The root of each cell's count, by which its row is weighted.
    weights: Floats
    within_norm: float
    noise: float

    @classmethod
    def of(cls, model: Model) -> "Cells":
        counted = model.weights > 0
        values, weights = model.response[counted], model.weights[counted]
        cell_of = model.cell_of[counted]
        origin = values[0] if model.design.has_intercept else 0.0
        shifted = values - origin
        spread = float(np.abs(shifted).max())
        if spread and not 1e-130 < spread < 1e130:
            raise ValueError(
                f"The response varies by about {spread:.0e}, so a float cannot hold its sums of "
                "squares. Multiply it by a constant, which changes no test."
            )
        offset = (weights * shifted).sum() / weights.sum() if model.design.has_intercept else 0.0
        centred, roots = shifted - offset, np.sqrt(weights)
        sums = np.bincount(cell_of, weights * centred, len(model.counts))
        deviations = sums / np.where(model.counts > 0, model.counts, 1)
        within = float(np.linalg.norm(roots * (centred - deviations[cell_of])))
        whole = float(np.linalg.norm(roots * centred))
        return cls(float(origin + offset), deviations, np.sqrt(model.counts), within, NOISE * whole)

    @property
    def intercept_norm(self) -> float:
        """The root of the mean's sum of squares."""
        return abs(self.mean) * float(np.linalg.norm(self.weights))


class Part(NamedTuple):
    """Some of a term's effects, by their positions among all effects of a fit."""

    term: int
    name: str
    effects: Ints


@dataclass(frozen=True, eq=False)
class Analysis:
    """The fit of some columns of a design, with the residuals that its terms are tested against."""

    design: Design
    columns: Ints
    fit: Fit
    residual_norm: float
    df: int
    noise: float

    @property
    def assign(self) -> Ints:
        """The term of each effect."""
        return self.design.assign[self.columns[self.fit.kept]]

    @property
    def deviation(self) -> float:
        """The residual standard deviation, which is exactly 0 if the fit is perfect."""
        if self.residual_norm > self.noise:
            return self.residual_norm / math.sqrt(self.df)
        PERFECT_FIT.note()
        return 0.0

    def part(self, matrix: Floats, terms: Sequence[int]) -> Floats:
        """What these terms add to the fit of the terms before each, in every row of `matrix`."""
        effects = np.where(np.isin(self.assign, terms), self.fit.effects, 0.0)
        coefficients = np.zeros(matrix.shape[1])
        coefficients[self.fit.kept] = self.fit.solve(effects)
        return matrix @ coefficients

    def coefficients(self, mean: float) -> Callable[[], "pd.Series[float]"]:
        values, names = np.full(len(self.columns), np.nan), self.design.names
        values[self.fit.kept] = self.fit.solve(self.fit.effects)
        values[self.columns == 0] += mean
        return partial(_series, values, [names[j] for j in self.columns])

    def table(
        self, intercept_norm: float, parts: Sequence[Part] = ()
    ) -> Callable[[], pd.DataFrame]:
        """A row for each term that has effects, followed by those of its `parts`."""
        terms, starts, dfs = np.unique(self.assign, return_index=True, return_counts=True)
        norms = np.abs(np.hypot.reduceat(self.fit.effects, starts))
        norms[terms == 0] = intercept_norm
        rows, tests = [label(self.design.terms[term]) for term in terms], {}
        for part in reversed(parts):
            below = int(np.searchsorted(terms, part.term)) + 1
            rows.insert(below, f"  {rows[below - 1]}: {part.name}")
            dfs = np.insert(dfs, below, len(part.effects))
            norms = np.insert(norms, below, np.linalg.norm(self.fit.effects[part.effects]))
        norms[norms <= self.noise] = 0
        if self.df:
            deviation = self.deviation
            with np.errstate(divide="ignore", invalid="ignore"):
                f = np.where(norms > 0, (norms / deviation) ** 2, 0.0) / dfs
            p = special.fdtrc(dfs, self.df, f)
            tests = {"F value": np.append(f, np.nan), "Pr(>F)": np.append(p, np.nan)}
            rows, dfs = [*rows, "Residuals"], np.append(dfs, self.df)
            norms = np.append(norms, self.residual_norm if deviation else 0)
        mean_squares = norms**2 / np.where(dfs > 0, dfs, np.nan)
        columns = {"Df": dfs, "Sum Sq": norms**2, "Mean Sq": mean_squares, **tests}
        return partial(pd.DataFrame, np.column_stack(list(columns.values())), rows, list(columns))


def _series(values: Floats, names: list[str]) -> "pd.Series[float]":
    return pd.Series(values, names)


def analyse(model: Model, cells: Cells, matrix: Floats) -> Analysis:
    fit = least_squares.fit(matrix * cells.weights[:, None], cells.deviations * cells.weights)
    norm, df = math.hypot(fit.residual_norm, cells.within_norm), model.size - len(fit.kept)
    return Analysis(model.design, np.arange(matrix.shape[1]), fit, norm, df, cells.noise)


def analyse_strata(model: Model, cells: Cells, strata: Design) -> Iterator[tuple[str, Analysis]]:
    """Project the design and the response on each term of ``Error()`` in turn, and fit there."""
    weights = cells.weights[:, None]
    errors = model.matrix(strata) * weights
    both = np.column_stack([model.matrix(model.design), cells.deviations]) * weights
    kept, rotated = least_squares.rotate(errors, both)
    stratum_of, rotated = strata.assign[kept], rotated[:, errors.shape[1] :]

    def within(rows: Floats, size: int, further_norm: float) -> Analysis:
        columns = np.flatnonzero(np.square(rows[:, :-1]).sum(axis=0) > _ABSENT)
        fit = least_squares.fit(rows[:, columns], rows[:, -1])
        norm = math.hypot(fit.residual_norm, further_norm)
        return Analysis(model.design, columns, fit, norm, size - len(fit.kept), cells.noise)

    for term in np.unique(stratum_of):
        rows = rotated[np.flatnonzero(stratum_of == term)]
        yield label(strata.terms[term]), within(rows, len(rows), 0.0)
    if size := len(model.response) - len(kept):
        yield "Within", within(rotated[len(kept) :], size, cells.within_norm)

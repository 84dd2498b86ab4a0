"""R's ``TukeyHSD``."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.arguments import as_alpha, as_count, as_flag, choose
from scmamp._core.columns import as_list
from scmamp._core.types import Floats
from scmamp._designs.factors import Factor
from scmamp._designs.formulas import crossed
from scmamp._differences.rstats import TUKEY_FAILS, TUKEY_UNBALANCED, TUKEY_WEIGHTS
from scmamp._kernels.pairs import pairs_of
from scmamp._kernels.parametric import standardise
from scmamp._kernels.studentized_range import upper_quantile, upper_tail
from scmamp.rstats._anova._fit import Analysis, Cells, analyse
from scmamp.rstats._anova._model import Model, model_of
from scmamp.rstats._anova._results import Aov, AovList, TukeyHSDResult
from scmamp.rstats._anova._terms import Term, label, plain_label

#: A term with this many levels has half a million pairs.
_MOST_LEVELS = 1000


class Means(NamedTuple):
    """The mean of each level of a term, and their covariances in units of the error variance."""

    values: Floats
    covariances: Floats

    def differences(self) -> Floats:
        return np.asarray(self.values[:, None] - self.values)

    def variances(self) -> Floats:
        own = self.covariances.diagonal()
        return np.asarray(own[:, None] + own - 2 * self.covariances)


def TukeyHSD(
    x: Aov | AovList,
    which: str | int | Sequence[str | int] | None = None,
    ordered: bool = False,
    conf_level: float = 0.95,
    *,
    r_compat: bool = True,
) -> TukeyHSDResult:
    """Tukey's intervals and p-values for all pairs of a factor's levels: R's ``TukeyHSD``.

    Parameters
    ----------
    x : Aov
        A result of `aov`, without ``Error()``.
    which : str, int or list, optional
        The terms to compare, by name or 1-based position. By default all that hold only factors.
    ordered : bool
        Sort the levels by their means, so that every difference is positive.
    conf_level : float
        The level at which the intervals of a term hold together.
    r_compat : bool
        If True, the means of an unbalanced design with several terms are R's, and so are the
        standard errors of a weighted fit, with a warning. If False, the means are adjusted for all
        other terms, and have their own standard errors.

    Returns
    -------
    TukeyHSDResult

    References
    ----------
    Kramer, C. Y. (1956). Extension of multiple range tests to group means with unequal numbers of
    replications. Biometrics 12, 307-310.

    Searle, S. R., Speed, F. M. and Milliken, G. A. (1980). Population marginal means in the linear
    model: an alternative to least squares means. The American Statistician 34, 216-221.

    Examples
    --------
    >>> from scmamp.rstats import aov
    >>> data = {"y": [1, 2, 4, 3, 6, 8, 5, 9, 9], "method": [*"AAABBBCCC"], "problem": [*"pqr"] * 3}
    >>> TukeyHSD(aov("y ~ method + problem", data), "method")["method"].round(3)
          diff    lwr    upr  p adj
    B-A  3.333  0.767  5.900  0.021
    C-A  5.333  2.767  7.900  0.004
    C-B  2.000 -0.566  4.566  0.103
    """
    x = _checked(x)
    ordered, r_compat = as_flag(ordered, "ordered"), as_flag(r_compat, "r_compat")
    conf_level = as_alpha(conf_level, "conf_level")
    model = model_of(x)
    matrix, cells = model.matrix(model.design), Cells.of(model)
    analysis = analyse(model, cells, matrix)
    noise = cells.noise / math.sqrt(model.weights.mean())  # In the unit of the response.
    terms = _chosen_terms(model, analysis, which)
    has_covariate = not all(variable.contrasts for variable in model.variables.values())
    if analysis.df < 2 or has_covariate or any("`" in label(term) for term in model.design.terms):
        TUKEY_FAILS.note()
    if not model.weights.all():  # R fails, so there is no number of its to repeat.
        TUKEY_FAILS.note()
        r_compat = False
    levels = {term: crossed([model.variables[name].factor for name in term], ":") for term in terms}
    means = {term: _sequential(model, analysis, matrix, term, levels[term]) for term in terms}
    adjusted = {term: _adjusted(model, analysis, term, means[term]) for term in terms}
    if unadjusted := [label(term) for term in terms if adjusted[term] is None]:
        warn(
            f"Some combinations of the factors never occur, so the means of {listing(unadjusted)} "
            "cannot be adjusted for the other terms. A difference may be due to those."
        )
    moved = {
        term: better
        for term, better in adjusted.items()
        if better is not None and not _agree(means[term], better, noise)
    }
    if moved and not TUKEY_UNBALANCED.follow_r(r_compat):
        means |= moved
    if np.ptp(model.weights) and TUKEY_WEIGHTS.follow_r(r_compat):
        rows = replace(model, counts=np.bincount(model.cell_of).astype(float))
        means = {term: _sequential(rows, analysis, matrix, term, levels[term]) for term in terms}
        analysis = replace(analysis, residual_norm=float(np.linalg.norm(x.residuals)), noise=noise)
    tables = {
        plain_label(term): _table(
            means[term],
            levels[term].levels,
            analysis,
            noise / math.sqrt(analysis.df),
            ordered,
            conf_level,
        )
        for term in terms
    }
    return TukeyHSDResult(
        tables=tables, conf_level=conf_level, ordered=ordered, formula=x.formula, orig_call=x.call
    )


def _checked(x: object) -> Aov:
    if isinstance(x, AovList):
        raise TypeError(
            "TukeyHSD takes no model with Error(), here or in R. For blocks, fit "
            '"y ~ algorithm + problem", which has the same F test.'
        )
    if not isinstance(x, Aov):
        raise TypeError(f"x must be a result of aov, not {type(x).__name__}.")
    if not x.df_residual:
        raise ValueError(
            "The model leaves no residuals to compare the means with. With one value in each cell, "
            "leave out the interaction: write + for *."
        )
    return x


def _chosen_terms(model: Model, analysis: Analysis, which: object) -> list[Term]:
    fitted = [model.design.terms[i] for i in np.unique(analysis.assign) if i]
    terms = {
        plain_label(t): t for t in fitted if all(model.variables[name].contrasts for name in t)
    }
    if not terms:
        raise ValueError(
            "The model has no factor whose levels could be compared. If a column of numbers labels "
            "the groups, put it in factor() in the formula."
        )
    chosen = []
    for item in terms if which is None else as_list(which):
        is_position = not isinstance(item, str) and as_count(item, "which") <= len(fitted)
        name = plain_label(fitted[as_count(item, "which") - 1]) if is_position else item
        chosen.append(terms[choose(name, terms, "which")])
    for term in chosen:
        count = math.prod(len(model.variables[name].factor.levels) for name in term)
        if count > _MOST_LEVELS:
            raise ValueError(
                f"{quote(plain_label(term))} has {count} levels, and TukeyHSD takes up to "
                f"{_MOST_LEVELS}. Choose the terms that you need with which=."
            )
    return chosen


def _sequential(
    model: Model, analysis: Analysis, matrix: Floats, term: Term, levels: Factor
) -> Means:
    """R's means: each level's average of what the term, and the terms within it, add to the fit."""
    within = [i for i, other in enumerate(model.design.terms) if set(other) <= set(term)]
    counts = np.bincount(levels.codes, model.counts, len(levels.levels))
    counts[counts == 0] = np.nan
    sums = np.bincount(levels.codes, model.counts * analysis.part(matrix, within), len(counts))
    return Means(sums / counts, np.diag(1 / counts))


def _adjusted(model: Model, analysis: Analysis, term: Term, sequential: Means) -> Means | None:
    """The predictions for each level that occurs, if the data determine them.

    They are averaged over the levels of the other factors equally, at the means of the covariates.
    """
    occurs = np.flatnonzero(~np.isnan(sequential.values))
    sizes = [len(model.variables[name].factor.levels) for name in term]
    levels = dict(zip(term, np.unravel_index(occurs, sizes, order="F"), strict=True))
    shares = {}
    for name, variable in model.variables.items():
        counts = np.bincount(variable.factor.codes, model.counts)
        counts = np.ones(len(counts)) if variable.contrasts else counts
        shares[name] = counts / counts.sum()
    rows = model.design.rows(levels, shares, len(occurs))
    rows -= rows[0]  # Only differences need to be determined.
    weights = np.full((len(sequential.values), len(analysis.fit.kept)), np.nan)
    weights[occurs] = analysis.fit.on_basis(rows)
    if not analysis.fit.determines(weights[occurs], rows):
        return None
    return Means(weights @ analysis.fit.effects, weights @ weights.T)


def _agree(first: Means, second: Means, noise: float) -> bool:
    return np.allclose(
        first.differences(), second.differences(), 1e-9, 100 * noise, equal_nan=True
    ) and np.allclose(first.variances(), second.variances(), 1e-9, 1e-12, equal_nan=True)


def _table(
    means: Means,
    levels: pd.Index,
    analysis: Analysis,
    noise: float,
    ordered: bool,
    conf_level: float,
) -> pd.DataFrame:
    k, names = len(levels), levels.tolist()
    order = np.argsort(means.values, kind="stable") if ordered else np.arange(k)
    first, second = order[pairs_of(k).first], order[pairs_of(k).second]
    differences = means.differences()[second, first]
    differences[np.abs(differences) <= noise] = 0
    errors = analysis.deviation * np.sqrt(means.variances()[second, first] / 2)
    margins = upper_quantile(1 - conf_level, k, analysis.df) * errors
    p = upper_tail(np.abs(standardise(differences, errors)), k, analysis.df)
    return pd.DataFrame(
        np.column_stack([differences, differences - margins, differences + margins, p]),
        [f"{names[j]}-{names[i]}" for i, j in zip(first, second, strict=True)],
        ["diff", "lwr", "upr", "p adj"],
    )

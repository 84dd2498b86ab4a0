"""R's ``aov`` and its ``summary``."""

import math
from collections.abc import Mapping
from functools import partial

import pandas as pd

from scmamp._core.arguments import as_flag
from scmamp._core.types import TableLike, VectorLike
from scmamp._designs.formulas import level_names, term_name
from scmamp.rstats._anova._coding import Contrasts
from scmamp.rstats._anova._fit import Cells, analyse, analyse_strata
from scmamp.rstats._anova._model import Model, read_model
from scmamp.rstats._anova._results import Aov, AovList, AovListSummary, AovStratum, AovSummary


def aov(
    formula: str,
    data: TableLike | None = None,
    projections: bool = False,
    qr: bool = True,
    contrasts: Mapping[str, Contrasts] | None = None,
    *,
    subset: VectorLike | None = None,
) -> Aov | AovList:
    """Fit an analysis of variance, for `summary` and `TukeyHSD`: R's ``aov``.

    Each term is tested after those before it, so in an unbalanced design their order matters.

    Parameters
    ----------
    formula : str
        Such as ``"y ~ algorithm"``, ``"y ~ algorithm + problem"``, ``"y ~ algorithm * size"`` or
        ``"y ~ algorithm + Error(problem)"``, with R's operators ``+ - * : / ^`` and its dot. A
        column of numbers is fitted as a straight line, unless it is inside ``factor()``.
    data : table
        One row for each value. Incomplete rows are dropped, with a warning.
    projections, qr : bool
        In R, which of its workings the fit keeps. They change nothing here.
    contrasts : dict, optional
        For some factors, how they are coded: "contr.treatment" (the default), "contr.poly" (that of
        ordered categories), "contr.sum", "contr.helmert" or "contr.SAS". It affects no test.
    subset : vector, optional
        True or False for each row of `data`.

    Returns
    -------
    Aov or AovList
        The second if the formula has ``Error()``.

    References
    ----------
    Wilkinson, G. N. and Rogers, C. E. (1973). Symbolic description of factorial models for analysis
    of variance. Applied Statistics 22, 392-399.

    Examples
    --------
    >>> data = {"y": [1, 2, 4, 3, 6, 8, 5, 9, 9], "method": [*"AAABBBCCC"], "problem": [*"pqr"] * 3}
    >>> fit = aov("y ~ method + problem", data)
    >>> fit.coefficients.round(2).to_dict()
    {'(Intercept)': 0.11, 'methodB': 3.33, 'methodC': 5.33, 'problemq': 2.67, 'problemr': 4.0}
    """
    as_flag(projections, "projections")
    as_flag(qr, "qr")
    model = read_model(formula, data, subset, contrasts)
    cells = Cells.of(model)
    intercept_norm = abs(cells.mean) * math.sqrt(len(model.response))
    if model.strata is None:
        return _whole(model, cells, intercept_norm)
    strata = {
        name: AovStratum(
            coefficients=analysis.coefficients(cells.mean),
            rank=len(analysis.fit.kept),
            df_residual=analysis.df,
            table=analysis.table(intercept_norm),
            balanced=analysis.fit.is_orthogonal,
        )
        for name, analysis in analyse_strata(model, cells, model.strata)
    }
    return AovList(strata=strata, formula=model.formula, data=model.data, grand_mean=cells.mean)


def summary(object: Aov | AovList, intercept: bool = False) -> AovSummary | AovListSummary:
    """The table of an analysis of variance, with an F test of each term: R's ``summary``.

    Parameters
    ----------
    object : Aov or AovList
        A result of `aov`.
    intercept : bool
        Add a row for the grand mean, if the model has no strata.

    Returns
    -------
    AovSummary or AovListSummary

    Examples
    --------
    >>> data = {"y": [1, 2, 4, 3, 6, 8, 5, 9, 9], "method": [*"AAABBBCCC"], "problem": [*"pqr"] * 3}
    >>> summary(aov("y ~ method + problem", data)).table.round(3)
                Df  Sum Sq  Mean Sq  F value  Pr(>F)
    method     2.0  43.556   21.778     28.0   0.004
    problem    2.0  24.889   12.444     16.0   0.012
    Residuals  4.0   3.111    0.778      NaN     NaN
    """
    if isinstance(object, Aov):
        return object.summary(intercept)
    if isinstance(object, AovList):
        return object.summary()
    raise TypeError(
        f"object must be a result of aov, not {type(object).__name__}. For a result of "
        "scmamp.pmcmrplus, use the summary of that module."
    )


def _whole(model: Model, cells: Cells, intercept_norm: float) -> Aov:
    matrix = model.matrix(model.design)
    analysis = analyse(model, cells, matrix)
    fit, rows = analysis.fit, model.rows
    rows = rows if model.complete.all() else rows[model.complete]
    explained = analysis.part(matrix, range(len(model.design.terms)))[model.cell_of]
    factors = {term_name(name): v for name, v in model.variables.items() if v.contrasts}
    return Aov(
        coefficients=analysis.coefficients(cells.mean),
        residuals=partial(pd.Series, model.response - cells.mean - explained, rows),
        rank=len(fit.kept),
        fitted_values=partial(pd.Series, cells.mean + explained, rows),
        assign=model.design.assign,
        df_residual=analysis.df,
        contrasts={name: str(variable.contrasts) for name, variable in factors.items()},
        xlevels={name: level_names(variable.factor.levels) for name, variable in factors.items()},
        formula=model.formula,
        data=model.data,
        table=analysis.table(intercept_norm),
        balanced=fit.is_orthogonal,
    )

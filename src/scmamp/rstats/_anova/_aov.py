"""R's ``aov``, and its tables ``summary`` and ``anova``."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from scmamp._alerts import warn
from scmamp._core.arguments import as_flag
from scmamp._core.types import TableLike, VectorLike
from scmamp._designs.formulas import NaAction, level_names, refuses_gaps, term_name
from scmamp._rlang.syntax import operands, parse_formula
from scmamp.rstats._anova._coding import Contrasts
from scmamp.rstats._anova._fit import Cells, analyse, analyse_strata
from scmamp.rstats._anova._model import Model, read_model
from scmamp.rstats._anova._results import (
    AnovaTable,
    Aov,
    AovList,
    AovListSummary,
    AovStratum,
    AovSummary,
)
from scmamp.rstats._anova._split import Split


def aov(
    formula: str,
    data: TableLike | None = None,
    projections: bool = False,
    qr: bool = True,
    contrasts: Mapping[str, Contrasts | TableLike] | None = None,
    *,
    subset: VectorLike | None = None,
    weights: VectorLike | str | None = None,
    na_action: NaAction = "na.omit",
    keep_order: bool = False,
) -> Aov | AovList:
    """Fit an analysis of variance, for `summary` and `TukeyHSD`: R's ``aov``.

    Each term is tested after those before it, so in an unbalanced design their order matters.

    Parameters
    ----------
    formula : str
        Such as ``"y ~ algorithm"``, ``"y ~ algorithm + problem"``, ``"y ~ algorithm * size"`` or
        ``"y ~ algorithm + Error(problem)"``, with R's operators ``+ - * : / ^`` and its dot. A
        column of numbers is fitted as a straight line, unless it is inside ``factor()``. With
        ``- 1`` or ``+ 0`` the model has no intercept.
    data : table
        One row for each value. Incomplete rows are dropped, with a warning.
    projections, qr : bool
        In R, which of its workings the fit keeps. They change nothing here.
    contrasts : dict, optional
        For some factors, how they are coded: "contr.treatment" (the default), "contr.poly" (that of
        ordered categories), "contr.sum", "contr.helmert", "contr.SAS", or a matrix with a row for
        each level and a column for each contrast. They are what ``summary(split=)`` tests.
    subset : vector, optional
        True or False for each row of `data`.
    weights : vector or str, optional
        For each row of `data`, how precise its value is, such as the number of runs that it is the
        mean of; or the column that holds this. A row of weight 0 does not count.
    na_action : str
        With "na.fail", an incomplete row is an error. R's other actions all drop it.
    keep_order : bool
        Test the terms in the order written, and not all main effects first. In R, this is
        ``terms(formula, keep.order = TRUE)``.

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
    as_flag(keep_order, "keep_order")
    must_be_complete = refuses_gaps(na_action)
    model = read_model(formula, data, subset, contrasts, weights, keep_order, must_be_complete)
    cells = Cells.of(model)
    if model.strata is None:
        return _whole(model, cells)
    strata = {
        name: AovStratum(
            coefficients=analysis.coefficients(cells.mean),
            rank=len(analysis.fit.kept),
            df_residual=analysis.df,
            table=analysis.table(cells.intercept_norm),
            balanced=analysis.fit.is_orthogonal,
        )
        for name, analysis in analyse_strata(model, cells, model.strata)
    }
    return AovList(
        strata=strata,
        formula=model.formula,
        data=model.data,
        grand_mean=cells.mean,
        contrasts=model.contrasts,
        keep_order=model.keep_order,
    )


def summary(
    object: Aov | AovList,
    intercept: bool = False,
    split: Split | None = None,
    expand_split: bool = True,
    keep_zero_df: bool = True,
) -> AovSummary | AovListSummary:
    """The table of an analysis of variance, with an F test of each term: R's ``summary``.

    Parameters
    ----------
    object : Aov or AovList
        A result of `aov`.
    intercept : bool
        Add a row for the grand mean, if the model has no strata.
    split : dict, optional
        For some terms, the parts that get a row of their own, each with the 1-based positions of
        its contrasts: ``{"size": {"linear": 1, "rest": [2, 3]}}``.
    expand_split : bool
        Also split the interactions of the factors that are split.
    keep_zero_df : bool
        Keep the row of a part none of whose contrasts can be estimated.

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
        return object.summary(intercept, split, expand_split, keep_zero_df)
    if isinstance(object, AovList):
        return object.summary(split, expand_split, keep_zero_df)
    raise TypeError(
        f"object must be a result of aov, not {type(object).__name__}. For a result of "
        "scmamp.pmcmrplus, use the summary of that module."
    )


def anova(object: Aov) -> AnovaTable:
    """The table of an analysis of variance, in the form of R's ``anova``.

    It has the numbers of `summary`. For R's ``anova(lm(...))``, write ``anova(aov(...))``.

    Parameters
    ----------
    object : Aov
        A result of `aov`, without ``Error()``.

    Returns
    -------
    AnovaTable

    Examples
    --------
    >>> data = {"y": [1, 2, 4, 3, 6, 8, 5, 9, 9], "method": [*"AAABBBCCC"], "problem": [*"pqr"] * 3}
    >>> anova(aov("y ~ method + problem", data))["F value"].round(3).to_dict()
    {'method': 28.0, 'problem': 16.0, 'Residuals': nan}
    """
    if isinstance(object, AovList):
        raise TypeError("anova takes no model with Error(), here or in R. Use summary.")
    if not isinstance(object, Aov):
        raise TypeError(f"object must be a result of aov, not {type(object).__name__}.")
    table = object.summary().table
    if not object.df_residual:
        warn("The model leaves no residuals, so nothing is tested. Leave out an interaction.")
        table.loc["Residuals", ["Df", "Sum Sq"]] = 0.0
        table[["F value", "Pr(>F)"]] = float("nan")
    response = term_name(operands(parse_formula(object.formula, ()), "~")[0])
    return AnovaTable(table=table, heading=f"Analysis of Variance Table\n\nResponse: {response}")


def _whole(model: Model, cells: Cells) -> Aov:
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
        contrasts=model.contrasts,
        xlevels={name: level_names(variable.factor.levels) for name, variable in factors.items()},
        formula=model.formula,
        data=model.data,
        table=analysis.table(cells.intercept_norm),
        balanced=fit.is_orthogonal,
        keep_order=model.keep_order,
    )

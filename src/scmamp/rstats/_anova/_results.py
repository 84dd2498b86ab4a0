"""What `aov`, `summary` and `TukeyHSD` return."""

from typing import Any

import pandas as pd

from scmamp._core.arguments import as_flag
from scmamp._core.printing import format_frame
from scmamp._core.results import Deferred, Result, extra, result
from scmamp._core.types import Ints
from scmamp._differences.rstats import PERFECT_FIT
from scmamp._rlang.numbers import format_number
from scmamp._rlang.syntax import Name, deparse
from scmamp.rstats._anova._printing import format_anova, format_terms, omitted_lines
from scmamp.rstats._parts import Parts


@result
class AovSummary(Result):
    """R's ``summary.aov``. What R calls ``s[[1]]`` is ``s[0]`` or ``s.table``.

    Attributes
    ----------
    table : DataFrame
        A row for each term and one for the residuals, with the columns ``Df``, ``Sum Sq``,
        ``Mean Sq`` and, if there are residuals, ``F value`` and ``Pr(>F)``.
    omitted : int
        The number of rows that were dropped as incomplete, in a model without strata.
    stratum : str or None
        The stratum that the table belongs to, if the model has any.
    """

    table: pd.DataFrame
    omitted: int = extra()
    stratum: str | None = extra()

    def __repr__(self) -> str:
        # R leaves room for the intercept's name even if its row is left out.
        margin = len("(Intercept)") if self.stratum is None else 0
        padded = self.table.rename(index=lambda name: name.ljust(margin))
        return "\n".join([format_anova(padded, digits=4), *omitted_lines(self.omitted)])


@result
class AovListSummary(Parts):
    """R's ``summary.aovlist``, which is indexed as in R: ``s["Error: Within"][0]``.

    Attributes
    ----------
    strata : dict
        An `AovSummary` for each stratum, by R's name for it.
    """

    _r_class = ("summary.aovlist",)
    strata: dict[str, AovSummary]

    def __repr__(self) -> str:
        return "\n".join(f"\n{name}\n{stratum}" for name, stratum in self.strata.items())

    def _parts(self) -> dict[str, Any]:
        return self.strata


@result
class AovStratum(Result):
    """The fit within one stratum of a model with ``Error()``.

    Attributes
    ----------
    coefficients : Series
        Those of the columns that vary in this stratum. NaN marks a redundant one.
    rank, df_residual : int
        The number of coefficients that could be estimated, and the degrees of freedom left.
    table : DataFrame
        The table of `summary`.
    balanced : bool
        Whether those columns are orthogonal.
    """

    coefficients: Deferred["pd.Series[float]"] = Deferred()
    rank: int
    df_residual: int
    table: Deferred[pd.DataFrame] = Deferred()
    balanced: bool = extra()

    def __repr__(self) -> str:
        return format_terms(self.table, self.coefficients, self.balanced)


@result
class Aov(Result):
    """R's ``aov``, without the fields that hold its workings.

    Attributes
    ----------
    coefficients : Series
        By R's names. NaN marks one that the earlier ones make redundant.
    residuals, fitted_values : Series
        For each complete row of the data, under its label.
    rank, df_residual : int
        The number of coefficients that could be estimated, and the degrees of freedom left.
    assign : ndarray
        For each coefficient the number of its term, which is 0 for the intercept.
    contrasts, xlevels : dict
        For each factor, how it is coded, and its levels.
    formula : str
        The formula, as R writes it.
    data : DataFrame
        The columns that it uses.
    table : DataFrame
        The table of `summary`, with the intercept.
    balanced : bool
        Whether the columns of the design are orthogonal, which depends on the contrasts.
    """

    coefficients: Deferred["pd.Series[float]"] = Deferred()
    residuals: Deferred["pd.Series[float]"] = Deferred()
    rank: int
    fitted_values: Deferred["pd.Series[float]"] = Deferred()
    assign: Ints
    df_residual: int
    contrasts: dict[str, str]
    xlevels: dict[str, list[str]]
    formula: str = extra()
    data: Deferred[pd.DataFrame] = Deferred()
    table: Deferred[pd.DataFrame] = Deferred()
    balanced: bool = extra()

    def __repr__(self) -> str:
        terms = format_terms(self.table, self.coefficients, self.balanced)
        omitted = omitted_lines(len(self.data) - len(self.residuals)) if self.rank > 1 else []
        return "\n".join(["Call:", f"   {_call(self.formula)}", "", terms, *omitted])

    def summary(self, intercept: bool = False) -> AovSummary:
        """The table of the analysis: see `scmamp.rstats.summary`."""
        table = self.table.iloc[0 if as_flag(intercept, "intercept") else 1 :]
        return _summary(table, len(self.data) - len(self.residuals), None)


@result
class AovList(Parts):
    """R's ``aovlist``: the result of `aov` with ``Error()``, which is indexed by stratum.

    Attributes
    ----------
    strata : dict
        An `AovStratum` for "(Intercept)", for each term of ``Error()``, and for "Within".
    formula : str
        The formula, as R writes it.
    data : DataFrame
        The columns that it uses.
    grand_mean : float
        The mean of the response.
    """

    strata: dict[str, AovStratum]
    formula: str
    data: Deferred[pd.DataFrame] = Deferred()
    grand_mean: float

    def __repr__(self) -> str:
        lines = ["", "Call:", _call(self.formula), ""]
        lines += [f"Grand Mean: {format_number(self.grand_mean)}"]
        for number, name in enumerate(self.keys()[1:], 1):
            lines += ["", f"Stratum {number}: {name}", "", str(self.strata[name])]
        return "\n".join(lines)

    def summary(self) -> AovListSummary:
        """The table of each stratum: see `scmamp.rstats.summary`."""
        tables = {name: _summary(self.strata[name].table, 0, name) for name in self.keys()[1:]}
        return AovListSummary(strata={f"Error: {name}": table for name, table in tables.items()})

    def _parts(self) -> dict[str, Any]:
        return self.strata


@result
class TukeyHSDResult(Parts):
    """R's ``TukeyHSD``, which is indexed by term: ``result["algorithm"]``.

    Attributes
    ----------
    tables : dict
        For each term a DataFrame with a row for each pair of levels, and the columns ``diff``,
        ``lwr``, ``upr`` and ``p adj``.
    conf_level : float
        The level at which the intervals of a term hold together.
    ordered : bool
        Whether the levels were sorted by their means.
    formula : str
        The formula of the fit.
    """

    _r_class = ("TukeyHSD", "multicomp")
    tables: dict[str, pd.DataFrame]
    conf_level: float
    ordered: bool
    formula: str

    def __repr__(self) -> str:
        level = format_number(100 * self.conf_level)
        lines = ["  Tukey multiple comparisons of means"]
        lines += [f"    {level}% family-wise confidence level"]
        lines += ["    factor levels have been ordered"] * self.ordered
        lines += ["", f"Fit: {_call(self.formula)}", ""]
        for name, table in self.tables.items():
            lines += [f"${deparse(Name(name))}", format_frame(table.round({"p adj": 7})), ""]
        return "\n".join(lines)

    def _parts(self) -> dict[str, Any]:
        return self.tables


def _summary(table: pd.DataFrame, omitted: int, stratum: str | None) -> AovSummary:
    if "F value" in table and not table["Sum Sq"].iloc[-1]:
        PERFECT_FIT.note()
    return AovSummary(table=table.copy(), omitted=omitted, stratum=stratum)


def _call(formula: str) -> str:
    return f"aov(formula = {formula}, data = data)"

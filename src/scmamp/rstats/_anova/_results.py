"""What `aov`, `summary`, `anova` and `TukeyHSD` return."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import quote, warn
from scmamp._core.arguments import as_flag
from scmamp._core.printing import format_frame
from scmamp._core.results import Deferred, Result, extra, result
from scmamp._core.types import Ints
from scmamp._designs.forms import WEIGHTS
from scmamp._differences.rstats import PERFECT_FIT
from scmamp._rlang.numbers import format_number
from scmamp._rlang.syntax import Name, deparse
from scmamp.rstats._anova._model import model_of
from scmamp.rstats._anova._printing import format_anova, format_call, format_terms, omitted_lines
from scmamp.rstats._anova._split import Split, split_tables
from scmamp.rstats._anova._terms import label
from scmamp.rstats._anova._workings import decomposition, model_frame
from scmamp.rstats._parts import Parts

#: The fields of R's fit that an `Aov` computes when they are first read.
_WORKINGS = ["effects", "qr", "weights", "na_action", "call", "terms", "model"]


@result
class AnovaTable(Parts):
    """R's ``anova`` table. As in R, ``result["Pr(>F)"]`` is one of its columns.

    Attributes
    ----------
    table : DataFrame
        A row for each term and one for the residuals, with the columns ``Df``, ``Sum Sq``,
        ``Mean Sq``, ``F value`` and ``Pr(>F)``.
    heading : str
        The text above the table.
    """

    _r_class = ("anova", "data.frame")
    table: pd.DataFrame
    heading: str

    def __repr__(self) -> str:
        return f"{self.heading}\n{format_anova(self.table, digits=5)}"

    def _parts(self) -> dict[str, Any]:
        return {str(name): column for name, column in self.table.items()}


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
    has_intercept : bool
        Whether the model has one.
    """

    table: pd.DataFrame
    omitted: int = extra()
    stratum: str | None = extra()
    has_intercept: bool = extra(default=True)

    def __repr__(self) -> str:
        # R leaves room for the intercept's name even if its row is left out.
        margin = len("(Intercept)") if self.stratum is None and self.has_intercept else 0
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
    """R's ``aov``.

    The properties are R's further fields. They are computed when first read, and `to_dict` leaves
    them out.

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
        The columns that it uses, and the weights as ``(weights)``.
    table : DataFrame
        The table of `summary`, with the intercept.
    balanced : bool
        Whether the columns of the design are orthogonal, which depends on the contrasts.
    keep_order : bool
        Whether the terms kept the order of the formula.
    """

    coefficients: Deferred["pd.Series[float]"] = Deferred()
    residuals: Deferred["pd.Series[float]"] = Deferred()
    rank: int
    fitted_values: Deferred["pd.Series[float]"] = Deferred()
    assign: Ints
    df_residual: int
    contrasts: dict[str, str | pd.DataFrame]
    xlevels: dict[str, list[str]]
    formula: str = extra()
    data: Deferred[pd.DataFrame] = Deferred()
    table: Deferred[pd.DataFrame] = Deferred()
    balanced: bool = extra()
    keep_order: bool = extra(default=False)

    def __repr__(self) -> str:
        terms = format_terms(self.table, self.coefficients, self.balanced)
        has_terms = self.rank > (0 in self.assign)
        omitted = omitted_lines(len(self.data) - len(self.residuals)) if has_terms else []
        return "\n".join(["Call:", f"   {self.call}", "", terms, *omitted])

    def keys(self) -> list[str]:
        """The names of the fields, and then those of the properties."""
        return [*super().keys(), *_WORKINGS]

    @property
    def effects(self) -> "pd.Series[float] | None":
        """The weighted response, rotated by `qr`. Its squares add up to the sums of squares."""
        return self._decomposition[1]

    @property
    def qr(self) -> dict[str, Any] | None:
        """The weighted design's QR decomposition, with R's items. ``pivot`` counts from 1."""
        return self._decomposition[0]

    @property
    def weights(self) -> "pd.Series[float] | None":
        """The weight of each complete row, if there are weights."""
        return self.model[WEIGHTS] if WEIGHTS in self.data else None

    @property
    def na_action(self) -> "pd.Series[int] | None":
        """The 1-based positions of the rows that were dropped as incomplete, if any were."""
        dropped = np.flatnonzero(~model_of(self).complete)
        return pd.Series(dropped + 1, self.data.index[dropped]) if len(dropped) else None

    @property
    def call(self) -> str:
        """The text of R's call."""
        return format_call(self.formula, weighted=WEIGHTS in self.data, keep_order=self.keep_order)

    @property
    def terms(self) -> list[str]:
        """The labels of the terms, which `assign` numbers from 1."""
        return [label(term) for term in model_of(self).design.terms[1:]]

    @cached_property
    def model(self) -> pd.DataFrame:
        """The response, the variables and any weights, in the complete rows."""
        return model_frame(model_of(self))

    @cached_property
    def _decomposition(self) -> tuple[dict[str, Any], "pd.Series[float]"] | tuple[None, None]:
        return decomposition(model_of(self), self.coefficients)

    def summary(
        self,
        intercept: bool = False,
        split: Split | None = None,
        expand_split: bool = True,
        keep_zero_df: bool = True,
    ) -> AovSummary:
        """The table of the analysis: see `scmamp.rstats.summary`."""
        has_intercept = 0 in self.assign
        table = (_split(self, split, expand_split, keep_zero_df) or {None: self.table})[None]
        if has_intercept and not as_flag(intercept, "intercept"):
            table = table.iloc[1:]
        if not has_intercept:
            _warn_of_zero_means(self)
        return _summary(table, len(self.data) - len(self.residuals), None, has_intercept)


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
        The mean of the response, or 0 in a model without an intercept.
    contrasts : dict
        For each factor, how it is coded.
    keep_order : bool
        Whether the terms kept the order of the formula.
    """

    strata: dict[str, AovStratum]
    formula: str
    data: Deferred[pd.DataFrame] = Deferred()
    grand_mean: float
    contrasts: dict[str, str | pd.DataFrame] | None = extra(default=None)
    keep_order: bool = extra(default=False)

    def __repr__(self) -> str:
        lines = ["", "Call:", format_call(self.formula, keep_order=self.keep_order)]
        if "(Intercept)" in self.strata:
            lines += ["", f"Grand Mean: {format_number(self.grand_mean)}"]
        for number, name in enumerate(self._tested(), 1):
            lines += ["", f"Stratum {number}: {name}", "", str(self.strata[name])]
        return "\n".join(lines)

    def summary(
        self, split: Split | None = None, expand_split: bool = True, keep_zero_df: bool = True
    ) -> AovListSummary:
        """The table of each stratum: see `scmamp.rstats.summary`."""
        tables = _split(self, split, expand_split, keep_zero_df)
        if not (has_intercept := "(Intercept)" in self.strata):
            _warn_of_zero_means(self)
        strata = {
            f"Error: {name}": _summary(tables.get(name, self[name].table), 0, name, has_intercept)
            for name in self._tested()
        }
        return AovListSummary(strata=strata)

    def _tested(self) -> list[str]:
        return [name for name in self.strata if name != "(Intercept)"]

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
    orig_call : str
        The text of its call.
    """

    _r_class = ("TukeyHSD", "multicomp")
    tables: dict[str, pd.DataFrame]
    conf_level: float
    ordered: bool
    formula: str
    orig_call: str = extra(default="")

    def __repr__(self) -> str:
        level = format_number(100 * self.conf_level)
        lines = ["  Tukey multiple comparisons of means"]
        lines += [f"    {level}% family-wise confidence level"]
        lines += ["    factor levels have been ordered"] * self.ordered
        lines += ["", f"Fit: {self.orig_call or format_call(self.formula)}", ""]
        for name, table in self.tables.items():
            lines += [f"${deparse(Name(name))}", format_frame(table.round({"p adj": 7})), ""]
        return "\n".join(lines)

    def _parts(self) -> dict[str, Any]:
        return self.tables


def _split(
    fit: Aov | AovList, split: Split | None, expand_split: bool, keep_zero_df: bool
) -> dict[str | None, pd.DataFrame]:
    """The tables with the parts of `split`, by stratum. There are none without `split`."""
    expand, keep = as_flag(expand_split, "expand_split"), as_flag(keep_zero_df, "keep_zero_df")
    if split is None:
        return {}
    if fit.contrasts is None:
        raise ValueError("This fit was stored without its contrasts. Call aov again to split it.")
    return split_tables(model_of(fit), split, expand, keep)


def _warn_of_zero_means(fit: Aov | AovList) -> None:
    model = model_of(fit)
    for term in model.design.terms[1:]:
        if all(model.variables[name].contrasts for name in term):
            warn(
                f"The model has no intercept, so the row of {quote(label(term))} tests whether all "
                "its means are 0, as in R. To test whether they differ, keep the intercept."
            )
            return


def _summary(
    table: pd.DataFrame, omitted: int, stratum: str | None, has_intercept: bool
) -> AovSummary:
    if "F value" in table and not table["Sum Sq"].iloc[-1]:
        PERFECT_FIT.note()
    return AovSummary(
        table=table.copy(), omitted=omitted, stratum=stratum, has_intercept=has_intercept
    )

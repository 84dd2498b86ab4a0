"""The result of a family of pairwise comparisons."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.printing import format_grid, format_p_table, star_legend, stars
from scmamp._core.reports import VariableFieldsResult
from scmamp._core.results import Deferred, NamedVector, Result, extra, result
from scmamp._core.types import Ints
from scmamp._kernels.decimals import round_as_r
from scmamp._rlang.numbers import format_numbers, format_p_values
from scmamp._rlang.text import locale_key


@result
class Summary(Result):
    """A summary of pairwise comparisons, which prints as in R.

    Attributes
    ----------
    table : DataFrame
        The rows that are printed, without rounding.
    text : str
        The printed form.
    """

    table: pd.DataFrame
    text: str

    def __repr__(self) -> str:
        return self.text


@result
class PMCMR(VariableFieldsResult):
    """Pairwise comparisons, with the fields of R's result. One that R's lacks is None.

    Attributes
    ----------
    p_value, statistic : DataFrame
        R's matrices. Rows are the groups from the second on. Columns are all groups but the last,
        with NaN above the diagonal; or the control alone.
    method, data_name, p_adjust_method, alternative : str
    dist : str
        The letter of the statistic.
    parameter : Series
        The parameters of its distribution.
    model : DataFrame
        The values `x` that were used, with their groups `g` and any blocks `b`.
    df : tuple of float
        The degrees of freedom of each comparison, in `tamhaneDunnettTest`.
    seed : int
        The seed with which ties were broken, in the tests of Lu and Smith. R lacks it.
    p_matrix : DataFrame
        The p-values as a symmetric k x k matrix with NaN on the diagonal, or as the control's row
        of it. `plotRanking` and `plotPvalues` draw this. R lacks it.
    """

    _r_class = ("PMCMR",)
    p_value: pd.DataFrame
    statistic: pd.DataFrame
    p_adjust_method: str
    dist: str
    model: Deferred[pd.DataFrame | None] = Deferred()
    alternative: str | None
    parameter: NamedVector["pd.Series[float] | None"] = NamedVector()
    p_matrix: pd.DataFrame = extra()
    df: tuple[float, ...] | None = None
    seed: int | None = extra(default=None)

    def summary(self) -> Summary:
        """One line for each comparison: see `scmamp.pmcmrplus.summary`."""
        pairs = self._pairs()
        relation = {"greater": "<=", "less": ">="}.get(self.alternative or "", "==")
        groups = zip(pairs["group1"].tolist(), pairs["group2"].tolist(), strict=True)
        hypotheses = [f"{a} - {b} {relation} 0" for a, b in groups]
        marks = [stars(p) for p in pairs["p_value"].tolist()]
        width = max(map(len, marks))
        columns = [
            [f"{self.dist} value", *format_numbers(round_as_r(pairs["statistic"], 3))],
            [self._tail(), *format_p_values(pairs["p_value"], 5)],
            ["", *(text.rjust(width) for text in marks)],
        ]
        grid = format_grid(hypotheses, columns)
        legend = star_legend(" ")
        text = "\n".join([*self._heading(), *self._settings(), "H0", grid, "---", legend])
        numbers = {name: pairs[name] for name in ("statistic", "p_value")}
        return Summary(table=pd.DataFrame(numbers, hypotheses), text=text)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the table `model`, and not the private objects that would build it."""
        return vars(self) | {"model": self.model}

    def __repr__(self) -> str:
        table = format_p_table(self.p_value)
        return "\n".join([*self._heading(), "", table, "", *self._settings()[::-1]])

    def _heading(self) -> list[str]:
        return ["", f"\tPairwise comparisons using {self.method}", "", f"data: {self.data_name}"]

    def _settings(self) -> list[str]:
        sides = [f"alternative hypothesis: {self.alternative}"] if self.alternative else []
        return [*sides, f"P value adjustment method: {self.p_adjust_method}"]

    def _tail(self) -> str:
        patterns = {"greater": "Pr(>{})", "less": "Pr(<{})"}
        return patterns.get(self.alternative or "", "Pr(>|{}|)").format(self.dist)

    def _pairs(self, *, by_label: bool = False) -> dict[str, Any]:
        """The columns of a table of the comparisons. They come column by column, or sorted."""
        p = self.p_value
        columns, rows = np.triu_indices(p.shape[1], m=p.shape[0])
        if by_label:
            order = np.lexsort([_places(p.columns)[columns], _places(p.index)[rows]])
            columns, rows = columns[order], rows[order]
        return {
            "group1": p.index[rows],
            "group2": p.columns[columns],
            "statistic": self.statistic.to_numpy()[rows, columns],
            "p_value": p.to_numpy()[rows, columns],
        }


def _places(labels: pd.Index) -> Ints:
    """Each label's place in R's usual order of text."""
    keys = [locale_key(str(label)) for label in labels.tolist()]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))

"""The result of a family of pairwise comparisons."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from scmamp._core.printing import format_p_table
from scmamp._core.reports import VariableFieldsResult
from scmamp._core.results import Deferred, NamedVector, extra, result
from scmamp._core.types import Floats
from scmamp._designs.designs import Blocks, Samples
from scmamp._designs.families import Family

if TYPE_CHECKING:
    from scmamp.pmcmrplus._summaries import Summary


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

    def summary(self) -> "Summary":
        """One line for each comparison: see `scmamp.pmcmrplus.summary`."""
        from scmamp.pmcmrplus._summaries import summary  # That module builds on this one.

        return summary(self)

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


def report(
    method: str | tuple[str, ...],
    design: Blocks | Samples,
    family: Family,
    statistic: Floats,
    p: Floats,
    /,
    *,
    leading: tuple[str, ...] = ("method", "data_name", "p_value", "statistic"),
    **further: Any,
) -> PMCMR:
    """A result whose `leading` fields, and then the `further` ones, come in R's order.

    A NaN statistic marks a pair with neither difference nor spread: it becomes 0, with p = 1.
    """
    undefined = np.isnan(statistic)
    p = np.where(undefined, 1.0, p)
    p_value, shown = family.triangles(p, np.where(undefined, 0.0, statistic) + 0.0)
    given = {
        "method": method,
        "data_name": design.data_name,
        "p_value": p_value,
        "statistic": shown,
        **further,
    }
    ordered = {name: given[name] for name in leading} | given
    return PMCMR._of(**ordered, p_matrix=family.square(p))

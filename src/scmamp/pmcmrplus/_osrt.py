"""The result of comparisons that have critical values in place of p-values."""

import numpy as np
import pandas as pd

from scmamp._core.printing import format_frame
from scmamp._core.reports import VariableFieldsResult
from scmamp._core.results import NamedVector, result
from scmamp._kernels.decimals import round_as_r
from scmamp.pmcmrplus._result import Summary

#: The level of R's critical values.
ALPHA = 0.05


@result
class OSRT(VariableFieldsResult):
    """Comparisons of doses with a control at the level 0.05: R's class ``osrt``.

    Attributes
    ----------
    method, data_name : str
        The name of the test, and what the data were called.
    crit_value, statistic : DataFrame
        A row for each dose, mu1, mu2 and so on. A statistic above its critical value rejects.
    parameter : Series
        The degrees of freedom.
    alternative, dist : str
        The alternative hypothesis, and the letter of the statistic.
    model : DataFrame
        The values `y` that were used, with their `groups` and `blocks`.
    """

    _r_class = ("osrt",)
    crit_value: pd.DataFrame
    statistic: pd.DataFrame
    parameter: NamedVector["pd.Series[float]"] = NamedVector()
    alternative: str
    dist: str
    model: pd.DataFrame

    def summary(self) -> Summary:
        """One line for each comparison, as printed: see `scmamp.pmcmrplus.summary`."""
        statistic, critical = self.statistic.iloc[:, 0], self.crit_value.iloc[:, 0]
        relation = "<=" if self.alternative == "greater" else ">="
        hypotheses = [f"{dose} - {statistic.name} {relation} 0" for dose in statistic.index]
        decision = np.where(statistic > critical, "reject", "accept")
        table = pd.DataFrame({"statistic": statistic, "crit_value": critical, "decision": decision})
        printed = pd.DataFrame(
            {
                f"{self.dist}-value": round_as_r(statistic, 3),
                "df": self.parameter["df"],
                f"{self.dist}-crit": critical,
                "decision": decision,
                "alpha": ALPHA,
            }
        )
        heading = ["", f"\t {self.method} ", "", f"data:  {self.data_name} "]
        heading += [f"alternative hypothesis:  {self.alternative} ", "", "H0"]
        text = "\n".join([*heading, format_frame(printed.set_axis(hypotheses)), "---"])
        return Summary(table=table.set_axis(hypotheses), text=text)

    def __repr__(self) -> str:
        return self.summary().text

    def _tidy(self) -> pd.DataFrame:
        """The table of `scmamp.pmcmrplus.toTidy`."""
        [control] = self.statistic.columns
        return pd.DataFrame(
            {
                "group1": self.statistic.index,
                "group2": control,
                "statistic": self.statistic.to_numpy()[:, 0],
                control: self.crit_value.to_numpy()[:, 0],
                "alternative": self.alternative,
                "method": self.method,
                "distribution": self.dist,
            }
        )

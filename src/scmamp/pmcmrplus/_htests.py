"""The results of tests of all groups at once that have more fields than R's usual ``htest``."""

from typing import Any

import pandas as pd

from scmamp._core.reports import HTestResult
from scmamp._core.results import NamedVector, extra, result


@result
class KSampleTestResult(HTestResult):
    """The result of a rank test of independent samples that counts pairs or draws at random.

    Attributes
    ----------
    statistic, p_value : float
    parameter : Series
        The degrees of freedom, or other parameters of the null distribution.
    method, data_name, statistic_name : str
        The names of the test, of the data and of the statistic.
    alternative : str
        The alternative hypothesis.
    estimates, estimate : Series
        The count behind the statistic. The second name finds it as ``$estimate`` does in R.
    conf_int, conf_level, null_value, stderr : None
        These tests have none.
    seed : int
        The seed of the random numbers, if any were drawn. R lacks it.
    """

    estimates: NamedVector["pd.Series[float] | None"] = NamedVector()
    seed: int | None = extra()

    def __post_init__(self) -> None:
        vars(self)["estimate"] = vars(self)["estimates"]

    def _r_fields(self) -> dict[str, Any]:
        fields = super()._r_fields()
        if self.alternative and self.alternative.startswith("\n"):
            # Mack and Wolfe's test has a line for each group that ties for the peak.
            fields["alternative"] = [f"\n{line}" for line in self.alternative.split("\n")[1:]]
        return fields


@result
class MedianTestResult(HTestResult):
    """The result of `medianTest`. Each table has a row for each group.

    Attributes
    ----------
    statistic, p_value : float
    parameter : Series
        The degrees of freedom, or other parameters of the null distribution.
    method, data_name, statistic_name : str
        The names of the test, of the data and of the statistic.
    alternative, estimate, conf_int, conf_level, null_value, stderr : None
        This test has none.
    observed, expected : DataFrame
        The values above the median and the rest: as counted, and under the null hypothesis.
    residuals, stdres : DataFrame
        Their differences over the root of the expected count, and over their standard error.
    seed : int
        The seed of the simulation, if there was one. R lacks it.
    """

    observed: pd.DataFrame
    expected: pd.DataFrame
    residuals: pd.DataFrame
    stdres: pd.DataFrame
    seed: int | None = extra()

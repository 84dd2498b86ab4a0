"""The results of the four Bayesian tests."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd

from scmamp._core import printing
from scmamp._core.results import Result, extra, result
from scmamp.bayes._draws import Draws, to_arviz
from scmamp.bayes._regions import REGIONS


class PairResult(Result):
    """A posterior for the difference x - y, which prints whom each probability favours."""

    method: str
    parameters: Any
    posterior_probabilities: "pd.Series[float]"
    #: The algorithms' names: x's, then y's.
    names: tuple[str, str]

    def __repr__(self) -> str:
        x, y = self.names
        low, high = map(printing.format_number, self.parameters.rope)
        meanings = f"{y} is larger than {x}", "practically equivalent", f"{x} is larger than {y}"
        figures = [f"{p:.4f}" for p in self.posterior_probabilities]
        if "mc_error" in self:
            draws = len(self["posterior"])
            errors = (_format_error(error, draws) for error in self["mc_error"])
            figures = [f"{p} {error}" for p, error in zip(figures, errors, strict=True)]
        rows = zip(REGIONS, figures, meanings, strict=True)
        body = [f"  {region:<5}  {figure}  {meaning}" for region, figure, meaning in rows]
        return _report(self, [f"data:  {x} - {y}, rope = [{low}, {high}]", *body])


@result
class CorrelatedParameters(Result):
    """The settings of `bCorrelatedTtest`."""

    rope: tuple[float, float]
    rho: float


@result
class CorrelatedDetails(Result):
    """The Student posterior of the mean difference. `posterior_sd` is its scale."""

    pposterior: Callable[[Any], Any]
    qposterior: Callable[[Any], Any]
    posterior_df: float
    posterior_mean: float
    posterior_sd: float


@result
class CorrelatedTtestResult(PairResult):
    """The result of `bCorrelatedTtest`. `posterior` is the density of the mean difference."""

    method: str
    parameters: CorrelatedParameters
    posterior_probabilities: "pd.Series[float]"
    approximate: bool
    posterior: Callable[[Any], Any]
    additional: CorrelatedDetails
    names: tuple[str, str] = extra()


@result
class SignedRankParameters(Result):
    """The settings of `bSignedRankTest`."""

    rope: tuple[float, float]
    s: float
    z0: float


@result
class SignedRankResult(PairResult):
    """The result of `bSignedRankTest`. `posterior` has a row of three masses for each draw."""

    method: str
    parameters: SignedRankParameters
    posterior_probabilities: "pd.Series[float]"
    approximate: bool
    posterior: pd.DataFrame
    names: tuple[str, str] = extra()
    #: The Monte Carlo standard error of each of `posterior_probabilities`.
    mc_error: "pd.Series[float]" = extra()
    seed: int = extra()

    def to_arviz(self) -> Any:
        """The draws of the three masses, as one chain, for ArviZ."""
        masses = {"mass": self.posterior.to_numpy()[None]}
        return to_arviz(masses, "region", self.posterior.columns)


@result
class HierarchicalParameters(Result):
    """The settings of `bHierarchicalTest`."""

    rope: tuple[float, float]
    rho: float


@result
class HierarchicalDetails(Result):
    """What `bHierarchicalTest` says of each data set and of the sign, and its draws."""

    per_dataset: pd.DataFrame
    global_sign: "pd.Series[float]"
    stan_results: Draws


@result
class HierarchicalResult(PairResult):
    """The result of `bHierarchicalTest`. `posterior` has a row of three masses for each draw."""

    method: str
    parameters: HierarchicalParameters
    posterior_probabilities: "pd.Series[float]"
    approximate: bool
    posterior: pd.DataFrame
    additional: HierarchicalDetails
    names: tuple[str, str] = extra()
    #: The Monte Carlo standard error of each of `posterior_probabilities`.
    mc_error: "pd.Series[float]" = extra()
    seed: int = extra()
    engine: str = extra()
    #: R-hat and the effective sample sizes, with a row for each parameter.
    diagnostics: pd.DataFrame = extra()
    divergences: int = extra()


@result
class PlackettLuceResult(Result):
    """The result of `bPlackettLuceModel`. `posterior_weights` has a row for each draw."""

    method: str
    parameters: Any
    posterior_weights: pd.DataFrame
    expected_win_prob: "pd.Series[float]"
    expected_mode_rank: "pd.Series[float]"
    additional: Any


def _format_error(error: float, draws: int) -> str:
    """No draw, or every draw, in a region leaves an error of about one draw rather than none."""
    return "+/-     NA" if math.isnan(error) else f"+/- {max(error, 1 / draws):.4f}"


def _report(outcome: Result, body: list[str]) -> str:
    return "\n".join(["", f"\t{outcome['method']}", "", *body, ""])

"""The results of the four Bayesian tests."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core import printing
from scmamp._core.results import NamedVector, Result, extra, result
from scmamp._core.types import Bools, Floats
from scmamp._rlang.numbers import format_number
from scmamp.bayes._diagnostics import worst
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
        low, high = map(format_number, self.parameters.rope)
        meanings = f"{y} is larger than {x}", "practically equivalent", f"{x} is larger than {y}"
        figures, draws = [f"{p:.4f}" for p in self.posterior_probabilities], None
        if "mc_error" in self:
            figures = _with_errors(self.posterior_probabilities, self["mc_error"])
            draws = len(self["posterior"])
        rows = zip(REGIONS, figures, meanings, strict=True)
        body = [f"  {region:<5}  {figure}  {meaning}" for region, figure, meaning in rows]
        return _report(self, [f"data:  {x} - {y}, rope = [{low}, {high}]", *body], draws)


@result
class CorrelatedParameters(Result):
    """The settings of `bCorrelatedTtest`.

    Attributes
    ----------
    rope : (float, float)
    rho : float
    """

    rope: tuple[float, float]
    rho: float


@result
class CorrelatedDetails(Result):
    """The Student posterior of the mean difference.

    Attributes
    ----------
    pposterior, qposterior : callable
        Its distribution function and its quantile function.
    posterior_df, posterior_mean, posterior_sd : float
        Its degrees of freedom, location and scale.
    """

    pposterior: Callable[[Any], Any]
    qposterior: Callable[[Any], Any]
    posterior_df: float
    posterior_mean: float
    posterior_sd: float


@result
class BayesianCorrelatedTtestResult(PairResult):
    """The result of `bCorrelatedTtest`.

    Attributes
    ----------
    method : str
    parameters : CorrelatedParameters
    posterior_probabilities : Series
        The probabilities of Left (y is larger), Rope and Right (x is larger).
    approximate : bool
        Whether the posterior is sampled.
    posterior : callable
        The density of the mean difference.
    additional : CorrelatedDetails
    names : (str, str)
        The algorithms' names: x's, then y's.
    """

    method: str
    parameters: CorrelatedParameters
    posterior_probabilities: NamedVector["pd.Series[float]"] = NamedVector()
    approximate: bool
    posterior: Callable[[Any], Any]
    additional: CorrelatedDetails
    names: tuple[str, str] = extra()


@result
class SignedRankParameters(Result):
    """The settings of `bSignedRankTest`.

    Attributes
    ----------
    rope : (float, float)
    s, z0 : float
    """

    rope: tuple[float, float]
    s: float
    z0: float


@result
class SignedRankResult(PairResult):
    """The result of `bSignedRankTest`.

    Attributes
    ----------
    method : str
    parameters : SignedRankParameters
    posterior_probabilities : Series
        The probabilities of Left (y is larger), Rope and Right (x is larger).
    approximate : bool
        Whether the posterior is sampled.
    posterior : DataFrame
        A row of the three regions' masses for each draw.
    names : (str, str)
        The algorithms' names: x's, then y's.
    mc_error : Series
        The Monte Carlo standard error of each of `posterior_probabilities`.
    seed : int
    rng : {"numpy", "R"}
        The generator that `seed` was given to.
    """

    method: str
    parameters: SignedRankParameters
    posterior_probabilities: "pd.Series[float]"
    approximate: bool
    posterior: pd.DataFrame
    names: tuple[str, str] = extra()
    mc_error: "pd.Series[float]" = extra()
    seed: int = extra()
    rng: str = extra(default="numpy")

    def to_arviz(self) -> Any:
        """The draws of the three masses, as one chain, for ArviZ."""
        masses = {"mass": self.posterior.to_numpy()[None]}
        return to_arviz(masses, "region", self.posterior.columns)


@result
class HierarchicalParameters(Result):
    """The settings of `bHierarchicalTest`, in the units of the data.

    Attributes
    ----------
    rho, std_upper, d0_lower, d0_upper, alpha_lower, alpha_upper, beta_lower, beta_upper : float
    rope : (float, float)
    nsim, nchains : int
    """

    rho: float
    std_upper: float
    d0_lower: float
    d0_upper: float
    alpha_lower: float
    alpha_upper: float
    beta_lower: float
    beta_upper: float
    rope: tuple[float, float]
    nsim: int
    nchains: int


@result
class HierarchicalDetails(Result):
    """What `bHierarchicalTest` says of each data set and of the sign of the mean difference.

    Attributes
    ----------
    per_dataset : DataFrame
        Each data set's mean difference, and its probabilities of the three regions.
    global_sign : Series
        The probabilities that the mean difference is negative and positive.
    stan_results : dict of arrays
        The draws as R has them: chains joined, and in units of the result's `scale`.
    """

    per_dataset: pd.DataFrame
    global_sign: "pd.Series[float]"
    stan_results: dict[str, Floats]

    def __repr__(self) -> str:
        tables = {"per.dataset": self.per_dataset, "global.sign": self.global_sign}
        parts = [f"${name}\n{printing.format_value(value)}\n" for name, value in tables.items()]
        return "\n".join([*parts, f"$stan.results\nDraws of {', '.join(self.stan_results)}\n"])


@result
class HierarchicalResult(PairResult):
    """The result of `bHierarchicalTest`.

    Attributes
    ----------
    method : str
    parameters : HierarchicalParameters
    posterior_probabilities : Series
        The probabilities of Left (y is larger), Rope and Right (x is larger).
    approximate : bool
        Whether the posterior is sampled.
    posterior : DataFrame
        A row of the three regions' masses for each draw.
    additional : HierarchicalDetails
    names : (str, str)
        The algorithms' names: x's, then y's.
    scale : float
        The mean of the data sets' standard deviations.
    mc_error : Series
        The Monte Carlo standard error of each of `posterior_probabilities`.
    engine : str
    seed : int
    diagnostics : DataFrame
        R-hat and the effective sample sizes, with a row for each parameter.
    divergences : int
        How many of Stan's transitions diverged.
    draws : dict of arrays
        Each parameter's draws by chain, in the units of the data.
    diverging : array of bool
        Which draws followed a divergent transition.
    """

    method: str
    parameters: HierarchicalParameters
    posterior_probabilities: "pd.Series[float]"
    approximate: bool
    posterior: pd.DataFrame
    additional: HierarchicalDetails
    names: tuple[str, str] = extra()
    scale: float = extra()
    mc_error: "pd.Series[float]" = extra()
    engine: str = extra()
    seed: int = extra()
    diagnostics: pd.DataFrame = extra()
    divergences: int = extra()
    draws: Draws = extra()
    diverging: Bools = extra()

    def to_arviz(self) -> Any:
        """The draws, in the units of the data, for ArviZ."""
        return to_arviz(self.draws, "dataset", self.additional.per_dataset.index, self.diverging)


@result
class PlackettLuceParameters(Result):
    """The settings of `bPlackettLuceModel`.

    Attributes
    ----------
    prior : array
    nchains, nsim : int
    """

    prior: Floats
    nchains: int
    nsim: int


@result
class PlackettLuceResult(Result):
    """The result of `bPlackettLuceModel`.

    Attributes
    ----------
    method : str
    parameters : PlackettLuceParameters
    posterior_weights : DataFrame
        A row of the algorithms' weights for each draw.
    expected_win_prob : Series
        Each algorithm's probability of being the best on a new problem: its mean weight.
    expected_mode_rank : Series
        The mean rank of each algorithm's weight, where 1 is the largest.
    additional : dict of arrays
        The draws as R has them: the weights, the log likelihood and the log posterior.
    min : bool
        Whether the smallest value of a problem counted as the best.
    mc_error : Series
        The Monte Carlo standard error of each of `expected_win_prob`.
    engine : str
    seed : int
    diagnostics : DataFrame
        R-hat and the effective sample sizes, with a row for each parameter.
    divergences : int
        How many of Stan's transitions diverged.
    draws : dict of arrays
        Each parameter's draws by chain.
    diverging : array of bool
        Which draws followed a divergent transition.
    """

    method: str
    parameters: PlackettLuceParameters
    posterior_weights: pd.DataFrame
    expected_win_prob: "pd.Series[float]"
    expected_mode_rank: "pd.Series[float]"
    additional: dict[str, Floats]
    min: bool = extra()
    mc_error: "pd.Series[float]" = extra()
    engine: str = extra()
    seed: int = extra()
    diagnostics: pd.DataFrame = extra()
    divergences: int = extra()
    draws: Draws = extra()
    diverging: Bools = extra()

    def to_arviz(self) -> Any:
        """The draws of the weights, for ArviZ."""
        return to_arviz(self.draws, "algorithm", self.posterior_weights.columns, self.diverging)

    def __repr__(self) -> str:
        order = np.argsort(-self.expected_win_prob.to_numpy(), kind="stable")
        wins = _with_errors(self.expected_win_prob.iloc[order], self.mc_error.iloc[order])
        ranks = [f"{rank:.2f}" for rank in self.expected_mode_rank.iloc[order]]
        table = printing.format_grid(
            [str(name) for name in self.expected_win_prob.index[order]],
            [["P(best on a new problem)", *wins], [" expected rank", *ranks]],
        )
        best = f"The {'smallest' if self.min else 'largest'} value of a problem is the best."
        return _report(self, [best, table], len(self.posterior_weights))


def _with_errors(values: Iterable[float], errors: Iterable[float]) -> list[str]:
    return [f"{value:.4f} +/- {error:.4f}" for value, error in zip(values, errors, strict=True)]


def _report(outcome: Result, body: list[str], draws: int | None = None) -> str:
    """A title, the `body`, and how the draws were made."""
    lines = ["", f"\t{outcome['method']}", "", *body]
    if draws:
        engine = f", {outcome['engine']} engine" if "engine" in outcome else ""
        engine += ", R's generator" if getattr(outcome, "rng", None) == "R" else ""
        lines.append(f"{draws} draws{engine}, seed {outcome['seed']}; +/- is Monte Carlo error")
    if "diagnostics" in outcome:
        r_hat, ess = worst(outcome["diagnostics"])
        lines.append(
            f"largest R-hat {r_hat:.3f}, smallest effective sample size {ess:.0f}, "
            f"{outcome['divergences']} divergences"
        )
    return "\n".join([*lines, ""])


#: Pickles made by version 0.1.0 look for the class under this name.
CorrelatedTtestResult = BayesianCorrelatedTtestResult

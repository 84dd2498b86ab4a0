"""R-hat, effective sample sizes and Monte Carlo errors (Vehtari et al. 2021).

The errors take draws of shape (chains, draws, quantities).
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import fft, special

from scmamp._alerts import listing, warn
from scmamp._core.types import Bools, Floats
from scmamp._options import is_flag, named, option
from scmamp.bayes._draws import Draws, Sample, flatten

_LARGEST_R_HAT = 1.01
_SMALLEST_ESS = 400


class ConvergenceWarning(UserWarning):
    """The chains may not represent the posterior, so the probabilities are in doubt."""


def diagnose(sample: Sample, labels: Iterable[object]) -> pd.DataFrame:
    """The table of diagnostics, with a warning if any is poor."""
    table = tabulate(sample.draws, labels)
    _warn_if_poor(table, int(sample.diverging.sum()))
    return table


def tabulate(draws: Draws, labels: Iterable[object]) -> pd.DataFrame:
    """R-hat and the effective sample sizes of each parameter."""
    names, values = flatten(draws, labels)
    half = values.shape[1] // 2
    size = 2 * half * len(values)
    scores = special.ndtri((np.arange(2, 2 * size + 1) / 2 - 3 / 8) / (size + 1 / 4))
    rows = [_diagnose_one(_split(values[..., j]), scores) for j in range(len(names))]
    return pd.DataFrame(rows, index=names, columns=["r_hat", "ess_bulk", "ess_tail"])


def worst(table: pd.DataFrame) -> tuple[float, float]:
    """The largest R-hat and the smallest effective sample size in a table of diagnostics."""
    return float(table["r_hat"].max()), float(table[["ess_bulk", "ess_tail"]].to_numpy().min())


def share_error(events: Bools) -> Floats:
    """The standard error of how often each event occurs.

    It is at least one draw's worth, since an event that no draw shows is not impossible.
    """
    return np.maximum(mc_error(events), 1 / events[..., 0].size)


def mc_error(values: Floats | Bools) -> Floats:
    """The standard error of each quantity's mean, allowing for correlation between draws."""
    halves = (_split(values[..., j].astype(float)) for j in range(values.shape[2]))
    return np.array([chains.std(ddof=1) / np.sqrt(_ess(chains)) for chains in halves])


def _diagnose_one(chains: Floats, scores: Floats) -> tuple[float, float, float]:
    bulk = _normal_scores(chains, scores)
    low, median, high = np.quantile(chains, [0.05, 0.5, 0.95])
    folded = _normal_scores(np.abs(chains - median), scores)
    tail = min(_ess((chains <= limit) * 1.0) for limit in (low, high))
    return max(_r_hat(bulk), _r_hat(folded)), _ess(bulk), tail


def _split(chains: Floats) -> Floats:
    half = chains.shape[1] // 2
    return np.concatenate([chains[:, :half], chains[:, -half:]])


def _normal_scores(chains: Floats, scores: Floats) -> Floats:
    """Each draw's normal score, from the `scores` of the ranks 1, 1.5, 2, ..."""
    _, places, counts = np.unique(chains.ravel(), return_inverse=True, return_counts=True)
    return np.asarray(scores[2 * counts.cumsum() - counts - 1][places].reshape(chains.shape))


def _r_hat(chains: Floats) -> float:
    n = chains.shape[1]
    if not np.ptp(chains, axis=1).any():
        return np.inf
    within = chains.var(axis=1, ddof=1).mean()
    return float(np.sqrt((n - 1) / n + chains.mean(axis=1).var(ddof=1) / within))


def _ess(chains: Floats) -> float:
    """The effective sample size, from Geyer's initial monotone sequence."""
    n, size = chains.shape[1], chains.size
    if np.ptp(chains) == 0:
        return float(size)
    means = chains.mean(axis=1, keepdims=True)
    length = fft.next_fast_len(2 * n, real=True)
    spectrum = fft.rfft(chains - means, length)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    covariance = fft.irfft(power, length)[:n] / n
    correlation = 1 - (covariance[0] * n / (n - 1) - covariance) / (
        covariance[0] + means.var(ddof=1)
    )
    correlation[0] = 1
    pairs = correlation[: n - n % 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(pairs).clip(min=0).sum() - 1
    return float(size / max(time, 1 / np.log10(size)))


def _warn_if_poor(table: pd.DataFrame, divergences: int) -> None:
    faults, remedy = [], f"Raise {named('nsim')}."
    ess = table[["ess_bulk", "ess_tail"]].min(axis=1)
    if len(unmixed := table.index[table["r_hat"] > _LARGEST_R_HAT]):
        faults.append(f"R-hat is up to {table['r_hat'].max():.3f} for {listing(unmixed, 3)}")
    if len(few := table.index[ess < _SMALLEST_ESS]):
        faults.append(f"the effective sample size is down to {ess.min():.0f} for {listing(few, 3)}")
    if divergences:
        smaller_steps = "" if is_flag("engine") else 'control={"adapt_delta": 0.99} or '
        cure = f"Pass {smaller_steps}{option('engine', 'numpy')}."
        remedy = f"{remedy} {cure}" if faults else cure
        faults.append(f"{divergences} of Stan's transitions diverged")
    if faults:
        warn(f"The sample may be unreliable: {'; '.join(faults)}. {remedy}", ConvergenceWarning)

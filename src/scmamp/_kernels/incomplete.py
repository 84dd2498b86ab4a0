"""Rank tests of blocked designs with absent cells, which are NaN."""

from dataclasses import dataclass

import numpy as np

from scmamp._kernels.arrays import Floats
from scmamp._kernels.ranks import rank


@dataclass(frozen=True, eq=False)
class Durbin:
    """The rank sums of a balanced design, centred, and the sums of squares of Conover (1999)."""

    sums: Floats
    between: float
    within: float
    blocks: int
    block_size: int

    @property
    def statistic(self) -> float:
        return (len(self.sums) - 1) * self.between / self.within if self.within else 0.0

    @property
    def df(self) -> int:
        return self.blocks * (self.block_size - 1) - len(self.sums) + 1

    @property
    def variance(self) -> float:
        """The variance of a difference of two rank sums. It is 0 if all blocks agree."""
        k, free = len(self.sums), self.blocks * (self.block_size - 1)
        residual = free * self.within - (k - 1) * self.between
        return 2 * self.blocks * self.block_size / k * max(residual, 0.0) / (free * self.df)


def durbin(values: Floats) -> Durbin:
    centred, sizes = _centred_ranks(values)
    sums = centred.sum(axis=0)
    within = float(np.vdot(centred, centred))
    return Durbin(sums, float(sums @ sums), within, len(values), int(sizes[0]))


def skillings_mack(values: Floats) -> tuple[float, int]:
    """The statistic of Skillings and Mack (1981), and the rank of its covariance matrix."""
    centred, sizes = _centred_ranks(values)
    sums = np.sqrt(12 / (sizes + 1)) @ centred
    shared = concurrences(values)
    eigenvalues, vectors = np.linalg.eigh(np.diag(shared.sum(axis=1)) - shared)
    # The covariance is a graph's Laplacian, whose positive eigenvalues exceed 4 / k^2.
    positive = eigenvalues > 1 / len(shared) ** 2
    statistic = np.square(sums @ vectors[:, positive]) @ (1 / eigenvalues[positive])
    return float(statistic), int(positive.sum())


def concurrences(values: Floats) -> Floats:
    """In how many blocks each two groups meet."""
    present = (~np.isnan(values)).astype(float)
    return np.asarray(present.T @ present)


def _centred_ranks(values: Floats) -> tuple[Floats, Floats]:
    present = ~np.isnan(values)
    sizes = present.sum(axis=1, dtype=float)
    return np.where(present, rank(values) - (sizes[:, None] + 1) / 2, 0.0), sizes

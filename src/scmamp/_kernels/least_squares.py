"""Least squares in the order of the columns, as a sequential analysis of variance needs it."""

from dataclasses import dataclass

import numpy as np

from scmamp._kernels.arrays import Floats, Ints

#: As in R, a column is redundant if the earlier ones leave less than this share of its length.
REDUNDANT = 1e-7


@dataclass(frozen=True, eq=False)
class Fit:
    """The regression of a response on those columns of a design that are not redundant."""

    kept: Ints
    #: The whole design and the response, on an orthonormal basis of the kept columns in turn.
    design: Floats
    effects: Floats
    residual_norm: float

    @property
    def triangle(self) -> Floats:
        return self.design[:, self.kept]

    def solve(self, effects: Floats) -> Floats:
        """The coefficients of the kept columns that give `effects`."""
        return _solve(self.triangle, effects, "N")

    def on_basis(self, rows: Floats) -> Floats:
        """For rows of a design, the weights with which the effects give their predictions."""
        return _solve(self.triangle, rows[:, self.kept].T, "T").T

    def determines(self, weights: Floats, rows: Floats) -> bool:
        """Whether the rows' predictions hold whichever of the redundant columns are left out."""
        return bool(np.allclose(weights @ self.design, rows, rtol=1e-6, atol=1e-6))

    @property
    def is_orthogonal(self) -> bool:
        sizes = np.abs(self.triangle)
        return bool(np.triu(sizes, 1).sum() <= 2.0**-26 * sizes.trace())


def fit(design: Floats, response: Floats) -> Fit:
    kept, rotated = rotate(design, response[:, None])
    rank = len(kept)
    residual_norm = float(np.hypot.reduce(rotated[rank:, -1], initial=0.0))
    return Fit(kept, rotated[:rank, :-1], rotated[:rank, -1], residual_norm)


def rotate(design: Floats, others: Floats) -> tuple[Ints, Floats]:
    """The columns of `design` that are not redundant, and both matrices on an orthonormal basis.

    The basis starts with one vector for each of those columns. Rows of zeros may be left out.
    """
    width = design.shape[1]
    reduced = _triangle(np.concatenate([design.T, others.T]).T)
    least = REDUNDANT * np.linalg.norm(reduced[:, :width], axis=0)
    if len(reduced) >= width and (np.abs(reduced.diagonal()[:width]) > least).all():
        return np.arange(width), reduced
    kept = _independent(reduced[:, :width], least)
    basis = np.linalg.qr(reduced[:, kept], mode="complete")[0]
    return kept, basis.T @ reduced


def reflect(columns: Floats, rank: int) -> tuple[Floats, Floats]:
    """Householder's reflections for the first `rank` columns, applied to all, in LINPACK's form.

    Each reflection's vector lies below the diagonal, and its first entry is in the second result.
    """
    compact, firsts = np.array(columns, order="F"), np.zeros(columns.shape[1])
    for j in range(min(rank, len(compact) - 1)):  # A last single entry is left as it is.
        column, rest = compact[j:, j], compact[j:, j + 1 :]
        length = np.linalg.norm(column) * (-1 if column[0] < 0 else 1)
        column /= length
        column[0] += 1
        rest -= np.outer(column @ rest / column[0], column).T
        firsts[j], column[0] = column[0], -length
    return compact, firsts


def _triangle(columns: Floats) -> Floats:
    """R of the QR decomposition. This routine of LAPACK takes half the time of NumPy's."""
    from scipy.linalg.lapack import dgeqrt  # Slow to import.

    size = min(columns.shape)
    return np.triu(dgeqrt(min(size, 32), columns, overwrite_a=True)[0][:size]) if size else columns


def _independent(columns: Floats, least: Floats) -> Ints:
    """Gram and Schmidt's process, with each projection taken twice to keep its digits."""
    basis, kept = np.empty((min(columns.shape), len(columns))), list[int]()
    for j, column in enumerate(columns.T):
        found = basis[: len(kept)]
        rest = column - found @ column @ found
        rest -= found @ rest @ found
        if (length := np.linalg.norm(rest)) > least[j]:
            basis[len(kept)] = rest / length
            kept.append(j)
    return np.array(kept, dtype=np.intp)


def _solve(triangle: Floats, right: Floats, transposed: str) -> Floats:
    from scipy.linalg import solve_triangular  # Slow to import.

    if not len(triangle):
        return right
    return np.asarray(solve_triangular(triangle, right, transposed, check_finite=False))  # type: ignore[call-overload]

"""Adjustments of p-values that the user already has."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from scmamp._alerts import listing, warn
from scmamp._core.arguments import as_alpha, as_flag
from scmamp._core.cells import check_p_values
from scmamp._core.inputs import as_table, is_table
from scmamp._core.types import Floats, TableLike
from scmamp._core.vectors import as_vector
from scmamp._differences.frequentist import PAIRS_COUNTED_TWICE
from scmamp._kernels.pairs import pairs_of
from scmamp.frequentist._corrections import correct_all_pairs, correct_family
from scmamp.frequentist._pair_tests import family


def adjustShaffer(raw_matrix: TableLike) -> pd.DataFrame:
    """Shaffer's (1986) static correction of all pairs, for up to 1000 algorithms.

    Parameters
    ----------
    raw_matrix : table
        A square matrix of p-values. Only the part above the diagonal is read.

    References
    ----------
    Shaffer, J. P. (1986). Modified sequentially rejective multiple test procedures. Journal of the
    American Statistical Association, 81, 826-831.

    Examples
    --------
    >>> p = {"A": [None, 0.01, 0.02], "B": [0.01, None, 0.04], "C": [0.02, 0.04, None]}
    >>> adjustShaffer(p)
          A     B     C
    A   NaN  0.03  0.03
    B  0.03   NaN  0.04
    C  0.03  0.04   NaN
    """
    return _adjust_pairs(raw_matrix, "shaffer", r_compat=True)


def adjustBergmannHommel(raw_matrix: TableLike, *, r_compat: bool = True) -> pd.DataFrame:
    """Bergmann and Hommel's (1988) correction of all pairs, the most powerful here.

    It is exact for up to 300 algorithms if the p-values fall with the distance between scores,
    as those of the rank tests and Tukey's do, and for up to 20 otherwise.

    Parameters
    ----------
    raw_matrix : table
        A square matrix of p-values. Only the part above the diagonal is read.
    r_compat : bool
        If False, tied pairs get the same value, so that the order of the columns has no effect.

    References
    ----------
    Bergmann, B. and Hommel, G. (1988). Improvements of general multiple test procedures for
    redundant systems of hypotheses. In Multiple Hypotheses Testing, 100-115. Springer.

    Garcia, S. and Herrera, F. (2008). An extension on "Statistical comparisons of classifiers over
    multiple data sets" for all pairwise comparisons. Journal of Machine Learning Research, 9,
    2677-2694.

    Examples
    --------
    >>> p = {"A": [None, 0.01, 0.02], "B": [0.01, None, 0.04], "C": [0.02, 0.04, None]}
    >>> adjustBergmannHommel(p).loc["A"].tolist()
    [nan, 0.03, 0.03]
    """
    return _adjust_pairs(raw_matrix, "bergmann", as_flag(r_compat, "r_compat"))


def adjustHolland(pvalues: Any, *, r_compat: bool = True) -> Any:
    """Holland and Copenhaver's (1987) step-down correction.

    Parameters
    ----------
    pvalues : sequence or table
        NaNs stay and are not counted.
    r_compat : bool
        R counts each pair of a symmetric matrix twice. Pass False to count it once.

    Returns
    -------
    ndarray, Series or DataFrame
        Of the shape of `pvalues`, with its labels.

    References
    ----------
    Holland, B. S. and Copenhaver, M. D. (1987). An improved sequentially rejective Bonferroni test
    procedure. Biometrics, 43, 417-423.

    Examples
    --------
    >>> adjustHolland([0.01, 0.02, 0.04])
    array([0.029701, 0.0396  , 0.04    ])
    """
    return _adjust(pvalues, "holland", r_compat)


def adjustFinner(pvalues: Any, *, r_compat: bool = True) -> Any:
    """Finner's (1993) step-down correction. The arguments are those of `adjustHolland`.

    It holds the family-wise error rate only when all hypotheses are true.

    References
    ----------
    Finner, H. (1993). On a monotonicity problem in step-down multiple test procedures. Journal of
    the American Statistical Association, 88, 920-923.

    Examples
    --------
    >>> adjustFinner([0.01, 0.02, 0.04]).round(6)
    array([0.029701, 0.029849, 0.04    ])
    """
    return _adjust(pvalues, "finner", r_compat)


def adjustRom(pvalues: Any, alpha: float = 0.05, *, r_compat: bool = True) -> Any:
    """Rom's (1990) step-up correction, whose values hold only for the level `alpha`.

    R steps down instead. Pass ``r_compat=False`` for Rom's values; see also `adjustHolland`.

    References
    ----------
    Rom, D. M. (1990). A sequentially rejective test procedure based on a modified Bonferroni
    inequality. Biometrika, 77, 663-665.

    Examples
    --------
    >>> adjustRom([0.03, 0.04, 0.045], r_compat=False)
    array([0.045, 0.045, 0.045])
    """
    return _adjust(pvalues, "rom", r_compat, as_alpha(alpha))


def adjustLi(pvalues: Any, *, r_compat: bool = True) -> Any:
    """Li's (2008) two-step correction. The arguments are those of `adjustHolland`.

    It assumes independent tests, and warns if the largest p-value is above 0.5.

    References
    ----------
    Li, J. D. (2008). A two-step rejection procedure for testing multiple hypotheses. Journal of
    Statistical Planning and Inference, 138, 1521-1527.

    Examples
    --------
    >>> adjustLi([0.01, 0.02, 0.04]).round(6)
    array([0.010309, 0.020408, 0.04    ])
    """
    return _adjust(pvalues, "li", r_compat)


def _adjust(pvalues: Any, name: str, r_compat: bool, alpha: float = 0.05) -> Any:
    as_flag(r_compat, "r_compat")
    if isinstance(pvalues, Real):
        pvalues = [pvalues]
    if not is_table(pvalues):
        p = check_p_values(as_vector(pvalues, "pvalues"), "pvalues")
        adjusted = correct_family(p, name, alpha, r_compat)
        return pd.Series(adjusted, pvalues.index) if isinstance(pvalues, pd.Series) else adjusted
    table = as_table(pvalues, "pvalues", min_rows=1, min_columns=1)
    p = check_p_values(table.values, "pvalues")
    blocks = _symmetric_blocks(p)
    # Counting each pair twice leaves Li's values as they are, unless the diagonal is filled.
    harmless = name == "li" and blocks is not None and np.isnan(blocks.diagonal(0, 1, 2)).all()
    if blocks is None or harmless or PAIRS_COUNTED_TWICE.follow_r(r_compat):
        return _marked_as(pvalues, table.frame(correct_family(p.T, name, alpha, r_compat).T))
    pairs = pairs_of(p.shape[1])
    adjusted = correct_family(blocks[:, pairs.first, pairs.second], name, alpha, r_compat)
    matrices = [
        _with_diagonal_of(b, pairs.matrix(q)) for b, q in zip(blocks, adjusted, strict=True)
    ]
    return _marked_as(pvalues, table.frame(np.concatenate(matrices)))


def _symmetric_blocks(p: Floats) -> Floats | None:
    """The p-values as one matrix for each group, if they are matrices of all pairs."""
    n, k = p.shape
    if k < 2 or n % k:
        return None
    blocks = p.reshape(-1, k, k)
    symmetric = np.allclose(blocks, blocks.transpose(0, 2, 1), rtol=1e-9, atol=0, equal_nan=True)
    return blocks if symmetric else None


def _adjust_pairs(raw_matrix: TableLike, name: str, r_compat: bool) -> pd.DataFrame:
    table = as_table(raw_matrix, "raw_matrix", min_rows=1)
    n, k = table.values.shape
    if n != k:
        raise ValueError(
            f"raw_matrix must be square, with the p-values of all pairs, but is {n} x {k}. "
            "Against a control, use adjustHolland or Holm's correction."
        )
    if not table.rows.equals(table.columns) and table.rows.isin(table.columns).all():
        raise ValueError("raw_matrix must have its rows and its columns in the same order.")
    pairs = family(k)
    p = check_p_values(table.values[pairs.first, pairs.second], "raw_matrix")
    if np.isnan(p).any():
        gap = np.isnan(p).argmax()
        raise ValueError(
            "raw_matrix needs every p-value above its diagonal, but lacks that of "
            f"{listing(table.columns[[pairs.first[gap], pairs.second[gap]]])}."
        )
    if (np.abs(table.values[pairs.second, pairs.first] - p) > 1e-9).any():
        warn("raw_matrix is not symmetric. Only the part above its diagonal is used.")
    matrix = pairs.matrix(correct_all_pairs(p, k, name, r_compat))
    adjusted = _with_diagonal_of(table.values, matrix)
    unlabelled = isinstance(table.rows, pd.RangeIndex)
    return _marked_as(raw_matrix, table.square(adjusted) if unlabelled else table.frame(adjusted))


def _marked_as(raw: object, adjusted: pd.DataFrame) -> pd.DataFrame:
    """`adjusted` with the ``attrs`` of `raw`, which say whether the p-values are one-sided."""
    if isinstance(raw, pd.DataFrame):
        adjusted.attrs = dict(raw.attrs)
    return adjusted


def _with_diagonal_of(raw: Floats, adjusted: Floats) -> Floats:
    """`adjusted` with the diagonal of `raw`, as in R."""
    np.fill_diagonal(adjusted, raw.diagonal())
    return adjusted

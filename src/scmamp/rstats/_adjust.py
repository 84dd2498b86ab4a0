"""R's ``p.adjust``."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_count, choose
from scmamp._core.cells import check_p_values
from scmamp._core.inputs import as_table, is_table
from scmamp._core.vectors import as_vector
from scmamp._kernels import adjust
from scmamp._kernels.adjust import P_ADJUST_METHODS, PAdjustMethod


def p_adjust(p: Any, method: PAdjustMethod = "holm", n: int | None = None) -> Any:
    """Adjust p-values for multiple comparisons.

    Parameters
    ----------
    p : vector, table or float
        The family. A missing value stays missing and is not counted. As in R, every cell of a
        table counts, so pass only one triangle of a symmetric matrix.
    method : {"holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"}
    n : int, optional
        The size of the family, if `p` is only the smallest part of it.

    Returns
    -------
    ndarray, Series, DataFrame or float
        In the shape of `p` and with its labels.

    References
    ----------
    Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal
    of Statistics 6, 65-70.

    Wright, S. P. (1992). Adjusted p-values for simultaneous inference. Biometrics 48, 1005-1013.

    Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate. Journal of the
    Royal Statistical Society B 57, 289-300.

    Examples
    --------
    >>> p_adjust([0.01, 0.02, 0.03, None], "BH")
    array([0.03, 0.03, 0.03,  nan])
    """
    method = choose(method, P_ADJUST_METHODS, "method", partial=True)
    if isinstance(p, Real):
        return float(p_adjust([p], method, n)[0])
    if isinstance(p, Mapping):
        p = pd.Series(p)
    values = (
        as_table(p, "p", min_rows=0, min_columns=1).values if is_table(p) else as_vector(p, "p")
    )
    check_p_values(values, "p")
    if n is not None:
        n = as_count(n, "n", minimum=int(np.count_nonzero(~np.isnan(values))))
    adjusted = adjust.p_adjust(values, method, n)
    if isinstance(p, pd.DataFrame):
        return pd.DataFrame(adjusted, index=p.index, columns=p.columns)
    return pd.Series(adjusted, index=p.index, name=p.name) if isinstance(p, pd.Series) else adjusted

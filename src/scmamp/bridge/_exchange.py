"""Tables and results, carried to rpy2 and back."""

import importlib
from typing import Any

from scmamp._core.arguments import as_flag
from scmamp.bridge._convert import encode
from scmamp.bridge._import import to_python
from scmamp.bridge._session import from_sexp, rinterface, to_sexp


def toR(value: Any, *, matrix: bool | None = None) -> Any:
    """A table, vector or result as an rpy2 object that R's functions take.

    Numbers keep every bit, NaN becomes NA, a categorical a factor, and labels become text.

    Parameters
    ----------
    value : DataFrame, Series, array, list, dict, scalar or result
    matrix : bool, optional
        Whether a DataFrame becomes a matrix or a data frame. By default it is a matrix if it has
        the shape of our p-values: k x k with the same labels on both axes, one of those for each
        group, or one row without a label.

    Raises
    ------
    TypeError, ValueError
        For what R cannot hold exactly, such as a date or a whole number above 2^53.

    Examples
    --------
    >>> import pandas as pd
    >>> print(toR(pd.Series({"k-NN": 0.25, "SVM": None})))  # doctest: +SKIP
    k-NN  SVM
    0.25   NA
    """
    rinterface()
    as_matrix = None if matrix is None else as_flag(matrix, "matrix")
    exported = encode(value, matrix=as_matrix, exact=True)
    converter = importlib.import_module("rpy2.robjects").default_converter
    with converter.context():  # An active pandas converter would turn a data frame straight back.
        return converter.rpy2py(to_sexp(exported))


def fromR(value: Any) -> Any:
    """An rpy2 object as the Python value that our functions take.

    Parameters
    ----------
    value : rpy2 object

    Returns
    -------
    DataFrame, Series, array, Categorical, scalar, dict, list, function or result
        A test's result has R's fields, which are reached as those of ours are.

    Raises
    ------
    TypeError
        For what has no exact form here, such as a date or an environment.

    Examples
    --------
    >>> source = "t.test(c(1, 2, 6))"
    >>> from rpy2.robjects import r  # doctest: +SKIP
    >>> round(fromR(r(source)).p_value, 4)  # doctest: +SKIP
    0.1885
    """
    if not isinstance(value, rinterface().Sexp):
        raise TypeError(
            f"fromR takes an rpy2 object, not a {type(value).__name__}. "
            "If one of rpy2's converters is active, make R's call outside it."
        )
    return to_python(from_sexp(value, whole=True))

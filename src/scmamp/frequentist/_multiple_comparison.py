"""An omnibus test of one table, or of each group of its rows."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from scmamp._core.arguments import as_flag, choose, declared
from scmamp._core.types import Columns, TableLike
from scmamp._differences.frequentist import EXTRA_ARGUMENTS_FAIL, TWO_ALGORITHMS
from scmamp.frequentist import _omnibus
from scmamp.frequentist._corrections import Correction
from scmamp.frequentist._corrector import Corrector
from scmamp.frequentist._groups import Selection
from scmamp.frequentist._pair_tests import p_value_of

_RANK_TESTS: dict[str, Callable[..., Any]] = {
    "friedman": _omnibus.friedmanTest,
    "iman": _omnibus.imanDavenportTest,
    "aligned ranks": _omnibus.friedmanAlignedRanksTest,
    "quade": _omnibus.quadeTest,
}
_TESTS: dict[str, Callable[..., Any]] = _RANK_TESTS | {"anova": _omnibus.anovaTest}


def multipleComparisonTest(
    data: TableLike,
    algorithms: Columns | None = None,
    group_by: Columns | None = None,
    test: Literal["friedman", "iman", "aligned ranks", "quade", "anova"]
    | Callable[..., Any] = "aligned ranks",
    correct: Correction = "finner",
    alpha: float = 0.05,
    *,
    decreasing: bool = True,
    r_compat: bool = True,
    **options: object,
) -> Any:
    """Test whether any of the algorithms differ, in the whole table or in each group.

    Parameters
    ----------
    data, algorithms, group_by, decreasing, r_compat
        As for `postHocTest`.
    test : {"friedman", "iman", "aligned ranks", "quade", "anova"} or callable
        A function is called as ``test(frame, **options)``, and returns a result with a p-value.
    correct, alpha
        The correction across groups, as for `postHocTest`.
    **options
        Passed to the test, such as ``exact=`` to a rank test.

    Returns
    -------
    test result or DataFrame
        With `group_by`, the group columns, ``Raw_p-val_<test>`` and ``Corrected_p-val_<correct>``.

    References
    ----------
    Calvo, B. and Santafe, G. (2016). scmamp: Statistical comparison of multiple algorithms in
    multiple problems. The R Journal, 8(1), 248-256.

    Examples
    --------
    >>> data = {"g": list("uuuvvv"), "A": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3],
    ...         "C": [4, 2, 5, 1, 3, 2]}
    >>> multipleComparisonTest(data, group_by="g", test="quade", correct="holm").round(4)
       g  Raw_p-val_quade  Corrected_p-val_holm
    0  u           0.2999                0.2999
    1  v           0.0204                0.0408
    """
    function = test if callable(test) else _TESTS[choose(test, _TESTS, "test")]
    corrector = Corrector.of(correct, alpha, r_compat, k=None)
    settings = declared(function, decreasing=as_flag(decreasing, "decreasing"), r_compat=r_compat)
    run = functools.partial(function, **settings, **options)
    selection = Selection.of(data, algorithms, group_by)
    table = selection.table(infinite=function in _RANK_TESTS.values())
    frame = table.frame(table.values)
    if len(table.columns) == 2:
        TWO_ALGORITHMS.note()
    if not selection.group_by:
        outcome = run(frame)
        own = isinstance(outcome, _omnibus.RankTestResult | _omnibus.AnovaResult)
        return replace(outcome, data_name="data.multipleComparisonTest") if own else outcome
    if options or not decreasing:
        EXTRA_ARGUMENTS_FAIL.note()
    groups = selection.groups()
    raw = np.array([p_value_of(run(frame.iloc[rows])) for rows in groups.rows])
    columns = pd.Index([f"Raw_p-val_{_name(test)}", f"Corrected_p-val_{_name(correct)}"])
    return groups.beside(np.column_stack([raw, corrector(raw)]), columns)


def _name(choice: object) -> str:
    return choice if isinstance(choice, str) else getattr(choice, "__name__", "function")

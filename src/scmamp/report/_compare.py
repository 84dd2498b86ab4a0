"""The recommended analysis of a table of results."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Unpack

from scmamp._alerts import collecting, quote, warn
from scmamp._core.columns import column_position
from scmamp._core.types import Column
from scmamp._options import option
from scmamp.bayes._run import Engine
from scmamp.frequentist._corrections import CorrectionName
from scmamp.report._result import Comparison, as_comparison
from scmamp.report.analysis._analyse import analyse
from scmamp.report.analysis._request import Test, as_request
from scmamp.report.render._parts import parts
from scmamp.tables.read._results import ResultOptions, Results, read_results
from scmamp.tables.read._source import Readable


def compare(
    data: Readable,
    *,
    decreasing: bool = True,
    control: Column | None = None,
    test: Test | None = None,
    correct: CorrectionName | Literal["westfall-young"] | None = None,
    alpha: float = 0.05,
    rope: float | Sequence[float] | None = None,
    rho: float | None = None,
    seed: int | None = None,
    nsim: int | None = None,
    engine: Engine = "auto",
    r_compat: bool = False,
    metric_name: str | None = None,
    paired_runs: bool = False,
    progress: bool | None = None,
    **reading: Unpack[ResultOptions],
) -> Comparison:
    """Compare algorithms over many problems: ranks, tests, effect sizes and a report.

    Parameters
    ----------
    data : table or path
        Problems in rows and algorithms in columns, or one result a row with `problem`,
        `algorithm` and `value`. With the row index (problem, fold), the frequentist tests take
        each problem's mean. The folds of a single problem get the corrected resampled t-test.
    decreasing : bool
        Whether higher is better. Pass False for errors, costs and times.
    control : str or int, optional
        Compare only with this algorithm: a name or 1-based position. By default all pairs, of at
        most 2,000 algorithms.
    test : {"friedman", "aligned ranks", "quade", "wilcoxon", "sign", "t-test"}, optional
        By default Friedman's ranks, or Wilcoxon's test for two algorithms.
    correct : str, optional
        Any correction of `postHocTest`. By default Bergmann and Hommel's for all pairs, Hommel's
        against a control, and Holm's after Wilcoxon's, the sign or the t-test. "westfall-young"
        holds the error rate also when some algorithms are alike or differ in spread.
    alpha : float
        The significance level. Intervals cover ``1 - alpha``, and a Bayesian verdict needs that
        probability.
    rope : float or (float, float), optional
        The largest difference that is negligible, in the units of the data. It adds the Bayesian
        signed-rank test, the hierarchical test for folds, or the correlated test for one problem.
    rho : float, optional
        The correlation between folds, ``1 / k`` for k folds. The hierarchical test and the tests
        on one problem need it.
    seed : int, optional
        For the Bayesian test, by default a fresh one that the result records. Also for
        "westfall-young", by default a fixed one.
    nsim : int, optional
        The draws of the signed-rank test (10,000) and of "westfall-young" (9,999), or the
        iterations of each hierarchical chain (2000).
    engine : {"auto", "stan", "numpy"}
        The sampler of the hierarchical test.
    r_compat : bool
        Whether to use R's formulas even where they are wrong, with a warning.
    metric_name : str, optional
        What the report calls the results, such as "accuracy". By default the name of `value`.
    paired_runs : bool
        Whether the table of runs pairs them by their order, as when they share seeds or instances.
    progress : bool, optional
        Whether to show progress bars. By default, long work shows one on a terminal.
    **reading
        The options of `readTable`, such as `problem`, `algorithm`, `value` and `fold`, and these:

        missing : {"drop", "worst"}
            Leave out a problem that lacks a result, with a warning, or rank that result last.
        group_by : column
            Also analyse the problems of each of its values, such as each dimension or suite.
        metric : column
            In a long table, the metrics' names. Each metric is analysed on its own, as is each of
            several columns in `value`. If every problem has one metric, they are ranked together.
        minimize : names
            The metrics for which lower is better.

    Returns
    -------
    Comparison
        It prints as a summary, shows as a report in a notebook, and saves one with `save`. With
        several metrics its fields are those of the first, and `metrics` holds each.

    References
    ----------
    Demsar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research, 7, 1-30.

    Garcia, S. and Herrera, F. (2008). An extension on "Statistical comparisons of classifiers over
    multiple data sets" for all pairwise comparisons. Journal of Machine Learning Research, 9,
    2677-2694.

    Westfall, P. H. and Young, S. S. (1993). Resampling-Based Multiple Testing. Wiley.

    Examples
    --------
    >>> errors = {"A": [1, 2, 3, 1, 4, 2], "B": [3, 1, 6, 5, 5, 7], "C": [6, 8, 5, 9, 7, 8]}
    >>> found = compare(errors, decreasing=False)
    >>> found.best
    ('A',)
    >>> found.pairs[["first", "second", "p_adjusted", "verdict"]].round(3)
      first second  p_adjusted          verdict
    0     A      B       0.149  not significant
    1     A      C       0.012           better
    2     B      C       0.149  not significant
    """
    return read_and_compare(
        partial(read_results, data, decreasing=decreasing, **reading),
        control=control,
        test=test,
        correct=correct,
        alpha=alpha,
        rope=rope,
        rho=rho,
        seed=seed,
        nsim=nsim,
        engine=engine,
        r_compat=r_compat,
        metric_name=metric_name,
        paired_runs=paired_runs,
        progress=progress,
    )


def read_and_compare(
    read: Callable[[], Sequence[Results]], control: Column | None = None, **options: Any
) -> Comparison:
    """Check the options, then read the results of each metric, and then analyse them."""
    with collecting() as warned:
        request = as_request(**options)
        metrics = read()
        if control is not None:
            request = replace(request, control=_name_of(control, metrics))
        found = analyse(metrics, request)
    for message, category in warned.items():
        warn(message, category)
    # A warning that no single analysis has as a note is a note on the whole comparison.
    noted = {note for part in parts(found) for note in part.found.notes}
    return as_comparison(found, [message for message in warned if message not in noted])


def _name_of(control: Column, metrics: Sequence[Results]) -> str:
    """The algorithm that a name or a 1-based position asks for, which every metric must have."""
    labels = metrics[0].labels
    name = str(labels[column_position(labels, control, "control")])
    for results in metrics[1:]:
        if name not in results.scores:
            raise ValueError(
                f"{option('control', name)} has no results in {quote(results.reading.metric)}. "
                "Choose another, or leave that metric out."
            )
    return name

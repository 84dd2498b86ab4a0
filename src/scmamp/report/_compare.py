"""The recommended analysis of a table of results."""

from collections.abc import Iterator, Sequence
from typing import get_args

import scmamp
from scmamp._alerts import collecting, warn
from scmamp._core.arguments import as_alpha, as_count, as_flag, choose
from scmamp._core.types import Column, TableLike
from scmamp.bayes._inputs import as_seed
from scmamp.bayes._run import Engine
from scmamp.frequentist._corrections import CorrectionName
from scmamp.report._result import Comparison
from scmamp.report.analysis import _settings
from scmamp.report.analysis._bayes import run_bayes
from scmamp.report.analysis._data import Data, as_data
from scmamp.report.analysis._frequentist import judge_pairs, run_tests, summarise
from scmamp.report.analysis._settings import Settings, Test

#: Demsar's (2006) rule of thumb for the large-sample approximations.
_FEW_PROBLEMS = 10


def compare(
    data: TableLike,
    *,
    decreasing: bool = True,
    control: Column | None = None,
    test: Test | None = None,
    correct: CorrectionName | None = None,
    alpha: float = 0.05,
    rope: float | Sequence[float] | None = None,
    rho: float | None = None,
    seed: int | None = None,
    nsim: int | None = None,
    engine: Engine = "auto",
    r_compat: bool = False,
) -> Comparison:
    """Compare algorithms over many problems: ranks, tests, effect sizes and a report.

    Parameters
    ----------
    data : table
        Problems in rows, algorithms in columns. With the row index (problem, fold), the
        frequentist tests take each problem's mean. Incomplete problems are dropped with a warning.
    decreasing : bool
        Whether higher is better. Pass False for errors, costs and times.
    control : str or int, optional
        Compare only with this algorithm: a name or 1-based position. By default, all pairs.
    test : {"friedman", "aligned ranks", "quade", "wilcoxon"}, optional
        By default Friedman's ranks, or Wilcoxon's test for two algorithms.
    correct : str, optional
        Any correction of `postHocTest`. By default Bergmann and Hommel's for all pairs, Hommel's
        against a control, and Holm's after Wilcoxon's test.
    alpha : float
        The significance level. A Bayesian verdict needs a probability of ``1 - alpha``.
    rope : float or (float, float), optional
        The largest difference that is negligible, in the units of the data. It adds the Bayesian
        signed-rank test, or the hierarchical test for a table of folds.
    rho : float, optional
        The correlation between folds, which the hierarchical test needs: ``1 / k`` for k folds.
    seed : int, optional
        For the Bayesian test. By default a fresh one, which the result records.
    nsim : int, optional
        The draws of the signed-rank test (10,000), or iterations of each hierarchical chain (2000).
    engine : {"auto", "stan", "numpy"}
        The sampler of the hierarchical test.
    r_compat : bool
        Whether to use R's formulas even where they are wrong, with a warning.

    Returns
    -------
    Comparison
        It prints as a summary, shows as a report in a notebook, and saves one with `save`.

    References
    ----------
    Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of
    Machine Learning Research 7, 1-30.

    García, S. and Herrera, F. (2008). An extension on "Statistical comparisons of classifiers over
    multiple data sets" for all pairwise comparisons. Journal of Machine Learning Research 9,
    2677-2694.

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
    engine = choose(engine, get_args(Engine), "engine")
    nsim = None if nsim is None else as_count(nsim, "nsim")
    with collecting() as notes:
        table = as_data(data)
        scores, k = table.scores, len(table.labels)
        test, width = _settings.choose_test(test, k), _settings.as_half_width(rope)
        settings = Settings(
            decreasing=as_flag(decreasing, "decreasing"),
            control=None if control is None else table.name_of(control),
            test=test,
            correct=_settings.choose_correction(correct, test, k, control is not None),
            alpha=as_alpha(alpha),
            rope=width,
            rho=_settings.choose_rho(rho, width, table),
            seed=None if width is None else as_seed(seed),
            r_compat=as_flag(r_compat, "r_compat"),
        )
        tests = run_tests(scores, settings)
        summary = summarise(scores, tests, settings.decreasing)
        contrasts = scmamp.contrastEstimationMatrix(scores)
        pairs = judge_pairs(scores[summary.index], tests, contrasts, settings)
        bayes = None if width is None else run_bayes(table, pairs, settings, nsim, engine)
    for message, category in notes.items():
        warn(message, category)
    return Comparison(
        summary=summary,
        omnibus=tests.omnibus,
        pairs=pairs,
        corrected_pval=tests.adjusted,
        contrasts=contrasts,
        bayes=bayes,
        settings=settings,
        scores=scores,
        n_folds=None if table.folds is None else len(table.folds.table),
        dropped=table.dropped,
        notes=(*notes, *_caveats(table, settings)),
    )


def _caveats(data: Data, settings: Settings) -> Iterator[str]:
    """What a reader should know, although nothing in the call is amiss."""
    n, k = data.scores.shape
    if n < _FEW_PROBLEMS:
        rough = "" if (k, settings.test) == (2, "wilcoxon") else ", and their p-values are rough"
        yield f"With only {n} problems the tests have little power{rough}."
    if settings.r_compat and data.dropped:
        yield "R's scmamp keeps incomplete problems and ranks their missing values last."
    if settings.test == "wilcoxon" and settings.correct in ("shaffer", "bergmann"):
        yield (
            "This correction assumes that equality is transitive, which Wilcoxon's test does not "
            "promise. Holm's needs no such assumption."
        )
    if settings.correct in ("hommel", "hochberg", "rom", "BH", "fdr") and (
        settings.test == "wilcoxon" or settings.control is None
    ):
        yield (
            "This correction assumes positively dependent tests, which these are not sure to be. "
            "Holm's needs no such assumption."
        )

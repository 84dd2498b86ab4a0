"""Seeing the tests that a port written by hand makes with SciPy, for ``scmamp recheck``."""

import functools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

#: R's function for each of SciPy's.
R_FUNCTIONS = {
    **dict.fromkeys(["wilcoxon", "mannwhitneyu"], "stats::wilcox.test"),
    **dict.fromkeys(["ttest_1samp", "ttest_ind", "ttest_rel"], "stats::t.test"),
    **dict.fromkeys(["pearsonr", "spearmanr", "kendalltau"], "stats::cor.test"),
    **dict.fromkeys(["kstest", "ks_2samp"], "stats::ks.test"),
    **{name: f"stats::{name}.test" for name in ("kruskal", "shapiro", "bartlett", "fligner")},
    "friedmanchisquare": "stats::friedman.test",
    "binomtest": "stats::binom.test",
}


@contextmanager
def watching_scipy(note: Callable[[str, Any], None]) -> Iterator[None]:
    """Inside the block, `note` gets the name and the p-value of each of those calls."""
    from scipy import stats

    def noting(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            result = function(*args, **kwargs)
            note(name, result.pvalue)
            return result

        return call

    with ExitStack() as stack:
        for name in R_FUNCTIONS:
            stack.enter_context(patch.object(stats, name, noting(name, getattr(stats, name))))
        yield

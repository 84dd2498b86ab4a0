"""The table in which rstatix gives the tests of all pairs of groups."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from scmamp._kernels.adjust import p_adjust
from scmamp.rbase._numbers import round, signif
from scmamp.rbase._values import cellwise
from scmamp.rbase._vectors import split

_STARS = {"****": 1e-4, "***": 1e-3, "**": 0.01, "*": 0.05, "ns": np.inf}


def stars(p: Any) -> Any:
    """rstatix's marks for p-values, from ``****`` (up to 0.0001) to ``ns`` (above 0.05)."""
    return cellwise(lambda one: next((s for s, top in _STARS.items() if one <= top), ""), p)


def pairwise_table(
    frame: pd.DataFrame,
    values: str,
    groups: str,
    test: Callable[[Any, Any], Any],
    adjust: str = "holm",
    always_adjust: bool = False,
    collate: bool = True,
    reference: str | None = None,
) -> pd.DataFrame:
    """A row for each pair of groups, with p-values rounded to 3 digits before they are adjusted.

    A single pair has no adjusted p-value, unless `always_adjust`. With a `reference`, each other
    group is compared with that one, or with all values if it is "all".
    """
    samples = {n: s for n, s in split(frame[values], frame[groups], collate).items() if len(s)}
    pairs = list(itertools.combinations(samples.items(), 2))
    if reference is not None:
        control = frame[values] if reference in ("all", ".all.") else samples.pop(reference)
        pairs = [((reference, control), other) for other in samples.items()]
    rows = []
    for (first, x), (second, y) in pairs:
        result = test(x.to_numpy(), y.to_numpy())
        pair = {".y.": values, "group1": first, "group2": second, "n1": x.count(), "n2": y.count()}
        rows.append(pair | {"statistic": result.statistic, "p": signif(result.p_value, 3)})
    table = pd.DataFrame(rows)
    if len(rows) > 1 or always_adjust:
        table["p.adj"] = _rounded(pd.Series(p_adjust(table["p"].to_numpy(), adjust)))
        table["p"] = _rounded(table["p"]) if len(rows) > 1 else table["p"]
        table["p.adj.signif"] = stars(table["p.adj"])
    return table


def _rounded(p: Any) -> Any:
    """rstatix keeps three decimals of a large p-value, and three digits of a small one."""
    return round(p, 3).where(p > 1e-3, signif(p, 3))

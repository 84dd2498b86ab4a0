"""Other views of pairwise comparisons: a line for each, letters, and a tidy table."""

import re
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core import printing
from scmamp._core.arguments import as_alpha
from scmamp._core.types import Floats, Ints
from scmamp._differences.pmcmrplus import HYPHENS, LETTER_NAMES, MODEL_LAYOUT, TIDY_METHOD
from scmamp._kernels.decimals import round_as_r
from scmamp._kernels.exact_means import exact_means
from scmamp._kernels.letters import MOST_LETTERS, letter, letter_sets
from scmamp._rlang.numbers import as_character
from scmamp.pmcmrplus._osrt import OSRT
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus._result import Summary as Summary  # Older pickles look for it here.

#: The tests whose groups R describes by mean and standard deviation.
_OF_MEANS = re.compile(
    "Tukey's|Games|Scheffe|Least Significant|Tamhane|SNK|Duncan|test for unequal"
    "|normal scores|Quade"
)
_QUARTILES = {"median": 0.5, "Q25": 0.25, "Q75": 0.75}


def summary(object: PMCMR | OSRT) -> Summary:
    """One line for each comparison: its null hypothesis, statistic, p-value and stars.

    Parameters
    ----------
    object : PMCMR or OSRT
        The result of an all-pairs or many-to-one test.

    Returns
    -------
    Summary
        Its table has the columns ``statistic`` and ``p_value``; for an `OSRT`, ``statistic``,
        ``crit_value`` and ``decision``.

    Examples
    --------
    >>> from scmamp.pmcmrplus import frdAllPairsNemenyiTest
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> summary(frdAllPairsNemenyiTest(y))
    <BLANKLINE>
    ...
               q value Pr(>|q|)
    B - A == 0   1.789 0.415114
    C - A == 0   3.578 0.030663 *
    C - B == 0   1.789 0.415114
    ...
    """
    return (object if isinstance(object, OSRT) else _checked(object, "object")).summary()


def summaryGroup(x: PMCMR, alpha: float = 0.05) -> Summary:
    """Describe each group, with letters: groups that share none differ significantly.

    Parameters
    ----------
    x : PMCMR
        The result of an all-pairs test.
    alpha : float
        A pair differs if its p-value is below this.

    Returns
    -------
    Summary
        Its table has a row for each group: ``median``, ``Q25`` and ``Q75`` of the raw values, or
        ``mean`` and ``sd``; then ``n``, and the letters in ``Sig. group``.

    References
    ----------
    Piepho, H.-P. (2004). An algorithm for a letter-based representation of all-pairwise
    comparisons. Journal of Computational and Graphical Statistics 13, 456-466.

    Examples
    --------
    >>> from scmamp.pmcmrplus import frdAllPairsNemenyiTest
    >>> y = {"k-NN": [1, 1, 2, 5, 1], "Tree": [2, 3, 4, 4, 6], "SVM": [3, 2, 9, 8, 7]}
    >>> summaryGroup(frdAllPairsNemenyiTest(y)).table
          median  Q25  Q75  n Sig. group
    k-NN     1.0  1.0  2.0  5          a
    Tree     4.0  3.0  4.0  5         ab
    SVM      7.0  3.0  8.0  5          b
    """
    alpha = as_alpha(alpha)
    table = describe_groups(x, alpha)
    rule = f"{x._tail()} < {as_character(alpha)}"
    caption = f"Different letters indicate significant differences {rule}"
    rounded = table.assign(**{name: round_as_r(table[name], 3) for name in table.columns[:-2]})
    lines = [*x._heading(), *x._settings(), caption, "", printing.format_frame(rounded)]
    return Summary(table=table, text="\n".join(lines))


def toTidy(mod: PMCMR | OSRT) -> pd.DataFrame:
    """The comparisons as a table with one row each, sorted by label.

    Parameters
    ----------
    mod : PMCMR or OSRT
        The result of an all-pairs or many-to-one test.

    Returns
    -------
    DataFrame
        The columns are ``group1``, ``group2``, ``statistic``, ``p_value``, ``alternative``,
        ``method``, ``distribution`` and ``p_adjust_method``. An `OSRT` keeps the order of its
        doses and has no adjustment. In place of ``p_value`` it has its critical values, in a column
        that R calls ``ctr``.

    Examples
    --------
    >>> from scmamp.pmcmrplus import frdManyOneDemsarTest
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> toTidy(frdManyOneDemsarTest(y)).iloc[:, :4].round(3)
      group1 group2  statistic  p_value
    0      B      A      1.265    0.206
    1      C      A      2.530    0.023
    """
    if isinstance(mod, OSRT):
        return mod._tidy()
    pairs = _checked(mod, "mod")._pairs(by_label=True)
    if re.search(r"\S[\t\n]+\S", mod.method):
        TIDY_METHOD.note()
    settings = {
        "alternative": mod.alternative or "two.sided",
        "method": " ".join(mod.method.split()),
        "distribution": mod.dist,
        "p_adjust_method": mod.p_adjust_method,
    }
    return pd.DataFrame(pairs | settings)


def describe_groups(x: PMCMR, alpha: float) -> pd.DataFrame:
    """The table of `summaryGroup`."""
    if len(_checked(x, "x").p_matrix) == 1 or x.model is None:
        raise ValueError(
            "Letters need the comparisons of all pairs, but x has only those with a control. "
            "Use an all-pairs test, or summary()."
        )
    if any("-" in str(name) for name in x.p_matrix):
        HYPHENS.note()
    if x.method.startswith("Quade"):
        MODEL_LAYOUT.note()
    table = _describe(x.model, by_means=bool(_OF_MEANS.search(x.method))).set_axis(x.p_matrix.index)
    table["Sig. group"] = _letters(x.p_matrix, alpha)
    return table


def _checked(value: Any, name: str) -> PMCMR:
    if isinstance(value, OSRT):
        raise TypeError(f"{name} has critical values but no p-values. Use summary({name}).table.")
    if not isinstance(value, PMCMR):
        raise TypeError(
            f"{name} must be the result of an all-pairs or many-to-one test of scmamp.pmcmrplus, "
            f"not {type(value).__name__}."
        )
    return value


def _describe(model: pd.DataFrame, *, by_means: bool) -> pd.DataFrame:
    """The last bit counts: it decides how a mean or quartile that ends in a 5 is printed."""
    values, codes = model["x"].to_numpy(), model["g"].cat.codes.to_numpy().astype(np.intp)
    sizes = np.bincount(codes)
    if by_means:
        spreads = model["x"].groupby(codes).std().to_numpy()
        columns = {"mean": exact_means(values, codes, len(sizes)), "sd": spreads}
    else:
        ordered = values[np.lexsort([values, codes])]
        columns = {name: _quantiles(ordered, sizes, share) for name, share in _QUARTILES.items()}
    return pd.DataFrame({**columns, "n": sizes})


def _quantiles(ordered: Floats, sizes: Ints, share: float) -> Floats:
    """The quantile of each run of sorted values, as a weighted mean of its two neighbours."""
    places = np.cumsum(sizes) - sizes + share * (sizes - 1)
    low, high = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    with np.errstate(invalid="ignore"):  # An infinite value can have the weight 0.
        between = (1 - places % 1) * low + places % 1 * high
    return np.asarray(np.where(low == high, low, between))


def _letters(p: pd.DataFrame, alpha: float) -> list[str]:
    sets = letter_sets(p.to_numpy() < alpha)
    if sets is None:
        raise ValueError(
            f"These comparisons need more than {MOST_LETTERS} letters. "
            "Compare fewer groups, or draw them with plotPvalues."
        )
    if np.bincount([members[0] for members in sets]).max() >= 3:
        LETTER_NAMES.note()
    letters = [""] * len(p)
    for position, members in enumerate(sets):
        for member in members:
            letters[member] += letter(position)
    return letters

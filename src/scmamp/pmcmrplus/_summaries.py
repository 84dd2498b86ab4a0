"""Other views of pairwise comparisons: a line for each, letters, and a tidy table."""

import re
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core import printing
from scmamp._core.arguments import as_alpha
from scmamp._core.printing import format_p_values
from scmamp._core.results import Result, result
from scmamp._designs.factors import locale_key
from scmamp._differences.pmcmrplus import HYPHENS, LETTER_NAMES, MODEL_LAYOUT, TIDY_METHOD
from scmamp._kernels.letters import MOST_LETTERS, letter, letter_sets
from scmamp.pmcmrplus._result import PMCMR

_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
_QUOTED = re.compile("'(.*?)'")
#: The tests whose groups R describes by mean and standard deviation.
_OF_MEANS = re.compile("Tukey's|Games|Scheffe|Least Significant|Tamhane|Waerden|Quade")


@result
class Summary(Result):
    """A summary of pairwise comparisons, which prints as in R.

    Attributes
    ----------
    table : DataFrame
        The rows that are printed, without rounding.
    text : str
        The printed form.
    """

    table: pd.DataFrame
    text: str

    def __repr__(self) -> str:
        return self.text


def summary(object: PMCMR) -> Summary:
    """One line for each comparison: its null hypothesis, statistic, p-value and stars.

    Parameters
    ----------
    object : PMCMR
        The result of an all-pairs or many-to-one test.

    Returns
    -------
    Summary
        Its table has the columns ``statistic`` and ``p_value``.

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
    pairs = _pairs(object, "object")
    relation = {"greater": "<=", "less": ">="}.get(object.alternative or "", "==")
    hypotheses = [
        f"{a} - {b} {relation} 0" for a, b in zip(pairs.group1, pairs.group2, strict=True)
    ]
    stars = [next((s for limit, s in _STARS.items() if p <= limit), " ") for p in pairs.p_value]
    width = max(map(len, stars))
    columns = [
        [f"{object.dist} value", *printing.format_numbers(pairs.statistic.round(3))],
        [_tail(object), *format_p_values(pairs.p_value, 5)],
        ["", *(text.rjust(width) for text in stars)],
    ]
    legend = _QUOTED.sub(
        "\N{LEFT SINGLE QUOTATION MARK}\\1\N{RIGHT SINGLE QUOTATION MARK}", _LEGEND
    )
    grid = printing.format_grid(hypotheses, columns)
    text = "\n".join([*object._heading(), *object._settings(), "H0", grid, "---", legend])
    return Summary(table=pairs[["statistic", "p_value"]].set_axis(hypotheses), text=text)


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
    rule = f"{_tail(x)} < {printing.format_number(alpha, 15)}"
    caption = f"Different letters indicate significant differences {rule}"
    lines = [*x._heading(), *x._settings(), caption, "", printing.format_frame(table.round(3))]
    return Summary(table=table, text="\n".join(lines))


def toTidy(mod: PMCMR) -> pd.DataFrame:
    """The comparisons as a table with one row each, sorted by label.

    Parameters
    ----------
    mod : PMCMR
        The result of an all-pairs or many-to-one test.

    Returns
    -------
    DataFrame
        The columns are ``group1``, ``group2``, ``statistic``, ``p_value``, ``alternative``,
        ``method``, ``distribution`` and ``p_adjust_method``.

    Examples
    --------
    >>> from scmamp.pmcmrplus import frdManyOneDemsarTest
    >>> y = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    >>> toTidy(frdManyOneDemsarTest(y)).iloc[:, :4].round(3)
      group1 group2  statistic  p_value
    0      B      A      1.265    0.206
    1      C      A      2.530    0.023
    """
    pairs = _pairs(mod, "mod")
    keys = {name: locale_key(str(name)) for name in mod.p_matrix}
    labels = [(keys[a], keys[b]) for a, b in zip(pairs.group1, pairs.group2, strict=True)]
    if re.search(r"\S[\t\n]+\S", mod.method):
        TIDY_METHOD.note()
    return (
        pairs.iloc[sorted(range(len(labels)), key=labels.__getitem__)]
        .reset_index(drop=True)
        .assign(
            alternative=mod.alternative or "two.sided",
            method=" ".join(mod.method.split()),
            distribution=mod.dist,
            p_adjust_method=mod.p_adjust_method,
        )
    )


def _checked(value: Any, name: str) -> PMCMR:
    if not isinstance(value, PMCMR):
        raise TypeError(
            f"{name} must be the result of an all-pairs or many-to-one test of scmamp.pmcmrplus, "
            f"not {type(value).__name__}."
        )
    return value


def _pairs(comparisons: PMCMR, name: str) -> pd.DataFrame:
    """The comparisons, column by column."""
    p = _checked(comparisons, name).p_value
    columns, rows = np.triu_indices(p.shape[1], m=p.shape[0])
    return pd.DataFrame(
        {
            "group1": p.index[rows],
            "group2": p.columns[columns],
            "statistic": comparisons.statistic.to_numpy()[rows, columns],
            "p_value": p.to_numpy()[rows, columns],
        }
    )


def _tail(comparisons: PMCMR) -> str:
    patterns = {"greater": "Pr(>{})", "less": "Pr(<{})"}
    return patterns.get(comparisons.alternative or "", "Pr(>|{}|)").format(comparisons.dist)


def _describe(model: pd.DataFrame, *, by_means: bool) -> pd.DataFrame:
    groups = model["x"].groupby(model["g"].cat.codes)
    if by_means:
        return pd.DataFrame({"mean": groups.mean(), "sd": groups.std(), "n": groups.size()})
    quartiles = {"Q25": groups.quantile(0.25), "Q75": groups.quantile(0.75)}
    return pd.DataFrame({"median": groups.median(), **quartiles, "n": groups.size()})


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

"""The numbers behind each plot."""

from dataclasses import replace

import numpy as np
import pandas as pd

import scmamp
from r_reference.cases import Case
from r_reference.cases.pmcmrplus import in_both
from scmamp import pmcmrplus as pm
from scmamp._differences import plots as d
from scmamp._differences.bayes import DENSITY_NOT_SCALED
from scmamp._differences.frequentist import NEMENYI_DF
from scmamp._differences.pmcmrplus import HYPHENS, MODEL_LAYOUT
from scmamp.bridge._compare import Tolerance
from scmamp.plots._pmcmr import barPlot, plot


def table(seed, n, k, step=0.35):
    noise = np.random.RandomState(seed).normal(size=(n, k))
    return pd.DataFrame((noise + step * np.arange(k)).round(2), columns=list("ABCDEFGHIJKLMN"[:k]))


def pvalues(names, alike, p=0.4):
    """A matrix in which only the pairs of positions `alike` do not differ."""
    values = np.full((len(names), len(names)), 0.003)
    for i, j in alike:
        values[i, j] = values[j, i] = p
    np.fill_diagonal(values, np.nan)
    return pd.DataFrame(values, list(names), list(names))


def sampled(seed, weights):
    """A result whose draws are the same on every machine."""
    counts = np.random.RandomState(seed).multinomial(1024, weights, 60)
    draws = pd.DataFrame(counts / 1024, columns=["Left", "Rope", "Right"])
    wins = draws.idxmax(axis=1).value_counts(normalize=True).reindex(draws.columns, fill_value=0)
    result = scmamp.bSignedRankTest(X, Y, nsim=60, seed=1, names=("New", "Old"), r_compat=False)
    return replace(result, posterior=draws, posterior_probabilities=wins.rename(None))


def exact(**settings):
    return scmamp.bCorrelatedTtest(X, Y, 0.1, **settings)


def cases(function, *rows):
    return [Case(function, *row) for row in rows]


X, Y = (0.09, 0.08, 0.07, 0.09, 0.06, 0.08), (0.07, 0.09, 0.04, 0.05, 0.05, 0.03)
USUAL, WIDE = table(1, 30, 5), table(2, 40, 12)
ODD = table(3, 20, 4, 0.6).set_axis(["<b>A", "50%_$x^$", "=1+1", "k-NN(k=1)"], axis=1)
TIED = pd.DataFrame([[3, 2, 1], [2, 3, 1]] * 10, columns=list("ABC"))
LEVEL = pd.DataFrame([[1, 2, 3], [2, 3, 1], [3, 1, 2]], columns=list("ABC"))
RANKS = pd.Series([3.25, 1.5, 4.5, 2.0, 3.75], list("ABCDE"))
P = pvalues("ABCDE", [(1, 3), (0, 4), (2, 4)])
P_CONTROL = pd.DataFrame([[np.nan, 0.001, 0.01, 0.02, 0.6]], columns=list("ABCDE"))
GRADED = P * np.add.outer(np.arange(1, 6), np.arange(1, 6)) / 8
CHAIN = pvalues("ABCDEF", [(i, i + 1) for i in range(5)])
SAMPLED = sampled(4, [0.325, 0.33, 0.345])
WEIGHTS = pd.DataFrame(
    np.random.RandomState(5).multinomial(64, [0.2, 0.4, 0.1, 0.25, 0.05], 20) / 64,
    columns=list("ABCDE"),
)
LARGEST = {"largest.shown": Tolerance(unchecked=True, reason="Other cases show this difference.")}
PAPER = {"width": 2.2, "best": "right", "linewidth": 1.5}
SMALL = USUAL.iloc[:12, :3]

CASES = [
    *cases(
        scmamp.plotCD,
        ("usual", {"results_matrix": USUAL}),
        ("twelve algorithms", {"results_matrix": WIDE, "alpha": 0.1, "cex": 1}),
        ("lower is better", {"results_matrix": USUAL, "decreasing": False, "alpha": 0.01}),
        ("odd names", {"results_matrix": ODD}),
        ("two algorithms", {"results_matrix": USUAL[["A", "B"]]}),
        ("all differ", {"results_matrix": table(6, 40, 3, 9)}),
        ("none differs", {"results_matrix": table(7, 6, 4, 0)}),
        ("control", {"results_matrix": USUAL, "control": "C"}),
        ("control by position", {"results_matrix": WIDE, "control": 12, "decreasing": False}),
        ("for a paper", {"results_matrix": WIDE, "metric": "Error", "highlight": "C"} | PAPER),
        ("ranks and cd", {"mean_ranks": RANKS, "cd": 1.0}),
        ("textbook", {"results_matrix": USUAL, "r_compat": False}, NEMENYI_DF),
        ("tied", {"results_matrix": TIED}, d.TIES_NOT_JOINED),
        ("all tied", {"results_matrix": LEVEL}, d.ALL_RANKS_EQUAL),
    ),
    *cases(
        scmamp.plotRanking,
        ("usual", {"pvalues": P, "summary": RANKS}),
        ("strict", {"pvalues": GRADED, "summary": RANKS, "alpha": 0.32, "cex": 1}),
        ("p equals alpha", {"pvalues": P, "summary": RANKS, "alpha": 0.4}),
        ("decreasing", {"pvalues": P, "summary": RANKS, "decreasing": True}),
        ("for a paper", {"pvalues": P_CONTROL, "summary": RANKS, "highlight": "B"} | PAPER),
        ("means", {"pvalues": P, "summary": RANKS * 10}),
        ("control", {"pvalues": P_CONTROL, "summary": RANKS}),
        ("chain", {"pvalues": CHAIN, "summary": [1, 2, 3, 4, 5, 6]}, d.BARS_SHARE_LEVEL),
        (
            "not contiguous",
            {"pvalues": pvalues("ABC", [(0, 2)]), "summary": [1, 2, 3]},
            d.BARS_SPAN_DIFFERENCES,
        ),
        (
            "decreasing means",
            {"pvalues": P, "summary": RANKS / 5, "decreasing": True},
            d.SUMMARY_READ_AS_RANKS,
        ),
    ),
    *cases(
        scmamp.drawAlgorithmGraph,
        ("usual", {"pvalue_matrix": P, "mean_value": RANKS}),
        ("control", {"pvalue_matrix": P_CONTROL, "mean_value": RANKS}),
        ("p equals alpha", {"pvalue_matrix": P, "mean_value": RANKS, "alpha": 0.4}),
        ("narrow", {"pvalue_matrix": P, "mean_value": RANKS, "width": 1.5}),
        (
            "styled",
            {
                "pvalue_matrix": GRADED,
                "mean_value": RANKS,
                "alpha": 0.32,
                "font_size": 20,
                "highlight": "max",
                "highlight_color": "chartreuse3",
                "node_color": "gray50",
                "font_color": "black",
                "digits": 1,
                "node_width": 9,
                "node_height": 3,
            },
        ),
        ("reordered", {"pvalue_matrix": P, "mean_value": RANKS.sort_values()}, d.GRAPH_RELABELLED),
    ),
    *cases(
        scmamp.plotPvalues,
        ("usual", {"pvalue_matrix": GRADED}),
        ("control", {"pvalue_matrix": P_CONTROL, "alpha": 0.01}),
        (
            "ordered",
            {
                "pvalue_matrix": GRADED,
                "alg_order": [3, 1, 2, 5, 4],
                "show_pvalue": False,
                "font_size": 4,
            },
        ),
        ("differences", {"pvalue_matrix": scmamp.nemenyiTest(USUAL[[*"CAEBD"]]).diff_matrix}),
        ("narrow", {"pvalue_matrix": GRADED, "width": 2, "highlight": "B"}),
        ("ordered by name", {"pvalue_matrix": GRADED, "alg_order": list("CABED")}, d.ORDER_BY_NAME),
    ),
    *cases(
        scmamp.plotDensities,
        ("table", {"data": SMALL}),
        ("sample", {"data": USUAL["A"].to_numpy()}),
        ("no quartile range", {"data": [1, 1, 1, 1, 1, 1, 4]}),
        ("constant", {"data": [3, 3, 3]}),
        ("Scott", {"data": SMALL, "bw": "nrd", "adjust": 1.5, "n": 64}),
        ("bandwidth", {"data": SMALL, "bw": 0.3, "n": 100}),
        ("sample's bandwidth", {"data": list(X), "bw": 0.1}, d.VECTOR_BANDWIDTH_IGNORED),
    ),
    *cases(
        scmamp.qqplotGaussian,
        ("symmetric", {"data": SMALL, "r_compat": False}, d.QQ_POSITIONS, {"tolerances": LARGEST}),
        ("table", {"data": SMALL}, d.QQ_LARGEST_DROPPED),
        ("outlier", {"data": [1, 2, 3, 100]}, d.QQ_LARGEST_DROPPED),
    ),
    *(
        Case(
            scmamp.qqplotGaussian,
            f"qqnorm of {n}",
            {"data": USUAL["B"].to_numpy()[:n], "r_compat": False},
            mirror_with={
                "package": "stats",
                "r_template": "mean(data) + sd(data) * sort(qqnorm(data, plot.it = FALSE)$x)",
                "view": lambda ax, arguments: ax.lines[0].get_ydata(),
            },
        )
        for n in (10, 11)
    ),
    *cases(
        scmamp.plotPosterior,
        ("exact", {"results": exact(), "num_points": 50}),
        ("exact, no rope", {"results": exact(), "num_points": 20, "plot_rope": False}),
        ("scaled", {"results": exact(r_compat=False), "num_points": 20}, DENSITY_NOT_SCALED),
        ("sampled", {"results": SAMPLED, "parameter": 3, "plot_rope": False, "alpha": 0.5}),
        ("no draws", {"results": SAMPLED, "plot_rope": False, "plot_samples": False}),
        ("sampled, by name", {"results": SAMPLED, "parameter": "Rope"}, d.SAMPLED_POSTERIOR_ROPE),
    ),
    *cases(
        scmamp.plotSimplex,
        ("usual", {"results": SAMPLED}),
        ("lower is better", {"results": SAMPLED, "A": "<b>A", "B": "=1+1", "decreasing": False}),
        ("no points", {"results": SAMPLED, "plot_points": False}),
        (
            "styled",
            {
                "results": SAMPLED,
                "plot_density": False,
                "palette": ("green", "darkgray", "red"),
                "point_size": 2,
                "font_size": 4,
                "alpha": 0.5,
                "posterior_label": False,
            },
        ),
    ),
    *cases(
        scmamp.plotBarycentric,
        ("usual", {"data_matrix": WEIGHTS}),
        ("counts", {"data_matrix": WEIGHTS * 64}, d.WEIGHTS_NOT_NORMALISED),
    ),
]


def results_of_pmcmrplus():
    y = table(8, 7, 4, 0.9)
    for function in (plot, barPlot):
        for test in (pm.tukeyTest, pm.kwAllPairsDunnTest, pm.frdAllPairsNemenyiTest):
            yield Case(function, test.__name__, {"x": in_both(test, y)})
        yield Case(
            function, "alpha", {"x": in_both(pm.lsdTest, y.head(6)), "alpha": 0.3, "col": "red"}
        )
        control = {"x": in_both(pm.kwManyOneDunnTest, y)}
        yield Case(function, "control", control, d.CONTROL_LETTERS)
        hyphen = {"x": in_both(pm.lsdTest, y.rename(columns={"B": "k-NN"}))}
        yield Case(function, "hyphen", hyphen, HYPHENS)
        yield Case(function, "Quade", {"x": in_both(pm.quadeAllPairsTest, y)}, MODEL_LAYOUT)
    interval = {"x": in_both(pm.tukeyTest, y), "r_compat": False}
    yield Case(barPlot, "confidence interval", interval, d.BAR_WHISKERS)


CASES += results_of_pmcmrplus()

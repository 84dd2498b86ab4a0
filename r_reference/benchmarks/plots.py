"""From data to a PDF file, beside R and scikit-posthocs."""

import io
from dataclasses import replace
from functools import partial

import numpy as np

import scmamp as s
from r_reference.benchmarks._peers import Peer, in_r, posthocs
from r_reference.benchmarks._rows import LARGE, USUAL, Row, at_sizes
from r_reference.cases._frequentist_inputs import drawn
from r_reference.cases.pmcmrplus import in_both
from scmamp._differences.plots import BARS_SHARE_LEVEL, QQ_LARGEST_DROPPED
from scmamp.plots import _drawn
from scmamp.plots._figure import blank_axes

TITLE = "Plots"
#: Two of R's plots look up ggplot2 on the search path.
TO_PDF = """library(ggplot2)
file <- tempfile(); grDevices::pdf(file)
plot <- {call}
if (inherits(plot, "gg")) print(plot)
grDevices::dev.off(); unlink(file)"""


def table(name):
    return lambda n, k: {name: drawn(n, k, seed=1)}


def tested(*names):
    def arguments(n, k):
        found = s.postHocTest(drawn(n, k, seed=1), correct="holm", use_rank=True)
        return dict(zip(names, (found.corrected_pval, found.summary), strict=False))

    return arguments


def posterior(test, **options):
    return lambda n, k: {"results": test(*drawn(n, k, 1, spread=0).to_numpy().T[:2], **options)}


def result_of_tukey(n, k):
    return {"x": in_both(s.pmcmrplus.tukeyTest, drawn(n, k, seed=1))}


def weights(n, k):
    return {"data_matrix": np.random.RandomState(1).dirichlet(np.arange(1, k + 1), n)}


def saved(ax):
    ax.figure.savefig(io.BytesIO(), format="pdf")
    return ax


def to_pdf(function, **given):
    return saved(function(**given, ax=blank_axes()))


def diagram(pvalues, summary):
    ranks, p = summary.iloc[0], pvalues.fillna(1)

    def call(sp):
        artists = sp.critical_difference_diagram(ranks, p, ax=(ax := blank_axes()))
        saved(ax)
        return artists

    def agrees(ours, theirs):
        ends = {(bar.get_xdata().min(), bar.get_xdata().max()) for [bar] in theirs["crossbars"]}
        return ends == {(ranks[group].min(), ranks[group].max()) for group in _drawn.groups(ours)}

    return [posthocs(call, agrees)]


def bare_axes(function, x):
    """The least that matplotlib needs: the plot's names and titles, without data or layout."""

    def labels(ax):
        names = [label.get_text() for label in ax.get_xticklabels()]
        return names, {
            "title": ax.get_title(),
            "xlabel": ax.get_xlabel(),
            "ylabel": ax.get_ylabel(),
        }

    names, titles = labels(function(x, ax=blank_axes()))

    def call():
        ax = blank_axes()
        ax.set_xticks(range(len(names)), names)
        ax.set(**titles)
        return saved(ax)

    return [Peer("bare axes", call, lambda ours, theirs: labels(ours) == labels(theirs), 1 / 3)]


def plot(function, arguments, *peers, needs=(), differs=None, sizes=(USUAL,), **options):
    def r(case):
        return in_r(replace(case, differs=differs), TO_PDF, needs)

    return at_sizes(
        function, arguments, *peers, sizes=sizes, r=r, run=partial(to_pdf, function), **options
    )


def growth(function, arguments, role):
    """80 algorithms beside 20. They have 16 times the cells, and may take 16 times as long."""
    large, small = (partial(to_pdf, function, **arguments(30, k)) for k in (80, 20))

    def agrees(ours, theirs):
        return [len(_drawn.texts(ax, role)) for ax in (ours, theirs)] == [80, 20]

    peer = Peer("20 algorithms", small, agrees, target=1 / 16)
    return Row(f"`{function.__name__}`", "80 algorithms", large, [peer])


def rows():
    both = USUAL, LARGE
    yield from plot(s.plotCD, table("results_matrix"), sizes=both)
    ranking = partial(plot, s.plotRanking, tested("pvalues", "summary"), diagram)
    yield from ranking()
    yield from ranking(sizes=[LARGE], differs=BARS_SHARE_LEVEL)
    yield from plot(s.plotPvalues, tested("pvalue_matrix"), sizes=both)
    graph = tested("pvalue_matrix", "mean_value")
    yield from plot(s.drawAlgorithmGraph, graph, needs=("Rgraphviz",))
    yield growth(s.plotPvalues, tested("pvalue_matrix"), "column")
    yield growth(s.drawAlgorithmGraph, graph, "name")
    yield from plot(s.plotDensities, table("data"), sizes=both)
    yield from plot(s.qqplotGaussian, table("data"), differs=QQ_LARGEST_DROPPED)
    yield from plot(s.plotPosterior, posterior(s.bCorrelatedTtest, rho=0.1), unit="{} folds")
    yield from plot(s.plotSimplex, posterior(s.bSignedRankTest, seed=1), unit="{} pairs")
    yield from plot(s.plotBarycentric, weights, sizes=[(1000, 5)])
    for function in (s.pmcmrplus.plot, s.pmcmrplus.barPlot):
        yield from plot(function, result_of_tukey, partial(bare_axes, function), sizes=[LARGE])

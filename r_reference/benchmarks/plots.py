"""From data to a PDF file, beside R and scikit-posthocs; and the whole of `compare`."""

import io
import tempfile
from dataclasses import replace
from functools import partial

import numpy as np

import scmamp as s
from r_reference.benchmarks._peers import in_r, posthocs
from r_reference.benchmarks._rows import LARGE, USUAL, at_sizes
from r_reference.cases._frequentist_inputs import drawn
from scmamp._differences.plots import BARS_SHARE_LEVEL, QQ_LARGEST_DROPPED
from scmamp.plots import _drawn
from scmamp.plots._figure import blank_axes

TITLE = "Plots and reports"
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


def weights(n, k):
    return {"data_matrix": np.random.RandomState(1).dirichlet(np.arange(1, k + 1), n)}


def saved(ax):
    ax.figure.savefig(io.BytesIO(), format="pdf")
    return ax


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


def plot(function, arguments, *peers, needs=(), differs=None, sizes=(USUAL,), **options):
    def run(**given):
        return saved(function(**given, ax=blank_axes()))

    def r(case):
        return in_r(replace(case, differs=differs), TO_PDF, needs)

    return at_sizes(function, arguments, *peers, sizes=sizes, r=r, run=run, **options)


def report(data):
    with tempfile.TemporaryDirectory() as folder:
        s.compare(data).save(folder)


def rows():
    both = USUAL, LARGE
    yield from plot(s.plotCD, table("results_matrix"), sizes=both)
    ranking = partial(plot, s.plotRanking, tested("pvalues", "summary"), diagram)
    yield from ranking()
    yield from ranking(sizes=[LARGE], differs=BARS_SHARE_LEVEL)
    yield from plot(s.plotPvalues, tested("pvalue_matrix"), sizes=both)
    graph = tested("pvalue_matrix", "mean_value")
    yield from plot(s.drawAlgorithmGraph, graph, needs=("Rgraphviz",))
    yield from plot(s.plotDensities, table("data"), sizes=both)
    yield from plot(s.qqplotGaussian, table("data"), differs=QQ_LARGEST_DROPPED)
    yield from plot(s.plotPosterior, posterior(s.bCorrelatedTtest, rho=0.1), unit="{} folds")
    yield from plot(s.plotSimplex, posterior(s.bSignedRankTest, seed=1), unit="{} pairs")
    yield from plot(s.plotBarycentric, weights, sizes=[(1000, 5)])
    yield from at_sizes(s.compare, table("data"))
    yield from at_sizes(s.compare, table("data"), label=" and `save`", sizes=both, run=report)

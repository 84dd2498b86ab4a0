"""Draw the figures of the manual: ``python docs/examples/make_figures.py``."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import pyplot
from PIL import Image

import scmamp

EXAMPLES = Path(__file__).parent
FIGURES = EXAMPLES.parent / "figures"


def figures():
    """Each figure's name and Axes."""
    errors = pd.read_csv(EXAMPLES / "optimisers.csv", index_col="problem")
    ranks = scmamp.rankMatrix(errors, decreasing=False).mean()
    p = scmamp.postHocTest(errors, test="wilcoxon", correct="holm", r_compat=False).corrected_pval
    yield "cd", scmamp.plotCD(errors, decreasing=False)
    yield "cd-control", scmamp.plotCD(errors, decreasing=False, control="Powell")
    yield "ranking", scmamp.plotRanking(p, ranks)
    yield "pvalues", scmamp.plotPvalues(p)
    yield "graph", scmamp.drawAlgorithmGraph(p, ranks)
    sized = errors.assign(size=errors.index.str.split().str[-1])
    groups = scmamp.postHocTest(
        sized, group_by="size", use_rank=True, correct="holm", decreasing=False, r_compat=False
    )
    yield "panel", scmamp.plotRankingPanel(groups)
    paper = {"width": "column", "metric": "Error", "highlight": "BFGS", "best": "right"}
    long = errors.rename(
        columns=lambda name: name if name == "BFGS" else f"{name}, 300 evaluations"
    )
    yield "column", scmamp.plotCD(long, decreasing=False, **paper)

    folds = pd.read_csv(EXAMPLES / "classifiers.csv", index_col=["dataset", "fold"])
    means, iris = folds.groupby("dataset").mean(), folds.loc["iris"]
    exact = scmamp.bCorrelatedTtest(iris["Logistic"], iris["Tree"], rho=0.1, r_compat=False)
    sampled = scmamp.bSignedRankTest(
        means["Logistic"], means["Forest"], nsim=5000, seed=1, r_compat=False
    )
    weights = np.random.RandomState(1).dirichlet([6, 5, 2, 1, 1], 2000)
    yield "matrix", scmamp.plotComparisonMatrix(errors, decreasing=False, metric="error")
    yield "scatter", scmamp.plotScatter(means, "Logistic", "Tree", metric="accuracy")
    yield (
        "intervals",
        scmamp.plotRankIntervals(scmamp.rankIntervals(errors, decreasing=False, seed=1)),
    )
    yield (
        "iqm",
        scmamp.plotRankIntervals(scmamp.interquartileMeans(folds, seed=1), metric="accuracy"),
    )
    yield "performance", scmamp.plotProfiles(means, metric="accuracy")
    yield "scores", scmamp.plotProfiles(folds, "scores", metric="Accuracy")
    yield "boxes", scmamp.plotBoxes(folds, problems=["iris", "wine", "blobs"], metric="Accuracy")
    dunn = scmamp.pmcmrplus.kwAllPairsDunnTest(dict(folds.loc["blobs"]))
    yield "letters", scmamp.pmcmrplus.plot(dunn, ylab="Accuracy")
    yield "bars", scmamp.pmcmrplus.barPlot(dunn, r_compat=False)
    yield "densities", scmamp.plotDensities(means)
    yield "qq", scmamp.qqplotGaussian(means[["Logistic", "Tree", "Forest"]])
    yield "posterior", scmamp.plotPosterior(exact)
    yield "simplex", scmamp.plotSimplex(sampled)
    yield "barycentric", scmamp.plotBarycentric(pd.DataFrame(weights, columns=list("ABCDE")))


def main():
    FIGURES.mkdir(exist_ok=True)
    for name, ax in figures():
        content = io.BytesIO()
        ax.figure.savefig(content, dpi=150)
        pyplot.close(ax.figure)
        small = Image.open(content).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
        small.save(FIGURES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()

"""The plots of draws in a triangle or polygon."""

from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.inputs import as_table
from scmamp.bridge._compare import Tolerance
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors._plotting import (
    R_WITH_GGPLOT,
    given_of,
    plot_mirror,
    r_matrix,
    r_results,
)
from scmamp.plots import _drawn as drawn
from scmamp.plots._barycentric import plotBarycentric
from scmamp.plots._simplex import plotSimplex

_R_SIMPLEX = (
    R_WITH_GGPLOT
    + r"""  labels <- column("GeomText", "label")
  lines <- unlist(strsplit(labels[-(1:3)], "\n"))
  list(x = if (plot.points) sort(plot$data$X), y = if (plot.points) sort(plot$data$Y),
       left.to.right = labels[1:3][order(column("GeomText", "x")[1:3])],
       probabilities = if (length(lines)) as.numeric(sub(".*= ", "", lines))[c(1, 3, 2)])
})"""
)
_R_BARYCENTRIC = """local({
  layers <- ggplot2::ggplot_build({call})$data
  list(corners = as.character(layers[[3]]$label), x = sort(layers[[2]]$x), y = sort(layers[[2]]$y))
})"""
_COORDINATES = {
    "[xy]": Tolerance(absolute=1e-12, reason="A coordinate near zero is a sum of terms near 1.")
}


def _simplex_for_r(arguments: Arguments) -> Arguments:
    results = arguments["results"]
    names = {} if results.names == ("x", "y") else dict(zip("AB", results.names, strict=True))
    settings = {"plot_points": True, "posterior_label": True, "plot_density": False} | names
    settings |= given_of(arguments, "A", "B", "plot_points", "posterior_label")
    return {"results": r_results(results, not arguments.get("decreasing", True))} | settings


def _cloud(ax: Any) -> dict[str, Any]:
    clouds = drawn.lines(ax, "draws")
    x, y = np.sort(np.concatenate(clouds), axis=0).T if clouds else (None, None)
    return {"x": x, "y": y}


def _simplex(ax: Any, arguments: Arguments) -> dict[str, Any]:
    across = sorted(ax.texts, key=lambda text: text.get_position()[0])
    names = [text.get_text() for text in across if text.get_label() == "_name"]
    chances = [float(text.get_text()[-5:]) for text in across if text.get_label() == "_chance"]
    return _cloud(ax) | {"left.to.right": names, "probabilities": chances or None}


def _barycentric_for_r(arguments: Arguments) -> Arguments:
    weights: Any = arguments["data_matrix"]
    weights = getattr(weights, "posterior_weights", weights)
    table = as_table(weights, min_rows=1)
    return {"data_matrix": r_matrix(pd.DataFrame(table.values, columns=table.columns))}


def _barycentric(ax: Any, arguments: Arguments) -> dict[str, Any]:
    return {"corners": drawn.texts(ax, "name")} | _cloud(ax)


MIRRORS = [
    plot_mirror(
        plotSimplex,
        _simplex,
        for_r=_simplex_for_r,
        r_template=_R_SIMPLEX,
        needs=("geometry",),
        tolerances=_COORDINATES
        | {
            "probabilities": Tolerance(
                absolute=0.001 + 1e-12, reason="We write three decimals, and 0 as < 0.001."
            )
        },
    ),
    plot_mirror(
        plotBarycentric,
        _barycentric,
        for_r=_barycentric_for_r,
        r_template=_R_BARYCENTRIC,
        needs=("geometry",),
        tolerances=_COORDINATES,
    ),
]

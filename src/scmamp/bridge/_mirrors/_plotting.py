"""What the plots' mirrors share. R draws on a null device, and that is compared with our Axes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from scmamp.bridge._convert import encode
from scmamp.bridge._mirrors import Arguments, Mirror, RCall
from scmamp.bridge._values import RCode
from scmamp.plots._figure import release

#: Two of R's plots look up ggplot2 on the search path. It is put there for the call only.
R_WITH_GGPLOT = """local({
  if (!"package:ggplot2" %in% search()) {
    attachNamespace("ggplot2")
    on.exit(detach("package:ggplot2"))
  }
  plot <- {call}
  layers <- ggplot2::ggplot_build(plot)$data
  shape <- vapply(plot$layers, function(layer) class(layer$geom)[1], "")
  column <- function(geom, name) unname(unlist(lapply(layers[shape == geom], `[[`, name)))
"""
#: R's display list holds every line and text that it drew.
R_RECORDING = """local({
  previous <- grDevices::dev.cur()
  grDevices::pdf(NULL)
  on.exit({ grDevices::dev.off(); if (previous > 1) grDevices::dev.set(previous) })
  grDevices::dev.control("enable")
  {call}
  steps <- lapply(grDevices::recordPlot()[[1]], function(step) as.list(step[[2]]))
  kind <- vapply(steps, function(step) step[[1]]$name, "")
"""


@dataclass(frozen=True)
class PlotMirror(Mirror):
    """A mirror that sends R only the arguments behind the numbers, in the forms that R takes."""

    for_r: Callable[[Arguments], Arguments] = dict
    #: For a call that R's function cannot express, the R source of an equal one.
    twin: Callable[[Arguments], str | None] = lambda arguments: None

    def r_call(self, arguments: Arguments) -> RCall:
        call = super().r_call(self.for_r(arguments))
        twin = self.twin(arguments)
        return RCall(self.r_template.replace("{call}", twin), call.values) if twin else call


def plot_mirror(
    function: Callable[..., Any], view: Callable[..., Any], **settings: Any
) -> PlotMirror:
    def view_and_close(ax: Any, arguments: Arguments) -> Any:
        if arguments.get("ax") is None:
            release(ax)
        return view(ax, arguments)

    return PlotMirror(function, view=view_and_close, frames=(), **settings)


def given_of(arguments: Arguments, *names: str) -> dict[str, Any]:
    return {name: arguments[name] for name in names if arguments.get(name) is not None}


def r_matrix(frame: pd.DataFrame) -> Any:
    return encode(frame, matrix=True)


def r_results(results: Any, mirrored: bool = False) -> Any:
    """Our posterior as R's. R makes an exact one itself, from a sample with the same summary."""
    if not results.approximate:
        details, rope = results.additional, results.parameters.rope
        n = details.posterior_df + 1
        sample = f"c(scale(1:{n})) * sqrt({n}) * {details.posterior_sd} + {details.posterior_mean}"
        return RCode(f"scmamp::bCorrelatedTtest({sample}, rope = c({rope[0]}, {rope[1]}))")
    regions = list(results.posterior.columns)
    source = regions[::-1] if mirrored else regions
    return {
        "parameters": {"rope": results.parameters.rope},
        "posterior.probabilities": results.posterior_probabilities[source].set_axis(regions),
        "approximate": True,
        "posterior": results.posterior[source].set_axis(regions, axis=1),
    }

"""A drawn diagram as TikZ source, so that a paper sets it in its own font."""

from os import PathLike
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from scmamp._core.files import write_whole
from scmamp._core.latex_escape import escape_latex
from scmamp._core.latex_scripts import warn_of_scripts
from scmamp._core.types import Floats
from scmamp.plots._fitting import shrinkers
from scmamp.plots._text import Label

_CAPS = {"butt": "butt", "round": "round", "projecting": "rect"}
_VERTICAL = {"top": "north", "bottom": "south", "center": "mid"}
_HORIZONTAL = {"left": " west", "right": " east", "center": ""}


def writeTikz(ax: Axes, file: str | PathLike[str] | Literal[False] | None = None) -> str:
    r"""Write a diagram as a ``tikzpicture``, print or save it, and return the text.

    The document needs ``\usepackage{tikz}``. The names are set in its font, at the sizes that the
    figure has.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        What `plotCD`, `plotRanking`, `plotRankingPanel`, `plotRankIntervals`,
        `plotComparisonMatrix` or `plotBoxes` returned. Later changes to it are left out.
    file : str, path or False, optional
        The file to write, whole or not at all. None prints the text, and False only returns it.

    Returns
    -------
    str

    Examples
    --------
    >>> from scmamp import plotCD
    >>> text = writeTikz(plotCD(mean_ranks={"k_NN": 1.2, "SVM": 1.8}, cd=1), file=False)
    >>> text.startswith(r"\begin{tikzpicture}") and r"k\_NN" in text
    True
    """
    text = tikz_picture(ax)
    warn_of_scripts(text)
    if file is None:
        print(text, end="")
    elif file is not False:
        write_whole(file, text)
    return text


def tikz_picture(ax: Axes) -> str:
    """The source of `writeTikz`, in PostScript points."""
    sketches = shrinkers(ax) if isinstance(ax, Axes) else []
    artists = sketches[-1].artists if sketches else []
    if not artists or not all(isinstance(each, Line2D | Rectangle | Label) for each in artists):
        raise TypeError(
            "ax must be the Axes of plotCD, plotRanking, plotRankingPanel, plotRankIntervals, "
            "plotComparisonMatrix or plotBoxes. Save other plots as PDF or SVG, with "
            "ax.figure.savefig."
        )
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    across = sketches[-1].points / (right - left)
    up = np.copysign(across * float(ax.get_aspect()), top - bottom)

    def placed(points: Any) -> Floats:
        return np.asarray((np.atleast_2d(points) - (left, bottom)) * (across, up))

    lines = [r"\begin{tikzpicture}[x=1bp, y=1bp, every node/.style={inner sep=0}]"]
    for artist in sorted(artists, key=lambda each: each.get_zorder()):
        if isinstance(artist, Line2D):
            lines += _line(artist, placed(artist.get_xydata()))
        elif isinstance(artist, Rectangle):
            lines.append(_rectangle(artist, placed(artist.get_bbox().get_points())))
        elif isinstance(artist, Label):
            lines.append(_node(artist, placed(artist.get_position())[0]))
    return "\n".join([*lines, r"\end{tikzpicture}", ""])


def _point(point: Floats) -> str:
    return f"({point[0]:z.2f},{point[1]:z.2f})"


def _colour(colour: Any) -> str:
    red, green, blue = (round(255 * part) for part in to_rgb(colour))
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}" if red or green or blue else "black"


def _line(line: Line2D, points: Floats) -> list[str]:
    colour, commands = _colour(line.get_color()), []
    if line.get_linestyle() != "None":
        is_solid = line.get_linestyle() == "-"
        look = f"line cap={_CAPS[line.get_solid_capstyle()]}" if is_solid else "densely dotted"
        path = " -- ".join(map(_point, points))
        commands.append(
            rf"\draw[draw={colour}, line width={line.get_linewidth():.2f}bp, {look}] {path};"
        )
    if line.get_marker() == "o":
        radius = f"circle[radius={line.get_markersize() / 2:.2f}]"
        commands += [rf"\fill[fill={colour}] {_point(point)} {radius};" for point in points]
    return commands


def _rectangle(box: Rectangle, corners: Floats) -> str:
    options = f"fill={_colour(box.get_facecolor())}"
    if to_rgba(box.get_edgecolor())[3]:
        options += f", draw={_colour(box.get_edgecolor())}, line width={box.get_linewidth():.2f}bp"
    return rf"\path[{options}] {_point(corners[0])} rectangle {_point(corners[1])};"


def _node(label: Label, point: Floats) -> str:
    # Computer Modern comes only in whole sizes.
    size, side = round(float(label.get_fontsize())), label.get_horizontalalignment()
    anchor = _VERTICAL[label.get_verticalalignment()] + _HORIZONTAL[side]
    font = rf"\fontsize{{{size}}}{{{1.2 * size:.1f}}}\selectfont"
    font += r"\bfseries" if label.get_fontweight() == "bold" else ""
    options = [f"text={_colour(label.get_color())}", f"font={font}"]
    if len(label.lines) > 1:
        options.append(f"align={side}")
        anchor = anchor.replace("mid", "").strip() or "center"
    if ground := label.get_bbox_patch():
        options.append(f"fill={_colour(ground.get_facecolor())}, inner sep=1bp")
    if label.get_rotation():
        options.append(f"rotate={label.get_rotation():g}")
    text = r"\\".join(map(escape_latex, label.lines))
    return rf"\node[anchor={anchor}, {', '.join(options)}] at {_point(point)} {{{text}}};"

"""PMCMRplus' plots of a post-hoc test: the groups' values, under the letters that compare them."""

from dataclasses import dataclass, replace
from typing import Any, TypedDict, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import ScaledTranslation
from scipy import special

from scmamp._alerts import quote
from scmamp._core.arguments import as_alpha, as_flag, ignore
from scmamp._core.columns import as_list
from scmamp._core.types import Floats
from scmamp._core.widths import Width
from scmamp._differences.plots import BAR_WHISKERS, CONTROL_LETTERS
from scmamp.plots._chart import SMALL, finish_chart
from scmamp.plots._density import standard_deviation
from scmamp.plots._figure import POINTS_PER_INCH, as_axes
from scmamp.plots._fitting import Space
from scmamp.plots._pvalue_inputs import as_pvalues
from scmamp.plots._style import FONT_SIZE, LIGHT_BLUE, as_colour, ink
from scmamp.plots._text import literal, measure_all, wrap
from scmamp.pmcmrplus._result import PMCMR
from scmamp.pmcmrplus._summaries import describe_groups

#: R's graphical parameters that only tune its own drawing.
_WITHOUT_EFFECT = ("las", "cex", "cex_axis", "cex_lab", "cex_main", "cex_names", "border", "lwd")


class Decoration(TypedDict, total=False):
    """R's graphical parameters that have an effect here."""

    main: str
    xlab: str
    ylab: str
    col: Any
    ylim: tuple[float, float]


def plot(
    x: PMCMR,
    alpha: float = 0.05,
    *,
    width: Width | None = None,
    ax: Axes | None = None,
    **decoration: Unpack[Decoration],
) -> Axes:
    """Draw a box for each group, under letters: groups that share none differ significantly.

    A box spans Tukey's hinges, its line is the median, and the whiskers reach the extremes.

    Parameters
    ----------
    x : PMCMR
        The result of an all-pairs or many-to-one test. The latter gets no letters, since it did not
        test all pairs: a star marks the groups that differ from the control.
    alpha : float
        A pair differs if its p-value is below this.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.
    **decoration
        As in R: the title `main`, the labels `xlab` and `ylab`, the limits `ylim`, and `col`, which
        is one colour or several.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from scmamp.pmcmrplus import tukeyTest
    >>> ax = plot(tukeyTest({"A": [1, 2, 3], "B": [2, 3, 4], "C": [7, 8, 9]}))
    >>> [text.get_text() for text in ax.texts]
    ['a', 'a', 'b']
    """
    groups = _Groups.of(x, as_alpha(alpha))
    fills = _fills("plot", decoration, len(groups.names))
    space, ax = Space.of(ax, width), as_axes(ax)
    least, lower, medians, upper, most = np.transpose([*map(_five_numbers, groups.samples)])
    _draw_whiskers(ax, least, most, zorder=0.8)
    _draw_bars(ax, lower, upper - lower, 0.6, fills, "_box")
    ends = np.arange(len(medians)) + np.array([[-0.3], [0.3]])
    line = {"color": ink(), "linewidth": 1.6, "solid_capstyle": "butt", "label": "_median"}
    ax.plot(_apart(*ends), _apart(medians, medians), **line)
    ax.use_sticky_edges = False
    return groups.finish(
        space, ax, most, "Value", {"main": " ".join(x.method.split()), **decoration}
    )


def barPlot(
    x: PMCMR,
    alpha: float = 0.05,
    *,
    r_compat: bool = True,
    width: Width | None = None,
    ax: Axes | None = None,
    **decoration: Unpack[Decoration],
) -> Axes:
    """Draw each group's mean as a bar, under letters: groups that share none differ significantly.

    Parameters
    ----------
    x : PMCMR
        The result of an all-pairs or many-to-one test. The latter gets no letters, since it did not
        test all pairs: a star marks the groups that differ from the control.
    alpha : float
        A pair differs if its p-value is below this. It also sets the length of the whiskers.
    r_compat : bool
        False draws whiskers of z(1 - alpha / 2) standard errors, a normal confidence interval.
        True draws R's, which are 2 z(1 - alpha) standard errors, with a warning.
    width : {"column", "page"} or float, optional
        The figure's width: 3.3 inches, 6.75 inches, or so many.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure.
    **decoration
        As in R: the title `main`, the labels `xlab` and `ylab`, the limits `ylim`, and `col`, which
        is one colour or several.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from scmamp.pmcmrplus import tukeyTest
    >>> ax = barPlot(tukeyTest({"A": [1, 2, 3], "B": [2, 3, 4], "C": [7, 8, 9]}), r_compat=False)
    >>> [float(bar.get_height()) for bar in ax.patches]
    [2.0, 3.0, 8.0]
    """
    level = as_alpha(alpha)
    groups = _Groups.of(x, level)
    fills = _fills("barPlot", decoration, len(groups.names))
    as_r = BAR_WHISKERS.follow_r(as_flag(r_compat, "r_compat"))
    errors = float(-2 * special.ndtri(level) if as_r else -special.ndtri(level / 2))
    space, ax = Space.of(ax, width), as_axes(ax)
    means = np.array([sample.mean() for sample in groups.samples])
    reach = errors * np.array([*map(_standard_error, groups.samples)])
    _draw_bars(ax, np.zeros(len(means)), means, 0.7, fills, "_bar")
    _draw_whiskers(ax, means - reach, means + reach)
    tops = np.maximum(0, means + np.nan_to_num(np.abs(reach)))
    label = f"Mean \N{PLUS-MINUS SIGN} {abs(errors):.2f} standard errors"
    return groups.finish(space, ax, tops, label, decoration)


def _five_numbers(sample: Floats) -> Floats:
    """The extremes, the median, and Tukey's hinges: the medians of the halves, which share it."""
    ordered, half = np.sort(sample), (len(sample) + 1) // 2
    parts = (ordered[:1], ordered[:half], ordered, ordered[-half:], ordered[-1:])
    return np.array([(part[(len(part) - 1) // 2] + part[len(part) // 2]) / 2 for part in parts])


def _standard_error(sample: Floats) -> float:
    """A single value has none, and so gets no whisker."""
    return standard_deviation(sample) / len(sample) ** 0.5 if len(sample) > 1 else np.nan


def _draw_bars(
    ax: Axes, bottoms: Floats, heights: Floats, width: float, fills: list[str], label: str
) -> None:
    """What ``ax.bar`` draws, without its costly update of the limits for each bar."""
    style: dict[str, Any] = {"edgecolor": ink(), "linewidth": 0.7, "label": label}
    for at, (bottom, height, fill) in enumerate(zip(bottoms, heights, fills, strict=True)):
        bar = Rectangle((at - width / 2, bottom), width, height, facecolor=fill, **style)
        bar.sticky_edges.y.append(bottom)
        bar.set_in_layout(False)
        ax.add_artist(bar)
    ax.update_datalim([(0, y) for y in (*bottoms, *(bottoms + heights))])


def _draw_whiskers(ax: Axes, low: Floats, high: Floats, **style: Any) -> None:
    places = np.arange(len(low), dtype=float)
    style |= {"color": ink(), "linewidth": 0.8, "marker": "_", "markersize": 6}
    ax.plot(_apart(places, places), _apart(low, high), label="_whisker", **style)


def _apart(starts: Floats, ends: Floats) -> Floats:
    """One coordinate of a line in many pieces, which is drawn much faster than many lines."""
    return np.column_stack([starts, ends, np.full(len(starts), np.nan)]).ravel()


def _fills(function: str, decoration: Decoration, count: int) -> list[str]:
    """Each group's colour. This checks the other graphical parameters too."""
    others = {name: None for name in decoration if name not in Decoration.__annotations__}
    ignore(function, others, _WITHOUT_EFFECT)
    colours = [as_colour(colour, "col") for colour in as_list(decoration.get("col", LIGHT_BLUE))]
    if not colours:
        raise ValueError("col needs at least one colour.")
    return [colours[j % len(colours)] for j in range(count)]


@dataclass(frozen=True)
class _Groups:
    names: list[str]
    samples: list[Floats]
    #: What is written above each group, and what that means.
    marks: list[str]
    meaning: str

    @classmethod
    def of(cls, x: object, alpha: float) -> "_Groups":
        if not isinstance(x, PMCMR):
            raise TypeError(
                "x must be the result of an all-pairs or many-to-one test of scmamp.pmcmrplus, "
                f"not {type(x).__name__}."
            )
        if x.model is None:
            raise ValueError(
                f"The result of {quote(' '.join(x.method.split()))} does not hold the data, here "
                "or in R. Draw the data with plotBoxes, and the test with plotRanking."
            )
        if np.isinf(x.model["x"]).any():
            raise ValueError(
                "The data of this test have an infinite value, which this plot cannot show. "
                "Draw the data with plotBoxes, and the test with plotRanking."
            )
        p, codes = as_pvalues(x, "x"), x.model["g"].cat.codes.to_numpy()
        samples = [x.model["x"].to_numpy(dtype=float)[codes == j] for j in range(len(p.names))]
        if p.control is None:
            p.of_all_pairs(alpha, p.names)  # Letters from one-sided p-values would be false.
            letters = describe_groups(x, alpha)["Sig. group"].tolist()
            return cls(p.names, samples, letters, f"No shared letter: p < {alpha:g}")
        CONTROL_LETTERS.note()
        marks = ["*" if value < alpha else "" for value in p.values[0]]
        marks[p.control] = "control"
        side = f", one-sided ({p.side})" if p.side else ""
        return cls(p.names, samples, marks, f"* p < {alpha:g} against the control{side}")

    def finish(self, space: Space, ax: Axes, tops: Floats, y_label: str, decoration: Any) -> Axes:
        """Write the marks and the names, and size the figure if it is ours."""
        k = len(self.names)
        mark_width = measure_all(self.marks, SMALL)[0]
        if space.is_ours and not space.is_limited:
            space = replace(space, width=max(250, 50 + k * max(1.8 * SMALL, mark_width + 2)))
        slot = (space.width - 50) / k
        ax.margins(y=0.12)
        ax.set(xlim=(-0.6, k - 0.4), ylim=decoration.get("ylim"))
        self._write_marks(ax, tops, 90 if mark_width > slot else 0)

        name_width = measure_all(self.names, SMALL)[0]
        is_level = name_width + 2 < slot
        slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        styles = [literal(name) | ({} if is_level else slant) for name in self.names]
        ax.set_xticks(range(k), [style.pop("text") for style in styles])
        for tick_label, style in zip(ax.get_xticklabels(), styles, strict=True):
            tick_label.set(**style)
        if title := decoration.get("main"):
            ax.title.set(size=FONT_SIZE, **literal(wrap(title, FONT_SIZE, space.width - 50)))
        x_label = "\n".join(filter(None, [decoration.get("xlab"), self.meaning]))
        height = 195 + (0 if is_level else 0.7 * name_width)
        return finish_chart(space, ax, (x_label, decoration.get("ylab", y_label)), height=height)

    def _write_marks(self, ax: Axes, tops: Floats, rotation: float) -> None:
        """Above each group. Where `ylim` cuts a group off, its mark stays in view."""
        low, high = sorted(ax.get_ylim())
        for at, (mark, top) in enumerate(zip(self.marks, tops, strict=True)):
            side, points = ("top", -3) if top > high else ("bottom", 3)
            shift = ScaledTranslation(0, points / POINTS_PER_INCH, ax.figure.dpi_scale_trans)
            style = literal(mark)
            style |= {"size": SMALL, "rotation": rotation, "label": "_mark"}
            style |= {"ha": "center", "va": side, "transform": ax.transData + shift}
            if mark and not low <= top <= high:  # It would be lost on the whisker or the box.
                style["bbox"] = {"facecolor": ax.get_facecolor(), "linewidth": 0, "pad": 1}
            # The layout need not measure a level mark that is well below the top.
            style["in_layout"] = bool(rotation or top > high - (high - low) / 8)
            ax.text(at, min(max(top, low), high), style.pop("text"), **style)

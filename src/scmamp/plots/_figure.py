"""Figures that take their size from what is drawn, and embed TrueType fonts when saved."""

import copy
import io
import threading
from os import PathLike
from pathlib import Path
from typing import Any, Literal, cast

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine

from scmamp.plots._backends import backend_for

POINTS_PER_INCH = 72
#: The blank edge of a figure, in points.
MARGIN = 3.0
#: For `render`: no date, which would differ between runs, and PNG's quicker compression.
_SAVING: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
}
#: pyplot would give two threads the same number, and so the same figure.
_pyplot_lock = threading.Lock()


class PaperFigure(Figure):
    """A figure that saves fonts as TrueType. Many publishers refuse matplotlib's Type 3."""

    def savefig(self, fname: Any, **kwargs: Any) -> None:
        # The pages of a PdfPages share their fonts, so they must all use its backend.
        is_file = isinstance(fname, str | PathLike) or hasattr(fname, "write")
        if is_file and "backend" not in kwargs:
            suffix = Path(fname).suffix[1:] if isinstance(fname, str | PathLike) else None
            file_format = kwargs.get("format") or suffix or mpl.rcParams["savefig.format"]
            kwargs["backend"] = backend_for(file_format.lower())
        layout = self.get_layout_engine()
        # With either setting, a figure that is told to have no layout takes matplotlib's own.
        tight = mpl.rcParams["figure.autolayout"]
        constrained = mpl.rcParams["figure.constrained_layout.use"]
        if tight or constrained or not isinstance(layout, TightLayoutEngine):
            super().savefig(fname, **kwargs)
            return
        # To lay a figure out, matplotlib would draw all of it once more before it draws the file.
        layout.execute(self)
        self.set_layout_engine(None)
        try:
            super().savefig(fname, **kwargs)
        finally:
            self.set_layout_engine(layout)


class _GrowingLayout(TightLayoutEngine):
    """Makes the figure taller for a title that is added later, so that the plot need not shrink."""

    def __init__(self, ax: Axes, pad: float) -> None:
        super().__init__(pad=pad)
        self._ax = ax
        self._bare_height = self._height = cast(Figure, ax.figure).get_figheight()

    def execute(self, fig: Figure) -> None:
        if fig.get_figheight() == self._height:  # Otherwise the user has chosen another size.
            labelled, plot = self._ax.get_tightbbox() or self._ax.bbox, self._ax.bbox
            above, below = (labelled.y1 - plot.y1) / fig.dpi, (plot.y0 - labelled.y0) / fig.dpi
            height, margin = self._bare_height + above + below, MARGIN / POINTS_PER_INCH
            if abs(height - self._height) > margin / 3:
                self._height = height
                fig.set_figheight(height)
                # The tight layout misjudges Axes of a fixed aspect unless they start in place.
                top, bottom = 1 - (margin + above) / height, (margin + below) / height
                fig.subplots_adjust(top=top, bottom=bottom)
        super().execute(fig)


def blank_axes() -> Axes:
    """Axes outside pyplot, to pass as ``ax=``. The plot sets the size of their figure."""
    figure = PaperFigure()
    FigureCanvasAgg(figure)
    return figure.add_subplot()


def settle(ax: Axes) -> None:
    """Fix the layout of a figure that will not change, so that no saving has to repeat it."""
    figure = cast(Figure, ax.figure)
    layout = figure.get_layout_engine()
    if layout is not None and not isinstance(layout, _GrowingLayout):
        layout.execute(figure)
    figure.set_layout_engine(None)


def render(ax: Axes, kind: Literal["pdf", "png", "svg"], dpi: float = 200) -> bytes:
    """The figure of `ax` as the content of a file. The same plot gives the same bytes."""
    content = io.BytesIO()
    cast(Figure, ax.figure).savefig(content, format=kind, dpi=dpi, **copy.deepcopy(_SAVING[kind]))
    return content.getvalue()


def as_axes(ax: object) -> Axes:
    """The caller's Axes, or new ones in pyplot, where notebooks and ``plt.show`` find them."""
    if ax is None:
        from matplotlib import pyplot

        with _pyplot_lock:
            return pyplot.figure(FigureClass=PaperFigure).add_subplot()
    if not isinstance(ax, Axes):
        raise TypeError(
            f"ax must be one matplotlib Axes, not {type(ax).__name__}. "
            "Leave it out to get a new figure."
        )
    return ax


def release(ax: Axes) -> None:
    """Take the figure that `as_axes` made out of pyplot. It can still be saved."""
    from matplotlib import pyplot

    with _pyplot_lock:
        pyplot.close(cast(Figure, ax.figure))


def callers_room(ax: Axes) -> tuple[float, float] | None:
    """The width and height that the caller gave `ax`, in points. None if they are ours to set."""
    figure = ax.figure
    if isinstance(figure, PaperFigure) and figure.axes == [ax]:
        return None
    box = ax.get_position(original=True).transformed(figure.transSubfigure)
    return box.width * POINTS_PER_INCH / figure.dpi, box.height * POINTS_PER_INCH / figure.dpi


def resize(ax: Axes, width: float, height: float, *, margins: bool = False) -> None:
    """Make room for this many points, unless the figure is the caller's.

    With `margins`, they include what lies around the Axes, such as labels and a legend.
    """
    if callers_room(ax) is not None:
        return
    figure = cast(Figure, ax.figure)
    width, height = width + 2 * MARGIN, height + 2 * MARGIN
    figure.set_size_inches(width / POINTS_PER_INCH, height / POINTS_PER_INCH)
    pad = MARGIN / mpl.rcParams["font.size"]
    layout = TightLayoutEngine(pad=pad) if margins else _GrowingLayout(ax, pad)
    figure.set_layout_engine(layout)
    if margins:
        # The ticks depend on the layout, and the layout on the ticks. So it takes two rounds, and
        # the second comes when the figure is drawn or settled.
        layout.execute(figure)
    else:
        side, end = MARGIN / width, MARGIN / height
        figure.subplots_adjust(left=side, right=1 - side, bottom=end, top=1 - end)

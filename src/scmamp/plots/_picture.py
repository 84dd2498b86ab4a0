"""A finished plot, for code that must not import matplotlib until it draws."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes


@dataclass(frozen=True)
class Picture:
    """A plot on a figure of its own, outside pyplot."""

    ax: "Axes"

    @property
    def inches(self) -> tuple[float, float]:
        """The width and the height."""
        figure = self.ax.figure
        return float(figure.bbox.width / figure.dpi), float(figure.bbox.height / figure.dpi)

    @property
    def is_legible(self) -> bool:
        """False if its text had to go under 7 points to fit the width."""
        from scmamp.plots._fitting import shrinkers

        return all(shrinker.is_legible for shrinker in shrinkers(self.ax))

    def shows(self, role: str) -> bool:
        """Whether it has a line of this role, such as the dotted ``"link"`` of a rank diagram."""
        return any(line.get_label() == f"_{role}" for line in self.ax.lines)

    def render(self, kind: Literal["pdf", "png", "svg"], dpi: float = 300) -> bytes:
        """The content of a file. The same plot gives the same bytes."""
        from scmamp.plots._figure import render

        return render(self.ax, kind, dpi)

    def tikz(self) -> str:
        """A rank diagram, or a panel of them, as a ``tikzpicture``."""
        from scmamp.plots._tikz import tikz_picture

        return tikz_picture(self.ax)


def draw(plot: Callable[..., "Axes"], *arguments: Any, **options: Any) -> Picture:
    """Call one of the plots, on a figure of the size that it needs."""
    from scmamp.plots._figure import blank_axes, settle

    ax = plot(*arguments, ax=blank_axes(), **options)
    settle(ax)
    return Picture(ax)

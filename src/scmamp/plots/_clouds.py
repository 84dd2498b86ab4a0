"""What the plots of draws in a triangle and in a polygon share."""

import numpy as np

from scmamp._core.types import Floats
from scmamp.plots._sketch import Sketch

#: Beyond this many, points go into a PDF or SVG file as one image.
_MOST_VECTOR_POINTS = 20_000


def draw_points(
    sketch: Sketch, points: Floats, size: float, colour: str, opacity: float, total: int
) -> None:
    """Draw some of the `total` points of a plot."""
    style = {"color": colour, "alpha": opacity, "rasterized": total > _MOST_VECTOR_POINTS}
    sketch.dots(points[:, 0], points[:, 1], size, "draws", zorder=2.5, **style)


def draw_outline(sketch: Sketch, corners: Floats) -> None:
    x, y = np.vstack([corners, corners[0]]).T
    sketch.line(x, y, "outline", linewidth=0.9)

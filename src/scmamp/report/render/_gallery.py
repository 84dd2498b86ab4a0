"""A chapter's figures, each drawn at a width where it is legible or else left out with a note."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from scmamp._alerts import collecting, warn
from scmamp.plots._picture import Picture, draw
from scmamp.report.render._look import Look
from scmamp.report.render._words import names

if TYPE_CHECKING:
    from scmamp.plots._picture import Axes

#: The inches of a page that a figure may take, above its caption.
_TALLEST = 8.5


@dataclass(frozen=True)
class Figure:
    name: str
    #: The name of the section that it illustrates.
    section: str
    caption: str
    picture: Picture
    _files: dict[str, bytes] = field(default_factory=dict)

    def content(self, kind: Literal["pdf", "png", "svg"]) -> bytes:
        """Its file of this kind, which is drawn once however often it is used."""
        if kind not in self._files:
            self._files[kind] = self.picture.render(kind)
        return self._files[kind]

    @property
    def is_diagram(self) -> bool:
        """Whether it shows rank diagrams, which also come as SVG and TikZ."""
        return self.name.startswith(("ranking", "panel"))


@dataclass
class Gallery:
    """The figures of one chapter, and what had to be left out."""

    look: Look = field(default_factory=Look)
    figures: list[Figure] = field(default_factory=list)
    #: What was too large to draw legibly, and a sentence on each plot that refused the data.
    too_large: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    @property
    def left_out(self) -> list[str]:
        """The notes on the figures that are missing."""
        if not self.too_large:
            return self.refused
        large = f"Left out, as too large to be legible on a page: {names(self.too_large)}."
        return [large, *self.refused]

    def add(self, name: str, section: str, caption: str, picture: Picture | None) -> None:
        if picture is not None:
            self.figures.append(Figure(name, section, caption, picture))

    def fit(
        self, title: str, plot: Callable[..., "Axes"], *arguments: Any, **options: Any
    ) -> Picture | None:
        """The plot at the report's width, or across the page if only that is legible, or None."""
        look = self.look
        for width in dict.fromkeys([options.pop("width", look.width), look.page]):
            try:
                with collecting() as warned:
                    picture = draw(plot, *arguments, width=width, **options)
            except ValueError as error:  # One figure is not worth the whole report.
                self.refused.append(f"Left out {title}: {error}")
                return None
            across, down = picture.inches
            if picture.is_legible and across <= look.page + 0.01 and down <= _TALLEST:
                for message, category in warned.items():
                    warn(message, category)
                return picture
        self.too_large.append(title)
        return None

    @property
    def lines(self) -> dict[str, Any]:
        """The options of the plots that put the algorithms along an axis."""
        look = self.look
        return {"highlight": look.highlight, "best": look.best, "linewidth": look.linewidth}

    @property
    def narrow(self) -> float | None:
        """The width of a square figure, which a whole page would only blow up."""
        return None if self.look.width is None else min(self.look.width, self.look.column)

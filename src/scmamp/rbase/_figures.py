"""R's graphics devices: files of a given size that receive the plots, page by page."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scmamp._core.files import write_whole
from scmamp.rbase._reading import File

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass
class _Device:
    path: Path
    #: The width and height in inches, or None to let each plot take the room that it needs.
    size: tuple[float, float] | None = None
    dpi: float = 200
    pages: list[Any] = field(default_factory=list)


class Figures:
    """The open figure files of a script. Plots made while none is open go to `default`."""

    def __init__(self, default: File) -> None:
        self._devices = [_Device(Path(default))]
        #: The plot that was last added.
        self.last: Axes | None = None

    def open(self, file: File, width: float, height: float, dpi: float = 200) -> None:
        """Send the next plots to a file, as R's ``pdf`` and ``png`` do. Sizes are in inches."""
        self._devices.append(_Device(Path(file), (width, height), dpi))

    def page(self) -> "Axes":
        """A new page of the current file, to pass to a plot as ``ax=``."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        from scmamp.plots._figure import blank_axes

        device = self._devices[-1]
        if device.size is None:
            ax = blank_axes()
        else:
            ax = FigureCanvasAgg(Figure(device.size)).figure.add_axes((0.02, 0.02, 0.96, 0.96))
        device.pages.append(ax.figure)
        return ax

    def add(self, ax: "Axes | None") -> None:
        """Put a finished plot on a new page, as printing a ggplot does. None is no plot."""
        from scmamp.plots._figure import release

        self.last = ax
        if ax is None:
            return
        release(ax)
        if ax.figure not in self._devices[-1].pages:
            self._devices[-1].pages.append(ax.figure)

    def save(
        self, ax: "Axes | None", file: File, width: float, height: float, dpi: float = 300
    ) -> None:
        """Write one plot to a file of its own, as ``ggsave`` does."""
        self.open(file, width, height, dpi)
        self.add(ax)
        self.close()

    def close(self) -> None:
        """Write the current file, as ``dev.off`` does."""
        device = self._devices.pop() if len(self._devices) > 1 else self._devices[0]
        if device.pages:
            _write(device)

    def close_all(self) -> None:
        """Write every file that is still open."""
        for _ in list(self._devices):
            self.close()


def _write(device: _Device) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    from scmamp.plots._backends import backend_for

    device.path.parent.mkdir(parents=True, exist_ok=True)
    for figure in device.pages if device.size else ():
        figure.set_size_inches(device.size)
    kind, content = device.path.suffix[1:].lower() or "pdf", io.BytesIO()
    if kind == "pdf" and len(device.pages) > 1:
        with PdfPages(content) as pages:
            for figure in device.pages:
                pages.savefig(figure)
        write_whole(device.path, content.getvalue())
        return
    for number, figure in enumerate(device.pages, 1):  # As in R, %d in the name is the page.
        counter = re.search(r"%\d*d", device.path.name)
        name = device.path.name.replace(counter[0], counter[0] % number) if counter else None
        content = io.BytesIO()
        figure.savefig(content, format=kind, dpi=device.dpi, backend=backend_for(kind))
        write_whole(device.path.with_name(name or device.path.name), content.getvalue())

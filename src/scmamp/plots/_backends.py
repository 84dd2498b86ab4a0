"""matplotlib's vector backends, with settings of our own that the rest of the process never sees.

Those backends read the type of font from the global ``rcParams`` while they write. Changing it,
even for a moment, would spoil a file that another thread is saving. So each backend's module is
loaded a second time, and that copy finds our settings in front of the user's.
"""

import importlib.util
import sys
import threading
from collections import ChainMap
from collections.abc import Callable
from types import ModuleType
from typing import Any, cast

import matplotlib

_BACKEND_OF_FORMAT = {"pdf": "pdf", "ps": "ps", "eps": "ps", "svg": "svg"}
#: Type 42 is TrueType. The salt gives the parts of an SVG file the same names in every run.
_SETTINGS: dict[str, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.hashsalt": "scmamp"}
#: A file places each glyph itself, so it has no use for these tables of a font. Cutting them down
#: to the glyphs in use would take half the time of saving.
_LAYOUT_TABLES = ["GDEF", "GPOS", "GSUB", "MATH", "kern"]
_loading = threading.RLock()


class _Overlay:
    """Stands for a module, with some of its names replaced."""

    def __init__(self, module: ModuleType, **replaced: Any) -> None:
        vars(self).update(replaced, _module=module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)


def backend_for(file_format: str) -> str | None:
    """The ``backend=`` of ``savefig`` for a format, or None where matplotlib's own will do."""
    if file_format not in _BACKEND_OF_FORMAT:
        return None
    backend = _copy_of(f"backend_{_BACKEND_OF_FORMAT[file_format]}", _use_our_settings)
    return f"module://{backend.__name__}"


def _copy_of(name: str, adapt: Callable[[dict[str, Any]], None]) -> ModuleType:
    """A module of ``matplotlib.backends``, loaded again once, with its globals adapted."""
    original, copy = f"matplotlib.backends.{name}", f"matplotlib.backends.{name}_for_scmamp"
    with _loading:
        if copy in sys.modules:
            return sys.modules[copy]
        found = importlib.util.find_spec(original)
        spec = found and importlib.util.spec_from_file_location(copy, found.origin)
        if spec is None or spec.loader is None:
            raise ImportError(f"This matplotlib has no module {original}.")
        module = sys.modules[copy] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
            adapt(vars(module))
        except BaseException:
            del sys.modules[copy]
            raise
        return module


def _use_our_settings(backend: dict[str, Any]) -> None:
    settings = ChainMap(_SETTINGS, cast(dict[str, Any], matplotlib.rcParams))
    backend["mpl"] = _Overlay(matplotlib, rcParams=settings)
    if "_backend_pdf_ps" in backend:
        backend["_backend_pdf_ps"] = _copy_of("_backend_pdf_ps", _drop_layout_tables)


def _drop_layout_tables(font_helpers: dict[str, Any]) -> None:
    def load_font(*arguments: Any, **options: Any) -> Any:
        font = subset.load_font(*arguments, **options)
        for table in _LAYOUT_TABLES:
            if table in font:
                del font[table]
        return font

    subset: Any = font_helpers.get("subset")
    font_helpers["subset"] = _Overlay(subset, load_font=load_font)

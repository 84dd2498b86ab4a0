"""matplotlib's vector backends, with settings of our own that the rest of the process never sees.

Those backends read the type of font from the global ``rcParams`` while they write. Changing it,
even for a moment, would spoil a file that another thread is saving. So each backend's module is
loaded a second time, and that copy finds our settings in front of the user's.
"""

import importlib.util
import sys
import threading
from collections import ChainMap
from typing import Any, cast

import matplotlib

_BACKEND_OF_FORMAT = {"pdf": "pdf", "ps": "ps", "eps": "ps", "svg": "svg"}
#: Type 42 is TrueType. The salt gives the parts of an SVG file the same names in every run.
_SETTINGS: dict[str, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.hashsalt": "scmamp"}
_loading = threading.Lock()


class _MatplotlibWithOurSettings:
    """Stands for the module ``matplotlib`` in a copy of a backend."""

    def __init__(self) -> None:
        self.rcParams = ChainMap(_SETTINGS, cast(dict[str, Any], matplotlib.rcParams))

    def __getattr__(self, name: str) -> Any:
        return getattr(matplotlib, name)


def backend_for(file_format: str) -> str | None:
    """The ``backend=`` of ``savefig`` for a format, or None where matplotlib's own will do."""
    if file_format not in _BACKEND_OF_FORMAT:
        return None
    original = f"matplotlib.backends.backend_{_BACKEND_OF_FORMAT[file_format]}"
    copy = f"{original}_for_scmamp"
    with _loading:
        if copy not in sys.modules:
            _load_again(original, copy)
    return f"module://{copy}"


def _load_again(original: str, copy: str) -> None:
    found = importlib.util.find_spec(original)
    spec = found and importlib.util.spec_from_file_location(copy, found.origin)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[copy] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[copy]
        raise
    vars(module)["mpl"] = _MatplotlibWithOurSettings()

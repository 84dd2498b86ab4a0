"""Programs and pickles written against a release keep working.

promises.json lists what is promised. To add to it, run ``python tests/test_promises.py``.
"""

import dataclasses
import importlib
import inspect
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

import scmamp
from scmamp._core.results import Result

PROMISES = Path(__file__).with_name("promises.json")
SOLE_IMPORTER = {"rpy2": "bridge", "cmdstanpy": "bayes", "matplotlib": "plots"}


def describe(parameter, position):
    positional = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
    default = getattr(parameter.default, "__name__", repr(parameter.default))
    given = "" if parameter.default is parameter.empty else f"={default}"
    return f"{position if positional else '*'}:{parameter.name}{given}"


def surface():
    """Each public function's parameters, and the fields of each class that a pickle can name."""
    found = {}
    for module in (scmamp, scmamp.pmcmrplus, scmamp.rstats, scmamp.bridge):
        for name in module.__all__:
            item = getattr(module, name)
            parameters = inspect.signature(item).parameters if inspect.isfunction(item) else {}
            described = [describe(p, i) for i, p in enumerate(parameters.values())]
            found[f"{module.__name__}.{name}"] = described
    for info in pkgutil.walk_packages(scmamp.__path__, "scmamp."):
        if not info.name.endswith("__main__"):
            importlib.import_module(info.name)
    classes = [Result]
    for cls in classes:
        classes += cls.__subclasses__()
        if dataclasses.is_dataclass(cls):
            fields = [f"{i}:{field.name}" for i, field in enumerate(dataclasses.fields(cls))]
            found[f"{cls.__module__}.{cls.__qualname__}"] = fields
    return found


def test_nothing_promised_has_changed():
    now, promised = surface(), json.loads(PROMISES.read_text(encoding="utf-8"))
    assert [name for name in promised if name not in now] == []
    assert [(name, p) for name in promised for p in promised[name] if p not in now[name]] == []
    assert now == promised, "something new is public: python tests/test_promises.py"


@pytest.mark.parametrize(
    ("source", "unloaded"),
    [
        ("import scmamp.cli", ["numpy"]),
        (
            "from scmamp import bHierarchicalTest, compare, postHocTest, readTable; "
            "from scmamp.pmcmrplus import friedmanTest; from scmamp.bridge import verify",
            [*SOLE_IMPORTER, "scipy.stats", "openpyxl", "rdata"],
        ),
    ],
)
def test_heavy_modules_load_on_first_use(source, unloaded):
    check = f"{source}; import sys; print([name for name in {unloaded} if name in sys.modules])"
    done = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"


if __name__ == "__main__":
    lines = [
        f"{json.dumps(name)}: {json.dumps(parts)}" for name, parts in sorted(surface().items())
    ]
    PROMISES.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

"""Values that R computed and the script cannot, which hold only while their inputs do."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scmamp._core.results import Result
from scmamp.bridge._values import RValue
from scmamp.rbase._reading import File
from scmamp.rbase._values import from_r

#: Digits beyond these differ between computers, so they do not count as a change.
_DIGITS = 12


class Frozen:
    """The values in a port's ``frozen.json``."""

    def __init__(self, file: File) -> None:
        self._entries = json.loads(Path(file).read_bytes())["values"]
        self._uses: Counter[tuple[str, str]] = Counter()

    def value(self, line: str, *inputs: Any) -> Any:
        """What R computed at `line`. The script stops unless `inputs` are what they were then."""
        entry, key = self._entries[line], digest(inputs)
        stored = entry["by_inputs"].get(key)
        if stored is None:
            why = "what it is computed from has changed"
            why = why if entry["by_inputs"] else "R did not run it when the study was ported"
            raise SystemExit(f"{line} needs porting by hand, since {why}:\n    {entry['code']}")
        self._uses[line, key] += 1
        return from_r(RValue.from_json(stored[(self._uses[line, key] - 1) % len(stored)]))

    def stand_in(self, *inputs: Any) -> str:
        """Stands for an object that only R can hold, such as a model. It changes with `inputs`."""
        return digest(inputs)


def digest(inputs: Any, digits: int = _DIGITS) -> str:
    return hashlib.sha256(json.dumps(_essence(inputs, digits)).encode()).hexdigest()[:32]


def _essence(value: Any, digits: int) -> Any:
    if isinstance(value, Path):
        files = sorted(value.rglob("*")) if value.is_dir() else [value]
        return [[f.name, hashlib.sha256(f.read_bytes()).hexdigest()] for f in files if f.is_file()]
    if isinstance(value, Result):
        value = {name: value[name] for name in value._r_fields() if name != "data.name"}
    if isinstance(value, Mapping):
        return [[str(key), _essence(item, digits)] for key, item in value.items()]
    if isinstance(value, pd.DataFrame):
        return [[str(name), _essence(column, digits)] for name, column in value.items()]
    if isinstance(value, pd.Series):
        levels = list(value.cat.categories) if value.dtype == "category" else []
        return _essence([list(value.index), value.tolist(), levels], digits)
    if isinstance(value, list | tuple | range | np.ndarray | pd.Index):
        return [_essence(item, digits) for item in value]
    if isinstance(value, str) or value is None:
        return value
    if pd.api.types.is_scalar(value):
        return "NA" if pd.isna(value) else f"{float(value):.{digits}g}"
    return type(value).__name__

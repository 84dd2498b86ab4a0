"""The study's data as files: each once, and as CSV where it reads back exactly."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scmamp._port.translate.literals import CannotPort, Names, call_source, dtype_literal, literal
from scmamp._port.translate.references import fingerprint
from scmamp.bridge._convert import encode
from scmamp.bridge._fingerprint import path_hash


@dataclass(frozen=True)
class Input:
    """A file or folder under ``inputs``, and the statement that loads it into `variable`."""

    variable: str
    file: str
    statement: str


class Inputs:
    """The inputs so far. Each is loaded into `namespace` by the statement that the script has."""

    def __init__(self, folder: Path, names: Names, namespace: dict[str, Any]) -> None:
        self._folder, self._names, self._namespace = folder, names, namespace
        self._known: dict[str, Input] = {}
        folder.mkdir()

    def of_value(self, value: Any, wish: str) -> Input:
        try:
            key = fingerprint(encode(value, matrix=_needs_matrix(value) or None, exact=True))
        except (TypeError, ValueError) as error:
            raise CannotPort(f"cannot be written exactly ({error})") from None
        if key not in self._known:
            name = self._names.new(wish, "data")
            self._known[key] = self._as_csv(value, name, key) or self._as_code(value, name, key)
        return self._known[key]

    def of_path(self, path: Path) -> Input:
        """A copy of a file or folder that the study read."""
        key = path_hash(path)
        if key not in self._known:
            name = self._names.new(f"{path.stem}_{'folder' if path.is_dir() else 'file'}", "data")
            file = name + re.sub(r"[^A-Za-z0-9.]", "", path.suffix)
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, self._folder / file)
            self._known[key] = self._loaded(name, file, f"{name} = INPUTS / {literal(file)}")
        return self._known[key]

    def _as_csv(self, value: Any, name: str, key: str) -> Input | None:
        frame, finish = _as_frame(value, name)
        if frame is None or frame.empty or frame.index.nlevels > 1:
            return None
        file, labelled = f"{name}.csv", not frame.index.equals(pd.RangeIndex(len(frame)))
        frame.to_csv(self._folder / file, index=labelled, na_rep="NA", lineterminator="\n")
        options = {"index_col": "0"} if labelled else {}
        if types := ", ".join(_types(frame)):
            options["dtype"] = f"{{{types}}}"
        statement = call_source(f"{name} = read", [literal(file)], options) + finish
        try:
            return self._if_exact(self._loaded(name, file, statement), key)
        except (ValueError, TypeError, KeyError):
            return None

    def _as_code(self, value: Any, name: str, key: str) -> Input:
        file = f"{name}.py"
        code = f"import numpy as np\nimport pandas as pd\n\nvalue = {literal(value)}\n"
        (self._folder / file).write_text(code, encoding="utf-8")
        statement = f'{name} = runpy.run_path(str(INPUTS / {literal(file)}))["value"]'
        if found := self._if_exact(self._loaded(name, file, statement), key):
            return found
        raise CannotPort("cannot be written exactly")

    def _loaded(self, name: str, file: str, statement: str) -> Input:
        exec(statement, self._namespace)
        return Input(name, file, statement)

    def _if_exact(self, found: Input, key: str) -> Input | None:
        loaded = self._namespace[found.variable]
        return (
            found
            if fingerprint(encode(loaded, matrix=_needs_matrix(loaded) or None, exact=True)) == key
            else None
        )


def _needs_matrix(value: Any) -> bool:
    """Whether only a matrix of R's can have the row labels of `value`."""
    if not isinstance(value, pd.DataFrame):
        return False
    return value.index.nlevels > 1 or not value.index.is_unique


def _as_frame(value: Any, name: str) -> tuple[pd.DataFrame | None, str]:
    """`value` as a table, and the source that turns the table back."""
    if isinstance(value, pd.DataFrame):
        return value, ""
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return pd.DataFrame(value).rename(columns=lambda j: f"V{j + 1}"), ".to_numpy()"
    if isinstance(value, dict | list) or np.ndim(value) != 1:
        return None, ""
    return pd.Series(value).to_frame(name), f"[{literal(name)}]"


def _types(frame: pd.DataFrame) -> Iterable[str]:
    """The entries of ``dtype=``: text must not be read as numbers, nor factors as text."""
    if frame.index.inferred_type == "string":
        yield "0: str"
    for label, column in frame.items():
        is_text = pd.api.types.infer_dtype(column) == "string"
        if kind := "str" if is_text else dtype_literal(column.dtype):
            yield f"{literal(label)}: {kind}"

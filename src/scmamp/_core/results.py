"""What every result can do: be indexed as in R, print, show in a notebook and become JSON."""

import html
import math
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, ClassVar, Generic, TypeVar, cast, dataclass_transform

import numpy as np
import pandas as pd

from scmamp._alerts import listing
from scmamp._core import printing
from scmamp._rlang.numbers import format_number, format_numbers, format_p_value

_Class = TypeVar("_Class")
_Value = TypeVar("_Value")


def extra(*, default: Any = MISSING) -> Any:
    """Declare a field that R's result lacks. Such fields come after R's own.

    A field that an earlier release lacked needs a `default`, which that release's pickles get.
    """
    return field(default=default, metadata={"extra": True})


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field, extra))
def result(cls: type[_Class]) -> type[_Class]:
    """Make a `Result` subclass a frozen dataclass that keeps its printed form."""
    return dataclass(frozen=True, kw_only=True, repr=False, eq=False)(cls)


class Deferred(Generic[_Value]):
    """A field that may be given as a function without arguments, which its first reading calls."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, instance: object, value: Any) -> None:
        vars(instance)[self.name] = value

    def __get__(self, instance: object, owner: type) -> _Value:
        if instance is None:
            raise AttributeError(self.name)  # So that dataclasses see no default.
        stored = vars(instance)
        stored[self.name] = self._built(stored[self.name])
        return cast(_Value, stored[self.name])

    def _built(self, given: Any) -> Any:
        return given() if callable(given) else given


class NamedVector(Deferred[_Value]):
    """A field that is given as a dict of numbers, and becomes a Series when it is first read.

    Building a Series takes as long as a small test does.
    """

    def _built(self, given: Any) -> Any:
        return pd.Series(given, dtype=float) if isinstance(given, dict) else given


class Result:
    """The base of all results. Declare one with the `result` decorator."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def keys(self) -> list[str]:
        """The names of the fields: R's in R's order, then those that R lacks."""
        return [item.name for item in fields(self)]

    def __getitem__(self, key: str | int) -> Any:
        """A field by its name here or in R (``"p.value"``), or by 0-based position as in rpy2."""
        names = self.keys()
        name = key.replace(".", "_") if isinstance(key, str) else names[key]
        if name not in names:
            raise KeyError(f"{key!r} is not a field. The fields are {listing(names, 30)}.")
        return getattr(self, name)

    def __contains__(self, key: object) -> bool:
        names = self.keys()
        return isinstance(key, str) and key.replace(".", "_") in names

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, name) for name in self.keys())

    def __len__(self) -> int:
        return len(self.keys())

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain Python values, ready for ``json.dumps``.

        A Series becomes a dict, and a DataFrame a dict of ``index``, ``columns`` and ``data``.
        NaN becomes None and an infinity ``"Inf"`` or ``"-Inf"``. Functions are left out.
        """
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        return {name: to_plain(value) for name, value in values.items() if not callable(value)}

    def __repr__(self) -> str:
        parts = self._r_fields().items()
        return "\n".join(f"${name}\n{printing.format_value(value)}\n" for name, value in parts)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self).strip(chr(10)))}</pre>"

    def _r_fields(self) -> dict[str, Any]:
        """The fields that R's result has, under R's names."""
        own = (item.name for item in fields(self) if not item.metadata.get("extra"))
        return {name.replace("_", "."): getattr(self, name) for name in own}

    #: The class of R's own result.
    _r_class: ClassVar[tuple[str, ...]] = ()


class HTest(Result):
    """A test's result, which prints as R prints an ``htest``.

    R's tests order their fields differently, so each subclass declares its own. They all have
    `statistic`, `method`, `data_name` and the extra field `statistic_name`.
    """

    _r_class: ClassVar[tuple[str, ...]] = ("htest",)
    statistic: float
    method: str
    data_name: str
    statistic_name: str

    def __repr__(self) -> str:
        parts = [f"{self.statistic_name} = {format_number(self.statistic, 5)}"]
        parameters = getattr(self, "parameters", getattr(self, "parameter", None))
        if parameters is not None:
            parts += map("{} = {}".format, parameters.index, format_numbers(parameters, 5))
        if "p_value" in self:
            parts.append(f"p-value {format_p_value(self['p_value'])}")
        title = [line for part in self._titles() for line in printing.wrap(part.strip(), "\t")]
        body = [f"data:  {self.data_name}", *printing.wrap(", ".join(parts)), *self._details()]
        return "\n".join(["", *title, "", *body, ""])

    def _titles(self) -> tuple[str, ...]:
        return (self.method,)

    def _details(self) -> list[str]:
        """The lines under the p-value, such as the alternative hypothesis."""
        return []

    def _r_fields(self) -> dict[str, Any]:
        return super()._r_fields() | {"statistic": pd.Series({self.statistic_name: self.statistic})}


def to_plain(value: Any) -> Any:
    """`value` as lists, dicts, text and finite numbers."""
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, pd.DataFrame):
        return to_plain(value.to_dict("split"))
    if isinstance(value, pd.Series) and not value.index.is_unique:
        return to_plain({"index": list(value.index), "data": list(value)})
    if isinstance(value, pd.Series | Mapping):
        return {str(key): to_plain(item) for key, item in value.items() if not callable(item)}
    if isinstance(value, np.ndarray | np.generic):
        return to_plain(value.tolist())
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    if value is None or pd.isna(value):
        return None
    if isinstance(value, float) and math.isinf(value):
        return format_number(value)
    return value if isinstance(value, str | int | float) else str(value)

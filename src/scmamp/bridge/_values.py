"""R values held in plain Python, exactly, so that they can be stored and read without R."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

#: pandas' NaN stands for R's NA. R's own NaN is a NaN with these bits, so that it can go back.
R_NAN_BITS = np.uint64(0x7FF8_0000_004E_614E)


@dataclass(frozen=True)
class RValue:
    """An R vector or list with its attributes. None is NA.

    `type` is R's ``typeof``. A type that holds no data, such as a closure, has no values.
    """

    type: str
    values: list[Any] = field(default_factory=list)
    attributes: dict[str, "RValue"] = field(default_factory=dict)
    #: For a type without data, the object itself in the running R session, if it was kept.
    handle: Any = field(default=None, compare=False, repr=False)

    def attribute(self, name: str) -> list[Any]:
        """The values of an attribute; none if it is not set."""
        return self.attributes[name].values if name in self.attributes else []

    def with_attributes(self, attributes: dict[str, "RValue"]) -> "RValue":
        """The value with further attributes. As in R, NULL sets none."""
        given = {name: value for name, value in attributes.items() if value is not NULL}
        return RValue(self.type, self.values, self.attributes | given)

    def to_json(self) -> dict[str, Any]:
        """A form that JSON holds to the last bit."""
        values = self.values
        if self.type == "list":
            values = [item.to_json() for item in values]
        elif self.type == "double":
            values = [v if v is None or math.isfinite(v) else str(v) for v in values]
        attributes = {name: value.to_json() for name, value in self.attributes.items()}
        return {self.type: values} | ({"attributes": attributes} if attributes else {})

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "RValue":
        """The inverse of `to_json`."""
        kind, values = next(item for item in stored.items() if item[0] != "attributes")
        if kind == "list":
            values = [cls.from_json(item) for item in values]
        elif kind == "double":
            values = [None if v is None else float(v) for v in values]
        attributes = stored.get("attributes", {})
        return cls(kind, values, {name: cls.from_json(v) for name, v in attributes.items()})


@dataclass(frozen=True)
class RCode:
    """An argument that R evaluates from source, such as the name of a function."""

    source: str


class FromR:
    """An object that came from R, and goes back as it came."""

    def _r_value(self) -> RValue:
        raise NotImplementedError


NULL = RValue("NULL")


def strings(values: Iterable[object]) -> RValue:
    """A character vector, with truth values as R spells them."""
    texts = [str(v).upper() if isinstance(v, bool | np.bool_) else str(v) for v in values]
    return RValue("character", texts)

"""What R's values at one place in a study were like."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

#: R's types, each of which can hold the ones before it.
_TYPES = ("", "logical", "integer", "double", "factor", "character")
#: R's scmamp gives plain lists where we give results. These fields tell them.
_RESULT_FIELDS = {"corrected.pval", "posterior.probabilities", "posterior.weights"}


@dataclass(frozen=True)
class Shape:
    """The kind of a value, and what a translation needs to know of it.

    `kind` is scalar, vector, matrix, array, frame, list, result, function, formula, plot or null.
    It is other for what only R can hold, and unknown where nothing tells.
    """

    kind: str
    type: str = ""
    classes: tuple[str, ...] = ()
    #: The length, or the rows and columns. None where it varies or is not known.
    size: tuple[int | None, ...] = (None, None)
    #: Whether the values, or the rows, have names.
    named: bool = False
    #: The name of a single value.
    label: str | None = None
    has_column_names: bool = False
    gaps: bool = False
    negative: bool = False
    #: Whether R's locale orders the text otherwise than its character codes do.
    locale_order: bool = False
    nullable: bool = False
    #: The columns that dplyr groups the rows by.
    groups: tuple[str, ...] = ()
    #: The columns or items, by name. Items without a name are merged under the empty one.
    fields: Mapping[str, "Shape"] = field(default_factory=dict)

    @property
    def is_table(self) -> bool:
        return self.kind in ("matrix", "frame")

    @property
    def is_atomic(self) -> bool:
        return self.kind in ("scalar", "vector")

    @property
    def is_text(self) -> bool:
        return self.type in ("character", "factor")

    @property
    def is_tidy(self) -> bool:
        """Whether this is a tibble or a data.table, which keeps no row names and stays a table."""
        return "tbl_df" in self.classes or "data.table" in self.classes

    @property
    def item(self) -> "Shape":
        """One item of a list, one column of a frame, or one value of anything else."""
        if self.kind in ("list", "result", "frame"):
            return merged(self.fields.values()) or UNKNOWN
        return Shape("scalar", "character" if self.is_text else self.type, gaps=self.gaps)

    @property
    def cell_type(self) -> str:
        return self.item.type if self.kind == "frame" else self.type


UNKNOWN, NULL = Shape("unknown"), Shape("null")
FRAME = Shape("frame", has_column_names=True)
#: What a mirrored function passes to one of the study's: a NumPy array.
ARRAY = Shape("vector", "double", classes=("ndarray",))


def from_record(record: dict[str, Any]) -> Shape | None:
    """The shape that the tracer described; None for the result of a call that R could not make."""
    classes = tuple(record.get("classes", ()))
    if "unmade" in classes:
        return None
    fields: dict[str, Shape] = {}
    for name, described in record.get("fields", ()):
        shape = from_record(described) or UNKNOWN
        if record["kind"] == "frame" and shape.kind == "scalar":
            shape = replace(shape, kind="vector")
        fields[name or ""] = _both(fields[name], shape) if name in fields else shape
    size, groups = (*record.get("size", ()), None, None)[:2], tuple(record.get("groups", ()))
    shape = replace(Shape(**record), classes=classes, fields=fields, groups=groups, size=size)
    is_result = shape.kind == "list" and (classes or _RESULT_FIELDS & fields.keys())
    return replace(shape, kind="result") if is_result else shape


def merged(shapes: Iterable[Shape]) -> Shape | None:
    """One shape that holds for all of them."""
    found = list(shapes)
    return functools.reduce(_both, found) if found else None


def wider_type(*types: str) -> str:
    return max(types, key=_TYPES.index, default="")


def _both(first: Shape, second: Shape) -> Shape:
    if "null" in (first.kind, second.kind):
        return replace(second if first.kind == "null" else first, nullable=True)
    kinds = {first.kind, second.kind}
    kind = first.kind if len(kinds) == 1 else "other"
    if kinds in ({"scalar", "vector"}, {"matrix", "frame"}):
        kind = "vector" if "vector" in kinds else "frame"
    shared = {n: _both(s, second.fields[n]) for n, s in first.fields.items() if n in second.fields}
    flags = ("named", "has_column_names", "gaps", "negative", "locale_order", "nullable")
    either: dict[str, Any] = {name: getattr(first, name) or getattr(second, name) for name in flags}
    return Shape(
        kind,
        wider_type(first.type, second.type),
        first.classes or second.classes,
        tuple(a if a == b else None for a, b in zip(first.size, second.size, strict=True)),
        label=first.label if first.label == second.label else None,
        groups=first.groups,
        fields={**first.fields, **second.fields, **shared},
        **either,
    )

"""R's .RData and .rds files, read without R."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from scmamp._alerts import listing
from scmamp._core.inputs import default_names
from scmamp._options import option
from scmamp.tables.read._raw import MAX_CELLS, Format, RawTable, SeveralTables, Unreadable
from scmamp.tables.read.formats._in_memory import cells_of

_START = re.compile(rb"RD[XAB][23]\r?\n|[XB]\n\0|A\r?\n[23]\r?\n\d{6}\r?\n")


def is_r_file(data: bytes) -> bool:
    return _START.match(data) is not None


def read_r_file(data: bytes, form: Format) -> RawTable:
    content = _parse(data, form)
    objects = content if isinstance(content, dict) else {"the object": content}
    frames = {str(name): _as_frame(value) for name, value in objects.items()}
    tables = {name: frame for name, frame in frames.items() if frame is not None}
    if not tables:
        raise Unreadable("It holds no data frame or matrix.")
    if form.sheet is None and len(tables) > 1:
        raise SeveralTables(list(tables), [frame.size for frame in tables.values()])
    if form.sheet is not None and form.sheet not in tables:
        raise Unreadable(f"Its tables are {listing(tables)}. Choose one with {option('sheet')}.")
    frame = tables[form.sheet or next(iter(tables))]
    if frame.empty:
        raise Unreadable("Its table is empty.")
    names = [str(name) for name in frame.columns]
    columns = [cells_of(column) for _, column in frame.items()]
    labelled = not any(frame.index.equals(pd.RangeIndex(i, i + len(frame))) for i in (0, 1))
    if labelled:
        names, columns = ["", *names], [cells_of(frame.index.to_series()), *columns]
    return RawTable(names, columns, range(1, len(frame) + 1), "row", row_names=labelled)


def _parse(data: bytes, form: Format) -> Any:
    from rdata import conversion, parser

    def bounded(expand: Any) -> Any:
        def checked(state: Any) -> Any:
            if state.value[0] > MAX_CELLS:  # R stores 1:1e9 in a few bytes.
                raise Unreadable(f"It holds a vector beyond the limit of {MAX_CELLS:,} cells.")
            return expand(state)

        return checked

    expanders = {
        name: bounded(expand) if name.startswith(b"compact") else expand
        for name, expand in parser.DEFAULT_ALTREP_MAP.items()
    }
    try:
        extension = ".rda" if data.startswith(b"RD") else ".rds"
        parsed = parser.parse_data(data, altrep_constructor_dict=expanders, extension=extension)
        classes = _Classes(conversion.DEFAULT_CLASS_MAP)
        classes.update(Date=_times("D"), POSIXct=_times("s"))

        def convert(node: Any) -> Any:
            part = replace(parsed, object=node)
            return conversion.convert(part, classes, default_encoding=form.encoding or "utf-8")

        if extension == ".rds":
            return convert(parsed.object)
        return {  # A workspace also holds functions and models, which rdata may fail on.
            convert(name): convert(value)
            for name, value in _pairs(parsed.object)
            if {"dim", "row.names"} & {convert(tag) for tag, _ in _pairs(value.attributes)}
        }
    except Unreadable:
        raise
    except Exception as error:  # A damaged file fails anywhere inside rdata.
        raise Unreadable(
            f"It is truncated or corrupt, or holds objects that only R can read ({error!r}). "
            "If R loads it, save the table alone, with saveRDS()."
        ) from error


class _Classes(dict[Any, Any]):
    """How to build each R class. rdata would warn of others, such as tibbles, that add nothing."""

    def get(self, name: Any, default: Any = None) -> Any:
        return super().get(name, self._as_base_class)

    def _as_base_class(self, value: Any, attributes: Any) -> Any:
        known = [self[name] for name in attributes["class"] if name in self]
        return known[0](value, attributes) if known else value


def _pairs(node: Any) -> Iterator[tuple[Any, Any]]:
    """The tags and values of one of R's linked lists."""
    while node is not None and node.tag is not None:
        yield node.tag, node.value[0]
        node = node.value[1]


def _times(unit: Literal["D", "s"]) -> Any:
    """Dates as text. R stores them as numbers, which would pass for results."""
    return lambda counts, _: pd.to_datetime(list(counts), unit=unit).astype(str).to_numpy(object)


def _as_frame(value: Any) -> pd.DataFrame | None:
    if isinstance(value, pd.DataFrame):
        return value
    if getattr(value, "ndim", 0) != 2:
        return None
    frame = pd.DataFrame(value.to_pandas() if hasattr(value, "to_pandas") else value)  # A matrix.
    if frame.columns.dtype.kind == "i":
        frame.columns = pd.Index(default_names(frame.shape[1]))
    return frame

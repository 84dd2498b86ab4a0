"""Files whose columns carry their types: Parquet, Feather, JSON and ARFF."""

import io
import json
import re
from typing import Any

import pandas as pd

from scmamp._alerts import listing, quote, warn
from scmamp._core.inputs import default_names
from scmamp.tables.read._numbers import resembles_number
from scmamp.tables.read._raw import FAILURE, MISSING, RawTable, Unreadable
from scmamp.tables.read.formats._in_memory import check_cells, from_table

PARQUET, FEATHER = b"PAR1", b"ARROW1"
_JSON = re.compile(r'\s*(\[\s*[\[{]|\{\s*")')
_ARFF = re.compile(r"(\s|%.*\n)*+@relation\s", re.IGNORECASE)


def read_arrow(data: bytes, limit: int) -> RawTable:
    """A Parquet or Feather file that holds at most `limit` bytes once it is unpacked."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise ImportError(
            'Parquet and Feather files need pyarrow. Run `pip install "pyscmamp[parquet]"`.'
        ) from None
    try:
        if data.startswith(PARQUET):
            file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
            check_cells(file.metadata.num_rows * file.metadata.num_columns)
            schema, batches = file.schema_arrow, file.iter_batches()
        else:
            file = pyarrow.ipc.open_file(io.BytesIO(data))
            schema, batches = file.schema, map(file.get_batch, range(file.num_record_batches))
        kept, size = [], 0
        for batch in batches:
            kept.append(batch)
            size += batch.nbytes
            if size > limit:
                raise Unreadable(
                    f"It holds more than the limit of {limit // 10**6} MB, once unpacked."
                )
        return from_table(pyarrow.Table.from_batches(kept, schema).to_pandas())
    except (pyarrow.ArrowException, OSError) as error:
        raise Unreadable(f"It is truncated or corrupt ({error}).") from None


def is_json(text: str) -> bool:
    return _JSON.match(text) is not None


def read_json(text: str) -> RawTable:
    """Records, in a list or one on each line; or columns, as pandas writes them."""
    decoder, values, end = json.JSONDecoder(), [], 0
    start = re.compile(r"\S")
    try:
        while found := start.search(text, end):
            value, end = decoder.raw_decode(text, found.start())
            values.append(value)
        frame = _json_frame(values if len(values) > 1 else values[0])
    except (json.JSONDecodeError, RecursionError) as error:
        raise Unreadable(f"It is truncated or corrupt JSON ({error}).") from None
    except Unreadable:
        raise
    except (ValueError, TypeError):
        raise Unreadable(
            "It is JSON, but holds neither a list of records nor columns of equal length."
        ) from None
    return from_table(frame)


def _json_frame(value: Any) -> pd.DataFrame:
    if isinstance(value, list):
        if all(isinstance(record, dict) for record in value):
            return pd.json_normalize(value)
        frame = pd.DataFrame(value)
        return frame.set_axis(default_names(frame.shape[1]), axis=1)
    if {"columns", "data"} <= value.keys():
        return pd.DataFrame(value["data"], value.get("index"), value["columns"])
    lists = [item for item in value.values() if isinstance(item, list)]
    if len(lists) == 1:  # The records, beside details of the experiment.
        return _json_frame(lists[0])
    records = [key for key, item in value.items() if _is_list_of_records(item)]
    if records and len(lists) < len(value):
        longest = max(records, key=lambda key: len(value[key]))
        alike = [key for key in records if value[key][0].keys() == value[longest][0].keys()]
        if len(alike) > 1:
            raise Unreadable(
                f"It has several lists of the same records: {listing(alike)}. Save them as one "
                "list, with a field that tells them apart."
            )
        warn(f"Read only the longest list of records, {quote(longest)}.")
        return _json_frame(value[longest])
    frame = pd.DataFrame(value)
    if _are_records(list(value.values())):
        frame = pd.json_normalize(list(value.values())).set_axis(list(value))
    numbered = frame.index.tolist() == list(map(str, range(len(frame))))
    return frame.reset_index(drop=True) if numbered else frame


def _is_list_of_records(item: Any) -> bool:
    return isinstance(item, list) and bool(item) and all(isinstance(each, dict) for each in item)


def _are_records(items: list[Any]) -> bool:
    """Whether mappings hold further mappings, or numbers beside a label, as no columns would."""
    if not all(isinstance(item, dict) for item in items):
        return False
    if all(any(isinstance(cell, dict) for cell in item.values()) for item in items):
        return True
    have_numbers = all(any(isinstance(c, int | float) for c in item.values()) for item in items)
    return have_numbers and any(all(_is_label(item.get(key)) for item in items) for key in items[0])


def _is_label(cell: Any) -> bool:
    """Whether a cell is text that stands for no result, not even for a missing one."""
    if not isinstance(cell, str):
        return False
    return not (cell.lower() in MISSING or resembles_number(cell) or FAILURE.fullmatch(cell))


def is_arff(text: str) -> bool:
    return _ARFF.match(text) is not None


def read_arff(text: str) -> RawTable:
    import arff

    try:
        content = arff.loads(text)
    except (arff.ArffException, ValueError) as error:
        raise Unreadable(f"It is truncated or corrupt ARFF ({error}).") from None
    names = [name for name, _ in content["attributes"]]
    return from_table(pd.DataFrame(content["data"], columns=names))

"""Files whose columns carry their types: Parquet, Feather, JSON and ARFF."""

import io
import json
import re
from typing import Any

import pandas as pd

from scmamp._alerts import quote, warn
from scmamp._core.inputs import default_names
from scmamp.tables.read._raw import RawTable, Unreadable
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
        warn(f"Read only the longest list of records, {quote(longest)}.")
        return _json_frame(value[longest])
    frame = pd.DataFrame(value)
    if all(_is_record(item) for item in value.values()):
        frame = pd.json_normalize(list(value.values())).set_axis(list(value))
    numbered = frame.index.tolist() == list(map(str, range(len(frame))))
    return frame.reset_index(drop=True) if numbered else frame


def _is_list_of_records(item: Any) -> bool:
    return isinstance(item, list) and bool(item) and all(isinstance(each, dict) for each in item)


def _is_record(item: Any) -> bool:
    """Whether a mapping holds numbers beside text or further mappings, as no column would."""
    kinds = {type(cell) for cell in item.values()} if isinstance(item, dict) else set()
    return dict in kinds or (str in kinds and not kinds.isdisjoint((int, float)))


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

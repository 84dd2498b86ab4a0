"""A laid-out table as one table of problems by algorithms for each of its metrics."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from scmamp._core.grouping import combined, first_rows
from scmamp._core.types import Floats, Ints
from scmamp._options import option
from scmamp.tables.read._keys import Key, read_key
from scmamp.tables.read._layout import Layout
from scmamp.tables.read._metric_names import shared_metric
from scmamp.tables.read._numbers import read_numbers
from scmamp.tables.read._raw import codes_of, count_distinct
from scmamp.tables.read._request import Request
from scmamp.tables.read._reshape import from_long, from_wide, numbered_runs


@dataclass(frozen=True, eq=False)
class Part:
    """The results in one metric, or in a metric of each problem's own."""

    layout: Layout
    request: Request
    metric: str | None

    @cached_property
    def problems(self) -> Key:
        """Without a column for them, the rows are the problems, or the folds of a single one."""
        layout, rows = self.layout, len(self.layout.raw.places)
        if layout.problem:
            return read_key(layout.raw, layout.problem)
        if layout.fold or layout.is_long:
            return Key(np.zeros(rows, dtype=np.intp), pd.Index(["all"], name="problem"))
        return Key(np.arange(rows), pd.RangeIndex(rows))

    @cached_property
    def algorithms(self) -> Key:
        """The algorithm of each row of a long table."""
        return read_key(self.layout.raw, self.layout.algorithm)

    @cached_property
    def cells(self) -> Ints:
        """A code that the rows of one mean share."""
        if not self.layout.is_long:
            return self.problems.codes
        return self.problems.codes * len(self.algorithms.labels) + self.algorithms.codes

    @cached_property
    def values(self) -> dict[str, Floats]:
        """The columns of results, by name."""
        layout = self.layout
        advice = ""
        if layout.raw.unit == "line" and not layout.is_long:
            advice = f"If the line is part of the header, pass {option('skip')}."
        numbers = read_numbers(layout.raw, layout.value, self.request.form, advice)
        return dict(zip(layout.names(layout.value), numbers, strict=True))

    @property
    def repeated(self) -> str | None:
        """What becomes of rows with the same labels. With None they are an error."""
        request, layout = self.request, self.layout
        if request.repeated is not None:
            return request.repeated
        if not layout.is_long and request.problem is None and "problem" in layout.raw.roles:
            return "keep"  # A frame's index may repeat.
        only_grouped = bool(layout.group) and layout.problem == layout.group
        named = layout.is_long or request.problem is not None or only_grouped
        return "mean" if named and not layout.fold and not request.transpose else None

    @cached_property
    def _pivot(self) -> tuple[pd.DataFrame, Ints]:
        folds = [read_key(self.layout.raw, self.layout.fold)] if self.layout.fold else []
        return self._reshaped([self.problems, *folds], self.repeated)

    @property
    def table(self) -> pd.DataFrame:
        """The table, with a row for each problem, or for each of its runs if they are kept."""
        return self._pivot[0]

    @property
    def counts(self) -> Ints:
        """The number of results behind each cell of `table`."""
        return self._pivot[1]

    def runs(self) -> pd.DataFrame | None:
        """A row for each run of each problem, even if `table` averages them."""
        if self.table.index.nlevels > 1:
            return self.table
        if self.counts.max() < 2:
            return None
        return self._reshaped([self.problems, numbered_runs(self.cells)], None)[0]

    @cached_property
    def metrics(self) -> "pd.Series[str] | None":
        """The metric of each problem, if they differ."""
        return None if self.metric else self._of_each_problem(self.layout.metric)

    @property
    def groups(self) -> "pd.Series[str] | None":
        return self._of_each_problem(self.layout.group)

    def _of_each_problem(self, columns: list[int]) -> "pd.Series[str] | None":
        """The label that some columns give to each problem."""
        if not columns:
            return None
        key = read_key(self.layout.raw, columns)
        labels = key.labels[key.codes[first_rows(self.problems.codes)]]
        return pd.Series(list(map(str, labels)), self.problems.labels, name=labels.name)

    def _reshaped(self, keys: list[Key], repeated: str | None) -> tuple[pd.DataFrame, Ints]:
        if not self.layout.is_long:
            return from_wide(self.layout.raw, keys, self.values, repeated)
        (values,) = self.values.values()
        table, counts = from_long(self.layout.raw, keys, self.algorithms, values, repeated)
        wanted = [name for name in self.request.names("algorithms") if name in table.columns]
        order = table.columns.get_indexer(pd.Index(wanted))
        return (table[wanted], counts[:, order]) if wanted else (table, counts)


def split_by_metric(layout: Layout, request: Request) -> Iterator[Part]:
    raw = layout.raw
    if layout.group and not _determines(layout, layout.problem, layout.group):
        extra = [j for j in layout.group if j not in layout.problem]
        layout = replace(layout, problem=[*layout.problem, *extra])
    if layout.metric:
        metrics = read_key(raw, layout.metric)
        rows_are_problems = not (layout.problem or layout.fold)
        if len(metrics.labels) > 1 and (
            rows_are_problems or _determines(layout, layout.problem, layout.metric)
        ):
            yield Part(layout, request, None)
            return
        for code, name in enumerate(metrics.labels):
            rows = raw.take(np.flatnonzero(metrics.codes == code))
            yield Part(replace(layout, raw=rows), request, str(name))
    elif layout.is_long:
        for j in layout.value:
            yield Part(replace(layout, value=[j]), request, raw.names[j] or raw.metric)
    else:
        yield Part(layout, request, raw.metric or shared_metric(layout.names(layout.value)))


def _determines(layout: Layout, labels: list[int], others: list[int]) -> bool:
    """Whether rows that agree in the columns `labels` also agree in `others`."""
    if not labels:
        return False
    codes = [codes_of(layout.raw.columns[j]) for j in (*labels, *others)]
    return count_distinct(combined(codes)) == count_distinct(combined(codes[: len(labels)]))

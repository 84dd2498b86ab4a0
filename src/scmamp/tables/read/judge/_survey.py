"""The columns of a table by what they hold, whatever roles they were given."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scmamp._core.grouping import combined
from scmamp._core.types import Ints
from scmamp.tables.read import _names as names
from scmamp.tables.read._choice import is_counter, is_text
from scmamp.tables.read._layout import free_columns, given_roles
from scmamp.tables.read._numbers import resembles_number
from scmamp.tables.read._raw import RawTable, codes_of, count_distinct
from scmamp.tables.read._request import Request
from scmamp.tables.read.judge._metrics import holds_metrics


@dataclass(frozen=True, eq=False)
class Survey:
    """Each property is a list of the positions of the columns of one kind."""

    raw: RawTable
    request: Request

    @cached_property
    def given(self) -> dict[str, list[int]]:
        return given_roles(self.raw, self.request)

    @cached_property
    def usable(self) -> list[int]:
        """All but the columns that are excluded, give the metric or group, or number the rows."""
        raw, fixed = self.raw, {role: self.given[role] for role in ("metric", "group_by")}
        by_format = [j for columns in raw.roles.values() for j in columns]
        found = dict.fromkeys([*by_format, *free_columns(raw, fixed, self.request)])
        return [j for j in found if raw.names[j] or not is_counter(raw.columns[j], gaps=True)]

    @cached_property
    def text(self) -> list[int]:
        return [j for j in self.usable if is_text(self.raw.columns[j], self.request.form)]

    @cached_property
    def metrics(self) -> list[int]:
        return [j for j in self.text if holds_metrics(self.raw, j, self.request)][:1]

    @cached_property
    def runs(self) -> list[int]:
        named = [j for j in self.usable if names.names_runs(self.raw.names[j])]
        return [j for j in named if self.count(j) > 1]

    @cached_property
    def problems(self) -> list[int]:
        """The columns whose name or labels say that they are problems, those with text first."""
        named = [j for j in self.usable if names.names_problems(self.raw.names[j])]
        named = named or [j for j in self.text if names.are_problems(self.raw.sample(j))]
        return sorted(named, key=lambda j: j not in self.text)

    @cached_property
    def algorithms(self) -> list[int]:
        """Numbers under a name such as ``Our method`` are results, so only text counts."""
        return [j for j in self.text if names.names_algorithms(self.raw.names[j])]

    @cached_property
    def labels(self) -> list[int]:
        """The columns that could name problems or algorithms, the likeliest first."""
        full = [j for j in self.text if "" not in self.raw.sample(j)]
        found = dict.fromkeys([*self.problems, *self.algorithms, *full])
        return [j for j in found if j not in self.metrics + self.runs]

    @cached_property
    def descriptions(self) -> list[int]:
        """The columns of numbers that are settings or ids."""
        numbers = [j for j in self.usable if j not in self.text + self.labels + self.runs]
        return [j for j in numbers if self._is_named_setting(j) or self._is_balanced(j)]

    def _is_named_setting(self, column: int) -> bool:
        name = self.raw.names[column]
        if not (names.names_property(name) or names.names_ids(name)):
            return False
        return self.is_whole(column) or self.count(column) <= len(self.raw.places) / 3

    def _is_balanced(self, column: int) -> bool:
        """Whether each number comes equally often with each label, as no result's would."""
        if not self.labels or not 1 < self.count(column) <= len(self.raw.places) / 6:
            return False
        sizes = np.bincount(combined([self._codes[self.labels[0]], self._codes[column]]))
        is_complete = len(sizes) == self.count(self.labels[0]) * self.count(column)
        return is_complete and bool(sizes.min() == sizes.max())

    @cached_property
    def results(self) -> list[int]:
        taken = self.text + self.labels + self.runs + self.descriptions
        return [j for j in self.usable if j not in taken and self.share_of_numbers(j) > 0]

    def count(self, *columns: int) -> int:
        """The number of distinct combinations of the labels in some columns."""
        return count_distinct(combined([self._codes[j] for j in columns])) if columns else 1

    def splits(self, column: int, known: list[int]) -> bool:
        """Whether a column tells apart any rows that the `known` columns do not."""
        return self.count(*known, column) > self.count(*known)

    def crossed(self, first: int, second: int) -> bool:
        """Whether the labels of each column come with most of the other's, or with several."""
        a, b, pairs = self.count(first), self.count(second), self.count(first, second)
        return pairs > max(a * b / 2, a, b) or pairs >= 2 * max(a, b)

    def is_fixed_by_problem(self, column: int) -> bool:
        """Whether a column is the same in all rows of each problem, as the problem's size is."""
        return bool(self.problems) and not self.splits(column, self.problems[:1])

    def is_whole(self, column: int) -> bool:
        return "".join(self.raw.sample(column)).isdigit()

    def share_of_commonest(self, column: int) -> float:
        """The share that the most frequent number has among a column's numbers."""
        numbers = Counter(filter(resembles_number, self.raw.sample(column)))
        return max(numbers.values()) / numbers.total()

    def share_of_numbers(self, column: int) -> float:
        sample = self.raw.sample(column)
        return sum(map(resembles_number, sample)) / len(sample)

    @cached_property
    def _codes(self) -> list[Ints]:
        return [codes_of(cells) for cells in self.raw.columns]

"""The columns of a table by what they hold, whatever roles they were given."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from scmamp._core.grouping import combined
from scmamp._core.types import Ints
from scmamp.tables.read import _names as names
from scmamp.tables.read._choice import is_counter, is_text
from scmamp.tables.read._layout import free_columns, given_roles
from scmamp.tables.read._numbers import resembles_number
from scmamp.tables.read._raw import FOOT, RawTable, codes_of, count_distinct, holds_floats, texts_of
from scmamp.tables.read._request import Request
from scmamp.tables.read.judge import _famous as famous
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
        titled = [j for j in self.usable if names.words(self.raw.names[j]) != ("name",)]
        named = [j for j in titled if names.names_problems(self.raw.names[j])]
        named = named or [j for j in self.text if names.are_problems(self.raw.sample(j))]
        named = named or [j for j in self.text if famous.are_problems(self.labels_in(j))]
        return sorted(named, key=lambda j: j not in self.text)

    @cached_property
    def algorithms(self) -> list[int]:
        """Numbers under a name such as ``Our method`` are results, unless they repeat as ids."""
        named = [j for j in self.usable if names.names_algorithms(self.raw.names[j])]
        named = [j for j in named if j in self.text or self._numbers_algorithms(j)]
        return [j for j in named if self._is_full(j) and not names.names_pick(self.raw.names[j])]

    @cached_property
    def labels(self) -> list[int]:
        """The columns that could name problems or algorithms, the likeliest first."""
        full = [j for j in self.text if self._is_full(j)]
        found = dict.fromkeys([*self.problems, *self.algorithms, *full])
        return [j for j in found if j not in self.metrics + self.runs]

    @cached_property
    def descriptions(self) -> list[int]:
        """The columns of numbers that are settings or ids."""
        numbers = [j for j in self.usable if j not in self.text + self.labels + self.runs]
        signs = (self._is_named_setting, self._is_balanced, self._completes_labels)
        return [j for j in numbers if any(sign(j) for sign in signs)]

    def _numbers_algorithms(self, column: int) -> bool:
        is_bare = names.words(self.raw.names[column])[1:] in ((), ("id",))
        return is_bare and self.is_whole(column) and self.count(column) <= len(self.raw.places) / 3

    def _is_full(self, column: int) -> bool:
        """Whether a column has a label in every row, but perhaps those of a footer."""
        above_foot = max(len(self.raw.places) - FOOT, 2)
        return "" not in texts_of(self.raw.columns[column][: min(above_foot, 500)])

    def _completes_labels(self, column: int) -> bool:
        """Whether a few numbers tell apart the rows that share a label, as no result's would."""
        rows = len(self.raw.places)
        repeating = [j for j in self.labels[:1] if self.count(j) <= rows / 3]
        is_few = bool(repeating) and self.count(column) <= rows / 4
        return is_few and self.count(*repeating, column) == rows

    def _is_named_setting(self, column: int) -> bool:
        name = self.raw.names[column]
        if not (names.names_property(name) or names.names_ids(name)):
            return False
        return self.is_whole(column) or self.count(column) <= len(self.raw.places) / 3

    def _is_balanced(self, column: int) -> bool:
        """Whether each number comes equally often with each label, as no result's would."""
        if not self.labels or not 1 < self.count(column) <= len(self.raw.places) / 2:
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

    def labels_in(self, column: int) -> list[str]:
        """The distinct labels in a sample of a column."""
        return list(dict.fromkeys(self.raw.sample(column)))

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

    def repeats_evenly(self, columns: list[int]) -> bool:
        """Whether all labels come equally often, and at least three times."""
        sizes = np.bincount(combined([self._codes[j] for j in columns]))
        return bool(sizes.min() == sizes.max() > 2)

    def typical(self, column: int) -> float:
        """The median size of a column's plain numbers, or NaN if it has none."""
        return float(self._numbers(column).dropna().abs().median())

    def share_of_ties(self, column: int, problem: list[int]) -> float:
        """The share of a column's numbers that nearly equal another of the same problem."""
        numbers = self._numbers(column)
        problems = combined([self._codes[j][: len(numbers)] for j in problem])
        rounded = pd.DataFrame({"of": problems, "number": numbers.map("{:.4g}".format)})
        return float(rounded[numbers.notna()].duplicated(keep=False).mean())

    def _numbers(self, column: int) -> "pd.Series[float]":
        texts = pd.Series(texts_of(self.raw.columns[column][:5000]))
        return pd.to_numeric(texts, errors="coerce")

    def is_whole(self, column: int) -> bool:
        return "".join(self.raw.sample(column)).isdigit()

    def share_of_commonest(self, column: int) -> float:
        """The share that the most frequent number has among a column's numbers."""
        numbers = Counter(filter(resembles_number, self.raw.sample(column)))
        return max(numbers.values(), default=1) / max(numbers.total(), 1)

    def share_of_numbers(self, column: int) -> float:
        if holds_floats(cells := self.raw.columns[column]):
            return float((~np.isnan(cells)).mean())
        sample = self.raw.sample(column)
        return sum(map(resembles_number, sample)) / len(sample)

    @cached_property
    def _codes(self) -> list[Ints]:
        return [codes_of(cells) for cells in self.raw.columns]

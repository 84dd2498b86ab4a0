"""The options that say which columns and rows of a table mean what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeAlias, TypedDict

import pandas as pd

from scmamp._core.arguments import as_flag, choose
from scmamp._core.columns import as_list
from scmamp._core.types import Columns
from scmamp.tables.read._raw import Format, Remedy

Condition: TypeAlias = str | Callable[[pd.DataFrame], Any]
Missing: TypeAlias = Literal["drop", "worst"]
Repeated: TypeAlias = Literal["mean", "keep"]


class ResultOptions(TypedDict, total=False):
    """The keywords with which `compare` reads a table."""

    problem: Columns | None
    algorithm: Columns | None
    value: Columns | None
    fold: Columns | None
    algorithms: Columns | None
    repeated: Repeated | None
    transpose: bool
    runs_in_columns: bool
    where: Condition | None
    exclude: Columns | None
    missing: Missing
    metric: Columns | None
    group_by: Columns | None
    minimize: str | Sequence[str] | None
    sep: str | None
    decimal: Literal[".", ","] | None
    encoding: str | None
    skip: int | None
    header: bool
    na: str | Sequence[str]
    percent: Literal["number", "fraction"] | None
    sheet: str | None
    fill: bool
    first_number: bool


@dataclass(frozen=True)
class Request:
    """All that a caller has said about a table. `readTable` and `compare` describe the options."""

    problem: Columns | None = None
    algorithm: Columns | None = None
    value: Columns | None = None
    fold: Columns | None = None
    algorithms: Columns | None = None
    repeated: Repeated | None = None
    transpose: bool = False
    runs_in_columns: bool = False
    where: Condition | None = None
    exclude: Columns | None = None
    missing: Missing | None = None
    decreasing: bool = True
    metric: Columns | None = None
    group_by: Columns | None = None
    minimize: str | Sequence[str] | None = None
    form: Format = field(default_factory=Format)
    #: The caller analyses the table, and so has `metric`, `group_by` and `minimize` to offer.
    for_analysis: bool = False

    def __post_init__(self) -> None:
        as_flag(self.transpose, "transpose")
        as_flag(self.runs_in_columns, "runs_in_columns")
        as_flag(self.decreasing, "decreasing")
        if self.repeated is not None:
            choose(self.repeated, ("mean", "keep"), "repeated")
        if self.missing is not None:
            choose(self.missing, ("drop", "worst"), "missing")

    def names(self, option: str) -> list[str]:
        """The names that an option lists, as text."""
        given = getattr(self, option)
        return [] if given is None else [str(name) for name in as_list(given)]

    def mentions(self, column: str) -> bool:
        """Whether an option names a column."""
        roles = ("problem", "algorithm", "value", "fold", "metric", "group_by")
        is_listed = any(column in self.names(each) for each in (*roles, "algorithms", "exclude"))
        return is_listed or (isinstance(self.where, str) and column in self.where)

    def excluding(self, names: Sequence[object]) -> Remedy:
        """The remedy that leaves out `names` as well."""
        return {"exclude": [*self.names("exclude"), *map(str, names)]}

    def changes(self, remedy: Remedy) -> Remedy:
        """The part of a remedy that has not been given already."""
        known = vars(self) | vars(self.form)
        return {name: value for name, value in remedy.items() if repr(value) != repr(known[name])}

    def with_options(self, options: Remedy) -> "Request":
        of_format = {entry.name for entry in fields(Format)}
        form = replace(self.form, **{k: v for k, v in options.items() if k in of_format})
        return replace(self, form=form, **{k: v for k, v in options.items() if k not in of_format})

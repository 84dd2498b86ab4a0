"""Results whose fields R chooses and orders test by test, and how they print."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import pandas as pd

from scmamp._core import printing
from scmamp._core.results import HTest, NamedVector, Result, extra, result, to_plain
from scmamp._rlang.numbers import format_number, format_numbers

_RELATIONS = {"two.sided": "not equal to", "greater": "greater than", "less": "less than"}


@result
class VariableFieldsResult(Result):
    """A result that has some of its class's fields, in an order of its own. The rest are None."""

    _order: tuple[str, ...]
    #: R splits some titles into several strings.
    _method_parts: tuple[str, ...]
    method: str
    data_name: str

    @classmethod
    def _of(cls, **given: Any) -> Self:
        """A result with the given fields in the given order. `method` can be several strings."""
        parts = (given["method"],) if isinstance(given["method"], str) else given["method"]
        values: dict[str, Any] = dict.fromkeys(cls.__dataclass_fields__) | given
        order = tuple(name for name in given if name[0] != "_")
        values |= {"method": "".join(parts), "_method_parts": parts, "_order": order}
        return cls(**values)

    def keys(self) -> list[str]:
        return list(self._order)

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, name) for name in self._order)

    def __len__(self) -> int:
        return len(self._order)

    def to_dict(self) -> dict[str, Any]:
        return {name: to_plain(getattr(self, name)) for name in self._order}

    def _r_fields(self) -> dict[str, Any]:
        own = super()._r_fields() | {"method": list(self._method_parts)}
        names = (name.replace("_", ".") for name in self._order)
        return {name: own[name] for name in names if name in own}


@result
class HTestResult(VariableFieldsResult, HTest):
    """R's ``htest``. A field that R's result lacks for this test is None.

    Attributes
    ----------
    statistic : float
        The test statistic, which R calls `statistic_name`.
    parameter : Series
        The degrees of freedom, or other parameters of the null distribution.
    p_value : float
    conf_int : tuple of float
        A confidence interval for the quantity that is tested.
    estimate : Series
        That quantity, or the quantities that make it up, in the data.
    null_value : Series
        Its value under the null hypothesis.
    stderr : float
        The standard error in a t statistic.
    alternative : str
        The alternative hypothesis.
    method, data_name : str
        The name of the test, and what the data were called.
    conf_level : float
        The level that `conf_int` reaches. R keeps it as an attribute of the interval.
    statistic_name : str
        R keeps it as the name of the statistic.
    """

    statistic: float
    parameter: NamedVector["pd.Series[float] | None"] = NamedVector()
    p_value: float
    conf_int: tuple[float, float] | None
    estimate: NamedVector["pd.Series[float] | None"] = NamedVector()
    null_value: NamedVector["pd.Series[float] | None"] = NamedVector()
    stderr: float | None
    alternative: str | None
    conf_level: float | None = extra()
    statistic_name: str = extra()
    #: R 4.6 prints the level of an interval to 3 digits.
    _level_digits: int | None = extra(default=None)

    def _titles(self) -> tuple[str, ...]:
        return self._method_parts

    def _details(self) -> list[str]:
        lines = []
        if self.alternative is not None:
            claim = self.alternative
            if self.null_value is not None:
                value = format_number(self.null_value.iloc[0])
                claim = f"true {self.null_value.index[0]} is {_RELATIONS[claim]} {value}"
            lines.append(f"alternative hypothesis: {claim}")
        if self.conf_int is not None and self.conf_level is not None:
            ends = [text.replace("NA", "NaN") for text in format_numbers(self.conf_int)]
            width = max(map(len, ends))
            level = format_number(100 * self.conf_level, self._level_digits or 7)
            lines.append(f"{level} percent confidence interval:")
            lines.append("".join(f" {end:>{width}}" for end in ends))
        if self.estimate is not None:
            lines += ["sample estimates:", printing.format_series(self.estimate)]
        return lines


def omnibus_result(
    method: str | tuple[str, ...],
    data_name: str,
    name: str,
    test: tuple[float, float],
    parameter: dict[str, float],
    order: Iterable[str] = ("statistic", "parameter", "p_value", "method", "data_name"),
) -> HTestResult:
    """The result of a test of all groups at once, from its statistic and p-value."""
    values = {
        "statistic": test[0],
        "p_value": test[1],
        "parameter": parameter,
        "method": method,
        "data_name": data_name,
    }
    return HTestResult._of(**{field: values[field] for field in order}, statistic_name=name)

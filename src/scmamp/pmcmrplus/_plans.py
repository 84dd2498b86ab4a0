"""What every test does before and after its statistic: check the call, and build the result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from scmamp._core.arguments import choose, choose_adjustment, ignore
from scmamp._core.types import ALTERNATIVES, Column, Floats, TableLike
from scmamp._designs.designs import Blocks, Cells, Samples
from scmamp._designs.families import Family
from scmamp._designs.forms import read_blocks, read_cells, read_samples
from scmamp._designs.formulas import FormulaOptions
from scmamp._differences.pmcmrplus import LIST_OPTIONS
from scmamp._kernels.adjust import P_ADJUST_METHODS, PAdjustMethod
from scmamp.pmcmrplus._result import PMCMR

SingleStepMethod: TypeAlias = Literal["single-step"] | PAdjustMethod
OneSided: TypeAlias = Literal["greater", "less"]
ONE_SIDED = ("greater", "less")

#: Scripts pass these to tests that lack them, and R lets them vanish.
_HARMLESS = ("alpha", "alternative", "dist", "method", "p_adj", "p_adjust", "p_adjust_method")
_Design = TypeVar("_Design", Blocks, Samples, Cells)
_Simple = TypeVar("_Simple", Blocks, Samples)


class AdjustOptions(FormulaOptions, total=False):
    """The short names by which R's scripts pass ``p.adjust.method``."""

    p_adjust: str
    p_adj: str


@dataclass(frozen=True, eq=False)
class Plan(Generic[_Design]):
    """The data of a post-hoc test, its comparisons and its checked options."""

    design: _Design
    family: Family
    alternative: str
    method: str

    @property
    def k(self) -> int:
        return len(self.design.levels)

    def report(
        self,
        title: str | tuple[str, ...],
        statistic: Floats,
        p: Floats,
        order: str,
        *,
        leading: str = "method data_name p_value statistic p_adjust_method",
        labels: Family | None = None,
        kind: type[PMCMR] = PMCMR,
        **values: Any,
    ) -> PMCMR:
        """The result. R's fields are the `leading` ones, and then those that `order` lists.

        R's matrices take their names from `labels`, where it does not use those of the groups.
        A NaN statistic marks a pair with neither difference nor spread: it becomes 0, with p = 1.
        """
        undefined = np.isnan(statistic)
        p = np.where(undefined, 1.0, p)
        statistic = np.where(undefined, 0.0, statistic) + 0.0
        p_value, shown = (labels or self.family).triangles(p, statistic)
        p_matrix = self.family.square(p)
        if self.alternative != "two.sided":  # The plots must know, even without the result.
            p_value.attrs["alternative"] = p_matrix.attrs["alternative"] = self.alternative
        known = {
            "method": title,
            "data_name": self.design.data_name,
            "p_value": p_value,
            "statistic": shown,
            "p_adjust_method": self.method,
            "alternative": self.alternative,
            "model": self.design.model,
        } | values
        fields = {name: known[name] for name in f"{leading} {order}".split()}
        return kind._of(**fields, p_matrix=p_matrix)


class Call:
    """A call of the test named `function`. The first of its `methods` is its default."""

    def __init__(
        self,
        function: str,
        data: TableLike | None,
        options: Mapping[str, object],
        *,
        alternative: str = "two.sided",
        alternatives: tuple[str, ...] = ALTERNATIVES,
        method: str | None = None,
        methods: tuple[str, ...] = P_ADJUST_METHODS,
    ) -> None:
        self.function, self.data, self.options = function, data, dict(options)
        self.alternative = choose(alternative, alternatives, "alternative", partial=True)
        self.method = "none" if method is None else choose_adjustment(method, methods, self.options)

    def blocks(self, y: Any, groups: Any, blocks: Any) -> Blocks:
        design = read_blocks(y, groups, blocks, self.data, self.options)
        ignore(self.function, self.options, _HARMLESS)
        return design

    def cells(self, y: Any, groups: Any, blocks: Any) -> Cells:
        design = read_cells(y, groups, blocks, self.data, self.options)
        ignore(self.function, self.options, _HARMLESS)
        return design

    def samples(self, x: Any, g: Any) -> Samples:
        samples = read_samples(x, g, self.data, self.options)
        ignore(self.function, self.options, _HARMLESS)
        return samples.observed()

    def all_pairs(self, design: _Simple) -> Plan[_Simple]:
        return Plan(design, design.all_pairs(), self.alternative, self.method)

    def against(self, design: _Simple, control: Column | None) -> Plan[_Simple]:
        design = design.with_control_first(control)
        return Plan(design, Family.many_to_one(design.levels), self.alternative, self.method)

    def doses(self, design: _Design) -> Plan[_Design]:
        """Comparisons of rising doses with the control, which comes first."""
        design.groups.check_order("the order of the doses")
        family = Family.many_to_one(design.levels)
        return Plan(design, family, self.alternative, self.method)

    def block_pairs(self, y: Any, groups: Any, blocks: Any) -> Plan[Blocks]:
        return self.all_pairs(self.blocks(y, groups, blocks).complete())

    def block_control(self, y: Any, groups: Any, blocks: Any, control: Any) -> Plan[Blocks]:
        return self.against(self.blocks(y, groups, blocks).complete(), control)

    def sample_pairs(self, x: Any, g: Any) -> Plan[Samples]:
        return self.all_pairs(self.samples(x, g))

    def sample_control(self, x: Any, g: Any, control: Column | None) -> Plan[Samples]:
        return self.against(self.samples(x, g), control)


def single_step_call(
    function: str,
    data: TableLike | None,
    options: Mapping[str, object],
    method: str,
    alternative: str = "two.sided",
) -> Call:
    """A call of a test whose default adjustment is its single-step form."""
    methods = ("single-step", *P_ADJUST_METHODS)
    return Call(function, data, options, alternative=alternative, method=method, methods=methods)


def note_list_options(samples: Samples, *, as_r_assumes: bool) -> None:
    """Given a list of samples, R replaces the options of some tests with fixed ones."""
    if samples.form == "table" and not as_r_assumes:
        LIST_OPTIONS.note()

"""The arguments that PMCMRplus's tests share."""

from typing import Any, Literal, TypeAlias

from scmamp._core.arguments import choose, choose_adjustment, ignore
from scmamp._core.types import ALTERNATIVES, Alternative, Floats, TableLike
from scmamp._designs.designs import Blocks, Samples
from scmamp._designs.forms import read_blocks, read_samples
from scmamp._differences.pmcmrplus import LIST_OPTIONS
from scmamp._kernels.adjust import P_ADJUST_METHODS, PAdjustMethod
from scmamp._kernels.independent import Groups

SingleStepMethod: TypeAlias = Literal["single-step"] | PAdjustMethod

#: Scripts pass these to tests that lack them, and R lets them vanish.
_HARMLESS = ("alpha", "alternative", "dist", "method", "p_adj", "p_adjust", "p_adjust_method")


def blocks_for(
    function: str, y: Any, groups: Any, blocks: Any, data: TableLike | None, options: dict[str, Any]
) -> Blocks:
    design = read_blocks(y, groups, blocks, data, options)
    ignore(function, options, _HARMLESS)
    return design


def samples_for(
    function: str, x: Any, g: Any, data: TableLike | None, options: dict[str, Any]
) -> Samples:
    samples = read_samples(x, g, data, options)
    ignore(function, options, _HARMLESS)
    return samples.observed()


def adjustment(value: str, options: dict[str, Any], *, single_step: bool = False) -> str:
    methods = ("single-step", *P_ADJUST_METHODS) if single_step else P_ADJUST_METHODS
    return choose_adjustment(value, methods, options)


def direction(value: str) -> Alternative:
    return choose(value, ALTERNATIVES, "alternative", partial=True)


def note_list_options(samples: Samples, *, as_r_assumes: bool) -> None:
    """Given a list of samples, R replaces the options of some tests with fixed ones."""
    if samples.form == "table" and not as_r_assumes:
        LIST_OPTIONS.note()


def replicated(groups: Groups) -> Groups:
    """The groups, if they can give an estimate of the variance within them."""
    pooled_df(groups.sizes)
    return groups


def pooled_df(sizes: Floats) -> int:
    """The degrees of freedom of the variance within groups, which must have some."""
    df = int(sizes.sum()) - len(sizes)
    if df == 0:
        raise ValueError(
            "This test estimates the variance within groups, but every group has only one value. "
            "Pass repeated runs."
        )
    return df

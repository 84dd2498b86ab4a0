"""The functions of PMCMRplus: their designs, and how closely each agrees with R."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from scmamp import pmcmrplus as pm
from scmamp._core.results import Result
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors._declarations import Declaration, Design, Purpose, declare
from scmamp.bridge._mirrors._designs import is_list_of_samples
from scmamp.bridge._mirrors._range import ptukey_tolerance
from scmamp.pmcmrplus import PMCMR

#: The lines that R shows for ``{call}``, messages included, with plain quotation marks.
SHOWN = """gsub("[\\u2018\\u2019]", "'", utils::capture.output(withCallingHandlers(
  invisible({call}),
  message = function(m) { cat(conditionMessage(m)); invokeRestart("muffleMessage") })))"""

_FROM_ONE = "R subtracts from 1, which loses small p-values."
_CLOSED = {
    "statistic": Tolerance(absolute=1e-10, reason="A difference of equal means is rounding noise.")
}
_QUADE = _CLOSED | {
    "model": Tolerance(unchecked=True, reason="R's model repeats the whole table for each group.")
}


def shown(result: Result, arguments: Arguments) -> list[str]:
    """The counterpart of `SHOWN`."""
    return str(result).replace("\u2018", "'").replace("\u2019", "'").split("\n")


def _from_one(result: PMCMR, arguments: Arguments) -> Tolerances:
    """For p-values that R takes as 1 minus a probability, and may multiply by the pairs."""
    noise = 1e-15 * len(result.p_matrix.columns) ** 2
    return _CLOSED | {"p.value": Tolerance(absolute=noise, reason=_FROM_ONE)}


def _wallace(result: Any, arguments: Arguments) -> Tolerances:
    beta = {"p.value": Tolerance(absolute=1e-15, reason=_FROM_ONE)}
    return _CLOSED | (beta if "U" in result.parameter else {})


def _range(result: PMCMR, *df: float) -> Tolerances:
    return _CLOSED | {"p.value": ptukey_tolerance(len(result.p_matrix), *df)}


def _rank_range(result: PMCMR, arguments: Arguments) -> Tolerances:
    """For a test whose single-step form is a studentized range, on the df that it reports."""
    if result.p_adjust_method != "single-step":
        return _CLOSED
    if result.dist != "q":
        return _from_one(result, arguments)
    return _range(result, math.inf if result.parameter is None else result.parameter["df"])


def _pooled_range(result: Any, arguments: Arguments) -> Tolerances:
    return _range(result, len(result.model) - len(result.p_matrix))


def _welch_range(result: Any, arguments: Arguments) -> Tolerances:
    sizes = result.model["g"].value_counts()
    return _range(result, int(sizes.min()) - 1, 2 * int(sizes.max()))


def _dunnett(result: PMCMR, arguments: Arguments, doubled: bool = False) -> Tolerances:
    """For a test whose single-step form R leaves to mvtnorm. It is exact up to three groups."""
    k = len(result.p_matrix.columns)
    if result.p_adjust_method != "single-step":
        return _CLOSED
    if k <= 3:
        return _from_one(result, arguments)
    # With more groups R runs out of points, and itself reports errors of up to 0.0025.
    error = 1e-3 if k <= 20 else 3e-3
    reason = f"R integrates with random points, to an absolute error of {error}."
    factor = 2 if doubled and result.alternative == "two.sided" else 1
    return _CLOSED | {"p.value": Tolerance(absolute=factor * error, reason=reason, sampled=True)}


def _numbered(result: Any, arguments: Arguments) -> Any:
    """R numbers the samples of a list, whatever their names."""
    if not isinstance(result, PMCMR) or not is_list_of_samples(arguments):
        return result
    fields = result._r_fields()
    numbers = {name: str(number) for number, name in enumerate(result.p_matrix, 1)}
    for name in ("p.value", "statistic"):
        fields[name] = fields[name].rename(index=numbers, columns=numbers)
    fields["model"] = fields["model"].assign(g=fields["model"]["g"].cat.rename_categories(numbers))
    return fields


def _with_durbin_model(result: PMCMR, arguments: Arguments) -> Any:
    """R lists the values block by block, and numbers the rows and columns of a matrix."""
    fields = result._r_fields()
    model = fields["model"].sort_values(["b", "g"]).set_axis(["x", "groups", "blocks"], axis=1)
    if result.data_name == "y":
        model = model.assign(**{c: (model[c].cat.codes + 1).astype(str) for c in model.columns[1:]})
    return fields | {"model": model.set_axis(pd.RangeIndex(1, len(model) + 1))}


def _tidy_columns(table: pd.DataFrame, arguments: Arguments) -> Any:
    table = table.astype({"group1": str, "group2": str})
    return {str(name).replace("_", "."): column for name, column in table.items()}


def _test(
    design: Design,
    function: Callable[..., Any],
    purpose: Purpose,
    tolerances: Any = _CLOSED,
    **fields: Any,
) -> Declaration:
    if design.is_independent:
        fields = {"view": _numbered, "has_formula": True, "numbers_lists": True} | fields
    return declare(function, "PMCMRplus", design, purpose, tolerances, **fields)


_blocks, _incomplete = partial(_test, Design.BLOCKS), partial(_test, Design.INCOMPLETE_BLOCKS)
_ranks, _normal = partial(_test, Design.RANKED_SAMPLES), partial(_test, Design.NORMAL_SAMPLES)
_of_result = partial(declare, design=Design.OTHER, purpose=Purpose.OTHER)
_OMNIBUS, _PAIRS, _CONTROL = Purpose.OMNIBUS, Purpose.ALL_PAIRS, Purpose.CONTROL
_LOADED = 'loadNamespace("PMCMRplus"); '

DECLARED = [
    _blocks(pm.friedmanTest, _OMNIBUS),
    _blocks(pm.pageTest, Purpose.TREND),
    _blocks(pm.frdAllPairsNemenyiTest, _PAIRS, _rank_range, has_formula=True),
    _blocks(
        pm.posthoc_friedman_nemenyi_test,
        _PAIRS,
        _rank_range,
        has_formula=True,
        twin="frdAllPairsNemenyiTest",
    ),
    _blocks(pm.frdAllPairsConoverTest, _PAIRS, _rank_range),
    _blocks(pm.frdAllPairsSiegelTest, _PAIRS),
    _blocks(pm.frdAllPairsMillerTest, _PAIRS),
    _blocks(pm.frdAllPairsExactTest, _PAIRS),
    _blocks(pm.quadeAllPairsTest, _PAIRS, _QUADE),
    _blocks(pm.frdManyOneDemsarTest, _CONTROL),
    _blocks(pm.frdManyOneExactTest, _CONTROL),
    _blocks(pm.frdManyOneNemenyiTest, _CONTROL, _dunnett),
    _incomplete(pm.durbinTest, _OMNIBUS),
    _incomplete(pm.skillingsMackTest, _OMNIBUS),
    _incomplete(pm.durbinAllPairsTest, _PAIRS, view=_with_durbin_model),
    _ranks(pm.kruskalTest, _OMNIBUS, _wallace),
    _ranks(pm.vanWaerdenTest, _OMNIBUS),
    _ranks(pm.kwAllPairsNemenyiTest, _PAIRS, _rank_range),
    _ranks(pm.kwAllPairsDunnTest, _PAIRS),
    _ranks(pm.kwAllPairsConoverTest, _PAIRS, _rank_range),
    _ranks(pm.dscfAllPairsTest, _PAIRS, _rank_range),
    _ranks(pm.vanWaerdenAllPairsTest, _PAIRS, _rank_range),
    _ranks(pm.kwManyOneDunnTest, _CONTROL, _dunnett),
    _ranks(pm.kwManyOneConoverTest, _CONTROL, _dunnett),
    _ranks(pm.kwManyOneNdwTest, _CONTROL, _dunnett),
    _ranks(pm.manyOneUTest, _CONTROL, _dunnett),
    _ranks(pm.vanWaerdenManyOneTest, _CONTROL, _dunnett),
    _normal(pm.tukeyTest, _PAIRS, _pooled_range),
    _normal(pm.gamesHowellTest, _PAIRS, _welch_range),
    _normal(pm.scheffeTest, _PAIRS),
    _normal(pm.lsdTest, _PAIRS),
    _normal(pm.tamhaneT2Test, _PAIRS, _from_one),
    _normal(pm.dunnettTest, _CONTROL, partial(_dunnett, doubled=True)),
    _of_result(pm.summary, "base", r_template=_LOADED + SHOWN, view=shown, needs=("PMCMRplus",)),
    _of_result(pm.summaryGroup, "PMCMRplus", r_template=SHOWN, view=shown),
    _of_result(pm.toTidy, "PMCMRplus", r_template="as.list({call})", view=_tidy_columns),
]
MIRRORS = [declared.mirror for declared in DECLARED]

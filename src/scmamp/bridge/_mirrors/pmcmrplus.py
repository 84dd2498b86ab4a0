"""The functions of PMCMRplus: their designs, and how closely each agrees with R."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from scmamp import pmcmrplus as pm
from scmamp._alerts import collecting
from scmamp._core.arguments import as_seed
from scmamp._core.columns import column_position
from scmamp._core.results import Result
from scmamp.bridge._mirrors import Arguments, Mirror, RCall
from scmamp.bridge._mirrors import _pmcmr_tolerances as within
from scmamp.bridge._mirrors._declarations import Declaration, Design, Purpose, declare
from scmamp.bridge._mirrors._designs import CellsMirror, Inputs, SamplesMirror, is_list_of_samples
from scmamp.pmcmrplus import PMCMR
from scmamp.pmcmrplus.old._result import OldPMCMR

#: The lines that R shows for ``{call}``, messages included, with plain quotation marks.
SHOWN = """gsub("[\\u2018\\u2019]", "'", utils::capture.output(withCallingHandlers(
  invisible({call}),
  message = function(m) { cat(conditionMessage(m)); invokeRestart("muffleMessage") })))"""


def shown(result: Result, arguments: Arguments) -> list[str]:
    """The counterpart of `SHOWN`."""
    return str(result).replace("\u2018", "'").replace("\u2019", "'").split("\n")


def numbered(result: Any, arguments: Arguments) -> Any:
    """R numbers the samples of a list, whatever their names."""
    if not isinstance(result, PMCMR) or not is_list_of_samples(arguments):
        return result
    fields = result._r_fields()
    numbers = {name: str(number) for number, name in enumerate(result.p_matrix, 1)}
    for name in ("p.value", "statistic"):
        fields[name] = fields[name].rename(index=numbers, columns=numbers)
    if (model := fields.get("model")) is not None:
        fields["model"] = model.assign(g=model["g"].cat.rename_categories(numbers))
    return fields


def _numbered_counts(result: Any, arguments: Arguments) -> Any:
    """`numbered` for the tables of the median test."""
    fields = result._r_fields()
    if is_list_of_samples(arguments):
        for name in ("observed", "expected", "residuals", "stdres"):
            fields[name] = fields[name].set_axis(range(1, len(fields[name]) + 1))
    return fields


def _as_chen(result: PMCMR, arguments: Arguments) -> Any:
    """R's model has negated values for "less", and with blocks another order and names."""
    fields = result._r_fields()
    model = fields["model"]
    if result.alternative == "less":
        model = model.assign(x=-model["x"])
    if "b" in model:
        model = model.sort_values(["g", "b"]).set_axis(model.index)
        model = model.set_axis(["y", "groups", "blocks"], axis=1)
    elif is_list_of_samples(arguments):
        model = model.assign(g=(model["g"].cat.codes + 1).astype(str))
    return fields | {"model": model}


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


@dataclass(frozen=True)
class _PeakMirror(SamplesMirror):
    """R takes the peak only by its position."""

    def _inputs(self, options: dict[str, Any], data: Any, control: Any) -> Inputs:
        inputs = super()._inputs(options, data, control)
        if isinstance(options.get("p"), str):
            vectors = inputs if isinstance(inputs, dict) else inputs[1]
            options["p"] = column_position(vectors["g"].categories, options["p"], "p") + 1
        return inputs


@dataclass(frozen=True)
class _SummaryMirror(Mirror):
    """Both packages have a method for the class PMCMR, and the one that R loaded last wins."""

    def r_call(self, arguments: Arguments) -> RCall:
        package = "PMCMR" if isinstance(arguments["object"], OldPMCMR) else "PMCMRplus"
        method = f"summary.PMCMR <- {package}:::summary.PMCMR; "
        return Mirror.r_call(replace(self, r_template=method + self.r_template), arguments)


@dataclass(frozen=True)
class _RankSumMirror(SamplesMirror):
    """R's exact distribution takes about (m n)^2 bytes, so it is not asked for large samples."""

    def r_call(self, arguments: Arguments) -> RCall:
        with collecting():
            inputs = self._inputs(dict(arguments), arguments.get("data"), arguments.get("control"))
        codes = (inputs if isinstance(inputs, dict) else inputs[1])["g"].codes
        pairs = int((codes == 0).sum()) * int((codes > 0).sum())
        if "Wilcoxon".startswith(arguments.get("dist", "")) and pairs > 30_000:
            return RCall('stop("Its exact distribution would take a gigabyte or more.")', {})
        return super().r_call(arguments)


def _test(
    design: Design,
    function: Callable[..., Any],
    purpose: Purpose,
    tolerances: Any = within.CLOSED,
    **fields: Any,
) -> Declaration:
    if design.is_independent:
        fields = {"view": numbered, "has_formula": True, "numbers_lists": True} | fields
    if "seed" in inspect.signature(function).parameters:
        fields["with_r_stream"] = lambda arguments: {"seed": as_seed(arguments.get("seed"))}
    return declare(function, "PMCMRplus", design, purpose, tolerances, **fields)


_blocks, _incomplete = partial(_test, Design.BLOCKS), partial(_test, Design.INCOMPLETE_BLOCKS)
_ranks, _normal = partial(_test, Design.RANKED_SAMPLES), partial(_test, Design.NORMAL_SAMPLES)
_of_result = partial(declare, design=Design.OTHER, purpose=Purpose.OTHER)
_OMNIBUS, _PAIRS, _CONTROL = Purpose.OMNIBUS, Purpose.ALL_PAIRS, Purpose.CONTROL
_TREND = Purpose.TREND
_PERMUTED = partial(within.permutations, name="nperm", default=1000)
_SEED = {"seed": 1}

DECLARED = [
    _blocks(pm.friedmanTest, _OMNIBUS),
    _blocks(pm.pageTest, _TREND),
    _blocks(pm.frdAllPairsNemenyiTest, _PAIRS, within.rank_range, has_formula=True),
    _blocks(
        pm.frdAllPairsConoverTest,
        _PAIRS,
        within.rank_range,
        ours_only=("r_compat", "pmcmrplus_version"),
    ),
    _blocks(pm.frdAllPairsSiegelTest, _PAIRS),
    _blocks(pm.frdAllPairsMillerTest, _PAIRS),
    _blocks(pm.frdAllPairsExactTest, _PAIRS),
    _blocks(pm.quadeAllPairsTest, _PAIRS, within.QUADE),
    _blocks(pm.frdManyOneDemsarTest, _CONTROL),
    _blocks(pm.frdManyOneExactTest, _CONTROL),
    _blocks(pm.frdManyOneNemenyiTest, _CONTROL, within.dunnett),
    _blocks(pm.goreTest, _OMNIBUS, mirror=CellsMirror),
    _blocks(pm.chenJanTest, _CONTROL, within.from_one, mirror=CellsMirror, view=_as_chen),
    _blocks(pm.frdHouseTest, _CONTROL),
    _incomplete(pm.durbinTest, _OMNIBUS),
    _incomplete(pm.skillingsMackTest, _OMNIBUS),
    _incomplete(pm.durbinAllPairsTest, _PAIRS, view=_with_durbin_model),
    _ranks(pm.kruskalTest, _OMNIBUS, within.wallace),
    _ranks(pm.vanWaerdenTest, _OMNIBUS),
    _ranks(pm.kwAllPairsNemenyiTest, _PAIRS, within.rank_range),
    _ranks(pm.kwAllPairsDunnTest, _PAIRS),
    _ranks(pm.kwAllPairsConoverTest, _PAIRS, within.rank_range),
    _ranks(pm.dscfAllPairsTest, _PAIRS, within.rank_range),
    _ranks(pm.vanWaerdenAllPairsTest, _PAIRS, within.rank_range),
    _ranks(pm.kwManyOneDunnTest, _CONTROL, within.dunnett),
    _ranks(pm.kwManyOneConoverTest, _CONTROL, within.dunnett),
    _ranks(pm.kwManyOneNdwTest, _CONTROL, within.dunnett),
    _ranks(pm.manyOneUTest, _CONTROL, within.dunnett),
    _ranks(pm.vanWaerdenManyOneTest, _CONTROL, within.dunnett),
    _ranks(pm.adKSampleTest, _OMNIBUS, within.anderson_darling),
    _ranks(pm.adAllPairsTest, _PAIRS, within.anderson_darling),
    _ranks(pm.adManyOneTest, _CONTROL, within.anderson_darling),
    _ranks(pm.bwsKSampleTest, _OMNIBUS, within.bws_k_sample, given=_SEED),
    _ranks(pm.bwsAllPairsTest, _PAIRS, within.bws_pairs),
    _ranks(pm.bwsManyOneTest, _CONTROL, within.bws_pairs),
    _ranks(
        pm.medianTest,
        _OMNIBUS,
        partial(within.permutations, name="B", default=2000),
        given=_SEED,
        view=_numbered_counts,
    ),
    _ranks(pm.medianAllPairsTest, _PAIRS),
    _ranks(pm.normalScoresTest, _OMNIBUS, within.random_ties(within.one_from_one), given=_SEED),
    _ranks(pm.normalScoresAllPairsTest, _PAIRS, within.random_ties(within.rank_range), given=_SEED),
    _ranks(pm.normalScoresManyOneTest, _CONTROL, within.random_ties(within.dunnett), given=_SEED),
    _ranks(pm.steelsKSampleTest, _CONTROL, within.steel),
    _ranks(pm.flignerWolfeTest, _CONTROL, mirror=_RankSumMirror),
    _ranks(pm.chenTest, _CONTROL, within.from_one, view=_as_chen),
    _ranks(pm.jonckheereTest, _TREND),
    _ranks(pm.cuzickTest, _TREND),
    _ranks(
        pm.mackWolfeTest, _TREND, _PERMUTED, given={"seed": 1, "nperm": 100}, mirror=_PeakMirror
    ),
    _normal(pm.tukeyTest, _PAIRS, within.pooled_range),
    _normal(pm.gamesHowellTest, _PAIRS, within.welch_range),
    _normal(pm.scheffeTest, _PAIRS),
    _normal(pm.lsdTest, _PAIRS),
    _normal(pm.tamhaneT2Test, _PAIRS, within.from_one),
    _normal(pm.dunnettTest, _CONTROL, partial(within.dunnett, doubled=True)),
    _normal(pm.snkTest, _PAIRS, within.pooled_range),
    _normal(pm.duncanTest, _PAIRS, within.duncan),
    _normal(pm.dunnettT3Test, _PAIRS, within.maximum_modulus),
    _normal(pm.uryWigginsHochbergTest, _PAIRS),
    _normal(pm.tamhaneDunnettTest, _CONTROL, within.dunnett),
    _normal(pm.welchManyOneTTest, _CONTROL),
    _of_result(
        pm.summary,
        "base",
        mirror=_SummaryMirror,
        r_template=SHOWN,
        view=shown,
        needs=("PMCMRplus",),
    ),
    _of_result(pm.summaryGroup, "PMCMRplus", r_template=SHOWN, view=shown),
    _of_result(pm.toTidy, "PMCMRplus", r_template="as.list({call})", view=_tidy_columns),
]
MIRRORS = [declared.mirror for declared in DECLARED]

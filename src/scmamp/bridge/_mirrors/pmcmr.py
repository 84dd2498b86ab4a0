"""The functions of PMCMR 4.3: their designs, and how closely each agrees with R."""

from collections.abc import Callable
from functools import partial
from typing import Any

from scmamp import pmcmrplus as pm
from scmamp.bridge._mirrors import _pmcmr_tolerances as within
from scmamp.bridge._mirrors._declarations import Declaration, Design, Purpose, declare
from scmamp.bridge._mirrors.pmcmrplus import numbered


def _test(
    design: Design,
    function: Callable[..., Any],
    purpose: Purpose,
    tolerances: Any = within.CLOSED,
    has_formula: bool = True,
) -> Declaration:
    fields: dict[str, Any] = {"has_formula": has_formula}
    if design.is_independent:
        fields |= {"view": numbered, "numbers_lists": True}
    return declare(function, "PMCMR", design, purpose, tolerances, **fields)


_blocks, _incomplete = partial(_test, Design.BLOCKS), partial(_test, Design.INCOMPLETE_BLOCKS)
_ranks = partial(_test, Design.RANKED_SAMPLES)
_PAIRS = Purpose.ALL_PAIRS

DECLARED = [
    _blocks(pm.posthoc_friedman_nemenyi_test, _PAIRS, within.old_range),
    _blocks(pm.posthoc_friedman_conover_test, _PAIRS, has_formula=False),
    _blocks(pm.posthoc_quade_test, _PAIRS, has_formula=False),
    _incomplete(pm.durbin_test, Purpose.OMNIBUS),
    _incomplete(pm.posthoc_durbin_test, _PAIRS, has_formula=False),
    _ranks(pm.vanWaerden_test, Purpose.OMNIBUS),
    _ranks(pm.posthoc_kruskal_nemenyi_test, _PAIRS, within.old_range),
    _ranks(pm.posthoc_kruskal_dunn_test, _PAIRS),
    _ranks(pm.posthoc_kruskal_conover_test, _PAIRS),
    _ranks(pm.posthoc_vanWaerden_test, _PAIRS),
    _ranks(pm.dunn_test_control, Purpose.CONTROL, has_formula=False),
    _ranks(pm.jonckheere_test, Purpose.TREND, within.one_from_one, has_formula=False),
    declare(pm.get_pvalues, "PMCMR", Design.OTHER, Purpose.OTHER),
]
MIRRORS = [declared.mirror for declared in DECLARED]

"""The functions of `scmamp.rstats`: their designs, and how closely each agrees with R."""

import math
from functools import partial
from typing import Any

import numpy as np

from scmamp import rstats
from scmamp._kernels.parametric import t_p_value
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments
from scmamp.bridge._mirrors import _rstats_models as models
from scmamp.bridge._mirrors import _rstats_tests as tests
from scmamp.bridge._mirrors._declarations import Design, Purpose, declare

_CANCELLED = "A difference that should be zero is rounding noise."
_FROM_ONE = "R subtracts from 1, which loses small p-values."
_OMNIBUS = {"statistic": Tolerance(absolute=1e-10, reason=_CANCELLED)}
#: The p-value of a chi-squared statistic on 1 df falls with its root.
_NEAR_ZERO = Tolerance(absolute=1e-6, reason="Near 0, the statistic's rounding noise moves p.")
_COMPARISONS = """found <- unclass({call})
found$dif.com <- c(list(pair = rownames(found$dif.com)), as.list(found$dif.com))
found"""


def _chi_squared(result: Any, arguments: Arguments) -> Tolerances:
    return _OMNIBUS | ({"p.value": _NEAR_ZERO} if result.statistic < 1e-10 else {})


def _location(result: Any, arguments: Arguments) -> Tolerances:
    """Estimates are in the data's units, so their rounding noise scales with the interval."""
    ends = [abs(end) for end in result.conf_int or () if np.isfinite(end)]
    located = Tolerance(absolute=1e-12 * max(ends, default=0), reason=_CANCELLED)
    return {"estimate": located, "conf.int": located, **_OMNIBUS}


def _wilcoxon(result: Any, arguments: Arguments) -> Tolerances:
    """With ties, R 4.6 takes an upper tail from 1. Pairwise tests then multiply it."""
    is_pairwise = isinstance(result, rstats.PairwiseHTest)
    tolerances = {} if is_pairwise else dict(_location(result, arguments))
    if "r_version" in arguments:
        noise = 1e-14 * (len(result.p_matrix) ** 2 if is_pairwise else 1)
        tolerances["p.value"] = Tolerance(absolute=noise, reason=_FROM_ONE)
    return tolerances


def _shapiro(result: Any, arguments: Arguments) -> Tolerances:
    reason = "With 3 values, R's p-value is a difference of two rounded angles."
    return (
        {"p.value": Tolerance(absolute=1e-7, reason=reason)} if np.size(arguments["x"]) == 3 else {}
    )


def _binomial(result: Any, arguments: Arguments) -> Tolerances:
    return {"p.value": Tolerance(absolute=1e-300, reason="Smaller numbers have few digits.")}


def _correlation(result: Any, arguments: Arguments) -> Tolerances:
    r, near_zero = result.estimate.iloc[0], Tolerance(absolute=1e-14, reason=_CANCELLED)
    tolerances = {"estimate": near_zero, "conf.int": near_zero, **_OMNIBUS}
    if result.statistic_name == "T":
        tolerances["p.value"] = Tolerance(absolute=1e-14, reason=_FROM_ONE)
    elif result.statistic_name != "z" and 1 - r * r < 1e-4:
        reason = "R takes 1 - r^2 from the rounded r, which leaves few digits if r is near 1."
        df = 1 if result.parameter is None else result.parameter["df"]
        unexplained = max(1 - r * r, 1e-15)
        p = float(t_p_value(math.sqrt(df / unexplained), df, "two.sided"))
        lost = Tolerance(2e-15 / unexplained, 1e-6, reason, unchecked=unexplained < 1e-14)
        if result.parameter is not None or not result.p_value:
            tolerances["p.value"] = Tolerance(absolute=p * df * lost.relative, reason=reason)
        tolerances["statistic"] = (
            Tolerance(absolute=1e-6, reason=reason) if result.parameter is None else lost
        )
    return tolerances


def _kolmogorov(result: Any, arguments: Arguments) -> Tolerances:
    tolerances = {"statistic": Tolerance(absolute=1e-15, reason=_CANCELLED)}
    if result.seed is not None and arguments.get("seed") is None:
        splits, p = arguments.get("B", 2000), result.p_value
        error = 5 * math.sqrt(2 * (p * (1 - p) + 2 / splits) / splits)
        reason = "Without a seed, R draws other splits."
        return tolerances | {"p.value": Tolerance(absolute=error, reason=reason, sampled=True)}
    if result.method.startswith("Asymptotic") and result.statistic_name == "D":
        reason = "R stops summing Kolmogorov's series at terms of 1e-6."
        return tolerances | {"p.value": Tolerance(1e-7, 1e-15, reason)}
    return tolerances | {"p.value": Tolerance(absolute=1e-13, reason=_FROM_ONE)}


def _comparisons(result: Any, arguments: Arguments) -> Any:
    """The counterpart of `_COMPARISONS`."""
    fields = result._r_fields()
    return fields | {"dif.com": models.columns_of(fields["dif.com"], rows="pair")}


_SIEGEL: dict[str, Any] = {
    "tolerances": {
        "dif.com/obs.dif": Tolerance(absolute=1e-10, reason=_CANCELLED),
        "dif.com/p.value": Tolerance(absolute=1e-12, reason=_FROM_ONE),
    },
    "r_template": _COMPARISONS,
    "view": _comparisons,
}
_BLOCKS, _RANKED, _NORMAL = Design.BLOCKS, Design.RANKED_SAMPLES, Design.NORMAL_SAMPLES
_ONE, _TWO, _OTHER = Design.ONE_SAMPLE, Design.TWO_SAMPLES, Design.OTHER
_ALL, _PAIRS, _ASSUMPTION = Purpose.OMNIBUS, Purpose.ALL_PAIRS, Purpose.ASSUMPTION
_with_formula = partial(declare, has_formula=True)

DECLARED = [
    _with_formula(rstats.friedman_test, "stats", _BLOCKS, _ALL, _OMNIBUS),
    _with_formula(rstats.quade_test, "stats", _BLOCKS, _ALL, _OMNIBUS),
    _with_formula(
        rstats.kruskal_test, "stats", _RANKED, _ALL, _OMNIBUS, mirror=tests.KruskalMirror
    ),
    _with_formula(rstats.bartlett_test, "stats", _NORMAL, _ASSUMPTION, _chi_squared),
    _with_formula(rstats.fligner_test, "stats", _RANKED, _ASSUMPTION, _chi_squared),
    declare(rstats.oneway_test, "stats", _NORMAL, _ALL, _OMNIBUS, mirror=tests.OneWayMirror),
    declare(rstats.pairwise_wilcox_test, "stats", _RANKED, _PAIRS, _wilcoxon),
    declare(rstats.pairwise_t_test, "stats", _NORMAL, _PAIRS),
    declare(rstats.wilcox_test, "stats", _TWO, _ALL, _wilcoxon, mirror=tests.OneOrTwoMirror),
    declare(rstats.t_test, "stats", _TWO, _ALL, _location, mirror=tests.OneOrTwoMirror),
    declare(rstats.ks_test, "stats", _TWO, _ALL, _kolmogorov, mirror=tests.KolmogorovMirror),
    declare(
        rstats.cor_test, "stats", _TWO, Purpose.OTHER, _correlation, mirror=tests.CorrelationMirror
    ),
    declare(
        rstats.shapiro_test, "stats", _ONE, _ASSUMPTION, _shapiro, mirror=tests.OneSampleMirror
    ),
    declare(rstats.binom_test, "stats", _OTHER, _ALL, _binomial),
    declare(
        rstats.mcnemar_test, "stats", _OTHER, _ALL, mirror=tests.McNemarMirror, matrices=("x",)
    ),
    declare(
        rstats.p_adjust,
        "stats",
        Design.P_VALUES,
        Purpose.ADJUSTMENT,
        mirror=tests.AdjustMirror,
        view=tests.as_r_vector,
    ),
    declare(
        rstats.aov,
        "stats",
        _OTHER,
        _ALL,
        models.fit_tolerances,
        mirror=models.AovMirror,
        r_template=models.FIT,
        view=models.fit_view,
    ),
    declare(
        rstats.summary,
        "stats",
        _OTHER,
        _ALL,
        models.tables_tolerances,
        mirror=models.OfFitMirror,
        r_template=models.TABLES,
        view=models.tables_view,
    ),
    declare(
        rstats.anova,
        "stats",
        _OTHER,
        _ALL,
        models.tables_tolerances,
        mirror=models.OfFitMirror,
        r_template=models.ANOVA,
        view=models.tables_view,
    ),
    declare(
        rstats.TukeyHSD,
        "stats",
        _OTHER,
        _PAIRS,
        models.pairs_tolerances,
        mirror=models.OfFitMirror,
        r_template=models.PAIRS,
        view=models.pairs_view,
    ),
    declare(
        rstats.leveneTest,
        "car",
        _NORMAL,
        _ASSUMPTION,
        {"F value": _OMNIBUS["statistic"]},
        mirror=tests.LeveneMirror,
        r_template="as.list({call})",
        view=lambda result, arguments: models.columns_of(result.table),
    ),
    declare(
        rstats.friedmanmc, "pgirmess", _BLOCKS, _PAIRS, mirror=tests.FriedmanmcMirror, **_SIEGEL
    ),
    declare(rstats.kruskalmc, "pgirmess", _RANKED, _PAIRS, mirror=tests.KruskalmcMirror, **_SIEGEL),
]
MIRRORS = [declared.mirror for declared in DECLARED]

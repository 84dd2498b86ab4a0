"""scmamp's frequentist functions."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import scmamp
from scmamp._core.inputs import as_frame, as_table
from scmamp.bridge._compare import Tolerance, Tolerances
from scmamp.bridge._mirrors import Arguments, Mirror, RCall
from scmamp.bridge._mirrors._declarations import Design, Purpose, declare
from scmamp.bridge._mirrors._range import ptukey_tolerance, qtukey_tolerance
from scmamp.frequentist._groups import Selection, with_group_columns

#: R computes a tail as 1 minus the distribution function, and may double it.
_SUBTRACTION = 4.5e-16
_TAIL = Tolerance(absolute=_SUBTRACTION, reason="R subtracts from 1, so its far tail is noise.")
_OMNIBUS = {
    "p.value": _TAIL,
    "statistic": Tolerance(absolute=1e-10, reason="R's formula cancels near a statistic of 0."),
}
#: Sorts R's sets, drops its repeats, and writes each as text.
_CANONICAL_SETS = """sort(unique(as.character(lapply({call}, function(pairs) paste(sort(
  apply(pairs, 2, function(pair) paste(sort(match(pair, set)), collapse = "-")),
  method = "radix"), collapse = " ")))), method = "radix")"""
_SPLIT_GROUPS = """(function(x, n = length(x)) if (!is.data.frame(x)) x else
  list(groups = x[seq_len(n - 2)], raw.pval = x[n - 1], corrected.pval = x[n]))({call})"""


def _critical_difference(result: Any, arguments: Arguments) -> Tolerances:
    k, df = result.parameter
    scale = float(np.nanmax(np.abs(as_frame(arguments["data"]).to_numpy(float, na_value=np.nan))))
    return {"statistic": qtukey_tolerance(k, df), "diff.matrix": _cancellation(max(scale, k))}


def _cancellation(scale: float) -> Tolerance:
    return Tolerance(absolute=1e-14 * scale, reason="A difference of equal numbers is rounding.")


def _tukey_post(result: Any, arguments: Arguments) -> Tolerances:
    n, k = as_frame(arguments["data"]).shape
    return {"": ptukey_tolerance(k, k * (n - 1))}


def _corrected(raw: Any, noise: float, correct: object) -> Tolerance:
    """The noise in R's raw p-values, times the most that a correction can magnify it."""
    p = np.asarray(raw, dtype=float)
    gain = 1.0 if correct == "none" else float(p.size)
    if correct == "BY":
        gain *= 1 + math.log(p.size)
    if correct == "li" and np.nanmax(p) < 1:
        gain = max(gain, 1 / (1 - np.nanmax(p)))
    return Tolerance(absolute=noise * gain, reason="A correction multiplies the noise of R's tail.")


def _post_hoc(result: Any, arguments: Arguments) -> Tolerances:
    raw, frame = _TAIL, as_frame(arguments["data"])
    groups = 0 if arguments.get("group_by") is None else np.size(arguments["group_by"])
    k = result.summary.shape[1] - groups
    if arguments.get("test") == "tukey":
        selection = Selection.of(frame, arguments.get("algorithms"), arguments.get("group_by"))
        sizes = [
            len(rows) for rows in selection.groups(~selection.table(infinite=True).incomplete).rows
        ]
        raw = ptukey_tolerance(k, k * (min(sizes) - 1), k * (max(sizes) - 1))
    corrected = _corrected(result.raw_pval.iloc[:, -k:], raw.absolute, arguments.get("correct"))
    return {"raw.pval": raw, "corrected.pval": corrected}


def _multiple(result: Any, arguments: Arguments) -> Tolerances:
    if arguments.get("group_by") is None:
        return _OMNIBUS
    corrected = _corrected(result.iloc[:, -2], _SUBTRACTION, arguments.get("correct"))
    return {"raw.pval": _TAIL, "corrected.pval": corrected}


def _split_groups(result: Any, arguments: Arguments) -> Any:
    """The groups and the two columns of p-values as three fields, each with its own tolerance."""
    if arguments.get("group_by") is None:
        return result
    parts = result.iloc[:, :-2], result.iloc[:, -2:-1], result.iloc[:, -1:]
    return dict(zip(("groups", "raw.pval", "corrected.pval"), parts, strict=True))


def _canonical_sets(result: Any, arguments: Arguments) -> list[str]:
    place = {element: i for i, element in enumerate(arguments["set"], 1)}
    return sorted(" ".join(sorted(f"{place[a]}-{place[b]}" for a, b in s.T)) for s in result)


@dataclass(frozen=True)
class _Grouped(Mirror):
    """R has no index to group by, so those levels become columns."""

    def r_call(self, arguments: Arguments) -> RCall:
        data = with_group_columns(as_frame(arguments["data"]), arguments.get("group_by"))
        return super().r_call({**arguments, "data": data})


@dataclass(frozen=True)
class _Downwards(Mirror):
    """R's function always ranks downwards, so it gets negated data where lower is better."""

    def r_call(self, arguments: Arguments) -> RCall:
        given = dict(arguments)
        if not given.pop("decreasing", True):
            table = as_table(given["data"], infinite=True)
            given["data"] = table.frame(-table.values)
        return super().r_call(given)


def _adjusted(result: Any, arguments: Arguments) -> Tolerances:
    return {"": _corrected(result, _SUBTRACTION, None)}


def _contrasts(result: Any, arguments: Arguments) -> Tolerances:
    return {"": _cancellation(np.abs(result.to_numpy()).max())}


_OURS_ONLY = ("r_compat", "tie_correction", "long_double", "scmamp_version", "progress")
_declare = partial(declare, package="scmamp", ours_only=_OURS_ONLY)
_omnibus = partial(_declare, design=Design.TABLE, purpose=Purpose.OMNIBUS)
_pairs = partial(_declare, design=Design.TABLE, purpose=Purpose.ALL_PAIRS)
_two = partial(_declare, design=Design.TWO_SAMPLES, purpose=Purpose.OTHER)
_adjustment = partial(_declare, purpose=Purpose.ADJUSTMENT)
_of_any = partial(_adjustment, design=Design.P_VALUES, tolerances=_adjusted, matrices=("pvalues",))
_of_all_pairs = partial(_adjustment, design=Design.P_MATRIX, matrices=("raw_matrix",))
_other = partial(_declare, design=Design.OTHER, purpose=Purpose.OTHER)

DECLARED = [
    _omnibus(scmamp.friedmanTest, tolerances=_OMNIBUS),
    _omnibus(scmamp.imanDavenportTest, tolerances=_OMNIBUS),
    _omnibus(scmamp.friedmanAlignedRanksTest, tolerances=_OMNIBUS),
    _omnibus(scmamp.quadeTest, tolerances=_OMNIBUS),
    _omnibus(scmamp.anovaTest, tolerances=_OMNIBUS),
    _omnibus(scmamp.multipleComparisonTest, tolerances=_multiple, mirror=_Grouped,
             r_template=_SPLIT_GROUPS, view=_split_groups),
    _pairs(scmamp.friedmanPost, tolerances={"": _TAIL}),
    _pairs(scmamp.friedmanAlignedRanksPost, tolerances={"": _TAIL}),
    _pairs(scmamp.quadePost, tolerances={"": _TAIL}),
    _pairs(scmamp.nemenyiTest, tolerances=_critical_difference, mirror=_Downwards),
    _pairs(scmamp.tukeyTest, tolerances=_critical_difference),
    _pairs(scmamp.tukeyPost, tolerances=_tukey_post),
    _pairs(scmamp.postHocTest, tolerances=_post_hoc, mirror=_Grouped),
    _pairs(scmamp.contrastEstimationMatrix, tolerances=_contrasts),
    _two(scmamp.wilcoxonSignedTest),
    _two(scmamp.correlatedTtest, tolerances=_OMNIBUS, given={"rho": 0.1}),
    _of_any(scmamp.adjustHolland),
    _of_any(scmamp.adjustFinner),
    _of_any(scmamp.adjustRom),
    _of_any(scmamp.adjustLi),
    _of_all_pairs(scmamp.adjustShaffer),
    _of_all_pairs(scmamp.adjustBergmannHommel),
    _other(scmamp.rankMatrix, design=Design.TABLE),
    _other(scmamp.customPost, tolerances={"": _TAIL}),
    _other(scmamp.exhaustiveSets, r_template=_CANONICAL_SETS, view=_canonical_sets),
]  # fmt: skip
MIRRORS = [declared.mirror for declared in DECLARED]

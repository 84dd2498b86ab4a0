"""The calls that `r_reference.mutate` verifies: some of each function's cases, and new analyses."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import scmamp as s
from r_reference.cases import areas, cases_of
from r_reference.cases._frequentist_inputs import SMALL, TIED, TWO_DECIMALS, drawn
from scmamp._core.results import to_plain
from scmamp._differences import Kind
from scmamp.bridge._mirrors import mirrors
from scmamp.bridge._session import version

#: Of each function, so many cases that agree with R are used, evenly spread over its list.
_PLAIN_CASES = 5
_DECIMAL = re.compile(r"-?\d+(\.\d+|(?=e))(e[-+]?\d+)?")


@dataclass(frozen=True, eq=False)
class Probe:
    name: str
    function: Callable[..., Any]
    arguments: dict[str, Any]

    @property
    def is_slow(self) -> bool:
        """Whether it makes a whole analysis or draws a figure."""
        mirror = mirrors().get(self.function)
        return self.function is s.compare or bool(mirror and mirror.is_plot)

    def call(self) -> Any:
        return self.function(**self.arguments)

    def numbers(self) -> str:
        """All that the call gives, as text, without the digits that are only rounding."""
        result = self.call()
        if hasattr(result, "figure"):
            axes = [result, *result.child_axes]
            shown = [[line.get_xydata() for line in ax.lines] for ax in axes]
            shown += [cells.get_array() for cells in result.collections]
        elif self.function is s.compare:
            shown = [result.summary, result.pairs, result.omnibus.p_value]
        else:
            shown = result
        return _DECIMAL.sub(_rounded, repr(to_plain(shown)))


def _rounded(decimal: re.Match[str]) -> str:
    return f"{round(float(decimal[0]), 11) + 0.0:.7g}"


def _probe(function: Callable[..., Any], label: str, **arguments: Any) -> Probe:
    return Probe(f"{function.__name__}[{label}]", function, arguments)


def new_analyses() -> Iterator[Probe]:
    """Calls with the corrections on. Their independent checks need only base R."""
    failures = TWO_DECIMALS.mask(np.eye(25, 7, dtype=bool))
    runs = TIED.set_index([np.arange(20) // 4, np.arange(20) % 4]).rename_axis(["problem", "run"])
    for label, data, options in [
        ("ties", TIED, {}),
        ("small", SMALL, {}),
        ("sampled omnibus", drawn(4, 7, seed=1, decimals=2), {}),
        ("twelve", drawn(15, 12, seed=2, decimals=2, spread=0.3), {}),
        ("Wilcoxon", TWO_DECIMALS.iloc[:, :4], {"test": "wilcoxon"}),
        ("sign", TIED, {"test": "sign", "control": "a1"}),
        ("control", TWO_DECIMALS, {"control": "a7", "decreasing": False}),
        ("aligned", TWO_DECIMALS, {"test": "aligned ranks", "correct": "shaffer"}),
        ("t-test", TWO_DECIMALS, {"test": "t-test"}),
        ("max-T", TIED.head(12), {"correct": "westfall-young"}),
        ("worst", failures, {"missing": "worst"}),
        ("runs", runs, {}),
    ]:
        yield _probe(s.compare, label, data=data, **{"decreasing": True} | options)
    pair = {"x": TIED.a1, "y": TIED.a6}
    long_pair = dict(
        zip("xy", drawn(70, 2, seed=3, decimals=2, spread=0.03).T.to_numpy(), strict=True)
    )
    for label, given in [
        ("ties", pair),
        ("long", long_pair),
        ("small", {"x": SMALL.A, "y": SMALL.B}),
    ]:
        for zero_method in ("pratt", "wilcox", "zsplit"):
            options = {"r_compat": False, "zero_method": zero_method}
            yield _probe(s.wilcoxonSignedTest, f"{label}, {zero_method}", **given, **options)
    for function in (s.signTest, s.rankSumTest, s.cliffsDelta):
        yield _probe(function, "ties", **pair)
    flips = {"correct": "westfall-young", "seed": 1, "nsim": 999}
    yield _probe(s.postHocTest, "max-T", data=TIED, test="wilcoxon", **flips)
    yield _probe(s.pairedEffectSizes, "ties", data=TIED)
    for paired in (False, True):
        yield _probe(s.runsTable, f"paired={paired}", data=runs, paired=paired)
    yield _probe(s.rankIntervals, "ties", data=TIED, seed=1, nsim=999)
    yield _probe(s.interquartileMeans, "runs", data=runs, seed=1, nsim=999)
    yield _probe(s.postHocTable, "control", data=TIED, control=1, r_compat=False)
    yield _probe(s.friedmanAlignedRanksTest, "doubles", data=TWO_DECIMALS, long_double=False)


def all_probes() -> tuple[list[Probe], list[Probe]]:
    """The probes to try first, and the other cases, which may reach a kernel that those miss."""
    cases = [
        case
        for area in areas()
        for case in cases_of(area)
        if case.function in mirrors() and not case.slow and "rstan" not in case.packages
        if all(map(version, case.packages)) and case.suits_r()
        if not case.differs or case.differs.kind not in (Kind.REFUSED, Kind.VERSION)
    ]
    totals, seen = Counter(case.function for case in cases), Counter[Any]()
    usual, others = list(new_analyses()), []
    for case in cases:
        seen[case.function] += 1
        step = math.ceil(totals[case.function] / _PLAIN_CASES)
        probe = Probe(case.name, case.function, case.python_arguments)
        if case.differs or seen[case.function] % step == 0:
            usual.append(probe)
        elif not probe.is_slow:
            others.append(probe)
    return usual, others

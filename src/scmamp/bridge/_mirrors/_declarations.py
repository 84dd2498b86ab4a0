"""The one declaration of a mirrored function.

An area lists its declarations in ``DECLARED``. From them come its mirrors, its standard cases
(``r_reference/cases/_standard.py``), its benchmark rows (``r_reference/benchmarks/_standard.py``)
and its tables in the manual (`manual_table`).
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from scmamp.bridge._compare import Tolerances
from scmamp.bridge._mirrors import Arguments, Mirror
from scmamp.bridge._mirrors._designs import BlockedMirror, SamplesMirror


class Design(Enum):
    """The data that a function takes. The values head the rows of the manual's tables."""

    #: ``(y, groups, blocks)``, a table or a formula.
    BLOCKS = "Complete blocks"
    INCOMPLETE_BLOCKS = "Incomplete blocks"
    #: ``(x, g)``, a list of samples or a formula.
    RANKED_SAMPLES = "Independent runs, by rank"
    NORMAL_SAMPLES = "Independent runs, normal"
    #: In the remaining designs, the data are the function's first argument, or its first two.
    TABLE = "A table of problems by algorithms"
    ONE_SAMPLE = "One sample"
    TWO_SAMPLES = "Two samples"
    P_VALUES = "P-values"
    P_MATRIX = "A matrix of p-values"
    #: Anything else, such as a result. It has no standard cases and no standard benchmark row.
    OTHER = "Other input"

    @property
    def is_blocked(self) -> bool:
        return self in (Design.BLOCKS, Design.INCOMPLETE_BLOCKS)

    @property
    def is_independent(self) -> bool:
        return self in (Design.RANKED_SAMPLES, Design.NORMAL_SAMPLES)


class Purpose(Enum):
    """What a function does. The values head the columns of the manual's tables."""

    OMNIBUS = "All groups at once"
    ALL_PAIRS = "All pairs"
    CONTROL = "Against a control"
    TREND = "A trend"
    ASSUMPTION = "An assumption"
    ADJUSTMENT = "Adjustment"
    OTHER = "Other"


@dataclass(frozen=True)
class Declaration:
    """What `declare` returns."""

    mirror: Mirror
    design: Design
    purpose: Purpose
    given: Arguments

    @property
    def function(self) -> Callable[..., Any]:
        return self.mirror.function


def declare(
    function: Callable[..., Any],
    package: str,
    design: Design,
    purpose: Purpose,
    tolerances: Tolerances | Callable[[Any, Arguments], Tolerances] | None = None,
    *,
    given: Mapping[str, Any] | None = None,
    mirror: type[Mirror] | None = None,
    **fields: Any,
) -> Declaration:
    """Declare that `function` is the function of R's `package` with dots for its underscores.

    Parameters
    ----------
    tolerances
        By field, each with its reason; or a function of our result and the arguments that gives
        them. A field without one must agree to a relative 1e-9.
    given
        Arguments besides the data that every standard case and benchmark row passes.
    mirror
        The class that builds R's call, if the design's usual one does not fit.
    **fields
        Further fields of that class, such as ``has_formula=True``.
    """
    if design.is_independent:
        usual: type[Mirror] = SamplesMirror
    else:
        usual = BlockedMirror if design.is_blocked else Mirror
    built = (mirror or usual)(function, package, tolerances or {}, **fields)
    return Declaration(built, design, purpose, given or {})


def manual_table(declarations: Iterable[Declaration], *packages: str) -> str:
    """The functions of these R packages, or of all, as a Markdown table of design by purpose."""
    cells: dict[tuple[Design, Purpose], list[str]] = {}
    for declared in declarations:
        if declared.design is not Design.OTHER and (
            not packages or declared.mirror.package in packages
        ):
            names = cells.setdefault((declared.design, declared.purpose), [])
            names.append(f"`{declared.function.__name__}`")
    designs = [design for design in Design if any(design in key for key in cells)]
    purposes = [purpose for purpose in Purpose if any(purpose in key for key in cells)]
    rows = [["Design", *(purpose.value for purpose in purposes)]]
    for design in designs:
        rows.append([design.value, *(", ".join(cells.get((design, p), [])) for p in purposes)])
    heading, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([heading, "|---" * len(rows[0]) + "|", *body])

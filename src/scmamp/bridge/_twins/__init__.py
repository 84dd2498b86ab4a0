"""Independent checks of the values that R's own function does not give.

A known difference says where our result may part from R's. It does not say that ours is right, so
each has a check here: R's function on repaired input, another function of R's, or a few lines of R
written from the method's definition. Each public module of this package lists some in ``CHECKS``.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from scmamp._differences import Difference
from scmamp.bridge._compare import Tolerances
from scmamp.bridge._mirrors import Arguments

Function = Callable[..., Any]


@dataclass(frozen=True)
class Repair:
    """A change of the arguments after which R's result no longer has `difference`.

    The repairs of a call are all made, and both R's function and the twins get the outcome.
    """

    difference: Difference
    #: What a record says that our value was checked against.
    basis: str
    #: From the arguments as they were given to the repaired ones. By default they stay, which
    #: suits a difference that the mirror's own way of calling R avoids.
    change: Callable[[Arguments], Arguments] = dict
    _: KW_ONLY
    #: The functions that it holds for; by default, all.
    functions: tuple[Function, ...] = ()


@dataclass(frozen=True)
class Twin:
    """R source that computes what our function should give.

    It gives a bare value, or a list with any of the fields of the view. Labels are compared if it
    gives them. It can use `cannot` and `give.or.take` of ``common.R``.
    """

    #: One of our functions, or several. None at all stands for every mirrored function.
    functions: Function | tuple[Function, ...]
    #: What a record says that our value was checked against.
    basis: str
    #: In it, ``{call}`` stands for R's own result as the mirror compares it. The mirror's
    #: variables are then set too.
    source: str
    _: KW_ONLY
    #: The differences that it puts right. Without any, it is the function's whole definition.
    covers: tuple[Difference, ...] = ()
    #: With ``r_compat=False`` it also checks a call that met none of them, lest that call skipped a
    #: correction. This says, from the arguments with their defaults, whether it suits such a call.
    suits: Callable[[Arguments], bool] = lambda arguments: True
    #: From the arguments, with the defaults filled in, to R's variables. By default these are the
    #: arguments under R's names. It raises `CannotAsk` to decline a call.
    inputs: Callable[[Arguments], Arguments] | None = None
    #: These two are as in `Mirror`, and are the mirror's by default.
    view: Callable[[Any, Arguments], Any] | None = None
    tolerances: Tolerances | Callable[[Any, Arguments], Tolerances] | None = None
    #: The R packages that it needs, and the files of R functions in this folder.
    needs: tuple[str, ...] = ()
    helpers: tuple[str, ...] = ()
    #: For a step of ours that is no public function: which of its calls `verifying` checks, and
    #: the name and the arguments that its record shows.
    when: Callable[[Arguments], bool] = lambda arguments: True
    shown_as: Callable[[Arguments], tuple[str, Arguments]] | None = None

    @property
    def own_functions(self) -> tuple[Function, ...]:
        return self.functions if isinstance(self.functions, tuple) else (self.functions,)


@dataclass(frozen=True)
class NoTwin:
    """Why nothing in R can confirm our side of a difference. Users read the reason."""

    difference: Difference
    reason: str


@functools.cache
def all_checks() -> list[Repair | Twin | NoTwin]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    areas = [importlib.import_module(f"{__name__}.{name}") for name in names]
    return [check for area in areas for check in area.CHECKS]


def repairs_of(function: Function) -> list[Repair]:
    """One repair for each difference. A function's own comes before a general one."""
    repairs = [check for check in all_checks() if isinstance(check, Repair)]
    general = [repair for repair in repairs if not repair.functions]
    own = [repair for repair in repairs if function in repair.functions]
    return list({repair.difference: repair for repair in (*general, *own)}.values())


def twins_of(function: Function) -> list[Twin]:
    """The function's own twins, and then the general ones."""
    twins = [check for check in all_checks() if isinstance(check, Twin)]
    own = [twin for twin in twins if function in twin.own_functions]
    return own + [twin for twin in twins if not twin.own_functions]


@functools.cache
def definitions() -> dict[Function, Twin]:
    """The twins that are a function's whole definition, so that R need not have the function."""
    twins = (check for check in all_checks() if isinstance(check, Twin) and not check.covers)
    return {function: twin for twin in twins for function in twin.own_functions}


def why_no_twin(difference: Difference) -> str | None:
    reasons = (check for check in all_checks() if isinstance(check, NoTwin))
    return next((check.reason for check in reasons if check.difference == difference), None)

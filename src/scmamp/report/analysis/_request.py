"""The caller's options, checked as far as they can be without the data."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeAlias, get_args

from scmamp._core.arguments import as_alpha, as_count, as_flag, as_number, as_rho, as_seed, choose
from scmamp._core.progress import as_progress
from scmamp._options import named
from scmamp.bayes._inputs import as_rope
from scmamp.bayes._run import Engine
from scmamp.frequentist._corrections import CORRECTIONS
from scmamp.frequentist._max_t import WESTFALL_YOUNG

Test: TypeAlias = Literal["friedman", "aligned ranks", "quade", "wilcoxon", "sign", "t-test"]
TESTS: tuple[Test, ...] = get_args(Test)


@dataclass(frozen=True, kw_only=True)
class Request:
    """The caller's checked options, in which None leaves the choice to the data."""

    control: str | None = None
    test: Test | None
    correct: str | None
    alpha: float
    rope: float | None
    rho: float | None
    seed: int | None
    #: The seed of the Bayesian tests if none was given, which all groups and metrics share.
    fresh_seed: int
    nsim: int | None
    engine: Engine
    r_compat: bool
    metric_name: str | None
    paired_runs: bool
    progress: bool | None


def as_request(
    *,
    test: object = None,
    correct: object = None,
    alpha: object = 0.05,
    rope: object = None,
    rho: object = None,
    seed: object = None,
    nsim: object = None,
    engine: object = "auto",
    r_compat: object = False,
    metric_name: object = None,
    paired_runs: object = False,
    progress: object = None,
) -> Request:
    corrections = (*CORRECTIONS, WESTFALL_YOUNG)
    return Request(
        test=None if test is None else choose(test, TESTS, "test", partial=True),
        correct=None if correct is None else choose(correct, corrections, "correct"),
        alpha=as_alpha(alpha),
        rope=_as_half_width(rope),
        rho=None if rho is None else as_rho(rho),
        seed=None if seed is None else as_seed(seed),
        fresh_seed=as_seed(None),
        nsim=None if nsim is None else as_count(nsim, "nsim"),
        engine=choose(engine, get_args(Engine), "engine"),
        r_compat=as_flag(r_compat, "r_compat"),
        metric_name=None if metric_name is None else str(metric_name),
        paired_runs=as_flag(paired_runs, "paired_runs"),
        progress=as_progress(progress),
    )


def _as_half_width(rope: object) -> float | None:
    """The rope is symmetric, since which algorithm of a pair comes first depends on the data."""
    if rope is None:
        return None
    if isinstance(rope, Real):
        if (width := as_number(rope, "rope")) < 0:
            raise ValueError(
                f"{named('rope')} is the largest difference that is negligible, so not {rope}."
            )
        return width
    low, high = as_rope(rope)
    if low != -high:
        raise ValueError(f"rope must be one number or symmetric about 0, not ({low:g}, {high:g}).")
    return high

"""The checked options of a comparison, with the recommended choices filled in."""

from numbers import Real
from typing import Literal, TypeAlias, get_args

from scmamp._alerts import warn
from scmamp._core.arguments import as_number, as_rho, choose
from scmamp._core.results import Result, result
from scmamp._kernels.bergmann_hommel import LIMIT_LINE
from scmamp._options import named, option
from scmamp.bayes._inputs import as_rope
from scmamp.frequentist._corrections import ALL_PAIRS_ONLY, CORRECTIONS, SHAFFER_LIMIT
from scmamp.report.analysis._data import Data

Test: TypeAlias = Literal["friedman", "aligned ranks", "quade", "wilcoxon"]
TESTS: tuple[Test, ...] = get_args(Test)


@result
class Settings(Result):
    """What a comparison ran with. `rope`, `rho` and `seed` are None where they had no use.

    Attributes
    ----------
    decreasing : bool
        Whether higher is better.
    control : str or None
        The algorithm that the others were compared with. None for all pairs.
    test, correct : str
        The test of each pair, and the correction of its p-values.
    alpha : float
        The significance level.
    rope : float or None
        Half the width of the region of practical equivalence.
    rho : float or None
        The correlation between folds.
    seed : int or None
        The seed of the Bayesian test.
    r_compat : bool
        Whether R's formulas were used even where they are wrong.
    """

    decreasing: bool
    control: str | None
    test: Test
    correct: str
    alpha: float
    rope: float | None
    rho: float | None
    seed: int | None
    r_compat: bool


def choose_test(test: object, k: int) -> Test:
    if test is None:
        return "wilcoxon" if k == 2 else "friedman"
    return choose(test, TESTS, "test", partial=True)


def choose_correction(correct: object, test: Test, k: int, has_control: bool) -> str:
    """By default, the most powerful correction that is sure to hold the family-wise error rate."""
    name = None if correct is None else choose(correct, CORRECTIONS, "correct")
    if k == 2:
        return "none"
    if has_control and name in ALL_PAIRS_ONLY:
        raise ValueError(
            f"{option('correct', name)} needs all pairs. "
            f"Leave out {option('control')} or {option('correct')}."
        )
    if name is not None:
        return name
    # Wilcoxon's hypotheses are not transitive, as Shaffer's and Bergmann and Hommel's logic
    # needs, nor are its tests sure to be positively dependent, as Hommel's procedure needs.
    if test == "wilcoxon":
        return "holm"
    if has_control:
        return "hommel"
    return "bergmann" if k <= LIMIT_LINE else "shaffer" if k <= SHAFFER_LIMIT else "holm"


def as_half_width(rope: object) -> float | None:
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


def choose_rho(rho: object, rope: float | None, data: Data) -> float | None:
    """The correlation of folds, which only the hierarchical test takes. It is never guessed."""
    if rope is None or data.folds is None:
        if rho is not None:
            warn(
                f"{option('rho')} has no effect without both {option('rope')} and a table of folds."
            )
        return None
    if rho is None:
        raise ValueError(
            f"The hierarchical test needs {option('rho')}, the correlation between folds: 1/k for "
            "k-fold cross-validation (0.1 for 10 folds, however often repeated), 0 for "
            "independent runs."
        )
    return as_rho(rho)

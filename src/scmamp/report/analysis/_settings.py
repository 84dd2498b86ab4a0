"""The options of a comparison, with the choices that suit its data filled in."""

from scmamp._alerts import listing, warn
from scmamp._core.results import Result, result
from scmamp._kernels.bergmann_hommel import LIMIT_LINE
from scmamp._options import named, option
from scmamp.frequentist._corrections import ALL_PAIRS_ONLY, SHAFFER_LIMIT
from scmamp.frequentist._max_t import MAX_T_TESTS, WESTFALL_YOUNG
from scmamp.report.analysis._data import Data
from scmamp.report.analysis._request import Request, Test

#: These tests look at two columns alone. The others rank all the algorithms together.
PAIR_TESTS = ("wilcoxon", "sign", "t-test")
#: The seed of the sign flips unless one is given, so that a report can be repeated.
FIXED_SEED = 1
#: All pairs of this many algorithms fill about 2 GB.
MOST_ALGORITHMS = 2000
#: At some hundredths of a second each, more would take hours.
_MOST_BAYESIAN_PAIRS = 50_000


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
        The seed of the Bayesian test and of Westfall and Young's correction.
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

    @property
    def coverage(self) -> float:
        """The confidence of the intervals: ``1 - alpha``, but never below a half."""
        return max(0.5, 1 - self.alpha)


def settle(request: Request, data: Data) -> Settings:
    """Fill in what the request leaves open, and refuse what does not suit the data."""
    _check_size(request, data.scores.shape[1])
    if request.rope is not None and data.mixed_metrics:
        raise ValueError(
            f"One {named('rope')} cannot suit problems whose metrics differ. Leave it out, or "
            "compare the problems of each metric on their own."
        )
    test = _choose_test(request.test, data)
    has_control = request.control is not None
    correct = choose_correction(request.correct, test, data.scores.shape[1], has_control)
    if correct == WESTFALL_YOUNG and data.one_problem and request.rho != 0:
        raise ValueError(
            f"{option('correct', correct)} needs independent problems, which the folds of one "
            "data set are not. Leave it out."
        )
    if correct == WESTFALL_YOUNG and request.r_compat:
        warn(f"{named('r_compat')} has no effect, since R's scmamp lacks this correction.")
    return Settings(
        decreasing=data.decreasing,
        control=request.control,
        test=test,
        correct=correct,
        alpha=request.alpha,
        rope=request.rope,
        rho=_choose_rho(request, data),
        seed=_choose_seed(request, correct, data),
        r_compat=request.r_compat and correct != WESTFALL_YOUNG,
    )


def choose_correction(name: str | None, test: Test, k: int, has_control: bool) -> str:
    """By default, the most powerful of the usual corrections whose assumptions the test meets."""
    if name == WESTFALL_YOUNG:
        if test not in MAX_T_TESTS:
            raise ValueError(
                f"{option('correct', name)} does not go with {option('test', test)}. "
                f"Choose one of the tests {listing(MAX_T_TESTS)}."
            )
        return name
    if k == 2:
        return "none"
    if has_control and name in ALL_PAIRS_ONLY:
        raise ValueError(
            f"{option('correct', name)} needs all pairs. "
            f"Leave out {option('control')} or {option('correct')}."
        )
    if name is not None:
        return name
    # The hypotheses of Wilcoxon's and the sign test are not transitive, as Shaffer's and Bergmann
    # and Hommel's logic needs. No test of two columns alone is sure to be positively dependent on
    # the others, as Hommel's procedure needs.
    if test in PAIR_TESTS:
        return "holm"
    if has_control:
        return "hommel"
    return "bergmann" if k <= LIMIT_LINE else "shaffer" if k <= SHAFFER_LIMIT else "holm"


def _check_size(request: Request, k: int) -> None:
    if request.control is not None:
        return
    remedy = f"Keep fewer with {option('algorithms')}, or choose a {named('control')}."
    if k > MOST_ALGORITHMS:
        raise ValueError(
            f"All pairs can be compared for at most {MOST_ALGORITHMS:,} algorithms, but there are "
            f"{k:,}. {remedy}"
        )
    if request.rope is not None and (pairs := k * (k - 1) // 2) > _MOST_BAYESIAN_PAIRS:
        raise ValueError(
            f"{option('rope')} adds a Bayesian test for at most {_MOST_BAYESIAN_PAIRS:,} pairs, "
            f"but {k:,} algorithms make {pairs:,}. {remedy}"
        )


def _choose_test(test: Test | None, data: Data) -> Test:
    if data.one_problem:
        if test not in (None, "t-test"):
            raise ValueError(
                f"{option('test', test)} needs at least 2 problems, but all rows are folds of one. "
                "Leave it out, to get the corrected resampled t-test."
            )
        return "t-test"
    if test == "t-test" and len(data.finite) < len(data.scores):
        cause = "the problems have different metrics"
        raise ValueError(
            f"{option('test', test)} needs finite results on one scale, but "
            f"{cause if data.mixed_metrics else 'some are infinite or ranked last'}. "
            "Leave it out, to get a test of ranks."
        )
    if test is not None:
        return test
    if data.scores.shape[1] > 2:
        return "friedman"
    return "sign" if data.mixed_metrics else "wilcoxon"


def _choose_rho(request: Request, data: Data) -> float | None:
    """The correlation of folds, for the tests that take one. It is never guessed."""
    if not data.one_problem and (request.rope is None or not data.has_folds):
        if request.rho is not None:
            warn(
                f"{option('rho')} has no effect here. It needs the folds of one problem, or "
                f"{option('rope')} and the folds of several."
            )
        return None
    if request.rho is None:
        test = "A test on the folds of one problem" if data.one_problem else "The hierarchical test"
        raise ValueError(
            f"{test} needs {option('rho')}, the correlation between folds: 1/k for k-fold "
            "cross-validation (0.1 for 10 folds, however often repeated), 0 for independent runs."
        )
    return request.rho


def _choose_seed(request: Request, correct: str, data: Data) -> int | None:
    if correct == WESTFALL_YOUNG:
        return FIXED_SEED if request.seed is None else request.seed
    if request.rope is None or data.one_problem:
        return None
    return request.fresh_seed if request.seed is None else request.seed

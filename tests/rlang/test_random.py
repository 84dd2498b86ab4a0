"""R's random stream against R's own draws, which are replayed where R is missing."""

import numpy as np
import pytest

from scmamp._rlang.random import LARGEST_SEED, RStream
from scmamp.bridge._session import evaluate

SHAPES = [0.01, 0.5, 1, 1.5, 3.686, 4, 13.022, 14, 300]
DRAWS = {
    "runif(2000, 2, 5)": lambda stream: stream.runif(2000, 2, 5),
    "runif(3, 1, 1)": lambda stream: stream.runif(3, 1, 1),
    "rnorm(2000, 1, 2)": lambda stream: stream.rnorm(2000, 1, 2),
    "rnorm(3, 1, 0)": lambda stream: stream.rnorm(3, 1, 0),
    "rexp(1e5, 3)": lambda stream: stream.rexp(100_000, 3),
    **{f"rgamma(3e4, {a})": lambda stream, a=a: stream.rgamma(30_000, a) for a in SHAPES},
    "rgamma(1, 2, scale = 3)": lambda stream: stream.rgamma(1, 2, scale=3),
    "rgamma(999, c(0, 0.3, 2, 7))": lambda stream: stream.rgamma(999, [0, 0.3, 2, 7]),
    "rgamma(258000, c(0.5, rep(1, 128)))": lambda stream: stream.rgamma(258_000, [0.5] + [1] * 128),
    "sample(1)": lambda stream: stream.sample(1) + 1,
    "sample(10)": lambda stream: stream.sample(10) + 1,
    "sample(32770, 20)": lambda stream: stream.sample(32_770, 20) + 1,
    "sample(70000)": lambda stream: stream.sample(70_000) + 1,
    "sample(6, 500, TRUE)": lambda stream: stream.sample(6, 500, replace=True) + 1,
    "sample(2^31 - 1, 50, TRUE)": lambda stream: stream.sample(2**31 - 1, 50, replace=True) + 1,
    "sample(2e7, 2e4)": lambda stream: stream.sample(20_000_000, 20_000) + 1,
    "replicate(4000, sample(20))": lambda stream: stream.permutations(20, 4000).ravel() + 1,
    "replicate(60, sample(2560))": lambda stream: stream.permutations(2560, 60).ravel() + 1,
}


def in_r(seed, source):
    """The first and last draws, their sum, and the uniform number that follows them."""
    summary = "c(head(c(x), 5), tail(c(x), 5), sum(as.numeric(x)), runif(1))"
    return evaluate(f"set.seed({seed}); x <- {source}; {summary}").value.values


@pytest.mark.recorded("stats")
@pytest.mark.parametrize("source", DRAWS)
def test_draws_are_r_s(source):
    stream = RStream(1)
    x = DRAWS[source](stream)
    *draws, following = in_r(1, source)
    assert [*x[:5], *x[-5:], x.sum()] == pytest.approx(draws, rel=1e-13, abs=0)
    assert stream.runif(1) == following


@pytest.mark.recorded("stats")
@pytest.mark.parametrize("seed", [0, -7, LARGEST_SEED, -LARGEST_SEED])
def test_calls_can_follow_one_another(seed):
    stream = RStream(seed)
    ours = [stream.rnorm(2), stream.sample(5, 2) + 1, stream.rgamma(2, 1), stream.rexp(2)]
    source = f"set.seed({seed}); c(rnorm(2), sample(5, 2), rgamma(2, 1), rexp(2))"
    assert np.concatenate(ours) == pytest.approx(evaluate(source).value.values, rel=1e-14)


@pytest.mark.parametrize("n", [0, 1, 128, 129, 256, 257, 1000, 2**15, 2**15 + 1])
def test_permutations_are_successive_samples(n):
    together, singly = RStream(n), RStream(n)
    count = 5 if n > 1000 else 200
    expected = [singly.sample(n) for _ in range(count)]
    np.testing.assert_array_equal(together.permutations(n, count), expected)
    assert together.runif(1) == singly.runif(1)


def test_the_size_of_the_calls_changes_nothing():
    whole, pieces = RStream(3).rgamma(60_000, [0.5, 1, 1]), RStream(3)
    parts = [pieces.rgamma(n, [0.5, 1, 1]) for n in (0, 3, 59_700, 297)]
    np.testing.assert_array_equal(np.concatenate(parts), whole)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RStream(2**31), "R's seeds lie between"),
        (lambda: RStream(1).sample(3, 4), "4 of 3 values without replacement"),
        (lambda: RStream(1).sample(0, 1, replace=True), "1 of 0 values with replacement"),
        (lambda: RStream(1).rgamma(2, [1, -1]), "at least 0"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()

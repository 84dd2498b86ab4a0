import math

import numpy as np
import pytest
from scipy import integrate, special, stats

from scmamp._kernels.many_to_one import upper_tail


def by_adaptive_quadrature(x, sizes, two_sided):
    loadings = np.sqrt(sizes[1:] / (sizes[1:] + sizes[0]))
    spreads = np.sqrt(1 - loadings**2)

    def integrand(z):
        beyond = special.ndtr((loadings * z - x) / spreads)
        beyond += two_sided * special.ndtr((-loadings * z - x) / spreads)
        return math.exp(-z * z / 2) * -np.expm1(special.xlog1py(1, -beyond.clip(max=1)).sum())

    peaks = np.unique(np.outer([-x, x], loadings))
    value, _ = integrate.quad(integrand, -45, 45, points=peaks, epsabs=0, epsrel=1e-12, limit=500)
    return value / math.sqrt(2 * math.pi)


@pytest.mark.parametrize("two_sided", [False, True])
@pytest.mark.parametrize("sizes", [[5, 5, 5], [1, 200, 3, 50], [200, 1, 2], [3] * 100])
def test_known_variance(sizes, two_sided):
    x, sizes = np.array([0.1, 1, 2.5, 6, 30]), np.array(sizes, dtype=float)
    expected = [by_adaptive_quadrature(value, sizes, two_sided) for value in x]
    assert upper_tail(x, sizes, math.inf, two_sided=two_sided) == pytest.approx(
        expected, rel=1e-10, abs=0
    )


@pytest.mark.parametrize("df", [1, 2, 7, 57, 1e5])
def test_one_comparison_is_students_t(df):
    t, sizes = np.array([-4, -0.2, 0, 1e-9, 1.5, 9, 33]), np.array([4.0, 9])
    for two_sided, expected in ((False, stats.t.sf(t, df)), (True, 2 * stats.t.sf(abs(t), df))):
        assert upper_tail(t, sizes, df, two_sided=two_sided) == pytest.approx(
            expected, rel=1e-9, abs=0
        )


@pytest.mark.parametrize(("t", "df"), [(0.8, 3), (2.5, 12), (40, 57)])
def test_estimated_variance(t, df):
    sizes = np.array([4.0, 9, 2, 6])

    def integrand(s):
        tail = upper_tail(np.array([t * s]), sizes, math.inf, two_sided=True)[0]
        return tail * stats.chi.pdf(s, df, scale=df**-0.5)

    expected, _ = integrate.quad(integrand, 0, 8, points=[0.2, 1], epsabs=0, epsrel=1e-11)
    assert upper_tail(np.array([t]), sizes, df, two_sided=True) == pytest.approx(
        [expected], rel=1e-9, abs=0
    )


def test_special_values():
    tail = upper_tail(np.array([-np.inf, 0, np.inf, np.nan]), np.ones(4), 10, two_sided=False)
    # At zero, the control is not the largest of four.
    np.testing.assert_allclose(tail, [1, 3 / 4, 0, np.nan], rtol=1e-13)

"""How often each test rejects when all algorithms are alike, with R's formulas and without.

Tables hold independent normal values. A test's rate is that of one fixed pair, or of the omnibus
hypothesis. A correction's rate is the share of tables in which it rejects anything.
"""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd

import scmamp
from r_reference.calibration import ALPHA
from scmamp._kernels.pairs import pairs_of
from scmamp.frequentist._corrections import ALL_PAIRS_ONLY, CORRECTIONS
from scmamp.frequentist._corrector import Corrector

PROBLEMS = 30
Rejects = Callable[[pd.DataFrame, bool], bool]


def by_p_value(test) -> Rejects:
    return lambda data, r_compat: test(data, r_compat=r_compat).p_value <= ALPHA


def first_pair(post_hoc) -> Rejects:
    return lambda data, r_compat: post_hoc(data, 1, r_compat=r_compat).to_numpy()[0, 1] <= ALPHA


def any_pair(test) -> Rejects:
    def rejects(data, r_compat):
        found = test(data, r_compat=r_compat)
        return np.nanmax(np.abs(found.diff_matrix.to_numpy())) > found.statistic

    return rejects


def of_two(test, has_modes=False, **options) -> Rejects:
    def rejects(data, r_compat):
        x, y = data.to_numpy().T[:2]
        return test(x, y, **options, **{"r_compat": r_compat} if has_modes else {}).p_value <= ALPHA

    return rejects


def any_corrected(test, correct) -> Rejects:
    def rejects(data, r_compat):
        found = scmamp.postHocTest(data, test=test, correct=correct, r_compat=r_compat)
        return np.nanmin(found.corrected_pval.to_numpy()) <= ALPHA

    return rejects


TESTS: dict[str, Rejects] = {
    "friedmanTest": by_p_value(scmamp.friedmanTest),
    "imanDavenportTest": by_p_value(scmamp.imanDavenportTest),
    "friedmanAlignedRanksTest": by_p_value(scmamp.friedmanAlignedRanksTest),
    "quadeTest": by_p_value(scmamp.quadeTest),
    "anovaTest": lambda data, _: scmamp.anovaTest(data).p_value <= ALPHA,
    "friedmanPost": first_pair(scmamp.friedmanPost),
    "friedmanAlignedRanksPost": first_pair(scmamp.friedmanAlignedRanksPost),
    "quadePost": first_pair(scmamp.quadePost),
    "wilcoxonSignedTest": of_two(scmamp.wilcoxonSignedTest, has_modes=True),
    "signTest": of_two(scmamp.signTest),
    "rankSumTest": of_two(scmamp.rankSumTest),
    "correlatedTtest, rho = 0": of_two(scmamp.correlatedTtest, rho=0),
    "nemenyiTest, any pair": any_pair(scmamp.nemenyiTest),
    "tukeyTest, any pair": any_pair(scmamp.tukeyTest),
    'postHocTest(test="tukey"), any pair': any_corrected("tukey", "finner"),
}
#: Each correction of the Friedman post-hoc test, and whether the family has a control.
FAMILIES = [
    (name, has_control)
    for has_control in (False, True)
    for name in CORRECTIONS
    if name not in ("none", "fdr") and not (has_control and name in ALL_PAIRS_ONLY)
]


def null_tables(k: int, count: int, problems: int):
    random = np.random.default_rng(k)
    names = pd.Index([f"a{j}" for j in range(k)])
    return (pd.DataFrame(random.normal(size=(problems, k)), columns=names) for _ in range(count))


def corrections_reject(data: pd.DataFrame, r_compat: bool) -> dict[str, bool]:
    k = data.shape[1]
    matrix = scmamp.friedmanPost(data, r_compat=r_compat).to_numpy()
    p = {False: matrix[pairs_of(k).first, pairs_of(k).second], True: matrix[0, 1:]}
    return {
        f"{name}, {'control' if has_control else 'all pairs'}": bool(
            Corrector.of(name, ALPHA, r_compat, k).of_pairs(p[has_control]).min() <= ALPHA
        )
        for name, has_control in FAMILIES
    }


def rates(k: int, count: int, r_compat: bool, problems: int = PROBLEMS) -> pd.Series:
    """The rejection rate of every test and correction over `count` tables of k algorithms."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        verdicts = [
            {name: rejects(data, r_compat) for name, rejects in TESTS.items()}
            | corrections_reject(data, r_compat)
            for data in null_tables(k, count, problems)
        ]
    return pd.DataFrame(verdicts).mean()


def partial_null_rates(count: int, problems: int = PROBLEMS) -> pd.Series:
    """How often t-tests of all pairs reject among five equal algorithms, beside five others."""
    pairs, offsets = pairs_of(10), 10 * np.array([0, 0, 0, 0, 0, 1, 2, 3, 4, 5])
    names = [name for name, has_control in FAMILIES if not has_control]
    correctors = {name: Corrector.of(name, ALPHA, False, 10) for name in names}
    verdicts = []
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        for data in null_tables(10, count, problems):
            matrix = scmamp.postHocTest(data + offsets, test="t-test").raw_pval.to_numpy()
            p = matrix[pairs.first, pairs.second]
            verdicts.append(
                {n: c.of_pairs(p)[pairs.second < 5].min() <= ALPHA for n, c in correctors.items()}
            )
    return pd.DataFrame(verdicts).mean()


def tables(count: int) -> dict[str, pd.DataFrame]:
    by_mode = {
        r_compat: pd.DataFrame({f"k = {k}": rates(k, count, r_compat) for k in range(2, 11)})
        for r_compat in (True, False)
    }
    return {
        f"Rejections on {PROBLEMS} problems, r_compat=True": by_mode[True],
        f"Rejections on {PROBLEMS} problems, r_compat=False": by_mode[False],
        "False rejections when five of ten are alike": partial_null_rates(count).to_frame("t-test"),
    }

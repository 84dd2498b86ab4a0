"""Every known difference is shown by running both languages: by a case, or else here.

The ones here are those that no comparison meets, since our call never gets as far or R's is
made in another way.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pytest

import scmamp
from r_reference.cases import areas, cases_of
from scmamp import pmcmrplus, rstats
from scmamp._differences import registry
from scmamp.bridge._convert import encode
from scmamp.bridge._session import evaluate

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TABLE = pd.DataFrame({"A": [9, 8, 7, 9, 6], "B": [7, 9, 4, 5, 5], "C": [4, 2, 5, 1, 3]}) * 1.0
LONG = TABLE.melt(var_name="g", value_name="v").assign(b=list("vwxyz") * 3)
GAP = LONG.assign(v=LONG.v.where(LONG.index > 0))
UNBALANCED = TABLE.mask(np.eye(5, 3, dtype=bool))
FAILS = "an error"


class Shown(NamedTuple):
    """R source and our call, each with its result. Both see a folder of files."""

    source: str
    in_r: Any
    call: Callable[..., Any]
    here: Any


def tangled():
    """Comparisons of six groups, of which the first belongs to four sets."""
    result = pmcmrplus.lsdTest({name: [i, i + 1.0] for i, name in enumerate("tuvwxy")})
    p = np.full((6, 6), np.nan)
    p[np.tril_indices(6, -1)] = np.random.RandomState(35).choice([0.001, 0.5], 15)
    result.statistic.iloc[:, :] = result.statistic.round(6)
    result.p_value.iloc[:, :] = p[1:, :-1]
    result.p_matrix.iloc[:, :] = np.fmax(p, p.T)
    return result


READ = {"alg_cols": ["A", "B"], "names": "set", "fname_pattern": "(.*)[.]csv"}
SHOWN = {
    "bad-input": Shown(
        "scmamp::adjustHolland(c(-0.1, 2))", [pytest.approx(-0.21), 1],
        lambda _: scmamp.adjustHolland([-0.1, 2]), FAILS,
    ),
    "tibble-wilcoxon": Shown(
        "scmamp::customPost(tibble::as_tibble(table), test = scmamp::wilcoxonSignedTest)[1, 3]",
        [pytest.approx(0.158655, rel=1e-5)],
        lambda _: [scmamp.customPost(TABLE, test=scmamp.wilcoxonSignedTest).iloc[0, 2]],
        [pytest.approx(0.0215572, rel=1e-5)],
    ),
    "pmcmrplus-list-names": Shown(
        "colnames(PMCMRplus::tukeyTest(table)$p.value)", ["1", "2"],
        lambda _: list(pmcmrplus.tukeyTest(TABLE).p_value), ["A", "B"],
    ),
    "pmcmrplus-letter-names": Shown(
        "sub('.* ', '', tail(capture.output(PMCMRplus::summaryGroup(tangled)), 1))", ["cd"],
        lambda _: str(pmcmrplus.summaryGroup(tangled())).split()[-1:], ["bd"],
    ),
    "pmcmrplus-input-forms": Shown(
        "PMCMRplus::friedmanTest(table)", FAILS,
        lambda _: [pmcmrplus.friedmanTest(TABLE).statistic], [pytest.approx(6.4)],
    ),
    "pmcmrplus-unbalanced": Shown(
        "is.numeric(PMCMRplus::durbinTest(as.matrix(unbalanced))$p.value)", [True],
        lambda _: pmcmrplus.durbinTest(UNBALANCED), FAILS,
    ),
    "pmcmrplus-further-terms": Shown(
        "dim(PMCMRplus::tukeyTest(aov(v ~ factor(g) + factor(b), long))$p.value)", [2, 2],
        lambda _: pmcmrplus.tukeyTest("v ~ g + b", LONG), FAILS,
    ),
    "rstats-formula-missing": Shown(
        "friedman.test(v ~ g | b, gap)", FAILS,
        lambda _: [rstats.friedman_test("v ~ g | b", GAP).statistic], [pytest.approx(4.5)],
    ),
    "rstats-adjust-shape": Shown(
        "length(dim(p.adjust(as.matrix(table) / 100)))", [0],
        lambda _: [rstats.p_adjust(TABLE / 100).ndim], [2],
    ),
    "file-order": Shown(
        """(function() {
          on.exit(Sys.setlocale("LC_COLLATE", Sys.getlocale("LC_COLLATE")))
          icuSetCollate(locale = "en_US")
          as.character(scmamp::readComparisonDir(
            folder, c("A", "B"), names = "set", fname.pattern = "(.*)[.]csv")$set[c(1, 3)])
        })()""", ["a", "B"],
        lambda folder: list(scmamp.readComparisonDir(folder, **READ)["set"][::2]), ["B", "a"],
    ),
    "text-results": Shown(
        "scmamp::readComparisonFile(file.path(folder, 'a.csv'), c('A', 'size'))$size", ["9", "big"],
        lambda folder: scmamp.readComparisonFile(folder / "a.csv", ["A", "size"]), FAILS,
    ),
    "table-request-ignored": Shown(
        "names(scmamp::filterData(table, remove.cols = 'Z'))", ["A", "B", "C"],
        lambda _: scmamp.filterData(TABLE, remove_cols="Z"), FAILS,
    ),
}  # fmt: skip


@pytest.mark.recorded("scmamp", "PMCMRplus", "tibble")
@pytest.mark.parametrize("key", SHOWN)
def test_r_and_we_part(key, tmp_path):
    for name in "aB":
        (tmp_path / f"{name}.csv").write_bytes(b"run,size,A,B\n1,9,0.5,0.25\n2,big,1.5,2\n")
    shown = SHOWN[key]
    given = {"table": TABLE, "long": LONG, "gap": GAP, "unbalanced": UNBALANCED, "folder": tmp_path}
    if "tangled" in shown.source:
        given = {"tangled": tangled()}
    outcome = evaluate(shown.source, {name: encode(value) for name, value in given.items()})
    in_r = FAILS if outcome.error else outcome.value.values
    try:
        here = shown.call(tmp_path)
    except ValueError:
        here = FAILS
    assert (in_r, here) == (shown.in_r, shown.here)
    assert in_r != here


def test_every_known_difference_is_shown():
    """A case fails unless its difference shows in the comparison."""
    keys = [difference.key for difference in registry()]
    assert len(set(keys)) == len(keys)
    by_cases = {case.differs.key for area in areas() for case in cases_of(area) if case.differs}
    assert sorted(by_cases | set(SHOWN)) == sorted(keys)

"""`scmamp.rstats` beside base R."""

from r_reference.benchmarks import case_row
from r_reference.benchmarks.pmcmrplus import SIZES
from r_reference.cases import Case
from r_reference.cases._designs import runs, table
from scmamp import rstats


def rows():
    for n, k in SIZES:
        y, samples = table(n, k, 1, decimals=9, step=1 / k), runs([n] * k, 1, step=1 / k)
        pair = {"x": y.iloc[:, 0].to_numpy(), "y": y.iloc[:, 1].to_numpy(), "paired": True}
        for test, size, arguments in (
            (rstats.friedman_test, f"{n} x {k}", {"y": y}),
            (rstats.quade_test, f"{n} x {k}", {"y": y}),
            (rstats.kruskal_test, f"{n} x {k}", samples),
            (rstats.pairwise_wilcox_test, f"{n} x {k}", samples),
            (rstats.wilcox_test, f"{n} pairs", pair),
            (rstats.t_test, f"{n} pairs", pair),
        ):
            yield case_row(f"{test.__name__} {size}", Case(test, "", arguments))

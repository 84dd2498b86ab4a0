"""The benchmark row that follows from a function's declaration."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from r_reference.benchmarks._peers import Peer, in_r
from r_reference.benchmarks._rows import LARGE, Row, at_sizes
from r_reference.cases import Case
from r_reference.cases._designs import runs, table
from r_reference.cases._standard import by_name, columns, p_matrix
from scmamp.bridge._mirrors._declarations import Declaration, Design


def blocks(**options):
    return lambda n, k: {"y": table(n, k, 1, decimals=3, step=1 / k), **options}


def samples(**options):
    return lambda n, k: runs([n] * k, 1, step=1 / k) | options


#: Each design's data for n problems and k algorithms, and how the size is shown.
_INPUTS = {
    Design.BLOCKS: (blocks(), "{} x {}"),
    Design.INCOMPLETE_BLOCKS: (blocks(), "{} x {}"),
    Design.RANKED_SAMPLES: (samples(), "{} x {}"),
    Design.NORMAL_SAMPLES: (samples(), "{} x {}"),
    Design.TABLE: (lambda n, k: (blocks()(n, k)["y"],), "{} x {}"),
    Design.ONE_SAMPLE: (lambda n, k: columns(table(n, 1, 1)), "{} values"),
    Design.TWO_SAMPLES: (lambda n, k: columns(table(n, 2, 1, step=1 / k)), "{} pairs"),
    Design.P_VALUES: (lambda n, k: (np.random.RandomState(1).uniform(size=n) ** 3,), "{} p-values"),
    Design.P_MATRIX: (lambda n, k: (p_matrix(k, 1),), "{1} algorithms"),
}


def with_standard_rows(
    declarations: Iterable[Declaration],
    special: Iterable[Row] = (),
    *,
    r: Callable[[Case], Peer] = in_r,
) -> Iterator[Row]:
    """The `special` rows, then one at 128 x 20 beside R for each function that has none there."""
    special = list(special)
    yield from special
    for declared in declarations:
        if declared.design is Design.OTHER:
            continue
        function, (data, unit) = declared.function, _INPUTS[declared.design]
        call, size = f"`{function.__name__}`", unit.format(*LARGE)
        if any(row.call.startswith(call) and row.size == size for row in special):
            continue

        def arguments(n, k, declared=declared, data=data):
            return by_name(declared.function, data(n, k)) | dict(declared.given)

        yield from at_sizes(function, arguments, sizes=[LARGE], unit=unit, r=r)

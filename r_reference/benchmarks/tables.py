"""Reading beside pandas and R, and the other table functions beside R."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import scmamp
from r_reference.benchmarks import Peer, Row, case_row
from r_reference.cases import Case

SIZES = [(30, 5), (128, 20), (1000, 100)]
LONG = {"problem": "problem", "algorithm": "algorithm", "value": "value"}


def results(n: int, k: int) -> pd.DataFrame:
    values = np.random.RandomState(n).uniform(0.5, 1, (n, k)).round(4)
    return pd.DataFrame(values, [f"p{i}" for i in range(n)], [f"A{j}" for j in range(k)])


def write_long(path: Path, problems: int, decimals: int | None = None) -> Path:
    """Ten algorithms and ten runs on each problem."""
    levels = [[f"problem{i}" for i in range(problems)], [f"A{j}" for j in range(10)], range(10)]
    index = pd.MultiIndex.from_product(levels, names=["problem", "algorithm", "run"])
    values = pd.Series(np.random.RandomState(1).uniform(size=len(index)), index, name="value")
    (values if decimals is None else values.round(decimals)).to_csv(path)
    return path


def pivot_with_pandas(path: Path) -> pd.DataFrame:
    return pd.read_csv(path).pivot_table(index="problem", columns="algorithm", values="value")


def same_table(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    return np.allclose(ours, theirs.loc[ours.index, ours.columns], rtol=1e-12, atol=0)


def long_rows(folder: Path) -> Iterator[Row]:
    for label, decimals in [("17 digits", None), ("3 decimals", 3)]:
        path = write_long(folder / f"{label}.csv", 10_000, decimals)
        peer = Peer(
            "pandas read_csv and pivot_table", partial(pivot_with_pandas, path), same_table, 0.5
        )
        name = f"readTable, long, 1,000,000 rows of {label}"
        yield Row(name, partial(scmamp.readTable, path, **LONG), [peer])
    small = write_long(folder / "small.csv", 1_000, 3)
    yield Row(
        "readTable, long, 100,000 rows",
        partial(scmamp.readTable, small, **LONG),
        tenfold=partial(scmamp.readTable, path, **LONG),
    )


def folder_rows(folder: Path) -> Iterator[Row]:
    for count in (100, 10_000):
        files = folder / f"{count} files"
        files.mkdir()
        for i in range(count):
            (files / f"p{i // 10}_A{i % 10}.csv").write_text(f"run,cost\n1,{i}.5\n2,{i}.25\n")
        arguments = {
            "directory": files,
            "names": ["problem", "algorithm"],
            "fname_pattern": r"(.*)_(.*)\.csv",
            "alg_var_name": "algorithm",
            "value_col": "cost",
            "progress": False,
        }
        case = Case(scmamp.readExperimentDir, "", arguments)
        yield case_row(f"readExperimentDir, {count:,} files", case, slow=count > 1000)


def sized_rows(folder: Path, n: int, k: int) -> Iterator[Row]:
    table = results(n, k)
    grouped = table.assign(size=np.arange(n) % 3, kind=np.arange(n) % 2)
    path = folder / f"{n}.csv"
    grouped.to_csv(path, index=False)
    calls = {
        scmamp.readComparisonFile: {"file": path, "alg_cols": list(table.columns)},
        scmamp.filterData: {"data": table, "condition": "A0 > 0.6 & A1 <= A2"},
        scmamp.summarizeData: {"data": grouped, "group_by": ["size", "kind"]},
        scmamp.booleanMatrix: {"data": table},
        scmamp.writeTabular: {"table": table, "file": False},
    }
    for function, arguments in calls.items():
        yield case_row(f"{function.__name__}, {n} x {k}", Case(function, "", arguments))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        for n, k in SIZES:
            yield from sized_rows(Path(name), n, k)
        yield from folder_rows(Path(name))
        yield from long_rows(Path(name))

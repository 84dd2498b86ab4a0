from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import scmamp
from scmamp.report.render import _figures
from scmamp.report.render._look import as_look
from scmamp.report.render._outline import outline

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture
def optimisers():
    return scmamp.readTable(EXAMPLES / "optimisers.csv")


@pytest.fixture
def case():
    """The path of a small table that version 0.1.0 drew a wrong conclusion from."""
    return lambda name: Path(__file__).with_name("cases") / f"{name}.csv"


@pytest.fixture
def words():
    """A comparison's summary as one line."""
    return lambda found: " ".join(str(found).split())


@pytest.fixture
def figures():
    """The figures of a comparison's report, by name."""

    def drawn(found, **look):
        sections = [s for c in outline(found, as_look(**look)).chapters for s in c.sections]
        return {figure.name: figure for section in sections for figure in section.figures}

    return drawn


@pytest.fixture
def few_figures(monkeypatch):
    """Draw only the rank diagram and the posteriors, since drawing takes most of a test's time."""
    few = {name: _figures._DRAWERS[name] for name in ("ranking", "posteriors")}
    monkeypatch.setattr(_figures, "_DRAWERS", few)


@pytest.fixture
def experiment():
    """A long table: 3 algorithms, 8 functions in 2 dimensions, 5 runs, and 2 metrics.

    A has the least error in dimension 10 and C in dimension 30. C is always the fastest.
    """
    names = ["solver", "function", "dimension", "run"]
    levels = [list("ABC"), [f"f{i}" for i in range(8)], [10, 30], range(5)]
    table = pd.MultiIndex.from_product(levels, names=names).to_frame(index=False)
    place = table["solver"].map({"A": 0, "B": 1, "C": 2})
    noise = np.random.RandomState(1).uniform(0, 0.5, (2, len(table))).round(3)
    error = 1 + place.where(table["dimension"] == 10, place.map({0: 1, 1: 2, 2: 0}))
    return table.assign(error=error + noise[0], speed=5 + place + noise[1])


@pytest.fixture
def ladder():
    """A table in which each column tends to be larger than the one before."""

    def make(names="ABC", n=20, step=0.5, seed=0):
        noise = np.random.default_rng(seed).random((n, len(names)))
        return pd.DataFrame(noise + step * np.arange(len(names)), columns=list(names))

    return make


@pytest.fixture
def folds():
    """Ten folds of eight problems, where B is about 0.1 above A."""
    rng = np.random.default_rng(1)
    index = pd.MultiIndex.from_product([list("pqrstuvw"), range(10)], names=["problem", "fold"])
    shifts = np.repeat(rng.normal(0, 0.02, (8, 2)), 10, axis=0)
    values = np.add([0.7, 0.8], shifts) + rng.normal(0, 0.02, (80, 2))
    return pd.DataFrame(values, index, ["A", "B"])

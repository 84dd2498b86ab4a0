from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import scmamp

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture
def optimisers():
    return scmamp.readTable(EXAMPLES / "optimisers.csv")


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

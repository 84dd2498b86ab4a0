import os

import numpy as np
import pandas as pd
import pytest

from scmamp.bridge._session import evaluate

os.environ.setdefault("MPLBACKEND", "agg")


@pytest.fixture
def table():
    """Twelve problems and four algorithms, without ties."""
    values = np.random.RandomState(3).normal(size=(12, 4)) + np.arange(4) / 2
    return pd.DataFrame(values, columns=["k-NN", "SVM", "Tree", "naïve"])


@pytest.fixture
def in_r():
    """Evaluate R source, and give the values of its result."""

    def run(source):
        outcome = evaluate(source)
        assert outcome.error is None
        return outcome.value.values

    return run

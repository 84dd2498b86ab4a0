import pandas as pd
import pytest


@pytest.fixture
def y():
    """Five blocks of three groups."""
    columns = {"A": [1, 1, 2, 5, 1], "B": [2, 3, 4, 4, 6], "C": [3, 2, 9, 8, 7]}
    return pd.DataFrame(columns, index=[f"p{i}" for i in range(1, 6)], dtype=float)


@pytest.fixture
def long(y):
    return y.rename_axis("problem").reset_index().melt("problem", var_name="method", value_name="v")

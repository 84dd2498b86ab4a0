"""A program pays only for the libraries that it uses."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("source", "unloaded"),
    [
        ("import scmamp.cli", ["numpy"]),
        (
            "from scmamp import bHierarchicalTest, compare, postHocTest, readTable; "
            "from scmamp.pmcmrplus import friedmanTest; from scmamp.bridge import verify",
            ["rpy2", "cmdstanpy", "matplotlib", "scipy.stats", "openpyxl", "rdata", "pooch"],
        ),
    ],
)
def test_heavy_modules_load_on_first_use(source, unloaded):
    check = f"{source}; import sys; print([name for name in {unloaded} if name in sys.modules])"
    done = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"

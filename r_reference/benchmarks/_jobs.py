"""Whole jobs, each in a fresh process, so that starting Python and importing count too."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def in_new_process(data, *arguments, read):
    """Run Python with these arguments, and `read` the folder that it wrote to.

    In the arguments, TABLE stands for a CSV file of `data`, and FOLDER for that folder.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        data.to_csv(path, index_label=["problem", "fold"][: data.index.nlevels])
        places = {"TABLE": str(path), "FOLDER": folder}
        command = [sys.executable, *(places.get(word, word) for word in arguments)]
        # An installed package has its bytecode, so a checkout may write its own.
        environment = os.environ | {"MPLBACKEND": "agg", "PYTHONDONTWRITEBYTECODE": ""}
        subprocess.run(command, check=True, capture_output=True, env=environment)
        return read(Path(folder))

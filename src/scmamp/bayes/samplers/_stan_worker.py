"""Compile or run a Stan model with cmdstanpy: ``python _stan_worker.py FOLDER``.

This is a process of its own because cmdstanpy cannot be interrupted: its queued chains still
start. When standard input speaks or closes, the worker ends itself and all that it started.
It reads ``job.json`` in FOLDER and leaves its results there.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import cmdstanpy
import numpy as np


def take_parents_pipe() -> int:
    """Move the parent's pipe to a descriptor of its own, and leave standard input empty.

    On Windows, whatever touches a pipe waits for a read that another thread has begun on it.
    Loading NumPy's libraries touches standard input, and so would hang (numpy/numpy#24290).
    """
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as empty:
        os.dup2(empty.fileno(), 0)
    return pipe


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(os.getpid())], check=False)
    else:
        # On SIGTERM, make deletes the file that it was writing.
        os.killpg(os.getpid(), signal.SIGTERM)


def _work(folder: Path, job: dict[str, Any]) -> None:
    if "source" in job:
        built = cmdstanpy.CmdStanModel(stan_file=job["source"]).exe_file
        Path(str(built)).replace(folder / "program")
        return
    model = cmdstanpy.CmdStanModel(exe_file=job["program"])
    fit = model.sample(**job["settings"], output_dir=folder, show_console=True)
    np.savez(folder / "draws.npz", columns=fit.column_names, values=fit.draws())


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, args=[take_parents_pipe()], daemon=True).start()
    _folder = Path(sys.argv[1])
    _work(_folder, json.loads((_folder / "job.json").read_text(encoding="utf-8")))
    os._exit(0)  # The results are written, and unloading pandas would keep the caller waiting.

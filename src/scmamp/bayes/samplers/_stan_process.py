"""The worker process that runs cmdstanpy."""

import contextlib
import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from scmamp._core.results import to_plain
from scmamp._options import option

_WORKER = Path(__file__).with_name("_stan_worker.py")


class StanError(RuntimeError):
    """CmdStan is missing, or failed to compile or run a model."""


def work(
    folder: Path, job: Mapping[str, Any], task: str, watch: Callable[[str], None] | None = None
) -> None:
    """Have the worker do `job`. However this ends, no process is left."""
    (folder / "job.json").write_text(json.dumps(to_plain(job)), encoding="utf-8")
    inherited = {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "PYTHONIOENCODING": "utf-8",
        "TMPDIR": str(folder),
    }
    last_lines: deque[str] = deque(maxlen=20)
    with subprocess.Popen(
        [sys.executable, "-P", "-u", _WORKER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | inherited,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as worker:
        try:
            for line in worker.stdout or ():
                last_lines.append(line)
                if watch:
                    watch(line)
            worker.wait()
        except BaseException:
            with contextlib.suppress(OSError):
                worker.communicate("stop")
            raise
    if worker.returncode:
        raise StanError(
            f"CmdStan failed to {task}. {option('engine', 'numpy')} samples the same posterior "
            f"without it. Its last lines:\n{''.join(last_lines)}"
        )

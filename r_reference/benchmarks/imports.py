"""The time to start Python and import the package."""

import subprocess
import sys
from functools import partial

from r_reference.benchmarks import Peer, Row


def python(source):
    return subprocess.run([sys.executable, "-c", source], check=False).returncode


def rows():
    baseline = "import pandas, scipy.special"
    peer = Peer(f"`{baseline}`", partial(python, baseline), lambda a, b: a == b == 0, 0.77)
    for source in ("import scmamp", "from scmamp import friedmanTest, postHocTest"):
        yield Row(f"`{source}`", partial(python, source), [peer])

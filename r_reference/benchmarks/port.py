"""``scmamp port`` in a fresh process, beside its allowance: three plain runs of R, and 5 s."""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from r_reference.benchmarks._peers import Peer
from r_reference.benchmarks._rows import Row
from r_reference.benchmarks._timing import Timed
from scmamp.bridge._session import version

TITLE = "Porting"

#: Each study writes a p-value to p.txt that its first call gives.
STUDIES = {
    "scmamp": """library(scmamp)
results <- read.csv("results.csv", row.names = 1)
cat(imanDavenportTest(results)$p.value, file = "p.txt")
post <- postHocTest(results, test = "friedman", correct = "shaffer", use.rank = TRUE)
bold <- post$corrected.pval < 0.05
bold[is.na(bold)] <- FALSE
writeTabular(post$corrected.pval, file = "table.tex", format = "f", bold = bold)
pdf("cd.pdf", width = 10, height = 5); plotCD(results); dev.off()
""",
    "PMCMRplus": """library(PMCMRplus)
results <- as.matrix(read.csv("results.csv", row.names = 1))
cat(friedman.test(results)$p.value, file = "p.txt")
print(frdAllPairsNemenyiTest(results))
p <- c()
for (pair in combn(colnames(results), 2, simplify = FALSE))
  p <- c(p, t.test(results[, pair[1]], results[, pair[2]], paired = TRUE)$p.value)
write.csv(p.adjust(p), "adjusted.csv")
""",
}


def in_a_folder(package, command, read):
    """The time that a command takes on a study, and what `read` finds in its folder."""
    values = np.random.RandomState(1).uniform(size=(30, 8)) + np.arange(8) / 30
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pd.DataFrame(values.round(3), columns=list("ABCDEFGH")).to_csv(folder / "results.csv")
        (folder / "study.R").write_text(STUDIES[package], encoding="utf-8")
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return Timed(read(folder), time.perf_counter() - start)


def port(package):
    def read(folder):
        record = json.loads((folder / "out/parity.json").read_bytes())
        fields = {field["field"]: field["ours"] for field in record["calls"][0]["fields"]}
        return fields["p.value"], len(record["port"]["live"]) == len(record["calls"])

    command = [sys.executable, "-m", "scmamp", "port", "study.R", "--out", "out"]
    return in_a_folder(package, command, read)


def allowance(package):
    run = in_a_folder(package, ["Rscript", "study.R"], lambda f: (f / "p.txt").read_text("utf-8"))
    return Timed(float(run.result), 3 * run.seconds + 5)


def agrees(ours, theirs):
    p_value, is_live = ours
    return is_live and np.isclose(p_value, theirs, rtol=1e-6, atol=0)


def rows():
    for package in STUDIES:
        if version(package) is not None:
            peer = Peer("3 x R + 5 s", partial(allowance, package), agrees)
            yield Row(f"`scmamp port`, a {package} study", "30 x 8", partial(port, package), [peer])

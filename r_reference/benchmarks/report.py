"""Whole jobs: the command in a fresh process, and `compare` on tables of any size."""

import importlib.util
import json
import tempfile
from functools import partial

import numpy as np

import scmamp as s
from r_reference.benchmarks._jobs import in_new_process
from r_reference.benchmarks._peers import Absent, Peer
from r_reference.benchmarks._rows import LARGE, USUAL, Row, at_sizes
from r_reference.cases._frequentist_inputs import drawn

TITLE = "Whole comparisons"
#: autorank's report, plot and table. It is held to ranks, so that both sides do the same test.
AUTORANK = """
import contextlib, sys
import autorank, pandas

table, folder = sys.argv[1:]
found = autorank.autorank(pandas.read_csv(table, index_col=0), force_mode="nonparametric")
with open(f"{folder}/report.txt", "w") as file, contextlib.redirect_stdout(file):
    autorank.create_report(found)
    autorank.latex_table(found)
autorank.plot_stats(found, allow_insignificant=True).figure.savefig(f"{folder}/ranking.pdf")
found.rankdf["meanrank"].to_json(f"{folder}/ranks.json", double_precision=15)
"""


def table(n, k):
    return drawn(n, k, seed=1).rename(index="problem {}".format)


def our_report(data, *flags):
    def mean_ranks(folder):
        # Only the summary is parsed: reading all pairs back would be timed too.
        text = (folder / "results.json").read_text(encoding="utf-8")
        rows, _ = json.JSONDecoder().raw_decode(text, text.index("[", text.index('"summary"')))
        return {row["algorithm"]: row["mean_rank"] for row in rows}

    arguments = "-m", "scmamp", "compare", "TABLE", "--out", "FOLDER"
    return in_new_process(data, *arguments, *flags, read=mean_ranks)


def autoranks_report(data):
    if importlib.util.find_spec("autorank") is None:
        raise Absent

    def mean_ranks(folder):
        return json.loads((folder / "ranks.json").read_text(encoding="utf-8"))

    return in_new_process(data, "-c", AUTORANK, "TABLE", "FOLDER", read=mean_ranks)


def same_ranks(ours, theirs):
    return np.allclose([ours[name] for name in theirs], list(theirs.values()), rtol=1e-9)


def its_tests(data, correct):
    """The two runs that `compare` cannot do without."""
    found = s.postHocTest(data, correct=correct, r_compat=False)
    s.rankIntervals(data, seed=1)
    return found


def same_p_values(ours, theirs):
    return ours.corrected_pval.equals(theirs.corrected_pval)


def saved(data):
    with tempfile.TemporaryDirectory() as folder:
        s.compare(data).save(folder)


def rows():
    compared = partial(at_sizes, s.compare, lambda n, k: {"data": drawn(n, k, seed=1)})
    yield from compared()
    yield from compared(label=" and `save`", sizes=[USUAL, LARGE], run=saved)
    small, command = table(*USUAL), "`scmamp compare --out`"
    peer = Peer("autorank", partial(autoranks_report, small), same_ranks, target=2)
    yield Row(command, "30 x 5", partial(our_report, small), [peer])
    one_figure = partial(our_report, small, "--figures", "ranking")
    yield Row(f"{command} with one figure, as autorank draws", "30 x 5", one_figure, [peer])
    # The two tables differ, so there is no answer to compare: a failed run raises.
    peer = Peer("the same at 30 x 5", partial(our_report, small), lambda ours, theirs: True, 1 / 4)
    yield Row(command, "30 x 300", partial(our_report, table(30, 300)), [peer])
    for k, correct in ((300, "bergmann"), (1000, "shaffer")):
        data = table(30, k)
        tests = partial(its_tests, data, correct)
        peer = Peer("its `postHocTest` and max-T", tests, same_p_values, target=1 / 3)
        yield Row("`compare`", f"30 x {k}", partial(s.compare, data), [peer])

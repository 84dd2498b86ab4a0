import json
import threading
import traceback
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import numpy as np
import pytest

import scmamp


def together(work, count):
    """The results of `work(0)`, `work(1)` and so on, which all start at the same moment."""
    start = threading.Barrier(count)

    def run(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
def test_each_comparison_keeps_its_own_notes_and_later_warnings_still_come(ladder):
    def analyse(number):
        data = ladder().rename(index={0: f"gap-{number}"})
        data.iloc[0, 0] = np.nan
        return [str(scmamp.compare(data)) for _ in range(3)]

    for number, texts in enumerate(together(analyse, 4)):
        for text in texts:
            assert [other for other in range(4) if f"gap-{other}" in text] == [number]
    data = ladder("AB", n=60, step=0.1)
    with pytest.raises(scmamp.RCompatWarning):  # pytest's own filter is still in place.
        scmamp.wilcoxonSignedTest(data.A, data.B)


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
def test_nothing_on_the_way_records_warnings(folds, tmp_path, monkeypatch):
    """Where two threads record at once, the process can go on recording, and show no warning.

    Some of pandas' methods do that. Its many short changes of the filters hide nothing of ours.
    """
    recorders, start = [], warnings.catch_warnings.__init__

    def spy(self, **options):
        if options.get("record"):
            recorders.append([frame.name for frame in traceback.extract_stack()[-8:]])
        start(self, **options)

    with monkeypatch.context() as patch:
        patch.setattr(warnings.catch_warnings, "__init__", spy)
        scmamp.compare(folds.assign(C=folds["A"] / 2)).save(tmp_path)
        str(scmamp.compare(folds.groupby("problem").mean(), rope=0.01, nsim=500))
    assert recorders == []


@pytest.mark.usefixtures("few_figures")
def test_reports_saved_at_once_are_those_saved_alone(ladder, tmp_path):
    found = [scmamp.compare(ladder(names), control=1) for names in ("ABC", "XYZ")]
    settings = dict(mpl.rcParams.copy())
    folders = ["first", "second", "shared", "shared"]
    together(lambda number: found[number % 2].save(tmp_path / folders[number]), 4)
    found[0].save(tmp_path / "alone")

    def contents(name):
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert contents("first") == contents("alone")
    assert contents("shared") in (contents("first"), contents("second"))
    assert json.loads(contents("second")["results.json"])["best"] == ["Z"]
    assert {**mpl.rcParams.copy(), "backend": None} == {**settings, "backend": None}

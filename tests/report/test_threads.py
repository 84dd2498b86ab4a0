import json
import threading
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

    filters, show = list(warnings.filters), warnings.showwarning
    for number, texts in enumerate(together(analyse, 4)):
        for text in texts:
            assert [other for other in range(4) if f"gap-{other}" in text] == [number]
    assert (warnings.filters, warnings.showwarning) == (filters, show)
    data = ladder("AB", n=60, step=0.1)
    with pytest.warns(scmamp.RCompatWarning):
        scmamp.wilcoxonSignedTest(data.A, data.B)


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

"""Results that earlier releases pickled open whole. promises/store.py wrote them."""

import gzip
import json
import pickle
from pathlib import Path

import pandas as pd
import pytest
from matplotlib import pyplot

import scmamp

FOLDER = Path(__file__).with_name("promises")
#: Under these keys a record holds what its writer puts there: the date, versions and prose.
OF_THE_WRITER = {"created", "versions", "findings", "methods"}
#: These results word their own report, and a later release may word it better.
REWORDED = ("compare", "verify")


def stored(prefix=""):
    for path in sorted(FOLDER.glob("*.pickle.gz")):
        release, _, pandas = path.name.removesuffix(".pickle.gz").partition("-pandas")
        too_new = int(pandas) > int(pd.__version__.partition(".")[0])
        skip = pytest.mark.skipif(too_new, reason="pandas cannot read a later pandas' pickles")
        for label, entry in pickle.loads(gzip.decompress(path.read_bytes())).items():
            if label.startswith(prefix):
                yield pytest.param(
                    label, entry, id=f"{release} pandas {pandas} {label}", marks=skip
                )


def losses(then, now, path=""):
    """Where a record lacks a key or value that it had. It may have gained keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            if key not in now:
                yield f"{path}/{key} is absent"
            elif key not in OF_THE_WRITER:
                yield from losses(then[key], now[key], f"{path}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for position, (old, new) in enumerate(zip(then, now, strict=True)):
            yield from losses(old, new, f"{path}/{position}")
    elif then != now:
        yield f"{path}: {then!r} became {now!r}"


@pytest.mark.parametrize(("label", "entry"), list(stored()))
def test_a_stored_result_opens_whole(label, entry):
    result = pickle.loads(entry["pickle"])
    assert [name for name in entry["attributes"] if not hasattr(result, name)] == []
    assert list(losses(entry["record"], result.to_dict())) == []
    assert str(pickle.loads(pickle.dumps(result))) == str(result)
    if not label.startswith(REWORDED):
        assert str(result) == entry["text"]


@pytest.mark.parametrize(("label", "entry"), list(stored("compare")))
def test_a_stored_comparison_still_makes_its_report(label, entry, tmp_path):
    found = pickle.loads(entry["pickle"])
    assert isinstance(found, scmamp.Comparison)
    assert found.best[0] in str(found)
    assert found.best[0] in found._repr_html_()
    pyplot.close(found.plot().figure)
    found.save(tmp_path)
    saved = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    assert list(losses(entry["record"], saved)) == []

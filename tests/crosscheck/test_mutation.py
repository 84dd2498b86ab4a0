"""A seeded part of ``python -m r_reference.mutate``. Its checks need only base R."""

import random

import pytest

from r_reference import mutate
from r_reference._probes import new_analyses
from r_reference.mutate import Fate

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore")]


@pytest.fixture(scope="module")
def reached():
    return mutate.reach(probe for probe in new_analyses() if not probe.is_slow)


@pytest.mark.parametrize(
    ("kind", "count"), [("kernel", 10), ("result", 2), ("never", 1), ("always", 1)]
)
def test_verify_catches_a_sample_of_the_mutants(reached, kind, count):
    mutants = [m for m in mutate.all_mutants() if m.name.startswith(kind) and reached[m.target]]
    sample = random.Random(1).sample(mutants, count)
    fates = {m.name: mutate.fate_of(m, reached[m.target])[0] for m in sample}
    assert [name for name, fate in fates.items() if fate is Fate.ESCAPED] == []
    assert list(fates.values()).count(Fate.CAUGHT) >= count / 2


def test_a_mutant_escapes_once_the_independent_checks_are_gone(reached, monkeypatch):
    monkeypatch.setattr("scmamp.bridge._confirming.twins_of", lambda function: [])
    (mutant,) = (m for m in mutate.all_mutants() if m.name == "kernel paired_effects.paired_delta")
    assert mutate.fate_of(mutant, reached[mutant.target][:1])[0] is Fate.ESCAPED

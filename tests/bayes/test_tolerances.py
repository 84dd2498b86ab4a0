"""Monte Carlo tolerances are tight enough to tell a slightly different model from R's."""

from dataclasses import replace

import pytest

from r_reference.cases import cases_of
from r_reference.record import replay


@pytest.mark.parametrize(
    ("name", "change", "field"),
    [
        ("bHierarchicalTest[defaults]", {"rho": 0.2}, "additional/per.dataset"),
        ("bPlackettLuceModel[defaults]", {"prior": [2] * 4}, "expected.win.prob"),
        ("bSignedRankTest[prior]", {"s": 3}, "posterior/mean"),
    ],
)
def test_a_changed_model_is_caught(name, change, field):
    (case,) = (case for case in cases_of("bayes") if case.name.endswith(name))
    changed = replace(case, arguments=case.arguments | change)
    assert any(problem.startswith(field) for problem in changed.problems(replay("bayes", case)))

"""Other versions of R and its packages. The cases in ``versions`` hold what those really gave."""

import pytest

import scmamp
from r_reference.cases import cases_of
from r_reference.record import replay
from scmamp import rstats
from scmamp.bridge import Verdict, _doctor, _versions, verify, verifying
from scmamp.bridge._checking import OurCall
from scmamp.bridge._mirrors import mirrors
from scmamp.bridge._session import Outcome
from scmamp.bridge._values import NULL
from scmamp.bridge._verify import verify_call

pytestmark = [pytest.mark.r(), pytest.mark.filterwarnings("ignore::UserWarning")]
TIED = [1, -1, 0, -1, 2, 2, 0, -1, 2, 3, 1, 2, 0, 1, 0]


@pytest.fixture
def pretend(monkeypatch):
    """Let the bridge believe that R has these versions."""

    def having(long_double=True, **versions):
        found = {"base": "4.4.3"} | versions
        for module in (_versions, _doctor):
            monkeypatch.setattr(module, "version", found.get)
            monkeypatch.setattr(module, "has_long_double", lambda: long_double)

    return having


@pytest.mark.parametrize("case", cases_of("versions"), ids=lambda case: case.name)
def test_the_version_is_named_and_both_sides_are_confirmed(case, pretend):
    pretend(long_double=not case.mirror_with, **case.versions)
    ours = OurCall.make(mirrors()[case.function], case.python_arguments)
    check = verify_call(ours, "", lambda _: replay("versions", case))
    assert check.verdict is (Verdict.KNOWN_DIFFERENCE if case.differs else Verdict.AGREES)
    assert case.differs is None or case.differs in check.differences
    assert bool(_versions.options_for(case.function, case.arguments)) == bool(case.differs)


def test_verify_follows_the_r_that_runs_and_a_block_does_not(pretend, monkeypatch):
    case = next(case for case in cases_of("versions") if case.r_version)
    pretend(base="4.6.1")
    monkeypatch.setattr("scmamp.bridge._verify.ask_r", lambda _: replay("versions", case))
    check = verify(rstats.wilcox_test, TIED)
    assert (check.verdict, round(check.ours.p_value, 3)) == (Verdict.AGREES, 0.075)
    assert "r_version='4.6'" in check.notes[0]
    with verifying() as log:
        assert round(rstats.wilcox_test(TIED).p_value, 3) == 0.045
    assert log.calls[0].verdict is Verdict.KNOWN_DIFFERENCE


def test_a_version_does_not_excuse_a_value_that_its_option_does_not_give(pretend):
    case = next(case for case in cases_of("versions") if case.r_version)
    pretend(base="4.6.1")
    ours = OurCall.make(mirrors()[rstats.wilcox_test], {"x": [*TIED[1:], 2]})
    check = verify_call(ours, "", lambda _: replay("versions", case))
    assert check.verdict is Verdict.MISMATCH
    assert check.notes == ("This is R 4.6.1, while pyscmamp mirrors 4.4, which may be the cause.",)


def test_an_old_package_is_named_when_r_fails(pretend, table):
    pretend(scmamp="0.2.55")
    ours = OurCall.make(mirrors()[scmamp.bCorrelatedTtest], {"x": table.SVM, "y": table.Tree})
    check = verify_call(ours, "", lambda _: Outcome(NULL, "not an exported object"))
    assert "0.2.55" in check.notes[0]
    assert "there are no Bayesian tests" in check.notes[0]


def test_doctor_says_what_other_versions_change(pretend, monkeypatch, capsys):
    pretend(long_double=False, base="4.6.1", scmamp="0.2.55", PMCMRplus="1.9.6")
    monkeypatch.setattr(_doctor, "find_cmdstan", lambda: "folder")
    monkeypatch.setattr(_doctor, "version_fault", lambda: "CmdStan 2.20 is too old.")
    _doctor.doctor_command()
    said = " ".join(capsys.readouterr().out.split())
    for option in ("r_version=", "scmamp_version=", "pmcmrplus_version=", "long_double="):
        assert option in said
    assert "CmdStan too old in folder CmdStan 2.20 is too old." in said

"""Markers for the tests that need R or CmdStan, and a summary of what was compared."""

from collections import Counter
from pathlib import Path

import pytest

from r_reference.tapes import Tape
from scmamp.bridge import _session
from scmamp.bridge._session import version

#: R packages that r_reference/environment.yml cannot provide, so that no switch demands them.
OPTIONAL = {"scmamp", "metRology", "rstan", "PMCMR", "pgirmess"}


def pytest_addoption(parser):
    parser.addoption(
        "--require-references",
        action="store_true",
        help="fail, rather than skip, when R, PMCMRplus or CmdStan is missing",
    )
    parser.addoption("--record", action="store_true", help="store R's answers to recorded tests")
    parser.addoption("--replay", action="store_true", help="replay them even where R could answer")


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "recorded(*packages): asks R where it has the packages, and else replays"
    )


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


def pytest_runtest_setup(item):
    missing = []
    for marker in item.iter_markers("r"):
        if version("base") is None:
            missing.append("R with rpy2")
        else:
            missing += [package for package in marker.args if version(package) is None]
    if item.get_closest_marker("cmdstan") and not has_cmdstan():
        missing.append("CmdStan")
    if item.config.getoption("--require-references") and set(missing) - OPTIONAL:
        pytest.fail(f"required but missing: {', '.join(missing)}", pytrace=False)
    if missing:
        pytest.skip(f"needs {missing[0]}")


def has_cmdstan():
    import cmdstanpy

    try:
        cmdstanpy.cmdstan_path()
    except ValueError:
        return False
    return True


@pytest.fixture
def outside_data():
    """The folder of other people's result tables, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the third-party tables, which are not distributed")
    return folder


@pytest.fixture(autouse=True)
def answers_of_r(request):
    """Record or replay R's answers in a test marked ``recorded``. It says which was done."""
    markers = list(request.node.iter_markers("recorded"))
    if not markers:
        yield "live"
        return
    packages = ["base", *(package for marker in markers for package in marker.args)]
    versions = {package: version(package) for package in packages}
    live = all(versions.values()) and not request.config.getoption("--replay")
    scratch = request.getfixturevalue("tmp_path_factory").getbasetemp()
    path, _, name = request.node.nodeid.partition("::")
    tape = Tape(Path(path).relative_to("tests"), name, scratch, _session._evaluate_in_r)
    recording = live and request.config.getoption("--record")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_session, "_evaluate_in_r", tape.ask_r if live else tape.replay)
        version.cache_clear()
        yield "live" if live else "from records"
    version.cache_clear()
    if recording:
        tape.save(versions)
    elif live and not tape.is_current() and tape.was_made_with(versions):
        pytest.fail(tape.advice, pytrace=False)


@pytest.fixture
def compared(record_property, answers_of_r):
    """Count a comparison with an R package, ``"live"`` or ``"from records"``, for the summary."""
    return lambda package, how=answers_of_r: record_property("compared", (package, how))


def pytest_terminal_summary(terminalreporter):
    stats = terminalreporter.stats
    counts = Counter(
        tuple(value)
        for report in stats.get("passed", [])
        for name, value in report.user_properties
        if name == "compared"
    )
    skipped = Counter(r.longrepr[2].removeprefix("Skipped: ") for r in stats.get("skipped", []))
    if counts or skipped:
        terminalreporter.section("comparisons with R")
    for package in sorted({package for package, _ in counts}):
        live, recorded = counts[package, "live"], counts[package, "from records"]
        terminalreporter.line(f"{package}: {live} live, {recorded} from records")
    for reason, count in skipped.most_common():
        terminalreporter.line(f"left out: {count} tests ({reason})")

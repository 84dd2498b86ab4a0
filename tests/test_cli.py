import inspect
import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import scmamp
from scmamp import cli
from scmamp._commands import compare, reading
from scmamp.report.render import _figures
from scmamp.tables.read._results import ResultOptions

ROOT = Path(__file__).parents[1]
OPTIMISERS = ROOT / "docs" / "examples" / "optimisers.csv"
CLASSIFIERS = ROOT / "docs" / "examples" / "classifiers.csv"


@pytest.fixture
def command(capsys, monkeypatch):
    """Run the command in this process, for its exit status and both streams."""
    # Drawing takes most of the time, and tests/report looks at the figures.
    monkeypatch.setattr(_figures, "_DRAWERS", {"ranking": _figures._ranking})

    def run(*arguments):
        try:
            status = cli.main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def in_new_process(*arguments, **environment):
    """What the command prints, and the packages that it imports."""
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "scmamp", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(ROOT / "src")} | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["compare", "--help"]])
def test_help_loads_nothing_heavy(arguments):
    out, imported = in_new_process(*arguments)
    assert "scmamp" in out
    assert "argparse" in imported
    assert not imported & {"numpy", "pandas"}


def test_a_summary_needs_no_plots_no_r_and_no_unicode(tmp_path):
    file = tmp_path / "results.csv"
    file.write_text(OPTIMISERS.read_text().replace("Powell", "Pöwell"), encoding="utf-8")
    out, imported = in_new_process("compare", file, "--lower-is-better", PYTHONIOENCODING="ascii")
    assert r"P\xf6well has the best mean rank" in out
    assert all(text in out for text in ("Mean rank", "Iman-Davenport", "Adjusted p"))
    assert not imported & {"matplotlib", "rpy2", "cmdstanpy"}


def test_every_option_of_the_functions_is_a_flag():
    def options(function):
        return set(inspect.signature(function).parameters)

    assert options(scmamp.compare) - set(compare._ANALYSIS) == {
        *("data", "decreasing", "progress", "reading")
    }
    assert set(ResultOptions.__annotations__) == set(reading.READING) - {"as_is"}
    assert options(scmamp.Comparison.save) == {*compare._APPEARANCE, "self", "folder"}


def test_json_is_the_functions_result_and_the_saved_file(command, tmp_path):
    flags = "--lower-is-better --control CG --test aligned-ranks --correct holm --alpha 0.1 --json"
    status, out, _ = command("compare", OPTIMISERS, *flags.split(), "--sep", ",", "--out", tmp_path)
    options = {"control": "CG", "test": "aligned ranks", "correct": "holm", "alpha": 0.1}
    expected = scmamp.compare(scmamp.readTable(OPTIMISERS), decreasing=False, **options).to_dict()
    assert status == 0
    assert json.loads(out) == expected | {
        "input": {"file": "optimisers.csv", "options": {"sep": ","}}
    }
    assert (tmp_path / "results.json").read_text() == out


def test_folds_get_the_hierarchical_test(command):
    flags = "--problem dataset --fold fold --algorithms Tree Forest --rope 0.01 --rho 1/10"
    flags += " --seed 5 --nsim 100 --engine numpy --json"
    record = json.loads(command("compare", CLASSIFIERS, *flags.split())[1])
    assert (record["settings"]["rho"], record["settings"]["seed"]) == (0.1, 5)
    assert (record["bayes"]["test"], record["bayes"]["draws"]) == ("hierarchical", 400)
    assert any("R-hat" in note or "effective" in note for note in record["notes"])


def test_the_readers_warnings_are_notes_that_name_flags(command):
    flags = "--problem dataset --exclude fold --json"
    status, out, err = command("compare", CLASSIFIERS, *flags.split())
    notes = json.loads(out)["notes"]
    assert status == 0
    assert "Confirm this with --repeated mean" in notes[0]
    assert err.splitlines() == [f"scmamp: warning: {note}" for note in notes]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "required: COMMAND"),
        (["compare"], "required: FILE"),
        (["compare", "absent.csv"], "absent.csv"),
        (["compare", OPTIMISERS, "--lower"], "unrecognized"),
        (["compare", OPTIMISERS, "--alpha", "5%"], "'5%' is not a number"),
        (["compare", OPTIMISERS, "--alpha", "nan"], "alpha must be finite"),
        (["compare", OPTIMISERS, "--control", "powel"], "--control powel is not a column"),
        (["compare", OPTIMISERS, "--value", "CG"], "--problem, --algorithm and --value"),
        (["compare", OPTIMISERS, "--encoding", "klingon"], "klingon"),
        (["compare", OPTIMISERS, "--out", OPTIMISERS / "report"], "is a file, not a folder"),
        (["compare", CLASSIFIERS, "--fold", "fold", "--rope", "0.01"], "needs --rho"),
        (["compare", OPTIMISERS, "--width", "column"], "--width is for a saved report"),
        (["compare", OPTIMISERS, "--width", "wide"], "not column, page or inches"),
        (["compare", OPTIMISERS, "--test", "quade", "--correct", "westfall-young"], "--test quade"),
        (["port", "study.R"], "required: --out"),
    ],
)
def test_bad_input_is_one_line(command, arguments, message):
    status, out, err = command(*arguments)
    assert (status, out) == (2, "")
    (line,) = err.splitlines()
    assert line.startswith("scmamp: error: ")
    assert message in line


def test_standard_input_and_the_sign_flip_correction(command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(OPTIMISERS.read_bytes())))
    flags = "--test t-test --correct westfall-young --seed 3 --nsim 999 --lower-is-better --json"
    record = json.loads(command("compare", "-", *flags.split())[1])
    options = {"test": "t-test", "correct": "westfall-young", "seed": 3, "nsim": 999}
    in_python = scmamp.compare(OPTIMISERS, decreasing=False, **options)
    assert record["pairs"] == in_python.to_dict()["pairs"]
    assert (record["input"]["file"], record["omnibus"]["test"]) == ("-", "max-t")


@pytest.mark.skipif(os.name == "nt", reason="Windows quotes arguments in its own way")
def test_a_misread_table_stops_with_the_whole_right_command(command, tmp_path):
    file = tmp_path / "my results.csv"
    table = scmamp.readTable(OPTIMISERS).rename_axis(columns="solver").stack().rename("error")
    table.to_csv(file)
    status, out, err = command("compare", file, "--lower-is-better", "--alpha", "1/10", "--json")
    assert (status, out) == (2, "")
    program, *arguments = shlex.split(err.splitlines()[-1])
    record = json.loads(command(*arguments)[1])
    assert (program, record["best"], record["settings"]["alpha"]) == ("scmamp", ["Powell"], 0.1)
    assert record["input"]["options"]["value"] == "error"


def test_the_file_may_follow_the_value_column(command, tmp_path):
    table = scmamp.readTable(OPTIMISERS).rename_axis(columns="solver").stack().rename("score")
    table.to_csv(tmp_path / "long.csv")
    flags = "--json --problem problem --algorithm solver --value score"
    record = json.loads(command("compare", *flags.split(), tmp_path / "long.csv")[1])
    assert (record["input"]["file"], record["metric"]) == ("long.csv", "score")


def test_the_flags_of_a_saved_report(command, tmp_path):
    flags = "--control CG --width 3.5 --prefix cec --highlight CG --best right --linewidth 2"
    flags += " --figures ranking"
    status, out, _ = command("compare", OPTIMISERS, *flags.split(), "--out", tmp_path)
    assert (status, out.endswith("cec-report.html\n")) == (0, True)
    piece = (tmp_path / "cec-figure-ranking.tex").read_text()
    assert all(text in piece for text in ("3.50in", "best on the right", "{fig:cec-ranking}"))


def test_bad_input_leaves_an_earlier_report(command, tmp_path):
    assert command("compare", OPTIMISERS, "--control", "CG", "--out", tmp_path)[0] == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert command("compare", OPTIMISERS, "--control", "?", "--out", tmp_path)[0] == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.r("scmamp")
def test_verify_checks_the_report_against_r(command, tmp_path, compared):
    arguments = "compare", OPTIMISERS, "--lower-is-better", "--r-compat", "--verify"
    status, out, _ = command(*arguments, "--out", tmp_path)
    assert status == 0
    assert "calls against R" in out
    assert "not checked" not in out
    record = json.loads((tmp_path / "results.json").read_text())
    for text in (json.dumps(record["verification"]), (tmp_path / "verification.md").read_text()):
        assert "postHocTest" in text
        assert "kendallW" in text
    compared("scmamp")


@pytest.mark.r("scmamp")
def test_verify_fails_on_a_wrong_number(command, monkeypatch):
    monkeypatch.setattr("scmamp.frequentist._omnibus.f_test", lambda *_: (99.0, 0.001))
    status, out, err = command("compare", OPTIMISERS, "--r-compat", "--verify", "--json")
    assert status == 1
    assert "mismatch" in err
    assert json.loads(out)["verification"] is not None


def test_verify_without_r_is_one_line(command, monkeypatch):
    def unavailable():
        raise scmamp.bridge.RUnavailableError("R was not found.\nInstall it.")

    monkeypatch.setattr(scmamp.bridge, "verifying", unavailable)
    assert command("compare", OPTIMISERS, "--verify") == (
        2,
        "",
        "scmamp: error: R was not found. Install it.\n",
    )


def test_port_and_doctor_hand_over_to_the_bridge(command, monkeypatch):
    calls = []
    monkeypatch.setattr("scmamp._port.port_command", lambda *a: calls.append(a) or 1)
    monkeypatch.setattr("scmamp.bridge._doctor.doctor_command", lambda: 3)
    assert command("port", "study.R", "--out", "ported", "--force")[0] == 1
    assert calls == [(Path("study.R"), Path("ported"), True)]
    assert command("doctor")[0] == 3


@pytest.mark.parametrize(
    ("name", "flags", "best", "shape"),
    [
        ("gh2008.csv", "", "C4.5", (30, 5)),
        ("miht_accuracy.csv", "", "HIVECOTEV2", (21, 12)),
        ("blum2015.csv", "--problem Size Radius", "FrogCOL", (30, 8)),
        ("benavoli54.csv", "--problem dataset_id dataset --fold split", "aode", (54, 5)),
        (
            "ucr128_long.csv",
            "--problem dataset_name --algorithm classifier_name --value accuracy",
            "resnet",
            (128, 8),
        ),
    ],
)
def test_published_tables(command, outside_data, name, flags, best, shape):
    record = json.loads(command("compare", outside_data / name, *flags.split(), "--json")[1])
    assert record["best"] == [best]
    assert (len(record["data"]["problems"]), len(record["summary"])) == shape

"""A text file reads as the clean one, or fails with the cause and the option that settles it."""

import bz2
import gzip
import lzma
import re

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from scmamp import InputWarning, readTable
from scmamp.tables.read.formats import _delimited

CLEAN = "dataset,SVM,None,k-NN\niris,0.91,0.5,12.25\nCafé,NA,0.75,-3\nNA,0.125,1,0.001\n"
HEADER, BODY = CLEAN.split("\n", 1)
EXPECTED = pd.DataFrame(
    {"SVM": [0.91, np.nan, 0.125], "None": [0.5, 0.75, 1], "k-NN": [12.25, -3, 0.001]},
    index=pd.Index(["iris", "Café", "NA"], name="dataset"),
)
SEMICOLONS = CLEAN.replace(",", ";")
NUMBER = r"(?<=,)(-?\d[\d.]*)"
SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas and blanks": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "blanks": CLEAN.replace(",", "   "),
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "Markdown": re.sub(r"(?m)^(?=.)|(?<=.)$|,", " | ", f"{HEADER}\n---,--:,:-:,---\n{BODY}"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "BOM": CLEAN.encode("utf-8-sig"),
    **{e: CLEAN.encode(e) for e in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "terminal colours": CLEAN.replace("0.91", "\x1b[32m0.91\x1b[0m"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "Excel's sep line": "sep=;\n" + SEMICOLONS,
    "title": "Accuracy of 3 methods\n" + CLEAN,
    "padded title": "Accuracy,,,\n,,,\n" + CLEAN,
    "title with commas": "Table 1, accuracy, test set\n" + CLEAN,
    "full-width title": "Table 1, accuracy, test set, final\n\n" + CLEAN,
    "title with commas over semicolons": "Table 1, accuracy\n" + SEMICOLONS,
    "title over blanks": "Accuracy of the three methods, 2024\n" + CLEAN.replace(",", " "),
    "export details": "Exported,2024-01-02\nRuns,30\n\n" + CLEAN,
    "group names": ",ours,,theirs\n" + CLEAN,
    "comments": "# made by run.py\n" + CLEAN.replace("Café", "# hard, noisy\nCafé"),
    "blank rows": CLEAN.replace("\n", "\n\n , ,,\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators in rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separator in header": HEADER + ",\n" + BODY,
    "leading separators": re.sub(r"(?m)^(?=.)", ",", CLEAN),
    "padding": CLEAN.replace(",", " , "),
    "no-break padding": CLEAN.replace(",", ",\xa0"),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "repeated header": CLEAN.replace("Café", HEADER + "\nCafé"),
    "pandas' row numbers": "," + HEADER + "\n" + "".join(
        f"{i},{line}\n" for i, line in zip((0, 4, 2), BODY.splitlines(), strict=True)
    ),
    **{f"gap {g!r}": CLEAN.replace(",NA", "," + g) for g in ("", "-", "n/a", "#N/A", "nan", "?")},
    "percent": re.sub(NUMBER, r"\1%", CLEAN),
    "spaced percent": re.sub(NUMBER, r"\1 %", CLEAN),
    "plus-minus": re.sub(NUMBER, r"\1 ± 0.02", CLEAN),
    "plus-minus among blanks": re.sub(NUMBER, r"\1 ± 0.02", CLEAN).replace(",", " "),
    "+/-": re.sub(NUMBER, r"\1+/-2e-3", CLEAN),
    "spread in parentheses": re.sub(NUMBER, r"\1 (0.02)", CLEAN),
    "minus sign and exponent": CLEAN.replace("-3", "\u22123").replace("0.001", "1E\u221203"),
    "powers of ten": CLEAN.replace("0.001", "1\xd710\u22123").replace("0.125", "1.25 \xd7 10⁻¹"),
    "stars": re.sub(NUMBER, r"\1*", CLEAN),
    "stars under a blank line": re.sub(NUMBER, r"\1†", HEADER + "\n\n" + BODY),
    "Markdown's bold": CLEAN.replace("0.91", "**0.91**"),
    "verdicts": re.sub(NUMBER, "\\1 (2.1E\u221204)\u2212", CLEAN).replace(",", " "),
    "German #N/A": SEMICOLONS.replace(";NA", ";#NV").replace(".", ","),
    "printed by pandas": EXPECTED.to_string(),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}  # fmt: skip


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_as_the_clean_file(write, content):
    assert_frame_equal(readTable(write(content)), EXPECTED, check_exact=True)


@pytest.mark.parametrize("text", [CLEAN, SAME["plus-minus"]])
def test_windows_1252_is_read_aloud(write, text):
    with pytest.warns(InputWarning, match="read as Windows-1252.*encoding="):
        table = readTable(write(text.encode("cp1252")))
    assert_frame_equal(table, EXPECTED, check_exact=True)


def test_the_advice_mends_polish_names(write):
    path = write("zbiór,A,B\nŁódź,1,2\n".encode("cp1250"))
    with pytest.warns(InputWarning, match="encoding='cp1250'"):
        readTable(path)
    assert readTable(path, encoding="cp1250").index.tolist() == ["Łódź"]


@pytest.mark.parametrize("cell", ["1±0.1", "1†", "1\xa0", "1 (1e-3) ≈", "\x1b[32m1\x1b[0m"])
@pytest.mark.parametrize("name", ["é", "шины", "鸢尾花", "µ"])
def test_signs_do_not_hide_utf_8(write, cell, name):
    table = readTable(write(f"dataset,SVM,RF\n{name},{cell},{cell}\n"))
    assert table.to_dict("index") == {name: {"SVM": 1, "RF": 1}}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.removeprefix("dataset"),
        CLEAN.removeprefix("dataset,"),
        re.sub(r"[A-Za-zé][\w-]*", r'"\g<0>"', CLEAN.removeprefix("dataset,")).replace(",", " "),
        "Results\n" + CLEAN.removeprefix("dataset,").replace(",", "\t"),
    ],
)
def test_blank_first_header_and_rs_short_one(write, content):
    assert_frame_equal(readTable(write(content)), EXPECTED.rename_axis(None), check_exact=True)


@pytest.mark.parametrize(
    ("content", "message", "options", "first_row"),
    [
        (
            'p,A,B\nx,"1,234",5\n',
            "'1,234' .line 2, column 'A'. is ambig",
            {"decimal": "."},
            [1234, 5],
        ),
        ('p,A,B\nx,"1,234",5\n', "decimal=','", {"decimal": ","}, [1.234, 5]),
        ("p;A;B\nx;1.234;950\n", "ambiguous.*decimal=", {"decimal": ","}, [1234, 950]),
        ("p;A;B\nx;1.234;0,5\n", "ambiguous.*decimal=", {"decimal": ","}, [1234, 0.5]),
        ("p,A,B\nx,90.7%,0.5\n", "percent=", {"percent": "fraction"}, [0.907, 0.5]),
        ("p,A,B\nx,90.7%,50\n", "percent=", {"percent": "number"}, [90.7, 50]),
        ("p,A,B\nx,1,oom\ny,2,3\n", "'oom' .line 2.*na='oom'", {"na": "oom"}, [1, np.nan]),
        ("p,A,B\nx,oom,oom\ny,2,3\n", "na='oom'", {"na": ["oom"]}, [np.nan, np.nan]),
        ("x,0.5,0.7\ny,0.1,0.2\n", "header=False", {"header": False}, [0.5, 0.7]),
        ("0.5 0.7\n0.1 0.2\n", "header=False", {"header": False}, [0.5, 0.7]),
        ("x,NA,0.7\ny,0.1,0.2\n", "header=False", {"header": False}, [np.nan, 0.7]),
        ("k,1,3\nx,0.5,0.7\n", "skip=0", {"skip": 0}, [0.5, 0.7]),
        ("a,b,c\np,A,B\nx,1,2\ny,1,2\n", "skip=", {"skip": 1}, [1, 2]),
        ("A,B\nx,1,2\n", "sep=", {"sep": ","}, [1, 2]),
        ("p:A:B\nx:1:2\n", "sep=", {"sep": ":"}, [1, 2]),
        ("p,A,B\nx,1,2\nx,3,5\n", "line 2 and line 3.*repeated=", {"repeated": "mean"}, [2, 3.5]),
        ("p,A,B\nx,1,2\nx,3,5\n", "'x' is repeated", {"repeated": "keep"}, [1, 2]),
        ("p,A,B,note\nx,1,2,ok\n", "'ok'.*exclude=", {"algorithms": ["B", "A"]}, [2, 1]),
        ("p,A,B\n、,1,2\n".encode("shift_jis"), "encoding=", {"encoding": "shift_jis"}, [1, 2]),
    ],
)
@pytest.mark.filterwarnings("ignore:No algorithm has a result")
def test_an_option_settles_what_is_ambiguous(write, content, message, options, first_row):
    path = write(content)
    with pytest.raises(ValueError, match=f"results.csv: .*{message}"):
        readTable(path)
    np.testing.assert_array_equal(readTable(path, **options).iloc[0], first_row)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("p,A,B\n", "no rows"),
        ("p,A,B\nx,1,2\ny,3", "Line 3 has 2 field.*truncated"),
        ("p,A,B\nx,1,2\ny,3,4\nzo", "Line 4 has 1 field.*truncated"),
        ('p,A,B\nx,1,2\ny,3,"4', "truncated"),
        ("p,A,B\n" + "".join(f"p{i},1.50,2.50\n" for i in range(6)) + "z,1.50,2.", "truncated"),
        ("p,A,B\nx,1,2\ny,3\nz,4,5\n", "Line 3 has 2 field"),
        ("p,A,B\nx,1,2\ny,3,4,5\nz,4,5\n", "Line 3 has 4 field"),
        ("p,A,B\nx,1,2\nz,4,5\ny;3;4\n", "Line 4 has 1 field"),
        ("p,A,B\nx,0,5,0,7\ny,0,6,0,8\n", "field|header"),
        ("problem,A\nx,0,5\ny,0,7\n", "header has 2 fields"),
        ("A\n0,5\n1,7\n", "sep="),
        ('p,A,B\n"x,1,2\n"y,3,4\nz,5,6\n', "Line 2 opens a quote"),
        ("p,A,A\nx,1,2\n", "Several columns are called 'A'"),
        ("p,A,,B\nx,1,2,3\n", "no name for column 3"),
        ("p,A,B\nx,1,2\n,3,4\n", "label in line 3.*is empty"),
        ("p;A;B\nx;0.5;0,7\n", "both decimal points and decimal commas"),
        ("A,B\n0.9s,1\n0.8s,2\n", "'0.9s'.*not a number. Remove what is attached"),
        (",A,B\n\nx,0.9s,0.8s\ny,1,2\nz,1,3\n", "'0.9s'.*not a number"),
        ("ds,A\nx,0,91\ny,0,85\n", "header has 2 fields"),
        ("ds A B\nf 1 0.5 0.6\ng 7 0.1 0.2\n", "header has 3 fields"),
        ("p A B\nx 0.5 0.6\ny oom 0.1 0.2 0.3\nz 1 2\n", "Line 3 has 5 field"),
        ("p & A & B \\\\\nx & 1 & 2 \\\\\n", "LaTeX"),
        (b"results.csv".ljust(257, b"\0") + b"ustar", "tar archive"),
        ("A,B\n0.9,1\nfailed,2\n0.7,3\n", "'failed'.*not a number"),
        ("p,A,B\nx,1_0,2\ny,1,2\n", "not a number"),
        ("p,A,B\nx,1.2.3,2\ny,1,2\n", "not a number"),
        ("p,A,B\nx,1,2\n\0\0\0\0", "corrupt"),
        (CLEAN.encode("utf-16")[:-1], "truncated"),
        (gzip.compress(CLEAN.encode())[:-9], "truncated or corrupt"),
        (bz2.compress(CLEAN.encode())[:-9], "truncated or corrupt"),
        (lzma.compress(CLEAN.encode())[:-9], "truncated or corrupt"),
        (gzip.compress(gzip.compress(CLEAN.encode())), "twice"),
        (b"\xd0\xcf\x11\xe0", "corrupt, has a password"),
        ('{"A": [1, 2], "B": [3]}', "JSON"),
    ],
)
def test_damage_is_named(write, content, message):
    with pytest.raises(ValueError, match=f"results.csv: .*({message})"):
        readTable(write(content))


@pytest.mark.parametrize(
    ("content", "labels", "first_row"),
    [
        ('p,A,B\nx,"1,234.5","2,000"\n', ["x"], [1234.5, 2000]),
        ("p;A;B\nx;1.234,5;2 000\n", ["x"], [1234.5, 2000]),
        ("p;A;B\nx;94,444;96,667\n", ["x"], [94.444, 96.667]),
        ("p,A,B\nx,Inf,-inf\n", ["x"], [np.inf, -np.inf]),
        ("problem    Nelder Mead   DE\nAckley 5D  1.5  2\n", ["Ackley 5D"], [1.5, 2]),
        ("p A B\nheart (cleveland) - 0.5\ncmc 1 2\n", ["heart (cleveland)", "cmc"], [np.nan, 0.5]),
        (
            "A B\nbreast cancer .7 .5\nlung cancer 1 2\n",
            ["breast cancer", "lung cancer"],
            [0.7, 0.5],
        ),
        ("p A B\nx .1 .2\ny .3 .4\nwine red 1 2\n", ["x", "y", "wine red"], [0.1, 0.2]),
        ("p,A,B\n20\xd7100,1,2\n50\xd7105,3,4\n", ["20\xd7100", "50\xd7105"], [1, 2]),
        ('"A","B"\n"x",1,2\n', ["x"], [1, 2]),
        ("A,B,problem\n1,2,x\n", ["x"], [1, 2]),
        ("Function,A,B\n1,0.5,2\n2,1,3\n", [1, 2], [0.5, 2]),
        ("problem,1,3\nx,0.5,2\n", ["x"], [0.5, 2]),
        (",1,3\nx,0.5,2\n", ["x"], [0.5, 2]),
        (",A,B\n1.1,0.5,2\n1.10,1,3\n", ["1.1", "1.10"], [0.5, 2]),
        ("p,A,B\n#1,0.5,2\n#2,1,3\n", ["#1", "#2"], [0.5, 2]),
        ("A,B\n0.5,2\n1,3\n", [0, 1], [0.5, 2]),
        ("p,A,B,C,D\nx,,,,1\ny,1,2,3,4\nz,1,2,3,4\n", [*"xyz"], [np.nan] * 3 + [1]),
        ("p,A,B,C\n\nx,-,-,1\n\ny,1,2,3\n", [*"xy"], [np.nan, np.nan, 1]),
    ],
)
def test_labels_and_numbers(write, content, labels, first_row):
    table = readTable(write(content))
    assert table.index.tolist() == labels
    np.testing.assert_array_equal(table.iloc[0], first_row)


def test_a_number_may_mark_a_gap(write):
    table = readTable(write("p,A,B\nx,-1.0,2\ny,3,-1\n"), na="-1")
    assert table.isna().to_numpy().tolist() == [[True, False], [False, True]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,p,A\n17,x,0.5\n4,y,0.7\n", "'id' looks like a row number or id"),
        ("k,A\n1,.5\n2,.7\n3,.1\n4,.9\n", "'k' looks like a row number"),
        ("size,A\n" + "10,1\n10,2\n" * 2 + "20,3\n20,4\n" * 2, "'size' looks like a description"),
        ("p,A,B,Mean\nx,1,2,1.5\n", "'Mean' looks like a summary"),
        ("dim,A\n10,1\n30,2\n", "'dim' looks like a description"),
        ("p,#features,A\nx,4,1\ny,13,2\n", "'#features' looks like a description"),
        ("p,A,A_std\nx,1,0.1\n", "'A_std' looks like a spread"),
        ("A,B\nslow,1\nstuck,2\n0.5,3\n", "'A' is read as the problems' names"),
        (CLEAN + "#wine,1,2,3\n", "'#wine' looks commented out"),
        ("p,A,B\n#1,1,2\n#2,NA,NA\n", "No algorithm has a result in row '#2'"),
        ("p,A\nшины,1\n".encode("cp1251"), "read as Windows-1252"),
        (CLEAN + "Friedman rank,1,2,3\n", "'Friedman rank' looks like an average"),
        (CLEAN + "Average (all sets),1,2,3\n", "looks like an average"),
        (CLEAN + "Avg. rank,1,2,3\n", "'Avg. rank' looks like an average"),
        ("p,A,B\nx,.91,.5\ny,.72,.6\nz,.55,.9\nall,.73,.67\n", "'all' looks like an average"),
        (CLEAN + "Section 2,,,\n", "No algorithm has a result in row 'Section 2'"),
        (CLEAN + "\nSource: our runs,,,\n", "Left out the text under the table, from line 6"),
    ],
)
def test_suspects_are_named(write, content, message):
    with pytest.warns(InputWarning, match=message):
        readTable(write(content))


@pytest.mark.parametrize("rows", [20, 2000])
@pytest.mark.parametrize("mark", [".", ","])
def test_numbers_are_read_to_the_last_bit(write, rows, mark):
    random = np.random.default_rng(rows)
    values = random.normal(size=(rows, 3)) * 10.0 ** random.integers(-300, 300, (rows, 3))
    values[:, 0] = random.uniform(size=rows)
    lines = [";".join([f"p{i}", *map(repr, row)]) for i, row in enumerate(values.tolist())]
    text = "\n".join(["p;A;B;C", *lines]).replace(".", mark)
    np.testing.assert_array_equal(readTable(write(text)), values)


def outcome(path):
    try:
        return readTable(path).to_csv()
    except (ValueError, InputWarning) as error:
        return str(error)


@pytest.mark.parametrize(
    "line",
    [
        *("z,0.5,1", "z,0.5", "z", "z,0.5,1,2", "z,0.5,1,", "", ",,", "# note", "#z,,", "p,A,B"),
        *("z,NA,-", "z,-,1", "z,oom,1", " z ,0.5 , 1", '"z,y",0.5,1', '"z,y",0.5', ",0.5,1"),
        *('"z\ny",0.5,1', "z,50%,1", "z,True,1", "z,1_0,1", "---,---,---", "p7,0.5,1", '"z,0.5,1'),
    ],
)
@pytest.mark.parametrize("marks", [",.", ";,"])
def test_a_long_file_reads_as_it_would_line_by_line(write, monkeypatch, line, marks):
    lines = [f"p{i},{(i + 1) / 701},{i % 7}" for i in range(400)]
    path = write(
        "\n".join(["Title", "p,A,B", *lines[:300], line, *lines[300:], ""]).translate(
            str.maketrans(",.", marks)
        )
    )
    quick = outcome(path)
    monkeypatch.setattr(_delimited, "read_bulk", lambda *arguments: None)
    assert quick == outcome(path)


def test_a_regular_long_file_takes_the_quick_way(write, monkeypatch):
    monkeypatch.delattr(_delimited, "to_raw_table")
    lines = [f'"p, {i}",{(i + 1) / 701},{i % 7 / 7},\r\r\n' for i in range(400)]
    assert readTable(write("Title\r\np,A,B,\r\n" + "".join(lines))).shape == (400, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sep": ";;"}, "sep= must be one character"),
        ({"decimal": "'"}, "decimal="),
        ({"encoding": "klingon"}, "encoding='klingon'"),
        ({"skip": -1}, "skip"),
        ({"sheet": "a"}, "no sheets"),
        ({"algorithm": "SVM"}, "needs all of problem=, algorithm= and value="),
        ({"algorithms": ["svm"]}, "Did you mean 'SVM'"),
        ({"problem": "SVM", "algorithms": ["SVM"]}, "both name column 'SVM'"),
    ],
)
def test_bad_options(write, options, message):
    with pytest.raises(ValueError, match=message):
        readTable(write(CLEAN), **options)


def test_bad_paths(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        readTable(tmp_path / "absent.csv")
    with pytest.raises(IsADirectoryError, match="readComparisonDir"):
        readTable(tmp_path)
    with pytest.raises(TypeError, match="must be a table"):
        readTable(3)


def test_rows_that_leave_off_their_last_fields(write, command):
    path = write("problem,A,B,C\nu,1,2,3\nv,1,2\nw,2,3,4\nx,1\ny,3,4,5\nz,3,4,6\n")
    expected = [[1, 2, 3], [1, 2, np.nan], [2, 3, 4], [1, np.nan, np.nan], [3, 4, 5], [3, 4, 6]]
    np.testing.assert_array_equal(readTable(path, fill=True), expected)
    message, result = command.follow(path)
    assert "--fill" in message.splitlines()[-1]
    assert result["data"]["problems"] == [*"uwyz"]


def test_one_short_row_may_have_lost_any_field(write, command):
    message = command.error(write("problem,A,B\nu,1,2\nv,1\nw,2,3\n"))
    assert "scmamp compare" not in message


def test_italics_and_gaps_in_a_markdown_table(write):
    text = (
        "| task | A | B |\n|---|---|---|\n| x | *0.5+0.1* | **0.75+0.1** |\n| y | nan+nan | 1 |\n"
    )
    np.testing.assert_array_equal(readTable(write(text)), [[0.5, 0.75], [np.nan, 1]])


def test_a_header_with_no_names_above_the_labels(write):
    table = readTable(write(",,A,B\nx,a,1.5,2\nx,b,3.5,4\n"), problem=[1, 2])
    assert table.to_dict("index") == {"x / a": {"A": 1.5, "B": 2}, "x / b": {"A": 3.5, "B": 4}}

"""The table of runs in each format: the same cells, and names that stay text."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest

from scmamp import runsTable

NAMES = ["=1+1", "<b>a|b</b>", "50%_x & *y*"]
PROBLEMS = ["@SUM(A1)", "[f] #2"]
COLUMNS = [[1, 2, 3, 4, 5] * 2, [11, 12, 13, 14, 15, 1, 2, 3, 4, 6], [-9, -8, -7, -6, -5] * 2]
RUNS = pd.DataFrame(np.transpose(COLUMNS), np.repeat(PROBLEMS, 5), NAMES)
TABLE = runsTable(RUNS, NAMES[0], metric="<i>")
CELLS = [
    ["Problem", *NAMES[1:], NAMES[0]],
    [PROBLEMS[0], "13.00 (1.58) +", "-7.00 (1.58) -", "3.00 (1.58)"],
    [PROBLEMS[1], "3.20 (1.92) =", "-7.00 (1.58) -", "3.00 (1.58)"],
    ["+/=/-", "1/1/0", "0/0/2", "control"],
]


def test_html():
    table = ElementTree.fromstring(TABLE.to_html())
    rows = [["".join(cell.itertext()) for cell in row] for row in table.iter("tr")]
    assert [[cell.replace("\N{MINUS SIGN}", "-") for cell in row] for row in rows] == CELLS
    assert [bold.text for bold in table.iter("b")] == ["13.00", "3.20"]
    assert table.find("caption").text == TABLE.caption


def test_markdown():
    head, rule, *rows = TABLE.to_markdown().split("\n\n")[0].splitlines()
    assert head == r"| Problem | \<b\>a\|b\</b\> | 50%\_x \& \*y\* | =1+1 |"
    assert rule == "|:--|--:|--:|--:|"
    assert rows[1] == r"| \[f\] #2 | **3.20** (1.92) = | -7.00 (1.58) - | 3.00 (1.58) |"


def test_the_workbook_has_no_formula(tmp_path):
    TABLE.to_excel(tmp_path / "runs.xlsx")
    TABLE.to_excel(content := io.BytesIO())
    for source in (tmp_path / "runs.xlsx", content):
        book = openpyxl.load_workbook(source)
        assert [list(row) for row in book["Table"].values][:4] == CELLS
        cells = [cell for sheet in book for row in sheet for cell in row]
        assert {cell.data_type for cell in cells} == {"s", "n"}
        assert [cell.coordinate for cell in cells if cell.font.bold] == ["B2", "B3"]
        assert [row[1:] for row in book["Mean"].values][1:] == [(3, 13, -7), (3, 3.2, -7)]


def test_text():
    rows = [re.split(r"\s{2,}", line.replace("*3", "3")) for line in str(TABLE).splitlines()]
    assert rows[2] == CELLS[2]


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ([1, 0.9534, 0.87], ["1.000", "0.953", "0.870"]),
        ([1234.56, 987.6, 1500], ["1235", "988", "1500"]),
        ([0, 2.46, 980], ["0.0", "2.5", "980.0"]),
        ([1.234e-8, 0, 5], ["1.23e-08", "0.00e+00", "5.00e+00"]),
    ],
)
def test_digits(values, written):
    table = runsTable(pd.DataFrame([values] * 5, ["f"] * 5), 3)
    assert re.findall(r"([\d.e+-]+) \(", str(table).splitlines()[1]) == written


def tiny_errors(problems, names):
    rng = np.random.RandomState(0)
    values = 10 ** rng.normal(
        rng.uniform(-9, 2, (len(problems), 1)).repeat(6, axis=0),
        0.3,
        (6 * len(problems), len(names)),
    )
    return runsTable(pd.DataFrame(values, np.repeat(problems, 6), names), decreasing=False)


TEN = [
    "NSGA-II",
    "NSGA-III",
    "MOEA/D-DE",
    "SPEA2",
    "(μ+λ)-ES",
    "SMS_EMOA",
    "IBEA",
    "RVEA",
    "CMA-ES",
    "Ours",
]


def test_ten_algorithms_fit_one_page_without_shrinking(typeset):
    table = tiny_errors([f"Shifted Rotated Rastrigin {i}" for i in range(12)], TEN)
    source = table.to_latex(label="tab:runs")
    assert source.count(r"\begin{table*}") == 1
    text, log = typeset(source, r"\usepackage{booktabs}\setlength{\textwidth}{6.5in}")
    assert "Overfull" not in log
    assert all(f"{value:.2e}" in text for value in table.center.to_numpy().ravel())


def test_a_long_table_goes_on_in_further_floats_of_a_column(typeset):
    table = tiny_errors([f"F{i}" for i in range(40)], TEN[:7])
    source = table.to_latex(width="column", caption=r"Errors at $\alpha$ = 5%") + TABLE.to_latex()
    preamble = r"\usepackage{booktabs}\setlength{\textwidth}{6.75in}\setlength{\columnsep}{0.15in}"
    text, log = typeset(source, preamble, options="twocolumn")
    assert not re.search("Overfull|too large", log)
    assert text.count("Table 1: (continued)") == source.count(r"\begin{table}") - 1 > 0
    assert "Table 2: Mean" in text
    assert all(f"{value:.2e}" in text for value in table.center.to_numpy().ravel())
    assert PROBLEMS[1] in text


@pytest.mark.parametrize("sign", [1, -1])
def test_the_caption_explains_a_mark_that_goes_against_the_means(sign):
    """A has the lower error in all runs but one, which gives it the worse mean."""
    errors = pd.DataFrame({"A": [0.1] * 11 + [100], "B": np.linspace(1, 2, 12)}, ["f"] * 12)
    table = runsTable(sign * errors, "B", decreasing=sign < 0)
    assert (table.marks.loc["f", "A"], table.best.loc["f", "B"]) == ("+", True)
    assert table.caption.endswith("so 1 mark goes against the order of the means.")
    by_median = runsTable(sign * errors, "B", decreasing=sign < 0, summary="median")
    assert "against the order" not in by_median.caption

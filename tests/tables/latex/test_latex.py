"""writeTabular's own behaviour, its agreement with R on random tables, and real LaTeX."""

import string

import numpy as np
import pandas as pd
import pytest

from r_reference.cases import Case
from r_reference.record import run_in_r
from scmamp import (
    InputWarning,
    RCompatWarning,
    booleanMatrix,
    postHocTable,
    postHocTest,
    writeTabular,
)
from scmamp._differences.tables import LATEX_ESCAPED

TABLE = pd.DataFrame({"A": [1.5, 2.0], "B": [3.0, np.nan]}, index=["x", "y"])


def rows(table, **options):
    lines = writeTabular(table, False, **options).splitlines()
    return [" ".join(line.split()).removesuffix(r" \\") for line in lines if line.endswith(r"\\")]


def test_the_text_is_printed_or_written_and_always_returned(tmp_path, capsys):
    text = writeTabular(TABLE)
    assert capsys.readouterr().out == text
    assert writeTabular(TABLE, tmp_path / "a.tex") == writeTabular(TABLE, False) == text
    assert capsys.readouterr().out == ""
    assert (tmp_path / "a.tex").read_text() == text


def test_a_failed_call_leaves_the_old_file(write):
    path = write("old", "a.tex")
    with pytest.raises(ValueError, match="bold has shape"):
        writeTabular(TABLE, path, bold=[[True]])
    assert [(p.name, p.read_text()) for p in path.parent.iterdir()] == [("a.tex", "old")]


def test_names_are_escaped_unless_they_are_latex():
    table = pd.DataFrame({"a_b%": ["R&D", "x^2"]}, index=["[1]", r"$\mu$"])
    assert rows(table) == [
        r"& a\_b\%", r"{}[1] & R\&D", r"\$\textbackslash{}mu\$ & x\textasciicircum{}2",
    ]  # fmt: skip
    assert rows(table, escape=False)[2] == r"$\mu$ & x^2"


@pytest.mark.parametrize(
    ("table", "options", "last"),
    [
        (
            {"g": ["u"], "x": [1234567.89]},
            {"format": "f", "digits": [0, 0, 2]},
            "1 & u & 1234567.89",
        ),
        ([[0.91, -1.7, 1e10]], {"format": "d"}, "1 & -2 & 10000000000"),
        (TABLE, {"bold": TABLE.iloc[::-1, :1] > 1.7}, r"y & {\bf 2} & n/a"),
        (TABLE, {"italic": [[False, False], [np.nan, True]]}, r"y & 2 & {\it n/a}"),
        (TABLE, {"mark": TABLE == 2, "mark_char": "ab"}, "y & 2$^{ab}$ & n/a"),
        (TABLE, {"mark": TABLE == 2, "mark_char": "#"}, r"y & 2$^{\#}$ & n/a"),
        (TABLE["A"], {"bold": booleanMatrix(TABLE["A"])}, r"1.5 & {\bf 2}"),
        (TABLE.set_axis(["1", "007"]), {"r_compat": False}, "007 & 2 & n/a"),
        (TABLE.set_axis(pd.MultiIndex.from_tuples(["ux", "uy"])), {}, "u y & 2 & n/a"),
        (TABLE.head(0), {}, "& A & B"),
        (TABLE * 4.8, {"format": "fg", "digits": 1}, "y & 10 & n/a"),
    ],
)
def test_where_r_goes_wrong(table, options, last):
    assert rows(table, **options)[-1] == last


def test_a_post_hoc_table_is_set_as_it_prints():
    data = {"A_1": [9, 8, 7, 9, 6, 8], "B": [7, 9, 4, 5, 5, 3], "C": [4, 2, 5, 1, 3, 2]}
    found = postHocTable(data, control="best", procedures=["holm"])
    assert rows(found, bold=found.table[["holm"]] < 0.05) == [
        r"& rank\_difference & z & p\_value & holm",
        r"A\_1 vs C & 1.67 & 2.89 & 0.00389 & {\bf 0.00778}",
        r"A\_1 vs B & 0.833 & 1.44 & 0.149 & 0.149",
    ]
    with pytest.raises(TypeError, match="one of its fields: 'summary', 'raw_pval'"):
        writeTabular(postHocTest(data))


def test_a_mask_for_other_labels_is_refused():
    with pytest.raises(ValueError, match="bold has labels"):
        rows(TABLE, bold=TABLE.set_axis(["B", "C"], axis=1) > 1)


def test_align_and_rules_by_column():
    text = writeTabular(TABLE, False, align=[*"lrc"], vrule=[1, 0], bty=None)
    assert text.startswith(r"\begin{tabular}{l|r|c}")


def test_rounded_labels_are_repeated_aloud():
    with pytest.warns(RCompatWarning, match="1234 becomes"):
        assert rows(TABLE.set_axis([1, 1234]))[-1] == "1.23e+03 & 2 & n/a"


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [(TABLE, {"caption": "a"}, "wrap_as_table"), (TABLE.set_axis(["x", "表"]), {}, "LuaLaTeX")],
)
def test_warnings(table, options, message):
    with pytest.warns(InputWarning, match=message):
        rows(table, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"digits": [1, 2]}, "3 printed columns"),
        ({"format": "x"}, "format='x'"),
        ({"hrule": 3}, "hrule=3 lies outside"),
        ({"align": "left"}, "align='left'"),
        ({"bty": "x"}, "bty='x'"),
        ({"bold": TABLE}, "True and False"),
        ({"booktabs": "yes"}, "booktabs must be"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rows(TABLE, **options)


@pytest.mark.recorded("scmamp")
def test_random_tables_match_r_byte_for_byte(compared):
    random = np.random.RandomState(2)
    for _ in range(60):
        n, k = random.randint(2, 6, 2)
        # Whole numbers and one division, so that the values are the same to the bit everywhere.
        values = random.randint(-(10**7), 10**7, (n, k)) * 10 ** random.randint(0, 3, (n, k))
        values = values / 10 ** random.randint(0, 14, (n, k), dtype=np.int64)
        arguments = {
            "table": pd.DataFrame(values, [f"p{i}" for i in range(n)], [*"ABCDE"[:k]]),
            "file": False,
            "format": str(random.choice(["g", "G", "f", "e", "E", "fg", "s"])),
            "digits": int(random.randint(1, 8)),
            "hrule": sorted(random.randint(0, n + 1, 2).tolist()),
            "vrule": sorted(random.randint(0, k + 1, 2).tolist()),
            "bty": random.choice([*"tblr"], 2).tolist(),
            **{name: random.random_sample((n, k)) < 0.3 for name in ("bold", "italic", "mark")},
            **{f"print_{axis}_names": bool(random.randint(2)) for axis in ("row", "col")},
        }
        # With one digit in this format, R writes 9.6 as 1e+01.
        arguments["digits"] += arguments["format"] == "fg"
        case = Case(writeTabular, "", arguments)
        assert case.problems(run_in_r(case)) == [], arguments
    compared("scmamp")


@pytest.mark.recorded("scmamp")
def test_r_never_writes_the_users_file(write):
    path = write("mine", "a.tex")
    outcome = run_in_r(Case(writeTabular, "", {"table": TABLE, "file": path}))
    assert outcome.value.values[0].values == writeTabular(TABLE, False).splitlines()
    assert path.read_text() == "mine"


@pytest.mark.recorded("scmamp")
def test_an_escaped_name_excuses_no_wrong_number():
    def case(value):
        table = pd.DataFrame({"a_b": [value, 2]}, index=["x", "y"])
        return Case(writeTabular, "", {"table": table, "file": False}, LATEX_ESCAPED)

    outcome = run_in_r(case(0.5))
    assert case(0.5).problems(outcome) == []
    assert case(0.6).problems(outcome)[0].startswith("numbers:")


def test_it_compiles(typeset):
    names = ["[a]", "*b", "a_b%", string.punctuation, "(μ,λ)-ES ≥ Café", "a--b\nc", r"\end{table}"]
    table = pd.DataFrame(np.linspace(-1, 1, 21).reshape(7, 3), names, ["R&D", "#1", "x^2~y"])
    style = {"bold": booleanMatrix(table), "italic": table > 0.5, "mark": table < -0.5}
    floated = {"wrap_as_table": True, "centering": True, "label": "tab:a_b"}
    texts = [
        writeTabular(table, False, **style, **floated, caption="Top_1 (%) & #2", hrule=0),
        writeTabular(table, False, "f", **style, mark_char=r"\dagger a", booktabs=True),
        writeTabular(TABLE, False, **floated, caption=r"At $\alpha$ = 5% of k_NN", na_as="--"),
        writeTabular(TABLE, False, **floated, caption=r"\textbf{k_NN} in \emph{R&D \ref{tab:a_b}}"),
    ]
    text, _ = typeset("\n".join(texts), r"\usepackage{booktabs}")
    assert "R&D" in text

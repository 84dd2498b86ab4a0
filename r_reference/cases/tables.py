"""The readers, filterData, summarizeData, booleanMatrix and writeTabular."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from r_reference.cases import Both, Case
from scmamp import (
    booleanMatrix,
    filterData,
    readComparisonDir,
    readComparisonFile,
    readExperimentDir,
    readExperimentFile,
    summarizeData,
    writeTabular,
)
from scmamp._differences import tables as d

FILES = Path(__file__).with_name("_files")


def fixture(name: str) -> Both:
    """A file or folder. R writes its own copy, so that the record depends on no path."""
    path = FILES / name
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    writes = "".join(
        f"cat({json.dumps(f.read_text('utf-8'))}, file = file.path(to, {json.dumps(f.name)})); "
        for f in files
    )
    result = "to" if path.is_dir() else f"file.path(to, {json.dumps(name)})"
    return Both(path, f"local({{ to <- tempfile(); dir.create(to); {writes}{result} }})")


def cases(function, shared, by_label, differs=None):
    """One case for each set of arguments, on top of the `shared` ones."""
    return [Case(function, label, shared | own, differs) for label, own in by_label.items()]


WIDE = {"file": fixture("wide.csv"), "alg_cols": ["PSO", "GA", "DE"]}
ODD = {"file": fixture("odd_names.csv"), "alg_cols": [3, 4, 5]}
SEMICOLONS = {"file": fixture("semicolons.csv"), "alg_cols": ["GA", "DE"]}
LONG = {"file": fixture("long.csv"), "alg_col": "method", "value_col": "cost"}
COMPARISONS = {
    "directory": fixture("comparisons"),
    "alg_cols": ["DE", "GA"],
    "names": ["size", "radius"],
    "fname_pattern": r"size_([0-9]*)_r(.*)\.csv",
}
EXPERIMENTS = {
    "directory": fixture("experiments"),
    "names": ["method", "size"],
    "fname_pattern": r"(.*)_([[:digit:]]+)\.csv",
    "alg_var_name": "method",
    "value_col": "cost",
}
BY_SIZE = {"names": "size", "fname_pattern": r"size_(\d+)\.csv"}
HEADLESS = {"directory": fixture("headless"), "col_names": ["seed", "cost"]}

READERS = [
    *cases(readComparisonFile, WIDE, {
        "names": {},
        "positions": {"alg_cols": [5, 1]},
        "factors": {"stringsAsFactors": True},
        "encoding": {"fileEncoding": "latin1"},
        "row names": {"file": fixture("row_names.csv"), "alg_cols": [3, 4]},
        "check_names": ODD | {"check_names": True},
        "unchecked names": {"check_names": False},
        "R's options": SEMICOLONS | {"sep": ";", "dec": ",", "skip": 1, "na_strings": "?"},
    }),
    *cases(readComparisonFile, WIDE, {
        "odd names": ODD, "one algorithm": {"alg_cols": "GA"},
    }, d.NAMES_KEPT),
    *cases(readComparisonFile, {}, {
        "col_names": {"file": fixture("headless.csv"), "alg_cols": [3, 4], "col_names": [*"psAB"]},
        "rewritten name": ODD | {"alg_cols": ["k-NN", "C4.5"]},
    }, d.READER_FAILS),
    Case(readComparisonFile, "format found", SEMICOLONS, d.FORMAT_FOUND),
    *cases(readComparisonDir, COMPARISONS, {
        "names": {},
        "positions": {"alg_cols": [4, 3], "progress": False},
        "spare group": {"names": "size"},
        "col_names": HEADLESS | {"alg_cols": [2, 1], "fname_pattern": r"(.*)_(\d+)\.csv"},
    }),
    Case(readComparisonDir, "two columns", COMPARISONS | HEADLESS | {
        "alg_cols": "cost", "fname_pattern": r"(.*)_(\d+)\.csv",
    }, d.READER_GARBLES),
    *cases(readComparisonDir, COMPARISONS, {
        "stray": BY_SIZE | {"directory": fixture("strays")},
        "partial match": {"names": "size", "fname_pattern": r"size_(\d+)"},
    }, d.STRAY_FILES),
    *cases(readExperimentFile, LONG, {"names": {}, "positions": {"alg_col": 2, "value_col": 4}}),
    *cases(readExperimentFile, LONG, {
        "one descriptor": {"file": fixture("long_one_descriptor.csv")},
        "col_names": {
            "file": fixture("long_headless.csv"), "col_names": ["p", "size", "method", "cost"],
        },
    }, d.READER_FAILS),
    *cases(readExperimentDir, EXPERIMENTS, {
        "algorithm in the name": {},
        "position": {"value_col": 2, "progress": False},
        "col_names": HEADLESS,
        "algorithm in the file": BY_SIZE | {"directory": fixture("logs")},
    }),
]  # fmt: skip

NUMBERS = pd.DataFrame(
    {
        "Size": [100, 100, 500, 500, 1000, 20],
        "Rand1": [3.5, 9, np.nan, 4, -2, 0],
        "Rand2": [5, 2, 8, 4, np.nan, 1.5],
        "best.known": [1, 0, 1, 1, 0, 7],
        "k-NN": [0.9, 0.8, 0.7, 0.95, 0.5, 0.1],
    },
    index=[*"abcdef"],
)
COMPLETE = NUMBERS.fillna(1.0)
KINDS = ["tree", "grid", "tree", "star", "grid", "tree"]
MIXED = COMPLETE.assign(kind=KINDS)
CONDITIONS = [
    "Size == 100 & Rand1 <= Rand2",
    "Size %in% c(100, 20L) | is.na(Rand1)",
    "!Size %in% 20:100",
    "!(Rand1 > 3) & Size != 20",
    "Rand1 > 100 | Size >= 5e2",
    "!(Rand1 > 0 & Size < 500)",
    "Rand1 %in% c(NA, 4)",
    "Rand1 %in% c(Rand2, -2)",
    "best.known == 1 && `k-NN` > .8",
    "Size < 50 || best.known & Size > 100",
    "-Rand1^2 < -10",
    "2^-1 * Size - 10 - 20 > 20",
    "Size %% 3 == 1 | -Size %/% 300 == -3",
    "abs(Rand1 - Rand2) / 2 < 1",
    "max(Rand1, Rand2) > 4 & pmin(Rand1, Rand2, 3) == 3",
    "log10(Size) >= 2 & sqrt(Size) < exp(3) & log(Size) < log2(Size)",
    "round(Rand1) == 4 & floor(Rand1) != ceiling(Rand1)",
    "xor(Size > 100, is.finite(Rand1))",
    "as.integer(Rand1) == 3 | as.character(Size) == '500'",
    "(Size > 100) + (Rand2 > 3) == 1",
    "Size == '100'",
    "T & !F",
    "Size > 1e9",
    "as.character(Size * 1000) == '1e+05' | as.character(Rand2 / 3) == '1.33333333333333'",
    "is.na(as.integer(Size / Rand1))",
]
TEXT_CONDITIONS = [
    "kind == 'tree'",
    'kind %in% c("grid", "star")',
    "kind > 'grid'",
    "grepl('^t|d$', kind)",
    "startsWith(kind, 's') | endsWith(kind, 'id')",
    "as.numeric(Size) > 100",
    "grepl('^[[:lower:]]{3}d', kind)",
    r"grepl('\\<s|d\\>', kind)",
    r"kind == 'tr\u0065e' | kind == 'st\x61r'",
    "kind %in% 1:3",
]
FILTERS = [
    *(Case(filterData, c, {"data": NUMBERS, "condition": c}) for c in CONDITIONS),
    *(Case(filterData, c, {"data": MIXED, "condition": c}) for c in TEXT_CONDITIONS),
    *cases(filterData, {"data": NUMBERS}, {
        "default": {},
        "truth values": {"data": NUMBERS.assign(ok=NUMBERS.Size > 100), "condition": "Rand2 > 3"},
        "remove by name": {"condition": "Size > 100", "remove_cols": ["Rand1", "Size"]},
        "remove by position": {"remove_cols": [2, 5]},
        "callable": {"condition": Both(lambda t: t.Rand1 > t.Rand2, "'Rand1 > Rand2'")},
    }),
    *cases(filterData, {"data": MIXED}, {
        "beside text": {"condition": "Size > 30"},
        "truth as a condition": {"data": NUMBERS.assign(ok=NUMBERS.Size > 100), "condition": "ok"},
        "arithmetic beside text": {"condition": "Size * 2 > 500"},
        "factor": {"data": COMPLETE.astype({"Size": str}).astype({"Size": "category"}),
                   "condition": "Size > 500"},
    }, d.FILTER_AS_TEXT),
    *cases(filterData, {}, {
        "column i": {"data": {"i": [4, 5, 6], "v": [1, 2, 3]}, "condition": "i > 4"},
        "column row": {"data": {"row": [4, 5, 6], "v": [1, 2, 3]}, "condition": "v > 1"},
        "rewritten name": {"data": NUMBERS, "condition": "k.NN > 0.7"},
    }, d.FILTER_NAMES),
]  # fmt: skip

RANGE = Both(lambda x: (x.min(), x.max()), "range")
SUMMARIES = [
    *cases(summarizeData, {"data": COMPLETE}, {
        "default": {},
        **{name: {"fun": name} for name in ("median", "sd", "var", "min", "max", "sum")},
        "NumPy's function": {"fun": np.median},
        "several results": {"fun": RANGE},
        "further argument": {"trim": 0.2},
        "missing": {"data": NUMBERS},
        "na_rm": {"data": NUMBERS, "na_rm": True},
        "ignore": {"ignore": ["Size", "k-NN"]},
        "text left out": {"data": MIXED},
        "groups by name": {"data": MIXED, "group_by": ["kind", "Size"]},
        "groups by position": {"data": MIXED, "group_by": [6, 4], "ignore": 1, "fun": "sd"},
        "groups, na_rm": {"data": NUMBERS, "group_by": [1, 4], "na_rm": True},
    }),
    Case(summarizeData, "one group column", {"data": MIXED, "group_by": "kind"}, d.NAMES_KEPT),
    Case(summarizeData, "one left", {"data": COMPLETE, "ignore": [1, 2, 3, 4]}, d.SUMMARY_FAILS),
    *cases(summarizeData, {"data": MIXED, "group_by": [6, 4]}, {
        "several results by group": {"fun": RANGE},
        "missing label": {"data": MIXED.assign(kind=[None, *KINDS[1:]])},
    }, d.SUMMARY_GROUPS),
]  # fmt: skip

SCORES = pd.DataFrame({"A": [9, 8, 5, 9], "B": [7, 9, 5, 5], "C": [4, 2, 5, 1]}, index=[*"pqrs"])
MASKS = [
    *cases(booleanMatrix, {"data": SCORES}, {
        "default": {},
        "max by col": {"by": "col"},
        **{f"min by {by}": {"find": "min", "by": by} for by in ("row", "col", "mat")},
        **{find: {"find": find, "th": 5} for find in ("eq", "ge", "le", "gt", "lw")},
        "array": {"data": SCORES.to_numpy()},
        "vector": {"data": [1, 3, 3]},
        "named vector": {"data": SCORES["B"], "find": "min"},
        "text": {"data": {"a": ["u", "v"], "b": ["v", "v"]}, "find": "eq", "th": "v"},
    }),
    Case(booleanMatrix, "missing", {"data": NUMBERS}, d.MASK_GAPS),
    *cases(booleanMatrix, {"data": SCORES}, {
        "max by mat": {"by": "mat"}, "one column": {"data": SCORES[["A"]]},
    }, d.MASK_SHAPE),
]  # fmt: skip

TABLE = pd.DataFrame(
    {"A": [0.91234, 8, -0.0], "B": [1234.5, np.nan, np.inf], "C": [1e-7, -0.5, 99.96]},
    index=["iris", "wine", "Abalone*"],
)
MASK = np.array([[True, False, True], [False, True, True], [False, False, False]])
# The scales are written out: the last bit of NumPy's powers varies with its version and the CPU.
SPREAD = np.random.RandomState(5).normal(size=(12, 5)) * [1e-4, 1e-2, 1, 1e2, 1e4]
P = pd.DataFrame([[np.nan, 0.01], [0.01, np.nan]], index=["A", "B"], columns=["A", "B"])
FLOAT = {"wrap_as_table": True, "caption": r"Errors at $\alpha = 0.05$", "label": "tab:a_b"}
LATEX = [
    *cases(writeTabular, {"table": TABLE, "file": False}, {
        "default": {},
        **{f"format {f}": {"format": f} for f in ("f", "e", "E", "G", "fg", "s")},
        **{
            f"spread, {f}, {n} digits": {"table": SPREAD, "format": f, "digits": n}
            for f in ("g", "f", "e", "fg") for n in (1, 2, 6)
        },
        "tiny, fg": {"table": [[1e-4, 2e-5, 9.9999999999e-5, -1e-7]], "format": "fg", "digits": 9},
        "two levels": {"table": pd.concat({"u": TABLE, "v": TABLE}, axis=1)},
        "no digits": {"digits": 0, "format": "f"},
        "whole numbers": {"table": SCORES, "format": "d"},
        "noise at a half": {"table": [[0.8125000000000001, 0.1235, 2.675]], "format": "f"},
        "digits by column": {"format": "f", "digits": [0, 1, 2, 4]},
        "digits without row names": {"digits": [1, 2, 4], "print_row_names": False},
        "no column names": {"print_col_names": False, "hrule": [0, 1]},
        "emphasis": {"bold": MASK, "italic": MASK.T, "mark": MASK[::-1]},
        "mask as a frame": {"bold": TABLE > 1},
        "mark_char": {"mark": MASK, "mark_char": r"\dagger", "na_as": "--"},
        "rules": {"hrule": [0, 2, 3], "vrule": [0, 1, 1, 3], "align": "c"},
        "rules without row names": {"vrule": [0, 2], "print_row_names": False, "align": "p{2cm}"},
        "no border": {"bty": None},
        "some borders": {"bty": ["t", "r"]},
        "float": FLOAT | {"centering": True},
        "caption above": FLOAT | {"caption_position": "t", "table_position": "htb"},
        "bare float": {"wrap_as_table": True},
        "caption without float": {"caption": "Lost"},
        "numbered rows": {"table": TABLE.reset_index(drop=True), "format": "f"},
        "one unnamed row": {"table": TABLE.head(1).reset_index(drop=True)},
        "text and truth": {"table": SCORES.assign(kind=["a", None, "007", "1e3"], ok=SCORES.A > 8)},
        "truth among numbers": {"table": SCORES.assign(ok=SCORES.A > 8)},
        "truth alone": {"table": SCORES > 5},
        "rounded labels": {"table": TABLE.set_axis([1234, 5, 6])},
        "LaTeX names": {"table": TABLE.set_axis([r"$\mu$", "a_b", "c"], axis=1), "escape": False},
        "booktabs": {"booktabs": True, "bold": MASK, "italic": MASK.T, "hrule": 2},
    }),
    *cases(writeTabular, {"table": TABLE, "file": False}, {
        "special characters": {"table": TABLE.set_axis(["a_b%", "R&D", "[x]"])},
        "long mark": {"mark": MASK, "mark_char": "ab"},
        "percent in caption": FLOAT | {"caption": "Accuracy (%)"},
    }, d.LATEX_ESCAPED),
    *cases(writeTabular, {"file": False}, {
        "beside text": {"table": {"g": ["u"], "x": [1234567.89]}, "format": "f", "digits": 2},
        "format d": {"table": [[0.91, 1e10]], "format": "d"},
    }, d.LATEX_ROUNDING),
    *cases(writeTabular, {"table": TABLE, "file": False}, {
        "missing in a mask": {"table": P, "bold": (P < 0.05).astype(object).where(P.notna())},
        "mask for some columns": {"bold": TABLE[["C", "A"]] > 0},
        "vector": {"table": TABLE["A"]},
        "no rows": {"table": TABLE.head(0)},
        "align by column": {"align": [*"lrrr"]},
        "unsorted vrule": {"vrule": [2, 1]},
    }, d.LATEX_LAYOUT),
    *(
        Case(writeTabular, label, {"table": TABLE.set_axis(rows), "file": False} | own, differs)
        for label, rows, own, differs in [
            ("labels kept", [1, 2, 3], {"format": "f", "r_compat": False}, d.LABELS_AS_NUMBERS),
            ("labels not rounded", [1234, 5, 6], {"r_compat": False}, d.LABELS_ROUNDED),
        ]
    ),
]  # fmt: skip

CASES = READERS + FILTERS + SUMMARIES + MASKS + LATEX

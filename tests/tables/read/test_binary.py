"""Workbooks, R's files, archives and the size limits."""

import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import rdata
from pandas.testing import assert_frame_equal

from scmamp import readTable
from scmamp.bridge._convert import encode
from scmamp.bridge._session import evaluate
from scmamp.tables.read.formats import _load, _workbook

ROWS = [["problem", "GA", "None"], ["x", 0.123456789012345, 2], ["y", None, 1.234]]
EXPECTED = pd.DataFrame(
    {"GA": [0.123456789012345, np.nan], "None": [2, 1.234]},
    index=pd.Index(["x", "y"], name="problem"),
)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def archive(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("sheets", "options"),
    [
        ({"a": ROWS}, {}),
        ({"a": [["Results"], [], *([None, *row] for row in ROWS)]}, {}),
        ({"notes": [["Read me"]], "a": ROWS}, {}),
        ({"notes": [["Runs", 30]], "a": ROWS}, {}),
        ({"a": [ROWS[0], ["x", " 0.123456789012345 ", "2"], ["y", "#N/A", 1.234]]}, {}),
        ({"a": [ROWS[0], ["x", "0,123456789012345", 2], ROWS[2]]}, {"decimal": ","}),
        ({"a": [ROWS[0], ["x", 9, 9]], "b": ROWS}, {"sheet": "b"}),
    ],
)
def test_workbook(write, sheets, options):
    table = readTable(write(workbook(**sheets), "a.xlsx"), **options)
    assert_frame_equal(table, EXPECTED, check_exact=True)


def test_merged_cells_label_every_row_that_they_span(tmp_path):
    index = pd.MultiIndex.from_product([["x", "y"], [1, 2]], names=["problem", "fold"])
    table = pd.DataFrame({"A": [0.5, 0.1, 0.7, 0.2], "B": [4.0, 2, 3, 9]}, index=index)
    table.to_excel(tmp_path / "a.xlsx")
    assert_frame_equal(readTable(tmp_path / "a.xlsx", problem="problem", fold="fold"), table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook(a=ROWS, b=ROWS), "several tables: 'a', 'b'.*sheet="),
        (workbook(a=[*ROWS, ["z", "=1+1", 3]]), "formula '=1\\+1' in row 4"),
        (workbook(a=[*ROWS, ["z", "#DIV/0!", 3]]), "'#DIV/0!' .row 4, column 'GA'"),
        (workbook(a=[]), "empty"),
        (workbook(a=ROWS)[:-40], "truncated or corrupt"),
        (b"PK", "truncated or corrupt"),
        (archive(**{"[Content_Types].xml": "<"}), "corrupt"),
        (archive(a="1", b="2"), "holds 2 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_workbook(write, content, message):
    with pytest.raises(ValueError, match=f"a.xlsx: .*{message}"):
        readTable(write(content, "a.xlsx"))


def test_archive_of_one_file(write):
    assert_frame_equal(readTable(write(archive(a=EXPECTED.to_csv()), "a.zip")), EXPECTED)


def test_r_files_without_r(tmp_path):
    frame = EXPECTED.set_axis(pd.Index(["x", "y"], dtype=object))
    rdata.write_rds(tmp_path / "a.rds", frame)
    rdata.write_rda(tmp_path / "a.RData", {"first": frame * 2, "second": frame})
    expected = EXPECTED.rename_axis(None)
    assert_frame_equal(readTable(tmp_path / "a.rds"), expected, check_exact=True)
    assert_frame_equal(readTable(tmp_path / "a.RData", sheet="second"), expected, check_exact=True)
    with pytest.raises(ValueError, match=r"'first', 'second'.*sheet="):
        readTable(tmp_path / "a.RData")
    whole = gzip.decompress((tmp_path / "a.rds").read_bytes())
    for length in range(3, len(whole), 7):
        (tmp_path / "cut.rds").write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"cut.rds: .*truncated"):
            readTable(tmp_path / "cut.rds")


@pytest.mark.r
@pytest.mark.parametrize(
    "source",
    [
        "saveRDS(x, path)",
        "saveRDS(as.matrix(x), path, compress = 'xz')",
        "saveRDS(x, path, ascii = TRUE, compress = FALSE)",
        "saveRDS(data.frame(p = factor(rownames(x)), x, row.names = NULL), path, version = 2)",
        "saveRDS(structure(x, class = c('tbl_df', 'tbl', 'data.frame')), path)",
        "n <- 1:3; save(n, x, file = path, compress = 'bzip2')",
        "f <- function(y) y; fit <- lm(mpg ~ wt, mtcars); save(f, x, fit, file = path)",
        "write.table(x, path)",
        "write.csv2(x, path)",
    ],
)
def test_files_that_r_saves(tmp_path, source):
    path = tmp_path / "saved"
    make = "x <- data.frame(A = c(0.125, NA), B = c(NA, 3L), row.names = c('a b', 'c'))"
    assert evaluate(f"{make}; {source}", {"path": encode(path)}).error is None
    expected = pd.DataFrame({"A": [0.125, np.nan], "B": [np.nan, 3]}, index=["a b", "c"])
    assert_frame_equal(readTable(path).rename_axis(None), expected, check_exact=True)


@pytest.mark.r
def test_rs_dates_and_whole_row_names_are_labels(tmp_path):
    path = tmp_path / "a.rds"
    make = "data.frame(day = as.Date('2024-01-31') + 0:1, A = c(.5, .7), row.names = c(10L, 30L))"
    assert evaluate(f"saveRDS({make}, path)", {"path": encode(path)}).error is None
    assert readTable(path).to_dict() == {"A": {"2024-01-31": 0.5, "2024-02-01": 0.7}}
    assert readTable(path, problem=1, algorithms="A").index.tolist() == [10, 30]


@pytest.mark.r
@pytest.mark.parametrize(
    ("value", "message"), [("data.frame(a = 1:1e9)", "limit"), ("letters", "no data frame")]
)
def test_unusable_r_objects(tmp_path, value, message):
    path = tmp_path / "a.rds"
    assert evaluate(f"saveRDS({value}, path)", {"path": encode(path)}).error is None
    with pytest.raises(ValueError, match=message):
        readTable(path)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as stream:
        stream.truncate(256_000_001)
    with pytest.raises(ValueError, match=r"large.csv: .*limit of 256 MB"):
        readTable(path)


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: archive(a=data)]
)
def test_the_limit_counts_unpacked_bytes(write, monkeypatch, pack):
    monkeypatch.setattr(_load, "MAX_BYTES", 10_000)
    with pytest.raises(ValueError, match="more than the limit"):
        readTable(write(pack(b"1,2\n" * 2501)))


def test_the_limit_on_cells(write, monkeypatch):
    monkeypatch.setattr(_workbook, "MAX_CELLS", 8)
    with pytest.raises(ValueError, match="limit of 8 cells"):
        readTable(write(workbook(a=ROWS), "a.xlsx"))

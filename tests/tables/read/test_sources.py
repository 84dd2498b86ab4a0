"""Frames, open files, and the formats that other libraries read."""

import gzip
import io
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from scmamp import InputWarning, readTable
from scmamp.tables.read import _source
from scmamp.tables.read._results import read_results
from scmamp.tables.read.formats import _in_memory, _load

TABLE = pd.DataFrame(
    {"GA": [0.1 + 0.2, np.nan, 1 / 3], "None": [0.25, 1.234, 1e-300]},
    pd.Index(["x", "Café", "NA"], name="problem"),
)
FLAT = TABLE.reset_index()
ARFF = "% A comment\n@relation r\n@attribute problem string\n@attribute GA numeric\n" + (
    "@attribute None numeric\n@data\n" + FLAT.to_csv(index=False, header=False, na_rep="?")
)
RECORDS = [
    '{"problem": "x", "GA": 0.30000000000000004, "None": 0.25}',
    '{"None": 1.234, "problem": "Café"}',
    '{"problem": "NA", "GA": 0.3333333333333333, "None": 1e-300}',
]
TEXTS = {
    "JSON": f"[{', '.join(RECORDS)}]",
    "JSON beside details": f'{{"seed": 1, "results": [{", ".join(RECORDS)}]}}',
    "JSON Lines": "\n".join(RECORDS),
    "ARFF": ARFF,
    "CSV": TABLE.to_csv(),
}


def assert_is_the_table(found):
    assert_frame_equal(found, TABLE, check_exact=True)


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text_formats_from_files_and_streams(write, text):
    with write(text).open("rb") as stream:
        sources = [stream, io.StringIO(text), write(gzip.compress(text.encode()), "packed")]
        for source in sources:
            assert_is_the_table(readTable(source))


@pytest.mark.parametrize("table", [TABLE, FLAT, FLAT.astype(object), FLAT.to_dict("list")])
def test_tables_in_memory(table):
    assert_is_the_table(readTable(table))


def test_a_polars_frame():
    polars = pytest.importorskip("polars")
    assert_is_the_table(readTable(polars.DataFrame(FLAT.to_dict("list"))))


def test_a_frame_keeps_its_labels_and_is_not_changed():
    table = pd.DataFrame([[0.5, 0.4], [0.1, 0.3]], pd.date_range("2024", periods=2), [7, 3])
    (found,) = read_results(table)
    assert (list(found.scores.index), list(found.labels)) == (list(table.index), [7, 3])
    assert readTable(table, algorithms=2).columns.tolist() == ["3"]
    assert table.attrs == {}


@pytest.mark.parametrize("writer", ["to_parquet", "to_feather"])
def test_parquet_and_feather(tmp_path, monkeypatch, writer):
    pytest.importorskip("pyarrow")
    path = tmp_path / "results"
    getattr(FLAT, writer)(path)
    assert_is_the_table(readTable(path))
    whole = path.read_bytes()
    with pytest.raises(ValueError, match="truncated or corrupt"):
        readTable(io.BytesIO(whole[:-20]))
    getattr(pd.DataFrame({"A": np.zeros(50_000)}), writer)(path)
    monkeypatch.setattr(_load, "MAX_BYTES", 100_000)
    with pytest.raises(ValueError, match="once unpacked"):
        readTable(path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match=r"pip install \"pyscmamp\[parquet\]\""):
        readTable(io.BytesIO(whole))


def test_an_open_document_workbook(tmp_path):
    pytest.importorskip("odf")
    TABLE.to_excel(tmp_path / "a.ods")
    assert_frame_equal(readTable(tmp_path / "a.ods"), TABLE)  # The writer rounds.


def test_an_old_excel_workbook(tmp_path):
    book = pytest.importorskip("xlwt").Workbook()
    sheet = book.add_sheet("a")
    for i, row in enumerate([FLAT.columns, *FLAT.to_numpy()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, None if pd.isna(cell) else cell)
    book.save(str(tmp_path / "a.xls"))
    with pytest.warns(InputWarning, match="row 3, column 'GA' is read as missing"):
        assert_is_the_table(readTable(tmp_path / "a.xls"))


def test_an_error_in_an_old_excel_workbook_is_not_passed_over(tmp_path):
    book = pytest.importorskip("xlwt").Workbook()
    sheet = book.add_sheet("a", cell_overwrite_ok=True)
    for i, row in enumerate([["problem", "A", "B"], ["x", 1, 2], ["y", 3, 4]]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(str(tmp_path / "a.xls"))
    assert readTable(tmp_path / "a.xls").shape == (2, 2)
    sheet.row(2).set_cell_error(2, "#DIV/0!")
    book.save(str(tmp_path / "a.xls"))
    with pytest.warns(InputWarning, match="row 3, column 'B'.*#DIV/0!"):
        readTable(tmp_path / "a.xls")


@pytest.mark.parametrize(
    "stored", ['office:value-type="string" office:string-value=""', 'office:value="0"']
)
def test_an_error_in_an_open_document_workbook_is_refused(tmp_path, stored):
    def text(name):
        cell = f'<table:table-cell office:value-type="string"><text:p>{name}</text:p>'
        return cell + "</table:table-cell>"

    ones = '<table:table-cell office:value="1" table:number-columns-repeated="{}"/>'.format
    error = f'<table:table-cell table:formula="of:=1/0" {stored}><text:p>#DIV/0!</text:p>'
    rows = [
        (2, "<table:table-cell/>"),
        (1, "".join(map(text, ["problem", *"ABC"]))),
        (1, text("x") + ones(3)),
        (1, text("y") + ones(2) + error + "</table:table-cell>"),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'
        for times, cells in rows
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="a">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    with pytest.raises(ValueError, match=r"'#DIV/0!' \(row 5, column 'C'\) is not a number"):
        readTable(tmp_path / "a.ods")


def test_the_largest_sheet_is_suggested(tmp_path, command):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        TABLE[:1].to_excel(book, sheet_name="Overview")
        TABLE.fillna(0).to_excel(book, sheet_name="All")
    message, result = command.follow(tmp_path / "a.xlsx")
    assert "--sheet All" in message
    assert len(result["data"]["problems"]) == 3


def test_the_first_sheet_of_results_is_suggested(tmp_path, command):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.concat([TABLE] * 5).to_excel(book, sheet_name="Instance info")
        TABLE.assign(x="text", y=["1.2.3", *["4"] * (len(TABLE) - 1)]).to_excel(
            book, sheet_name="bad"
        )
        for name in ("10D", "30D"):
            TABLE.to_excel(book, sheet_name=name)
    message, result = command.follow(tmp_path / "a.xlsx")
    assert "'Instance info', 'bad', '10D', '30D'" in message
    assert message.endswith("--sheet 10D\n")
    assert result["data"]["algorithms"] == list(TABLE)


def test_a_pointer_of_git_lfs():
    with pytest.raises(ValueError, match="git lfs pull"):
        readTable(io.StringIO("version https://git-lfs.github.com/spec/v1\nsize 1\n"))


def test_options_may_read_a_search_as_a_plain_table():
    text = "params,param_c,param_k,split0_test_score,mean_test_score\n" + "".join(
        f"p{c}{k},{c},{k},0,{c}.5\n" for c in (1, 2) for k in "ab"
    )
    roles = {"problem": "param_c", "algorithm": "param_k", "value": "mean_test_score"}
    assert readTable(io.StringIO(text), **roles).to_numpy().tolist() == [[1.5, 1.5], [2.5, 2.5]]


def test_options_may_read_wekas_table_as_a_plain_one():
    text = "Key_Dataset,Key_Scheme,Key_Run,Percent_correct\n" + "".join(
        f"{data},{scheme},{run},{run}\n" for data in "xy" for scheme in "AB" for run in (1, 2)
    )
    roles = {"problem": "Key_Dataset", "algorithm": "Key_Scheme", "value": "Percent_correct"}
    assert readTable(io.StringIO(text)).shape == (4, 2)
    assert readTable(io.StringIO(text), **roles).to_numpy().tolist() == [[1.5, 1.5]] * 2


def test_a_sheets_name_may_be_its_metric(tmp_path):
    TABLE.fillna(0).to_excel(tmp_path / "a.xlsx", sheet_name="IGD")
    assert read_results(tmp_path / "a.xlsx", decreasing=False)[0].reading.metric == "IGD"


def test_standard_input(command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"p,A,B\nx,1,2\ny,1,3\n")))
    assert command.result("-")["best"] == ["B"]


def test_scikit_learns_cv_results():
    search = pytest.importorskip("sklearn.model_selection").GridSearchCV
    tree = pytest.importorskip("sklearn.tree").DecisionTreeRegressor(random_state=0)
    x = np.random.RandomState(0).uniform(size=(40, 2))
    scoring = {"mse": "neg_mean_squared_error", "r2": "r2"}
    results = (
        search(tree, {"max_depth": [1, 3]}, scoring=scoring, refit=False)
        .fit(x, x[:, 0])
        .cv_results_
    )
    frame = pd.DataFrame(results)
    for source in (results, frame, io.StringIO(frame.to_csv())):
        mse, r2 = read_results(source)
        assert list(r2.scores) == ["{'max_depth': 1}", "{'max_depth': 3}"]
        assert (r2.runs.shape, r2.paired) == ((5, 2), True)
        assert mse.scores.iloc[0].tolist() == pytest.approx(results["mean_test_mse"])
    assert readTable(results, value="r2").iloc[2].tolist() == results["split2_test_r2"].tolist()


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("saved", [None, "csv", "xlsx"])
def test_means_beside_their_spreads(tmp_path, swap, saved):
    table = pd.concat({"mean": TABLE, "std": TABLE / 9}, axis=1)
    table = table.swaplevel(axis=1).sort_index(axis=1) if swap else table
    path = tmp_path / f"a.{saved}"
    if saved:
        table.to_csv(path) if saved == "csv" else table.to_excel(path)
    assert_frame_equal(readTable(path if saved else table), TABLE)


def test_two_header_rows_that_both_name_the_algorithm():
    table = readTable(io.StringIO("data,SVM,,kNN,\n,raw,pca,raw,pca\nx,1,2,3,4\n"))
    assert list(table) == ["SVM raw", "SVM pca", "kNN raw", "kNN pca"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXTS["JSON"][:-9], "corrupt JSON"),
        ("[" * 100_000, "corrupt JSON"),
        (ARFF[:-9], "corrupt ARFF"),
    ],
    ids=["JSON", "nested", "ARFF"],
)
def test_damage_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        readTable(io.StringIO(text))


def test_the_limits_hold_for_streams_and_frames(monkeypatch):
    for module in (_source, _load):
        monkeypatch.setattr(module, "MAX_BYTES", 20)
    with pytest.raises(ValueError, match="more than the limit"):
        readTable(io.StringIO(TEXTS["CSV"]))
    monkeypatch.setattr(_in_memory, "MAX_CELLS", 5)
    with pytest.raises(ValueError, match="limit of 5 cells"):
        readTable(TABLE)

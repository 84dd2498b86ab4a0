import json
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest

import scmamp
from scmamp.report.render import _figures
from scmamp.report.render._look import FIGURES

ODD = ["<b>A", "50%_$x^$", "=1+1", r"[x]\input{y}", '"&amp;', "1e5"]
needs_latex = pytest.mark.skipif(
    not all(map(shutil.which, ("pdflatex", "bibtex", "pdftotext"))), reason="needs LaTeX"
)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def typeset(folder, name="report"):
    log = run(folder, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", name)
    return log, run(folder, "pdftotext", "-layout", f"{name}.pdf", "-")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def odd():
    values = np.random.default_rng(0).random((20, len(ODD))) + 0.2 * np.arange(len(ODD))
    return scmamp.compare(dict(zip(ODD, values.T, strict=True)), rope=0.1, seed=1, nsim=500)


@pytest.fixture(scope="module")
def saved(odd, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new" / "folder"
    odd.save(folder)
    return folder


def test_the_files_of_a_report(saved):
    figures = ["ranking", "intervals", "pvalues", "matrix", "scatter", "profiles"]
    figures += ["simplex-1", "simplex-2", "simplex-3"]
    assert set(contents(saved)) == {
        *(".scmamp-files", "report.html", "results.json", "references.bib"),
        *("report.tex", "findings.tex", "methods.tex", "preamble.tex"),
        *("figure-ranking.svg", "figure-ranking.tikz"),
        *(f"table-{name}.tex" for name in ("ranks", "tests", "effects", "differences", "bayes")),
        *(f"figure-{name}.{kind}" for name in figures for kind in ("pdf", "png", "tex")),
    }


def test_the_keys_of_format_version_1(saved, odd):
    record = json.loads((saved / "results.json").read_text(), parse_constant=pytest.fail)
    assert record == odd.to_dict()
    assert record["format_version"] == 1
    parts = {name: record[name] for name in ("versions", "settings", "data", "omnibus", "bayes")}
    parts |= {"": record, "summary": record["summary"][0], "pairs": record["pairs"][0]}
    parts["bayes.pairs"] = record["bayes"]["pairs"][0]
    promised = {
        "": "format_version versions input settings data best summary omnibus pairs bayes "
        "findings methods notes verification",
        "versions": "pyscmamp python numpy scipy pandas matplotlib",
        "settings": "higher_is_better control test correct alpha rope rho seed r_compat",
        "data": "algorithms problems scores n_folds dropped",
        "summary": "algorithm mean_rank mean median times_best",
        "omnibus": "test statistic df p_value significant",
        "pairs": "first second rank_difference p_value p_adjusted verdict rank_biserial contrast "
        "wins ties losses cliffs_delta magnitude",
        "bayes": "test engine draws pairs",
        "bayes.pairs": "first second verdict p_better p_equivalent p_worse mc_error r_hat ess "
        "divergences warnings",
    }
    assert [key for name in parts for key in promised[name].split() if key not in parts[name]] == []
    assert record["data"]["algorithms"] == ODD
    assert record["data"]["scores"] == odd.scores.to_numpy().tolist()


def test_an_infinite_statistic_is_strict_json(ladder):
    assert scmamp.compare(ladder(n=40, step=2)).to_dict()["omnibus"] == {
        "test": "iman-davenport",
        "statistic": "Inf",
        "df": [2, 78],
        "p_value": 0,
        "significant": True,
        "p_method": "asymptotic",
    }


def test_the_page_stands_alone_and_keeps_names_as_text(saved):
    page = Page((saved / "report.html").read_text(encoding="utf-8"))
    assert set(ODD) <= set(page.texts)
    assert not page.tags & {"b", "script"}
    assert len(page.links) == 10
    assert all(link.startswith("data:") for link in page.links)


@pytest.mark.usefixtures("few_figures")
def test_a_notebook_shows_the_report(ladder):
    page = Page(scmamp.compare(ladder(ODD[:2]))._repr_html_())
    assert {"img", "table"} <= page.tags
    assert not page.tags & {"html", "b"}


def test_a_name_cannot_steer_the_terminal(ladder):
    assert "\x1b" not in str(scmamp.compare(ladder(["\x1b[2J", "B"])))


@needs_latex
def test_the_latex_compiles_and_keeps_names_as_text(saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "copy")
    log, text = typeset(folder)
    assert "Overfull" not in log
    for name in ("<b>A", "=1+1", r"[x]\input{y}", "&amp;", "1e5", "50%"):
        assert name in text


@needs_latex
def test_the_pieces_go_into_a_paper_with_bibtex(saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "copy")
    (folder / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
        r"\input{methods}\input{table-tests}\input{figure-ranking}"
        r"\bibliographystyle{plain}\bibliography{references}\end{document}"
    )
    typeset(folder, "paper")
    assert "Warning" not in run(folder, "bibtex", "paper")
    text = typeset(folder, "paper")[1]
    assert "Psychological" in text


@needs_latex
@pytest.mark.usefixtures("few_figures")
def test_long_tables_break_over_pages(ladder, tmp_path):
    names = [f"An algorithm with a long name and depth {i}" for i in range(11)]
    scmamp.compare(ladder(names, step=0.1), correct="holm").save(tmp_path)
    log, text = typeset(tmp_path)
    assert "Overfull" not in log
    assert "too large" not in log
    assert text.count("Adjusted p") > 1


@needs_latex
@pytest.mark.usefixtures("few_figures")
def test_two_reports_fit_one_paper_of_two_columns(experiment, ladder, tmp_path):
    """One has a prefix. The other has only its own folder to keep its figures apart."""
    long = {"problem": ["function", "dimension"], "algorithm": "solver", "fold": "run"}
    grouped = scmamp.compare(experiment, value="speed", group_by="dimension", **long)
    grouped.save(tmp_path / "one", width="column", prefix="runs")
    names = [f"A rather long name of model {i}" for i in range(11)]
    scmamp.compare(ladder(names, step=0.1), control=1).save(tmp_path / "two", width="column")
    pieces = [*tmp_path.glob("*/*figure-*.tex"), *tmp_path.glob("*/*table-*.tex")]
    inputs = "".join(rf"\input{{{p.parent.name}/{p.stem}}}" for p in sorted(pieces))
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage[textwidth=6.9in]{geometry}"
        r"\input{one/runs-preamble}\input{two/preamble}\usepackage{tikz}\begin{document}"
        rf"\input{{one/runs-methods}}\par\noindent\input{{two/figure-ranking.tikz}}\par{inputs}"
        r"\end{document}"
    )
    typeset(tmp_path, "paper")
    log, text = typeset(tmp_path, "paper")
    assert not any(word in log for word in ("Overfull", "multiply defined", "too large"))
    assert all(caption in text for caption in ("for dimension 30.", "for all problems together."))
    for figure in ("one/runs-figure-ranking.pdf", "two/figure-ranking.pdf"):
        assert figure in log.replace("\n", "")
    assert "Overfull" not in typeset(tmp_path / "one", "runs-report")[0]


@pytest.mark.skipif(not all(map(shutil.which, ("lualatex", "pdftotext"))), reason="needs LuaLaTeX")
@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
@pytest.mark.usefixtures("few_figures")
def test_the_stated_command_sets_names_in_other_scripts(case, tmp_path):
    found = scmamp.compare(case("non_latin_names"), control=1)
    with pytest.warns(scmamp.InputWarning, match="compiles with: lualatex report") as caught:
        found.save(tmp_path)
    assert sum("LaTeX" in str(warning.message) for warning in caught) == 1
    log = run(tmp_path, "lualatex", "-interaction=nonstopmode", "-halt-on-error", "report")
    assert "Missing character" not in log
    assert "Лес" in run(tmp_path, "pdftotext", "-enc", "UTF-8", "report.pdf", "-")


def test_figures_take_the_width_or_span_the_page_but_never_shrink(ladder, figures):
    found = scmamp.compare(ladder([f"A long name of model {i}" for i in range(10)], step=0.1))
    drawn = figures(found, width="column")
    assert drawn["ranking"].picture.inches[0] == pytest.approx(3.3)
    assert {round(figure.picture.inches[0], 2) for figure in drawn.values()} <= {3.3, 6.75}
    assert all(figure.picture.is_legible for figure in drawn.values())


def test_only_the_chosen_figures_are_drawn(ladder, tmp_path):
    scmamp.compare(ladder()).save(tmp_path, figures=["intervals"])
    assert [path.name for path in tmp_path.glob("*.pdf")] == ["figure-intervals.pdf"]
    assert "figure-ranking" not in (tmp_path / "report.tex").read_text()
    assert {*_figures._DRAWERS, "panel"} == set(FIGURES)


def test_a_leaderboard_keeps_its_report_short_and_says_what_is_left_out(ladder, tmp_path):
    names = [f"m{i}" for i in range(101)]
    scmamp.compare(ladder(names, n=12, step=0.02), correct="holm").save(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "too large to be legible on a page: the rank diagram, the map of p-values" in page
    assert "results.json has all 5,050" in page
    assert page.count("<tr>") == 102 + 3 * 101
    assert len(json.loads((tmp_path / "results.json").read_text())["pairs"]) == 5050


@pytest.mark.filterwarnings("ignore::scmamp.InputWarning")
def test_a_figure_that_the_data_do_not_allow_is_left_out_with_a_note():
    failing = {"A": [1, 2, np.nan, np.nan], "B": [np.nan, np.nan, 3, 4]}
    page = scmamp.compare(failing, missing="worst")._repr_html_()
    assert "Left out the scatter plot: No problem has finite results" in page
    assert "Performance profiles" in page


def test_parts_with_odd_names_get_plain_files_and_stay_text(experiment, tmp_path):
    labels = {10: "<u>../Ω", 30: "<U>..\\Δ"}
    table = experiment.assign(
        suite=experiment["dimension"].map(labels), **{"<i>": experiment.error}
    )
    long = {"problem": ["function", "dimension"], "algorithm": "solver", "fold": "run"}
    scmamp.compare(table, value="<i>", group_by="suite", control=1, **long).save(tmp_path)
    assert {path.name for path in tmp_path.glob("*findings.tex")} == {
        f"{key}findings.tex" for key in ("", "overview-", "suite-u-", "suite-u-2-")
    }
    assert {"table-runs.xlsx", "table-runs.md", "overview-figure-panel.tikz"} <= set(
        contents(tmp_path)
    )
    assert not Page((tmp_path / "report.html").read_text(encoding="utf-8")).tags & {"u", "i"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prefix": "../up"}, "cannot start the names"),
        ({"width": "wide"}, "Choose one of"),
        ({"highlight": "b"}, "Did you mean 'B'"),
        ({"best": "top"}, "Choose one of"),
        ({"figures": ["rankings"]}, "Did you mean 'ranking'"),
        ({"linewidth": 0}, "must be positive"),
    ],
)
def test_a_bad_look_is_refused_and_nothing_is_written(ladder, tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        scmamp.compare(ladder()).save(tmp_path / "report", **options)
    assert list(tmp_path.iterdir()) == []

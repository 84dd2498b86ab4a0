"""The report as LaTeX: pieces to put in a paper, and a document that holds them all."""

from collections.abc import Iterator, Mapping

from scmamp._alerts import collecting, warn
from scmamp._core import latex_scripts
from scmamp._core.latex_escape import escape_latex
from scmamp.report.render._gallery import Figure
from scmamp.report.render._latex_tables import latex_table, number
from scmamp.report.render._look import PAGE, Look
from scmamp.report.render._numbers import FORMULA
from scmamp.report.render._outline import Chapter, Outline
from scmamp.report.render._references import WORKS, Prose, Work, cited

_LAYOUT = r"""\setlength{\belowcaptionskip}{6pt}
\setlength{\emergencystretch}{3em}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\renewcommand{\topfraction}{0.9}
\renewcommand{\dbltopfraction}{0.9}
\renewcommand{\floatpagefraction}{0.8}
\raggedbottom"""
#: The inches between two columns.
_GUTTER = 0.25


def latex_files(report: Outline, look: Look) -> dict[str, str]:
    """Each file's content, by its name without the report's prefix."""
    floats = {chapter.key: dict(_floats(chapter, look)) for chapter in report.chapters}
    files = {name: text for each in floats.values() for name, text in each.items()}
    for chapter in report.chapters:
        files[f"{chapter.key}findings.tex"] = (
            "\n\n".join(map(_paragraph, chapter.findings)) + "\n\n"
        )
    files["methods.tex"] = _prose(report.methods) + "\n\n"
    # With every work in it, one such file serves a paper that holds several reports. BibTeX
    # prints only what is cited, and refuses an entry that two files repeat.
    files["references.bib"] = "\n".join(map(_bibtex, WORKS.values()))
    files["report.tex"] = "\n".join(_document(report, floats, look)) + "\n"
    text = "".join(files.values())
    files["preamble.tex"] = "\\usepackage{booktabs, graphicx}\n" + latex_scripts.preamble(text)
    if (engine := latex_scripts.engine(text)) != "pdflatex":
        files["report.tex"] = f"% !TeX program = {engine}\n{files['report.tex']}"
    if advice := latex_scripts.advice(text, f"{look.prefix}preamble.tex"):
        warn(f"{advice} The report compiles with: {engine} {look.prefix}report")
    return files


def _floats(chapter: Chapter, look: Look) -> Iterator[tuple[str, str]]:
    """The name and content of each figure's and table's file, in the order of the report."""
    stem = look.prefix + chapter.key

    def caption(text: str) -> str:
        return escape_latex(chapter.preface + text)

    for section in chapter.sections:
        for figure in section.figures:
            text = _figure(figure, caption(figure.caption), stem, look)
            yield f"{chapter.key}figure-{figure.name}.tex", text
        if (table := section.table) is not None:
            text = latex_table(table, caption(table.caption), f"tab:{stem}{table.name}", look)
            yield f"{chapter.key}table-{table.name}.tex", text
        if (runs := section.runs) is not None:
            with collecting():  # Its advice on scripts comes once, for the whole report.
                label = f"tab:{stem}runs"
                text = runs.to_latex(caption=caption(runs.caption), label=label, width=look.page)
            yield f"{chapter.key}table-runs.tex", text


def _document(
    report: Outline, floats: Mapping[str, Mapping[str, str]], look: Look
) -> Iterator[str]:
    def piece(name: str) -> str:
        return rf"\input{{{look.prefix}{name.removesuffix('.tex')}}}"

    width = 2 * look.column + _GUTTER if look.two_columns else max(look.page, PAGE)
    paper = "a4paper" if width <= 7.5 else f"paperwidth={width + 1.5:g}in, paperheight=11.7in"
    title = rf"\begin{{center}}\LARGE {escape_latex(report.title)}\end{{center}}"
    yield rf"\documentclass[{'twocolumn' if look.two_columns else 'onecolumn'}]{{article}}"
    yield (
        rf"\usepackage[{paper}, textwidth={width:g}in, vmargin=2.2cm, centering, "
        rf"columnsep={_GUTTER}in]{{geometry}}"
    )
    yield from (piece("preamble"), _LAYOUT, r"\begin{document}")
    yield rf"\twocolumn[{title}\medskip]" if look.two_columns else title
    yield r"\section*{Data}"
    yield from (_remark(heading, text) for heading, text in report.reading)
    yield from (_remark("Check", doubt) for doubt in report.doubts)
    yield from (r"\section*{Methods}", piece("methods"))
    for chapter in report.chapters:
        yield rf"\section*{{{escape_latex(chapter.title or 'Findings')}}}"
        yield piece(f"{chapter.key}findings")
        yield from (_remark("Note", note) for note in [*chapter.notes, *chapter.left_out])
        waiting = 0
        for name, text in floats[chapter.key].items():
            # LaTeX holds back only so many floats.
            waiting += text.count(r"\centering")
            if waiting > 40:
                yield r"\clearpage"
                waiting = text.count(r"\centering")
            yield piece(name)
        yield r"\clearpage"
    yield r"\begin{thebibliography}{99}"
    yield from (rf"\bibitem{{{w.key}}} {escape_latex(str(w))}" for w in cited(report.methods))
    yield from (r"\end{thebibliography}", r"\end{document}")


def _remark(heading: str, text: str) -> str:
    return rf"\par\emph{{{heading}:}} {escape_latex(text)}\par"


def _figure(figure: Figure, caption: str, stem: str, look: Look) -> str:
    file, inches = f"{stem}figure-{figure.name}", figure.picture.inches[0]
    kind = "figure*" if inches > look.column + 0.01 else "figure"
    # No wider than the line, no taller than the page, and never enlarged.
    natural = f"{inches:.2f}in"
    size = rf"width=\ifdim{natural}>\linewidth\linewidth\else{natural}\fi, height=0.9\textheight"
    lines = [
        rf"\begin{{{kind}}}[htbp]",
        r"\centering",
        "% The picture is looked for beside this file first, in whichever folder that is.",
        rf"\providecommand{{\CurrentFilePath}}{{}}\def\scmampfile{{{file}}}%",
        rf"\IfFileExists{{\CurrentFilePath/{file}.pdf}}"
        rf"{{\edef\scmampfile{{\CurrentFilePath/{file}}}}}{{}}%",
        rf"\includegraphics[{size}, keepaspectratio]{{\scmampfile}}",
        rf"\caption{{{caption}}}\label{{fig:{stem}{figure.name}}}",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def _paragraph(text: str) -> str:
    parts = enumerate(FORMULA.split(text))
    return "".join(number(part) if i % 2 else escape_latex(part) for i, part in parts)


def _prose(prose: Prose) -> str:
    return "".join(
        escape_latex(part, starts_row=False).replace("\N{PLUS-MINUS SIGN}", r"$\pm$")
        if isinstance(part, str)
        else rf"~\cite{{{','.join(work.key for work in part)}}}"
        for part in prose
    )


def _bibtex(work: Work) -> str:
    pages = work.pages.replace("-", "--")
    place: dict[str, object]
    if work.volume:
        kind, place = "article", {"journal": work.venue, "volume": work.volume, "pages": pages}
    elif pages:
        kind, place = "inproceedings", {"booktitle": work.venue, "pages": pages}
    else:
        kind, place = "book", {"publisher": work.venue}
    fields = {"author": work.authors, "title": f"{{{work.title}}}", **place, "year": work.year}
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{kind}{{{work.key},\n{lines}}}\n"

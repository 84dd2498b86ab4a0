"""The result of `runsTable`, and its forms."""

from collections.abc import Hashable
from os import PathLike
from typing import BinaryIO, Literal

import numpy as np
import pandas as pd

from scmamp._core.files import write_whole
from scmamp._core.latex_scripts import warn_of_scripts
from scmamp._core.results import Result, result
from scmamp._core.runs import problem_label
from scmamp._core.widths import Width
from scmamp.tables.runs import _forms
from scmamp.tables.runs._cells import Cell, Grid, written
from scmamp.tables.runs._latex import latex_tables

#: Significantly better than the control, not different from it, and worse.
MARKS = ("+", "=", "-")


@result
class RunsTable(Result):
    """The runs on each problem, summarised and tested against a control.

    The frames have a row for each problem, and the algorithms in the data's order. The printed
    forms put the control last.

    Attributes
    ----------
    center, spread : DataFrame
        The means and standard deviations, or the medians and interquartile ranges.
    best : DataFrame
        True at each problem's best `center`, ties included.
    marks : DataFrame
        For each algorithm but the control: "+" where it is significantly better than the control,
        "-" where it is worse, and otherwise "=". It is empty where either has no run.
    p_values : DataFrame
        The two-sided p-values behind the marks, after any correction.
    tally : DataFrame
        How often each algorithm has each mark, in the rows "+", "=" and "-".
    runs : DataFrame
        The number of runs.
    mean_ranks : Series
        The mean over the problems of the ranks of `center`. A missing one ranks last.
    control : str
    control_is_best : bool
        Whether the control was chosen for its mean rank, and not given.
    summary, paired, correct, alpha, decreasing, digits, metric
        The settings.
    """

    center: pd.DataFrame
    spread: pd.DataFrame
    best: pd.DataFrame
    marks: pd.DataFrame
    p_values: pd.DataFrame
    tally: pd.DataFrame
    runs: pd.DataFrame
    mean_ranks: "pd.Series[float]"
    control: Hashable
    control_is_best: bool
    summary: Literal["mean", "median"]
    paired: bool
    correct: Literal["holm", "none"]
    alpha: float
    decreasing: bool
    digits: int
    metric: str | None

    @property
    def caption(self) -> str:
        """What the table shows and how the marks were found, as plain text."""
        shown = (
            "Mean (standard deviation)"
            if self.summary == "mean"
            else "Median (interquartile range)"
        )
        counts = self.runs.to_numpy()
        fewest, most = counts[counts > 0].min(), counts.max()
        runs = f"{most} runs" if fewest == most else f"{fewest} to {most} runs"
        measured = f" of {self.metric}" if self.metric else ""
        control = f"{self.control}{', which has the best mean rank' * self.control_is_best}"
        test = "signed-rank test" if self.paired else "rank-sum test, corrected for ties,"
        holm = "with Holm's correction in each row" if self.correct == "holm" else "unadjusted"
        return (
            f"{shown}{measured} over {runs}, with the {'highest' if self.decreasing else 'lowest'} "
            f"of each problem in bold. The marks compare with {control}: + is significantly "
            f"better, \N{MINUS SIGN} is significantly worse, and = is neither (two-sided Wilcoxon "
            f"{test} at the {self.alpha:g} level, {holm}). The last row counts them."
            f"{self._reversals()}"
        )

    def _reversals(self) -> str:
        """A sentence on the marks that point the other way than the numbers beside them."""
        better, _, worse = MARKS
        # In NumPy, since pandas' alignment changes the warning filters of the whole process.
        others, control = self.center[self.marks.columns], self.center[[self.control]]
        with np.errstate(invalid="ignore"):  # Two infinite results have no gap.
            gaps = others.to_numpy() - control.to_numpy()
        lead = gaps * (1 if self.decreasing else -1)
        marks = self.marks.to_numpy()
        number = (((marks == better) & (lead < 0)) | ((marks == worse) & (lead > 0))).sum()
        if not number:
            return ""
        goes = "mark goes" if number == 1 else "marks go"
        return (
            f" The test looks at the ranks of all runs, so {number} {goes} against the order of "
            f"the {self.summary}s."
        )

    def to_latex(
        self,
        file: str | PathLike[str] | None = None,
        *,
        caption: str | None = None,
        label: str | None = None,
        width: Width = "page",
    ) -> str:
        r"""The table as LaTeX floats, which need ``\usepackage{booktabs}``.

        Parameters
        ----------
        file : str or path, optional
            A file to write as well, whole or not at all.
        caption : str, optional
            In place of `caption`. As in `writeTabular`, it may hold formulas and commands.
        label : str, optional
            The ``\label``.
        width : {"page", "column"} or float
            The room for the table: 6.75 inches, 3.3 inches, or so many. To fit, the spreads move
            under the centres, and then the columns go on in a further float. So do the rows of a
            table that is too long for a page.
        """
        text = latex_tables(self._grid(), caption, label, width)
        warn_of_scripts(text)
        if file is not None:
            write_whole(file, text)
        return text

    def to_html(self) -> str:
        """The table as an HTML ``<table>``, with its caption."""
        return _forms.html_table(self._grid())

    def to_markdown(self) -> str:
        """The table in GitHub's Markdown, with its caption under it."""
        return _forms.markdown_table(self._grid())

    def to_excel(self, file: str | PathLike[str] | BinaryIO) -> None:
        """Write an .xlsx workbook: the table as it prints, and sheets of the unrounded numbers.

        Parameters
        ----------
        file : str, path or binary file
            A path is written whole or not at all.
        """
        names = ("Mean", "Standard deviation") if self.summary == "mean" else ("Median", "IQR")
        frames = (self.center, self.spread, self.p_values, self.runs)
        sheets = dict(zip((*names, "p-values", "Runs"), frames, strict=True))
        content = _forms.workbook(self._grid(), sheets)
        if isinstance(file, str | PathLike):
            write_whole(file, content)
        else:
            file.write(content)

    def __repr__(self) -> str:
        return _forms.plain_table(self._grid())

    def _repr_html_(self) -> str:
        return self.to_html()

    def _grid(self) -> Grid:
        order = [*self.marks.columns, self.control]
        center, spread, best = (
            part[order].to_numpy() for part in (self.center, self.spread, self.best)
        )
        rows = zip(written(center, spread, self.digits), self.marks.to_numpy(), best, strict=True)
        cells = [
            [
                Cell(*text, mark, bool(is_best))
                for text, mark, is_best in zip(texts, [*marks, ""], bests, strict=True)
            ]
            for texts, marks, bests in rows
        ]
        counts = ["/".join(map(str, column)) for column in self.tally.to_numpy().T]
        names = [str(name) for name in self.center.index.names if name is not None]
        return Grid(
            corner=" ".join(names) or "Problem",
            algorithms=[str(name) for name in order],
            problems=[problem_label(problem) for problem in self.center.index],
            cells=cells,
            footer=["/".join(MARKS), *counts, "control"],
            caption=self.caption,
        )

"""Diagrams as TikZ."""

import re

import numpy as np
import pandas as pd
import pytest

import scmamp

NAMES = ["50%_$x^$", "[a]", r"\end{tikzpicture}", "(μ+λ)-ES"]
DATA = pd.DataFrame(np.random.RandomState(0).normal([0, 1, 2, 4], size=(12, 4)), columns=NAMES)


def points(line):
    return np.array(re.findall(r"\((-?[\d.]+),(-?[\d.]+)\)", line), dtype=float)


@pytest.mark.parametrize("best", ["left", "right"])
def test_the_bar_ends_at_its_ranks(best, tmp_path):
    ax = scmamp.plotCD(mean_ranks={"A": 1.25, "B": 2, "C": 2.75}, cd=0.8, best=best, width="column")
    text = scmamp.writeTikz(ax, tmp_path / "cd.tex")
    assert (tmp_path / "cd.tex").read_text(encoding="utf-8") == text
    lines = text.splitlines()
    [(one, three)] = [
        points(line)[:, 0]
        for line in lines
        if "0.90bp, line cap=rect" in line and points(line)[0, 1] == points(line)[1, 1]
    ]
    bars = [points(line)[:, 0] for line in lines if "line cap=round" in line]
    ranks = 1 + 2 * (np.array(bars) - one) / (three - one)
    assert ranks == pytest.approx(np.array([[1.25, 2], [2, 2.75]]), abs=1e-3)
    assert (one < three) == (best == "left")
    assert 0 < points(text)[:, 0].min() < points(text)[:, 0].max() < 3.3 * 72


def test_other_plots_are_refused():
    for ax in (scmamp.plotDensities(DATA), scmamp.plotPvalues(np.eye(2)), None):
        with pytest.raises(TypeError, match="Save other plots as PDF or SVG"):
            scmamp.writeTikz(ax, False)


def test_it_compiles_within_a_column_and_prints_the_names(typeset):
    post = scmamp.postHocTest(DATA, use_rank=True)
    options = {"width": "column", "highlight": 2}
    plots = [
        scmamp.plotCD(DATA, metric="a_b", **options),
        scmamp.plotRankingPanel({"#1": post, "R&D": post}, **options),
        scmamp.plotRankIntervals(DATA, **options),
        scmamp.plotComparisonMatrix(DATA, **options),
        scmamp.plotBoxes(DATA, **options),
    ]
    body = "\n".join(r"\noindent" + scmamp.writeTikz(ax, False) for ax in plots)
    text, log = typeset(body, r"\usepackage{tikz}\setlength{\textwidth}{3.3in}")
    assert "Overfull" not in log
    assert text.count("[a]") >= 6
    assert "R&D" in text

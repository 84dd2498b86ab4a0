"""What all the plots promise."""

import io
import os
import pickle
import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_pdf import PdfPages

import scmamp
from scmamp.plots._figure import blank_axes, render

NAMES = ["50%_$x^$", "_<b>A", "=1+1", "\\alpha & #"]
DATA = pd.DataFrame(np.random.RandomState(0).uniform(size=(12, 4)), columns=NAMES)
POST = scmamp.postHocTest(DATA, use_rank=True)
PAIR = DATA[NAMES[0]], DATA[NAMES[1]]
PLOTS = {
    "plotCD": (DATA,),
    "plotRanking": (POST.corrected_pval, POST.summary),
    "plotPvalues": (POST.corrected_pval,),
    "drawAlgorithmGraph": (POST.corrected_pval, POST.summary),
    "plotDensities": (DATA,),
    "qqplotGaussian": (DATA,),
    "plotPosterior": (scmamp.bCorrelatedTtest(*PAIR, r_compat=False),),
    "plotSimplex": (scmamp.bSignedRankTest(*PAIR, nsim=200, seed=1),),
    "plotBarycentric": (DATA,),
    "plotRankingPanel": ({"$x": POST, "y_1": POST},),
    "plotComparisonMatrix": (DATA,),
    "plotScatter": (DATA, 1, 2),
    "plotRankIntervals": (DATA,),
    "plotProfiles": (DATA,),
    "plotBoxes": (DATA,),
}
every_plot = pytest.mark.parametrize("name", PLOTS)


def plot(name, **options):
    return getattr(scmamp, name)(*PLOTS[name], **options)


@every_plot
def test_own_figure(name, assert_legible):
    settings, inputs = dict(mpl.rcParams), DATA.copy()
    ax = plot(name)
    assert pyplot.gcf() is ax.figure
    assert_legible(ax)
    content = io.BytesIO()
    ax.figure.savefig(content, format="pdf")
    assert b"/FontFile2" in content.getvalue()
    assert b"/Type3" not in content.getvalue()
    assert dict(mpl.rcParams) == settings
    assert DATA.equals(inputs)


@every_plot
@pytest.mark.filterwarnings("ignore:To fit its room")
def test_callers_axes(name, assert_legible):
    figure, (other, ax) = pyplot.subplots(1, 2, figsize=(7, 3), dpi=200, layout="constrained")
    assert plot(name, ax=ax) is ax
    assert_legible(ax)
    assert not other.has_data()
    assert tuple(figure.get_size_inches()) == (7, 3)
    assert len(pyplot.get_fignums()) == 1


@every_plot
def test_names_stay_text(name):
    with mpl.rc_context({"svg.fonttype": "none"}):
        page = ElementTree.fromstring(render(plot(name, ax=blank_axes()), "svg"))
    written = [text.text for text in page.findall(".//{*}text")]
    assert all(any(label in text for text in written) for label in NAMES[:2])
    assert pyplot.get_fignums() == []


@pytest.mark.parametrize("kind", ["pdf", "png", "svg"])
def test_the_same_plot_gives_the_same_bytes(kind):
    if kind == "svg" and mpl.__version_info__ < (3, 10):
        pytest.skip("older matplotlib names SVG clip paths by their address in memory")
    first, second = (render(plot("plotSimplex", ax=blank_axes()), kind) for _ in range(2))
    assert first == second


def test_pdf_pages_keep_one_type_of_font():
    """Two-byte TrueType codes in a file with a Type 3 font would print as gaps."""
    content = io.BytesIO()
    with mpl.rc_context({"pdf.compression": 0}), PdfPages(content) as pages:
        pages.savefig(plot("plotCD").figure)
    assert b"/Type3" in content.getvalue()
    assert not re.search(rb"\(\x00C", content.getvalue())


def test_a_figure_pickles():
    ax = plot("plotCD", ax=blank_axes())
    assert render(pickle.loads(pickle.dumps(ax)), "png") == render(ax, "png")


def test_without_a_display(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    env["PYTHONPATH"] = os.pathsep.join(sys.path)
    code = "import scmamp; scmamp.plotCD([[1, 2], [1, 3]]).figure.savefig('cd.png')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, check=True)
    assert (tmp_path / "cd.png").read_bytes().startswith(b"\x89PNG")

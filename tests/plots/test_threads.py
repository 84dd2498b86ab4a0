"""Drawing and saving in several threads, with no trace in matplotlib's settings."""

import io
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import pytest
from matplotlib.artist import Artist
from matplotlib.figure import Figure

import scmamp
from scmamp.plots._picture import draw

RANKS = {"A": 1.3, "B": 1.8, "C": 2.9}


def test_threads_get_the_files_that_one_thread_gets():
    def files(cd):
        picture = draw(scmamp.plotCD, mean_ranks=RANKS, cd=cd)
        return picture.render("pdf"), picture.render("png", 60)

    settings, cds = dict(mpl.rcParams), [0.3, 0.6, 1.2, 1.7]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(files, cds))
    assert together == list(map(files, cds))
    assert all(b"/FontFile2" in pdf and b"/Type3" not in pdf for pdf, _ in together)
    assert dict(mpl.rcParams) == settings


def test_each_thread_gets_its_own_pyplot_figure():
    with ThreadPoolExecutor(8) as pool:
        drawn = list(pool.map(lambda _: scmamp.plotCD(mean_ranks=RANKS, cd=1), range(16)))
    assert len({ax.figure.number for ax in drawn}) == 16
    assert all(ax.figure.axes == [ax] for ax in drawn)


@pytest.mark.parametrize("kind", ["pdf", "eps", "svg"])
def test_the_settings_are_the_users_even_during_a_save(kind):
    class Spy(Artist):
        def draw(self, renderer):
            seen.append(dict(mpl.rcParams))

    seen, ax = [], scmamp.plotCD(mean_ranks=RANKS, cd=1)
    ax.add_artist(Spy())
    ax.figure.savefig(io.BytesIO(), format=kind)
    assert seen
    assert all(settings == dict(mpl.rcParams) for settings in seen)


@pytest.mark.parametrize(
    ("name", "truetype"), [("a.PDF", b"/FontFile2"), ("a.eps", b"/FontType 42")]
)
def test_only_our_figures_get_truetype(name, truetype, tmp_path):
    scmamp.plotCD(mean_ranks=RANKS, cd=1).figure.savefig(tmp_path / name)
    assert truetype in (tmp_path / name).read_bytes()
    theirs = Figure()
    theirs.text(0.5, 0.5, "A")
    theirs.savefig(tmp_path / name)
    assert truetype not in (tmp_path / name).read_bytes()

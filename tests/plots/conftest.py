"""Checks of what a figure shows, as the renderer sees it."""

from itertools import combinations

import matplotlib as mpl
import pytest
from matplotlib import pyplot

from tests.typesetting import typeset  # noqa: F401

mpl.use("agg")


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    pyplot.close("all")


@pytest.fixture
def assert_legible():
    """Assert that no text is clipped by the figure, or overlaps another."""

    def check(ax, frame=None):
        ax.figure.draw_without_rendering()
        frame = frame or ax.figure.bbox
        legend = ax.get_legend()
        texts = [*ax.texts, ax.title, ax.xaxis.label, ax.yaxis.label]
        texts = [text for text in texts + (legend.get_texts() if legend else []) if text.get_text()]
        boxes = [(text, text.get_window_extent()) for text in texts]
        assert boxes
        for text, box in boxes:
            assert frame.contains(*box.min), f"{text} is clipped"
            assert frame.contains(*box.max), f"{text} is clipped"
        # The upright boxes of slanted texts overlap even when the texts do not.
        upright = [(text, box) for text, box in boxes if text.get_rotation() % 90 == 0]
        for (first, a), (second, b) in combinations(upright, 2):
            assert not a.overlaps(b), f"{first} overlaps {second}"

    return check

"""Names in scripts that the default font lacks."""

import pytest

import scmamp
from scmamp._alerts import collecting
from scmamp.plots import _drawn as drawn
from scmamp.plots._picture import draw

#: Unicode will never assign these, so no font has them.
NOWHERE = "\ufdd0", "\ufdd1"


@pytest.mark.parametrize("plot", [scmamp.plotCD, scmamp.plotDensities])
def test_a_missing_glyph_is_one_message_of_ours(plot):
    data = {name: [j, 2, 5 - j] for j, name in enumerate(NOWHERE)}
    with collecting() as notes:  # A warning of matplotlib's would be an error here.
        picture = draw(plot, data)
        picture.render("pdf"), picture.render("png", 50)
    [message] = notes
    assert "Install a font" in message
    ax = picture.ax
    written = {text.get_text() for text in (ax.get_legend() or ax).texts}
    assert written >= {"<U+FDD0>", "<U+FDD1>"}


def test_another_installed_font_supplies_what_the_default_lacks():
    names = ["Лес", "\N{MATHEMATICAL BOLD SCRIPT CAPITAL A}"]  # matplotlib's STIX has the second.
    picture = draw(scmamp.plotCD, mean_ranks=dict(zip(names, [1.2, 1.8], strict=True)), cd=1)
    assert drawn.texts(picture.ax, "name") == names
    assert picture.render("pdf").count(b"/FontFile2") == 2

"""The docstrings' examples need R, so a plain doctest run skips them. Here they run."""

import doctest

import pytest

from scmamp import bridge


@pytest.mark.r
@pytest.mark.parametrize("name", ["verify", "verifying", "toR", "fromR"])
def test_example(name):
    function = getattr(bridge, name)
    text = function.__doc__.replace("# doctest: +SKIP", "")
    example = doctest.DocTestParser().get_doctest(text, {name: function}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert (failed, attempted > 1) == (0, True)

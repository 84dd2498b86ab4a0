import warnings

import pytest

from scmamp._alerts import InputWarning, collecting, warn


class LoudDeprecation(UserWarning, DeprecationWarning):
    """As pyparsing gives under an old matplotlib."""


@pytest.mark.parametrize("category", [DeprecationWarning, FutureWarning, LoudDeprecation])
def test_a_dependencys_deprecation_is_no_note_for_the_user(category):
    with pytest.warns(category, match="old name"), collecting() as notes:  # noqa: PT031
        warnings.warn("old name", category, stacklevel=1)
        warn("a row is left out")
    assert notes == {"a row is left out": InputWarning}

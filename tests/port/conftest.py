import pytest

from scmamp.bridge._session import evaluate


@pytest.fixture
def in_r():
    """Evaluate R source, and give the values of its result."""

    def run(source):
        outcome = evaluate(source)
        assert outcome.error is None
        return outcome.value.values

    return run

from tests.typesetting import typeset  # noqa: F401

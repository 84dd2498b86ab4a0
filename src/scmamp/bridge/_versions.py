"""Other versions."""

from collections.abc import Callable
from typing import Any

from scmamp._differences import Difference
from scmamp.bridge._mirrors import Arguments, Mirror


def options_for(function: Callable[..., Any], arguments: Arguments) -> dict[str, Any]:
    return {}


def version_differences(function: Callable[..., Any], arguments: Arguments) -> set[Difference]:
    return set()


def possible_causes(mirror: Mirror) -> list[str]:
    return []

"""The former name of an exact `encode`."""

from typing import Any

from scmamp.bridge._convert import encode
from scmamp.bridge._values import RValue


def to_r(value: Any, matrix: bool | None = None) -> RValue:
    return encode(value, matrix=matrix, exact=True)

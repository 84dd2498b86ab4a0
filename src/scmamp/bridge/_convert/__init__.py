"""Python's values as R's, and R's as Python's. Nothing here needs R."""

from scmamp.bridge._convert._decode import decode
from scmamp.bridge._convert._encode import AXIS_NAMES, encode, unlabelled

__all__ = ["AXIS_NAMES", "decode", "encode", "unlabelled"]

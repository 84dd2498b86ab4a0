"""The former place of these names."""

from scmamp.bridge._mirrors import SUMMARIES, by_r_name, python_name, r_function

__all__ = ["SUMMARIES", "by_r_name", "python_name", "r_function"]

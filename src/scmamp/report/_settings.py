"""Pickles made by version 0.1.0 look for these classes here."""

from scmamp.report.analysis._settings import Settings

__all__ = ["Settings"]

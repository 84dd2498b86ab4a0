"""Pickles made by version 0.1.0 look for these classes here."""

from scmamp._differences import Difference, Kind

__all__ = ["Difference", "Kind"]

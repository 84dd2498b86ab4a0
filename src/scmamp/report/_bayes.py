"""Pickles made by version 0.1.0 look for these classes here."""

from scmamp.report.analysis._bayes import BayesianComparison

__all__ = ["BayesianComparison"]

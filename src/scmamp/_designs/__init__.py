"""Samples, blocks, factors and formulas: what `pmcmrplus` and `rstats` take."""

"""Calls to R, and comparisons with its results."""

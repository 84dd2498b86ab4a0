"""Rank tests of independent samples."""

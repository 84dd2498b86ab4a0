"""Tests of independent, normal samples."""

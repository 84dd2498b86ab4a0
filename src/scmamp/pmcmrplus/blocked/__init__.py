"""Tests of block designs, in which each problem is a block."""

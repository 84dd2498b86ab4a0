"""The table of runs: each problem by each algorithm, with marks against a control."""

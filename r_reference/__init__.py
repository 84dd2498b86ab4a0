"""The cases that are checked against R, R's recorded outputs, and the benchmarks."""

"""The two engines, NumPy and Stan, and the models that they sample."""

"""Bayesian tests, and the samplers behind them."""

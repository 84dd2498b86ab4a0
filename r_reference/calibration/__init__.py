"""Error rates and coverage by simulation: ``python -m r_reference.calibration``."""

ALPHA = 0.05

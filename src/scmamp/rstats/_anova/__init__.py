"""The analysis of variance: `aov`, its `summary` and `TukeyHSD`."""

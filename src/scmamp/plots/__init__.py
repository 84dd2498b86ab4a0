"""The plots, on matplotlib."""

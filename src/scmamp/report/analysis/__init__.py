"""The analysis behind `compare`, which ends in one plain record."""

"""Input validation, result types and the registry of differences from R."""

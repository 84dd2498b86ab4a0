"""The recommended analysis in one call, and its report."""

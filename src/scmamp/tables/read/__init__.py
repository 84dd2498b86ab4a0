"""From a file of results to a table."""

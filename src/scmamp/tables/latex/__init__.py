"""From a table to LaTeX."""

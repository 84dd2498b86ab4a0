"""Whether a table was read as it is meant, and which options would read it so."""

"""R as a language: its syntax, names, number formats and random stream."""

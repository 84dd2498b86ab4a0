"""Reading, reshaping and typesetting tables of results."""

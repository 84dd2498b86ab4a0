"""The record of an analysis as text, HTML, LaTeX and JSON."""

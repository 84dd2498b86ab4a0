"""From the study in R to a script in Python."""

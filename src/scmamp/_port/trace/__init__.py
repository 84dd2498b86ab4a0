"""Running a study in R, and reading what it did."""

"""The numerical work: arrays in, arrays out. No labels, validation or warnings."""

"""The folder of a port, and its report."""

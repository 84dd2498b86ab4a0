"""From a file or frame of any supported format to a raw table."""

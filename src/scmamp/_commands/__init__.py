"""The options of each command. These modules load nothing heavy until a command runs."""

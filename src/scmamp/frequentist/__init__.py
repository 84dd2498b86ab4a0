"""The frequentist tests. Import them from ``scmamp``."""

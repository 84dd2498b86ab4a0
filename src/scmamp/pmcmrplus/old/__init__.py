"""The functions of PMCMR 4.3, the forerunner of PMCMRplus, with its own numbers and texts."""

"""How to get each optional program. `scmamp doctor` and the errors say the same."""

_ADVICE = {
    "R": "Install R with `conda install -c conda-forge r-base`, or from the R Project. "
    "Put it on the PATH, or set R_HOME.",
    "rpy2": "Once R is installed, run `pip install rpy2`, or `conda install -c conda-forge rpy2`.",
    "scmamp": 'It is in no package registry: its authors publish it as "b0rxa/scmamp" on GitHub. '
    "Install it into your R library as they describe.",
    "PMCMR": "Install version 4.3 from its archived sources, since 4.4 no longer has the tests: "
    'run `remotes::install_version("PMCMR", "4.3")` in R.',
    "PMCMRplus": 'Run `install.packages("PMCMRplus")` in R, '
    "or `conda install -c conda-forge r-pmcmrplus`.",
    "CmdStan": "Run `conda install -c conda-forge cmdstan`, or `python -m "
    "cmdstanpy.install_cmdstan` if you have a C++ compiler, or set CMDSTAN to its folder.",
}


def advice(name: str) -> str:
    """How to get a program or an R package."""
    return _ADVICE.get(name, f'Run `install.packages("{name}")` in R.')

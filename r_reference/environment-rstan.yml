# rstan, which R's bHierarchicalTest and bPlackettLuceModel need. It cannot share an environment
# with CmdStan. R's scmamp and metRology must already be in your R library: see docs/parity.md.
#
#   micromamba create -f r_reference/environment-rstan.yml
#   micromamba activate pyscmamp-rstan
#   R_PROFILE_USER=r_reference/rstan.Rprofile PYTHONPATH=src python -m r_reference.record bayes
#
# For the slow benchmarks, set SCMAMP_RSTAN_RSCRIPT to this environment's Rscript.
name: pyscmamp-rstan
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - r-base=4.4
  - r-rstan=2.32.7=*_1
  - r-bh
  - r-jsonlite
  - rpy2>=3.6
  # What R's scmamp needs in order to load and run.
  - r-reshape2
  - r-ggplot2
  - r-mcmcpack
  - r-numderiv
  - r-robustbase
  # What the recorder imports.
  - pandas
  - scipy
  - lazy-loader
  - matplotlib-base
  - openpyxl
  - tqdm

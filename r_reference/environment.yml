# R, PMCMRplus, rpy2 and CmdStan for the cross-check suite. tests/run.sh builds this.
# R's scmamp is in no package registry: see docs/parity.md.
name: pyscmamp
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - r-base=4.4
  - r-pmcmrplus=1.9.12
  - rpy2>=3.6
  - cmdstan>=2.37
  # What R's scmamp needs in order to load and run, for those who install it.
  - r-reshape2
  - r-ggplot2
  - r-geometry
  - r-mcmcpack
  - r-numderiv
  - r-robustbase
  # Mirrored too, or independent twins of our functions.
  - r-car
  - r-coin
  # What the studies in the tests of `scmamp port` use.
  - r-data.table
  - r-dplyr
  - r-knitr
  - r-purrr
  - r-readr
  - r-rstatix
  - r-stringr
  - r-tibble
  - r-tidyr
  - r-xtable
  - r-yaml

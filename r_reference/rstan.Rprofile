# For recording R's two Stan tests: see environment-rstan.yml.

# conda-forge's TBB lacks the old interface.
Sys.setenv(PKG_CXXFLAGS = "-DTBB_INTERFACE_NEW")

# rstan would compile the model again for every case. scmamp finds this before rstan's function.
stan <- local({
  models <- list()
  function(file, ...) {
    if (is.null(models[[file]])) models[[file]] <<- rstan::stan_model(file)
    rstan::sampling(models[[file]], ...)
  }
})

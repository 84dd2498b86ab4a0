#!/usr/bin/env bash
# Builds an environment in the user's cache and runs the tests in it.
#
#   tests/run.sh [--require-references] [--no-r | --oldest] [--lint] [PYTEST ARGUMENTS]
#   tests/run.sh [--no-r | --oldest] --exec COMMAND...
#
# With micromamba, mamba or conda on the PATH, the environment has R, PMCMRplus, rpy2 and CmdStan.
# Otherwise it is a venv, and R's outputs come from their records.
#
#   --require-references  a missing R, PMCMRplus or CmdStan is a failure, not a skip
#   --no-r                use the venv even where conda is present
#   --oldest              use a venv with the oldest Python and dependencies that we declare
#   --lint                also run ruff, import-linter and mypy
#   --exec                run COMMAND in the environment instead of the tests
set -euo pipefail
cd "$(dirname "$0")/.."

require=() lint=false oldest=false use_conda=true exec_command=false
while [ $# -gt 0 ] && ! $exec_command; do
  case $1 in
    --require-references) require=("$1") ;;
    --no-r) use_conda=false ;;
    --oldest) use_conda=false oldest=true ;;
    --lint) lint=true ;;
    --exec) exec_command=true ;;
    *) break ;;
  esac
  shift
done

conda=
if $use_conda; then
  conda=$(command -v micromamba || command -v mamba || command -v conda || true)
fi
cache=${PYSCMAMP_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pyscmamp-tests}
recipe=$(cat pyproject.toml r_reference/environment.yml | cksum)

wanted=(".[test,lint,docs,benchmark]")
if $oldest; then
  prefix=$cache/oldest
  create() { "python$(sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)" -m venv "$prefix"; }
  run() { PATH=$prefix/bin:$PATH "$@"; }
  # Each dependency, at the very version that is its lower bound.
  # Later releases of pyarrow need NumPy 2, without saying so.
  wanted=(".[test]" "pyarrow==14.*")
  for pin in $(sed -n '/^dependencies/,/^]/s/ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml); do
    wanted+=("$pin")
  done
elif [ -n "$conda" ]; then
  prefix=$cache/conda
  create() { "$conda" env create --yes --quiet --prefix "$prefix" --file r_reference/environment.yml; }
  case $(basename "$conda") in
    conda) run() { "$conda" run --no-capture-output --prefix "$prefix" "$@"; } ;;
    *) run() { "$conda" run --prefix "$prefix" "$@"; } ;;
  esac
elif [ ${#require[@]} -gt 0 ]; then
  echo "--require-references needs micromamba, mamba or conda, to install R and CmdStan." >&2
  exit 1
else
  prefix=$cache/venv
  create() { "${PYTHON:-python3}" -m venv "$prefix"; }
  run() { PATH=$prefix/bin:$PATH "$@"; }
  echo "Running without conda: R's outputs come from their records. Left out: live R, the" \
    "bridge and the Stan engine, unless you have those already."
fi

if [ "$(cat "$prefix/.recipe" 2>/dev/null)" != "$recipe" ]; then
  echo "Building the test environment in $prefix"
  rm -rf "$prefix"
  mkdir -p "$cache"
  create
  run python -m pip install --quiet "${wanted[@]}"
  echo "$recipe" >"$prefix/.recipe"
fi

# The checkout goes ahead of the installed copy, which is there only for its dependencies.
export PYTHONPATH=$PWD/src
if $exec_command; then
  run "$@"
  exit
fi
if $lint; then
  run ruff check .
  run ruff format --check .
  run lint-imports --no-logo
  run mypy
fi
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
  run python -m pytest --quiet --numprocesses auto --maxprocesses 4 ${require[@]+"${require[@]}"} "$@"

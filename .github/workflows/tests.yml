name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  OMP_NUM_THREADS: 1
  OPENBLAS_NUM_THREADS: 1

jobs:
  without-r:
    name: Against R's records (${{ matrix.system }})
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install ".[test]"
      - run: python -m pytest --quiet --numprocesses auto

  with-r:
    name: Against R and CmdStan (${{ matrix.system }})
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    defaults:
      run:
        # A login shell activates the conda environment.
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: r_reference/environment.yml
          init-shell: bash
      - run: python -m pip install ".[test]"
      - run: python -m pytest --quiet --numprocesses auto --require-references

  checks:
    name: Linters, the manual and the oldest dependencies
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.11
            3.12
      - run: python -m pip install ".[lint,docs]"
      - run: ruff check . && ruff format --check . && lint-imports && mypy
      - run: sphinx-build -W --keep-going docs build/site
      - run: tests/run.sh --oldest -m "not slow"

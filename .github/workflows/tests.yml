# UNTESTED: this workflow has never run. docs/install.md says what was run where.
name: Tests

on:
  workflow_dispatch:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      # Links are off as they are for most people on Windows; packaging/dev/veilmatch/__init__.py then finds the
      # source without them.
      - if: runner.os == 'Windows'
        run: git config --global core.symlinks false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: packaging/constraints.txt
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libgl1 libdbus-1-3 libfontconfig1 libxkbcommon0
      - run: python packaging/bootstrap.py test
      # Once is enough, and mypy needs the links.
      - if: runner.os == 'Linux' && matrix.python == '3.11'
        run: python packaging/bootstrap.py lint

# UNTESTED: this workflow has never run. docs/install.md says what was run where.
name: Bundle

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb xdotool libegl1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 \
            libxcb-shape0 libxkbcommon-x11-0
      - run: python packaging/check.py bundle
      - if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install innosetup --no-progress
          $version = dist\veilmatch\veilmatch.exe --version | ForEach-Object { $_.Split()[-1] }
          iscc "/DVersion=$version" packaging\bundle\installer.iss
      - uses: actions/upload-artifact@v4
        with:
          name: veilmatch-${{ runner.os }}
          path: dist/veilmatch-*

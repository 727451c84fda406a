name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  commands:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      # In a virtual environment, as users have it: on Windows its python.exe is a launcher.
      - shell: bash
        run: |
          python -m venv .venv
          export PATH="$PWD/.venv/Scripts:$PWD/.venv/bin:$PATH"
          python -m pip install -c constraints.txt .
          python .ci/commands.py

  speed:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          ref: ${{ github.event.pull_request.head.sha }}
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Check against the merge base, or the baseline if this pull request moves it
        env:
          TARGET: origin/${{ github.base_ref }}
        run: |
          base=$(git merge-base HEAD "$TARGET")
          moved=$(git log -1 --format=%H "$base..HEAD" -- bench/BASELINE)
          make check AGAINST="${moved:-$base}"

"""Measuring a suite in this process, without the command and its report."""

import pandas as pd

from solverlab.bench.run import runner
from solverlab.bench.run.plan import Plan
from tests.bench.runs import plugin, write


def rows(folder, suite, code):
    files = str(write(folder / "suite.toml", suite)), str(plugin(folder / "mine.py", code))
    return pd.read_csv(runner.run(Plan(files[0], None, files[1:]), out=folder / "out.csv").csv)


def case(board, solvers, more="seeds = 1\nsamples = 2"):
    return f'[[case]]\ntask = "count"\nboard = "{board}"\nsolvers = {solvers}\n{more}\n'

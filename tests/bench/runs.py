"""Running `solverlab bench` on files that a test writes."""

import subprocess
import textwrap
import time

import pandas as pd
import psutil

from tests.support import COMMAND, ENVIRONMENT, spawn

PREAMBLE = "import os, time\nfrom solverlab import Result, solve, solver\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def plugin(path, text):
    return write(path, PREAMBLE + textwrap.dedent(text))


def bench(folder, suite, *flags):
    """The finished command, and its rows as pandas reads them with no options."""
    write(folder / "suite.toml", suite)
    ran = spawn("bench", "suite.toml", "--out", "out.csv", *flags, cwd=folder)
    return ran, pd.read_csv(folder / "out.csv") if (folder / "out.csv").exists() else None


def statuses(frame):
    return {solver: set(rows.status) for solver, rows in frame.groupby("solver")}


def start(folder, *arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *arguments], cwd=folder, env=ENVIRONMENT, **quiet)


def wait_until(condition, seconds=120):
    give_up_at = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up_at
        time.sleep(0.02)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False

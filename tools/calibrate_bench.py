"""How often `bench`, at its default settings, names the right winner while every core is busy."""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from solverlab.bench import machine

STEPS = 40_000
SUITE = '[[case]]\nrace = "r"\ntask = "count"\nboard = "3x4"\nsolvers = ["a", "b"]\n'
SOLVER = """
@solver("count", "{name}")
def {name}(problem, budget, seed):
    state = 1
    for _ in range({steps}):
        state = (state * 75 + 74) % 65537
    return 16
"""


def winner(more_work: float) -> str | None:
    """Of one run, in which `b` does this share more than `a`."""
    with tempfile.TemporaryDirectory(prefix="solverlab-calibrate-") as folder:
        steps = {"a": STEPS, "b": round(STEPS * (1 + more_work))}
        solvers = "".join(SOLVER.format(name=name, steps=count) for name, count in steps.items())
        Path(folder, "pair.py").write_text("from solverlab import solver\n" + solvers)
        Path(folder, "pair.toml").write_text(SUITE)
        command = ["-m", "solverlab", "bench", "pair.toml", "--plugin", "pair.py", "--json"]
        printed = subprocess.check_output([sys.executable, *command], cwd=folder)
    standings = json.loads(printed)["standings"]
    leaders = [line["solver"] for line in standings if line["race"] == "r" and line["rank"] == 1]
    return leaders[0] if len(leaders) == 1 else None


@contextlib.contextmanager
def _cores_busy() -> Iterator[None]:
    spin = [
        sys.executable,
        "-c",
        "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass",
    ]
    with contextlib.ExitStack() as stack:
        for _ in range(machine.cores()):
            stack.callback(stack.enter_context(subprocess.Popen(spin)).kill)
        yield


def calibrate(trials: int) -> None:
    with _cores_busy(), ThreadPoolExecutor(machine.cores()) as threads:
        equal = Counter(threads.map(winner, [0.0] * trials))
        unequal = Counter(threads.map(winner, [0.05] * trials))
    false, found = trials - equal[None], unequal["a"]
    print(f"bench, identical solvers: a winner in {false} of {trials} runs (target: at most 5%)")
    print(f"bench, 5% more work: found in {found} of {trials} runs (target: at least 90%)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="?", type=int, default=100, help="of each scenario")
    calibrate(parser.parse_args().trials)


if __name__ == "__main__":
    main()

"""One trial of `make calibrate`: whom `bench`, at its default settings, names the winner."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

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
        ran = subprocess.run([sys.executable, *command], cwd=folder, capture_output=True, text=True)
    if ran.returncode:
        raise SystemExit(ran.stderr)
    standings = json.loads(ran.stdout)["standings"]
    leaders = [line["solver"] for line in standings if line["race"] == "r" and line["rank"] == 1]
    return leaders[0] if len(leaders) == 1 else None

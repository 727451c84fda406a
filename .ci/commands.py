"""Runs each kind of command once, with no shell and no make, so that any system can be tried.

Usage: python .ci/commands.py, with Solverlab installed for that Python.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

PLUGIN = """
import time
from solverlab import solver

@solver("count", "mine")
def mine(problem, budget, seed):
    sum(range(100_000))
    return 16

@solver("count", "hangs")
def hangs(problem, budget, seed):
    time.sleep(100)

@solver("count", "greedy")
def greedy(problem, budget, seed):
    held = b"x" * 2**29
    time.sleep(1)
    return len(held)
"""
CASE = '[[case]]\ntask = "count"\nboard = "3x4"\nseeds = 1\n'
PROGRAM = f"""[[program]]
name = "program"
task = "count"
run = '''"{Path(sys.executable).as_posix()}" -c "print(16)"'''
"""
FILES = {
    "mine.py": PLUGIN,
    "tiles.txt": "S.#\n#..\n#.E\n",
    "gate.toml": CASE + 'solvers = ["mine"]',
    "bench.toml": PROGRAM + CASE + 'time_limit = 3\nmemory_limit = "128M"',
}
SOLVES = (
    "tour 8x8 --closed",
    "count 5x5",
    "maze --width 12 --pacman --out maze.txt",
    "route maze.txt --trace replay.html",
    "game 4x4 --k 4 --proof proof.gz",
    "move --position x../.o./...",
    "pathfind tiles.txt",
    "solve count board=3x4 --plugin mine.py --solver mine",
)


def solverlab(folder: Path, command: str, status: int = 0) -> dict:
    words = [sys.executable, "-m", "solverlab", *command.split(), "--json"]
    ran = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    assert ran.returncode == status, f"{command}: {ran.returncode}\n{ran.stdout}{ran.stderr}"
    print("ok:", command, flush=True)
    return json.loads(ran.stdout)


def solve_and_bench(folder: Path) -> None:
    for command in SOLVES:
        assert solverlab(folder, command)["status"] == "solved"
    solverlab(folder, "inspect maze.txt")
    standings = solverlab(folder, "bench bench.toml --plugin mine.py --out run.csv")["standings"]
    success = {line["solver"]: line["success"] for line in standings}
    assert [success[name] for name in ("mine", "program", "hangs", "greedy")] == [1, 1, 0, 0]
    assert ",greedy,0,0,memory," in (folder / "run.csv").read_text(encoding="utf-8")
    assert solverlab(folder, "race hostname hostname")["standings"][0]["verified"]


def check(folder: Path) -> None:
    author = "-c", "user.name=CI", "-c", "user.email=ci@example.invalid"
    for words in (["init"], ["add", "mine.py", "gate.toml"], [*author, "commit", "-m", "Start"]):
        subprocess.run(["git", *words], cwd=folder, capture_output=True, check=True)
    command = "check gate.toml --plugin mine.py --against HEAD --threshold 20%"
    assert solverlab(folder, command)["passed"]
    (folder / "mine.py").write_text(PLUGIN.replace("100_000", "300_000"))
    assert solverlab(folder, command, 1)["cases"][0]["verdict"] == "slower"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, text in FILES.items():
            Path(scratch, name).write_text(text)
        solve_and_bench(Path(scratch))
        check(Path(scratch))

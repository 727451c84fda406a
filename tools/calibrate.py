"""`make calibrate`: how often the speed check, and a saved timing, are right on a busy machine.

Each scenario is a real commit in a scratch copy of this project. Twice as many trials as cores
run at once, and a spinning process on each core takes whatever time they leave.
"""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from solverlab.bench import machine
from solverlab.bench.gate.check import check
from solverlab.bench.gate.finding import Checked
from solverlab.bench.git import git
from solverlab.bench.layout import ROOT

T = TypeVar("T")
Edit = tuple[str, str, str]  # a file, old text, new text

FOLDER = Path("tools/calibration")
SAVED_LIMITS = (2, 5)  # per cent, for --benchmark-compare-fail=mean:N%
PROMPT_SECONDS = 2  # of sampling a case, within which a real slowdown should be caught


@dataclass(frozen=True)
class Scenario:
    title: str
    suite: str
    share: float  # of the trials asked for
    edits: tuple[Edit, ...]


def _guard(file: str, line: str, condition: str, result: str) -> Edit:
    """An early return before a line. It runs once a solve, but moves all the code behind it."""
    return f"solvers/{file}", line, f"if {condition}:\n        return {result}\n    {line}"


SCENARIOS = (
    Scenario(
        "A harmless edit: five kernels gain a guard that never fires, 10 cases",
        "harmless.toml",
        1.0,
        (
            _guard(
                "knight/backtracking/iterative.py",
                "top, tours, nodes = 0, 0, 1",
                "square < 0",
                "0, 0",
            ),
            _guard(
                "knight/tour/warnsdorff_roth.py",
                "cell, square = set_up",
                "rows < 1",
                "placed",
            ),
            _guard("maze/carve/dfs.py", "stride = steps[S]", "size < 1", "0"),
            _guard("maze/carve/kruskal.py", "count = _list_walls", "size < 1", "0"),
            _guard("maze/route/bfs.py", "head = 0", "stride < 1", "NOWHERE, 0, 0"),
        ),
    ),
    Scenario(
        "5% more work in one kernel, at equal nodes",
        "heavier.toml",
        1.0,
        (("tools/calibration/repeated.py", "REPEATS = 60", "REPEATS = 63"),),
    ),
    Scenario(
        "A slower random number helper in the core",
        "core.toml",
        0.1,
        (("solvers/core/rng.py", "state, mix(state)", "state, mix(mix(mix(mix(mix(state)))))"),),
    ),
)


def commit_scenario(scenario: Scenario, folder: Path) -> tuple[Path, Path]:
    """A plain copy of the project, and a repository whose last commit is the scenario's edit."""
    before, after = folder / "before", folder / "after"
    for part in ("solvers", "bench", "solverlab", "tools"):
        shutil.copytree(ROOT / part, before / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(before, after)
    (after / ".gitignore").write_text("__pycache__/\n")
    git(after, "init")
    for edits in ((), scenario.edits):
        for name, old, new in edits:
            text = (after / name).read_text()
            if old not in text:
                raise SystemExit(f"{name} no longer holds {old!r}: update the scenario")
            (after / name).write_text(text.replace(old, new))
        git(after, "add", "--all")
        git(after, "-c", "user.name=Calibration", "-c", "user.email=", "commit", "-m", "A step")
    return before, after


def gate_trial(scenario: Scenario, repo: Path) -> tuple[bool, int, float]:
    """Did the check fail, how many cases were unsure, and how long was a case sampled at most?"""
    suite, plugin = str(FOLDER / scenario.suite), FOLDER / "repeated.py"
    checked = check(repo, suite, against="HEAD~1", plugin_paths=[plugin])
    if checked.count("broken", "added", "removed"):
        raise SystemExit(f"the scenario is faulty: {[f.note for f in checked.findings]}")
    longest_seconds = max(finding.sampling_seconds for finding in checked.findings)
    # A real slowdown counts as caught only when it is called one, not when all is unsure.
    harmless = scenario is SCENARIOS[0]
    alarm = checked.failure(strict=False) is not None if harmless else checked.count("slower") > 0
    print("x" if alarm else ".", end="", file=sys.stderr, flush=True)
    if alarm == harmless:
        _explain(checked)
    return alarm, checked.count("unsure"), longest_seconds


def _explain(checked: Checked) -> None:
    """The cases behind a false alarm or a miss."""
    for found in [f for f in checked.findings if f.verdict == "slower"] or checked.findings:
        interval = f"{found.ratio:.3f} ({found.low:.3f} to {found.high:.3f})"
        print(f"\n{found.name}: {found.verdict}, {interval} {found.note}", file=sys.stderr)


def saved_timing_trial(scenario: Scenario, before: Path, after: Path) -> list[bool]:
    """Did pytest-benchmark fail against a timing saved just before, at each limit?"""
    with tempfile.TemporaryDirectory() as storage:
        command = [sys.executable, "-m", "pytest", str(FOLDER / "saved_timing.py")]
        command += [f"--benchmark-storage={storage}", "--benchmark-max-time=0.5"]
        command += ["-p", "no:cacheprovider"]

        def run(tree: Path, *flags: str) -> str:
            variables = os.environ | {"SUITE": str(FOLDER / scenario.suite)}
            done = subprocess.run(
                [*command, *flags], cwd=tree, env=variables, capture_output=True, text=True
            )
            if "Name (time in" not in done.stdout:
                raise SystemExit(done.stdout + done.stderr)
            return done.stdout + done.stderr

        run(before, "--benchmark-autosave")
        limits = (f"mean:{limit}%" for limit in SAVED_LIMITS)
        said = run(after, "--benchmark-compare", "--benchmark-compare-fail", *limits)
    return [f"> {limit}.0" in said for limit in SAVED_LIMITS]


@contextlib.contextmanager
def spinning() -> Iterator[None]:
    code = "import os\nparent = os.getppid()\nos.nice(19)\nwhile os.getppid() == parent: pass"
    spinners = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(machine.cores())]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def repeat(count: int, trial: Callable[[], T]) -> list[T]:
    pool = ThreadPoolExecutor(2 * machine.cores())
    try:
        return list(pool.map(lambda _: trial(), range(count)))
    finally:
        pool.shutdown(cancel_futures=True)


def measure(scenario: Scenario, trials: int) -> str:
    with tempfile.TemporaryDirectory() as folder, spinning():
        before, after = commit_scenario(scenario, Path(folder))
        count = max(1, round(trials * scenario.share))
        gates = repeat(count, lambda: gate_trial(scenario, after))
        saved = repeat(max(1, count // 5), lambda: saved_timing_trial(scenario, before, after))
    print(file=sys.stderr)
    alarms, unsure, seconds = zip(*gates, strict=True)
    cells = [
        scenario.title,
        f"{sum(alarms)} in {count}",
        str(sum(alarm and spent <= PROMPT_SECONDS for alarm, _, spent in gates)),
        str(sum(unsure)),
        f"{statistics.median(seconds):.1f} s, {max(seconds):.1f} s",
        *(f"{sum(failed)} in {len(saved)}" for failed in zip(*saved, strict=True)),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    trials = int(sys.argv[1]) if sys.argv[1:] else 100
    headings = ["Commit", "`check` fails", f"Of those, within {PROMPT_SECONDS} s", "Unsure cases"]
    headings += ["Sampling of a case (median, most)"]
    headings += [f"`mean:{limit}%` fails" for limit in SAVED_LIMITS]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|", flush=True)
    for scenario in SCENARIOS:
        print(measure(scenario, trials), flush=True)


if __name__ == "__main__":
    main()

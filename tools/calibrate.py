"""`make calibrate`: how often the speed check and `bench` are right on a busy machine.

Each scenario is a real commit in a scratch repository. Twice as many trials as cores run at once,
which keeps every core busy.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from solverlab.bench import machine
from solverlab.bench.gate.check import check
from solverlab.bench.gate.finding import FAILING, Checked
from solverlab.bench.gate.options import DEFAULT_THRESHOLD, Options
from solverlab.bench.git import git
from solverlab.bench.layout import ROOT
from tools.calibrate_bench import winner

T = TypeVar("T")
Edit = tuple[str, str, str]  # a file, old text, new text

FOLDER = Path("tools/calibration")
SAVED_LIMITS = (2, 5)  # per cent, for --benchmark-compare-fail=mean:N%
INSTRUCTIONS_THRESHOLD = 0.005
REAL_PROJECT, REAL_SUITE, REAL_TEST = "attrs==26.1.0", "bench/test_benchmarks.py", "astuple_atomic"
REAL_NEEDS = ("pytest", "hypothesis")  # in its own environment


@dataclass(frozen=True)
class Scenario:
    title: str
    suite: str
    edits: tuple[Edit, ...]
    harmless: bool = False
    instructions: bool = False
    is_real: bool = False  # is it a pytest benchmark of REAL_PROJECT?

    @property
    def is_plain(self) -> bool:
        """Is it a user's project in plain Python, rather than a copy of this one?"""
        return self.suite == "plain.toml"


def _guard(file: str, line: str) -> tuple[Edit, Edit]:
    """A new kernel, and before this line of the solver an early return that it never allows.

    That moves the other kernels in memory and leaves their instructions alone. A guard inside one
    would not be harmless: it changes the registers of its loop, and with them its speed.
    """
    imported = "from ...core.jit import jit\n"
    kernel = "@jit\ndef _is_negative(number: int) -> bool:\n    return number < 0\n"
    guard = "if _is_negative(seed % 2):\n        return Result('gave-up')\n    "
    return (f"solvers/{file}", imported, imported + kernel), (f"solvers/{file}", line, guard + line)


def _plain(old: str, new: str) -> tuple[Edit, ...]:
    return (("tools/calibration/plain.py", old, new),)


_UNUSED_FUNCTION = _plain("def _tours(", "def unused() -> None:\n    pass\n\n\ndef _tours(")
SCENARIOS = {
    "harmless": Scenario(
        "A harmless edit: five compiled solvers gain a guard that never fires, 10 cases",
        "harmless.toml",
        (
            *_guard("knight/backtracking/iterative.py", "return count_tours("),
            *_guard("knight/tour/warnsdorff_roth.py", "return run_heuristic("),
            *_guard("maze/carve/dfs.py", "grid = filled("),
            *_guard("maze/carve/kruskal.py", "grid = filled("),
            *_guard("maze/route/bfs.py", "return search_with_queue("),
        ),
        harmless=True,
    ),
    "heavier": Scenario(
        "5% more work in one kernel, at equal nodes",
        "heavier.toml",
        (("tools/calibration/repeated.py", "REPEATS = 60", "REPEATS = 63"),),
    ),
    "core": Scenario(
        "A slower random number helper in the core",
        "core.toml",
        (("solvers/core/rng.py", "state, mix(state)", "state, mix(mix(mix(mix(mix(state)))))"),),
    ),
    "plain-harmless": Scenario(
        "One case of plain Python: a harmless edit", "plain.toml", _UNUSED_FUNCTION, harmless=True
    ),
    "plain-heavier": Scenario(
        "One case of plain Python: 5% more work", "plain.toml", _plain("S = 100", "S = 105")
    ),
    "real-harmless": Scenario(
        "A benchmark of attrs: a harmless edit",
        REAL_SUITE,
        (("src/attr/_funcs.py", "def astuple(", "def unused():\n    pass\n\n\ndef astuple("),),
        harmless=True,
        is_real=True,
    ),
    "real-heavier": Scenario(
        "A benchmark of attrs: 5% more work",
        REAL_SUITE,
        ((REAL_SUITE, "ROUNDS = 1_000", "ROUNDS = 1_050"),),
        is_real=True,
    ),
    "instructions-harmless": Scenario(
        "`--instructions` at 0.5%: a harmless edit",
        "plain.toml",
        _UNUSED_FUNCTION,
        harmless=True,
        instructions=True,
    ),
    "instructions-heavier": Scenario(
        "`--instructions` at 0.5%: 1% more work",
        "plain.toml",
        _plain("S = 100", "S = 101"),
        instructions=True,
    ),
}
NAMES = (*SCENARIOS, "bench")


def commit_scenario(scenario: Scenario, folder: Path) -> tuple[Path, Path]:
    """A plain copy of the project, and a repository whose last commit is the scenario's edit."""
    before, after = folder / "before", folder / "after"
    parts = (FOLDER,) if scenario.is_plain else ("solvers", "bench", "solverlab", "tools")
    for part in () if scenario.is_real else parts:
        shutil.copytree(ROOT / part, before / part, ignore=shutil.ignore_patterns("__pycache__"))
    if scenario.is_real:
        download = ["download", "--quiet", "--no-deps", "--no-binary", "attrs", REAL_PROJECT]
        subprocess.run([sys.executable, "-m", "pip", *download], cwd=folder, check=True)
        shutil.unpack_archive(archive := next(folder.glob("*.tar.gz")), folder, filter="data")
        (folder / archive.name.removesuffix(".tar.gz")).rename(before)
    shutil.copytree(before, after)
    if scenario.is_real:
        venv.create(after / ".venv", symlinks=True)
        install = ["--python", str(after / ".venv"), "install", "--quiet", *REAL_NEEDS]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (after / ".gitignore").write_text("__pycache__/\n.venv/\n")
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
    """Was there an alarm, how many cases were unsure, and how long did the check take?"""
    options = Options(
        repo,
        str(FOLDER / scenario.suite),
        plugins=(FOLDER / ("plain.py" if scenario.is_plain else "repeated.py"),),
        threshold=INSTRUCTIONS_THRESHOLD if scenario.instructions else DEFAULT_THRESHOLD,
        instructions=scenario.instructions,
    )
    if scenario.is_real:
        options = Options(repo, scenario.suite, arguments=("-k", REAL_TEST))
    started = time.monotonic()
    checked = check(options, "HEAD~1")
    if checked.count("added", "removed"):
        raise SystemExit(f"the scenario is faulty: {[f.note for f in checked.findings]}")
    # A harmless edit must pass, for whatever reason it might not. A slowdown must be called one.
    alarm = checked.status(strict=False) > 0 if scenario.harmless else checked.count("slower") > 0
    print("x" if alarm else ".", end="", file=sys.stderr, flush=True)
    if alarm == scenario.harmless:
        _explain(checked)
    return alarm, checked.count("unsure"), time.monotonic() - started


def _explain(checked: Checked) -> None:
    """The cases behind a false alarm or a miss."""
    for found in [f for f in checked.findings if f.verdict in FAILING] or checked.findings:
        interval = f"{found.ratio:.3f} ({found.low:.3f} to {found.high:.3f})" if found.ratio else ""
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


def repeat(count: int, trial: Callable[[], T]) -> list[T]:
    pool = ThreadPoolExecutor(2 * machine.cores())
    try:
        return list(pool.map(lambda _: trial(), range(count)))
    finally:
        pool.shutdown(cancel_futures=True)


def measure(scenario: Scenario, count: int, with_saved: bool) -> str:
    with tempfile.TemporaryDirectory() as folder:
        before, after = commit_scenario(scenario, Path(folder))
        gates = repeat(count, lambda: gate_trial(scenario, after))
        saved_count = (
            max(1, count // 5) if with_saved and not (scenario.is_plain or scenario.is_real) else 0
        )
        saved = repeat(saved_count, lambda: saved_timing_trial(scenario, before, after))
    print(file=sys.stderr)
    alarms, unsure, seconds = zip(*gates, strict=True)
    cells = [
        scenario.title,
        f"{sum(alarms)} in {count}",
        str(sum(unsure)),
        f"{statistics.median(seconds):.1f} s, {max(seconds):.1f} s" if any(seconds) else "",
        *(f"{sum(failed)} in {len(saved)}" for failed in zip(*saved, strict=True)),
    ]
    return f"| {' | '.join(cells)} |"


def chosen(words: list[str]) -> dict[str, int]:
    """The trials of each scenario, from words such as `50`, `core` and `heavier=20`."""
    trials = next((int(word) for word in words if word.isdigit()), 100)
    counts = {}
    for word in [word for word in words if not word.isdigit()] or NAMES:
        name, _, count = word.partition("=")
        if name not in NAMES or not (count or "1").isdigit():
            raise SystemExit(f"give NAME or NAME=TRIALS, from {', '.join(NAMES)}; not {word}")
        counts[name] = max(1, int(count or trials))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ", ".join(NAMES)
    parser.add_argument("words", nargs="*", help=f"TRIALS, NAME or NAME=TRIALS, from {names}")
    parser.add_argument("--saved", action="store_true", help="try a saved timing beside the check")
    arguments = parser.parse_args()
    counts = chosen(arguments.words)
    headings = ["Commit", "`check` fails", "Unsure cases", "Time of a check (median, most)"]
    headings += [f"`mean:{limit}%` fails" for limit in SAVED_LIMITS if arguments.saved]
    if counts.keys() & SCENARIOS.keys():
        print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|", flush=True)
    for name in (name for name in counts if name in SCENARIOS):
        print(measure(SCENARIOS[name], counts[name], arguments.saved), flush=True)
    if "bench" in counts:
        print(flush=True)
        count = counts["bench"]
        false = count - repeat(count, lambda: winner(0.0)).count(None)
        print(f"bench, identical solvers: a winner in {false} of {count} runs", flush=True)
        found = repeat(count, lambda: winner(0.05)).count("a")
        print(f"bench, 5% more work: found in {found} of {count} runs")


if __name__ == "__main__":
    main()

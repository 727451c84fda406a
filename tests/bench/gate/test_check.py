"""The check in real repositories. Slowdowns here are huge, so that no test depends on noise."""

import re
import shutil
import signal

import psutil
import pytest

from tests.bench.gate.repos import commit, git
from tests.bench.runs import alive, plugin, start, wait_until, write
from tests.support import ROOT, spawn
from tools import baseline

MINE = """
    import helper

    def register(name):
        @solver("count", name)
        def solve(problem, budget, seed):
            sum(range(helper.WORK.get(name, 1) * 50_000))
            if name in helper.NAPS:
                time.sleep(helper.NAPS[name])
            answer = helper.ANSWERS.get(name, 16)
            return Result(answer=answer, nodes=helper.NODES.get(name, 100))

    for name in helper.NAMES:
        register(name)
"""
SUITE = '[[case]]\ntask = "count"\nboard = "3x4"\ntime_limit = 2\nseeds = 1'


def helper(repo, names, **changes):
    settings = {"WORK": {}, "NAPS": {}, "ANSWERS": {}, "NODES": {}} | changes
    lines = [f"{name} = {value!r}" for name, value in (settings | {"NAMES": names.split()}).items()]
    write(repo / "helper.py", "\n".join(lines))


@pytest.fixture
def repo(tmp_path):
    folder = tmp_path / "repo"
    plugin(folder / "mine.py", MINE)
    write(folder / "suite.toml", SUITE)
    helper(folder, "steady slow sleepy wordy liar stuck gone")
    commit(folder)
    return folder


def check(repo, *flags, **environment):
    return spawn("check", "suite.toml", "--plugin", "mine.py", *flags, cwd=repo, **environment)


def state(repo):
    files = (path for path in repo.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_each_kind_of_regression_in_a_helper_is_found(repo, tmp_path):
    helper(
        repo,
        "steady slow sleepy wordy liar stuck new",
        WORK={"slow": 8},
        NAPS={"sleepy": 0.02, "stuck": 100},
        NODES={"wordy": 200},
        ANSWERS={"liar": 17},
    )
    write(repo / "requirements.txt", "ruff==0.1")
    before, summary = state(repo), write(tmp_path / "summary.md", "earlier\n")
    ran = check(repo, "--json", "--threshold", "60%", GITHUB_STEP_SUMMARY=summary)
    cases = {case["solver"]: case for case in ran.json["cases"]}
    assert cases.pop("steady")["verdict"] in ("same", "unsure")
    assert {name: case["verdict"] for name, case in cases.items()} == {
        "slow": "slower",
        "sleepy": "slower",
        "wordy": "slower",
        "liar": "broken",
        "stuck": "broken",
        "new": "added",
        "gone": "removed",
    }
    assert 1 < cases["slow"]["low"] <= cases["slow"]["ratio"] <= cases["slow"]["high"]
    assert ran.status == 1
    assert summary.read_text().startswith("earlier\n### ")
    assert re.search(r"wordy .*\| 2\.00× \|.* slower \|", summary.read_text())
    assert state(repo) == before


def test_a_gain_on_a_branch_passes_against_the_merge_base(repo):
    helper(repo, "steady", WORK={"steady": 10})
    commit(repo)
    base = git(repo, "rev-parse", "HEAD")
    git(repo, "switch", "-q", "-c", "tuning")
    helper(repo, "steady new")
    commit(repo)
    ran = check(repo)
    assert ran.status == 0
    assert f"Passed against {base[:10]} (main) at a threshold of 2%: 1 faster, 1 added" in ran.out


def test_it_never_passes_by_comparing_nothing(repo, tmp_path):
    assert check(repo, "--against", "nowhere").refused("no commit 'nowhere'", "git fetch")
    assert check(repo, "--only", "tour/*").refused("matches no case")
    assert spawn("check", "suite.toml", cwd=repo).refused("--plugin")
    assert spawn("check", cwd=tmp_path).refused("git repository")


def test_code_loaded_from_the_other_side_is_refused(repo):
    write(repo / "lib/installed.py", "")
    with open(repo / "mine.py", "a") as file:
        file.write(f"import sys; sys.path.append({str(repo / 'lib')!r}); import installed\n")
    assert check(repo).refused("installed.py from outside its own copy")


def test_ctrl_c_leaves_nothing_behind(repo, tmp_path):
    marker = tmp_path / "running"
    hang = f"open({str(marker)!r}, 'w').write(__file__); time.sleep(100)"
    plugin(repo / "mine.py", f"@solver('count', 'steady')\ndef steady(*_): {hang}")
    before = state(repo)
    with start(repo, "check", "suite.toml", "--plugin", "mine.py") as run:
        wait_until(lambda: marker.exists() and marker.read_text())
        workers = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        assert run.wait(10) == 130
    assert not any(map(alive, workers))
    assert not (tmp_path / marker.read_text()).parent.parent.exists()
    assert state(repo) == before


def test_in_the_labs_own_repository_an_edit_to_the_core_alone_is_seen(tmp_path):
    for package in ("solvers", "bench", "solverlab"):
        skip = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / package, tmp_path / package, ignore=skip)
    write(tmp_path / "s.toml", '[[case]]\ntask="carve"\nwidth=100\nsolvers="kruskal"\nseeds=1')
    commit(tmp_path)
    rng = tmp_path / "solvers/core/rng.py"
    churn = "    for _ in range(300):\n        state = mix(state)\n    state += _GAMMA\n"
    rng.write_text(rng.read_text().replace("    state += _GAMMA\n", churn))
    ran = spawn("check", "s.toml", "--json", "--threshold", "50%", cwd=tmp_path)
    assert [case["verdict"] for case in ran.json["cases"]] == ["slower"]


def test_the_baseline_has_every_case_of_the_gate_suite():
    lines = [
        line for line in baseline.PATH.read_text().splitlines() if "/" in line and line[0] != "#"
    ]
    assert {line.rpartition(" ")[0] for line in lines} == baseline.node_counts().keys()

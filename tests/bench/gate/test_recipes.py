"""The action's script, and the recipes of docs/ci.md as they are printed."""

import os
import re
import subprocess
import sys

import pytest
import yaml

from tests.bench.gate.repos import commit, git
from tests.bench.runs import write
from tests.support import ENVIRONMENT, ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")

MANUAL = (ROOT / "docs/ci.md").read_text(encoding="utf-8")
TEST = "import time\ndef test_nap(benchmark): benchmark(time.sleep, {})"


def recipe(heading):
    return re.search(rf"(?s)## {heading}\n.*?```\w+\n(.*?)```", MANUAL)[1]


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """`develop` is the default, beside a stale `master`. The first commit of `topic` is slower."""
    repo = tmp_path_factory.mktemp("origin")
    commit(repo, {"tests/test_speed.py": TEST.format(0.05)})
    git(repo, "branch", "master")
    commit(repo, {"tests/test_speed.py": TEST.format(0.001)})
    git(repo, "branch", "-m", "develop")
    git(repo, "tag", "v1.0")
    git(repo, "switch", "-q", "-c", "topic")
    commit(repo, {"tests/test_speed.py": TEST.format(0.02)})
    commit(repo, {"README": ""})
    return repo


@pytest.fixture
def job(origin, tmp_path):
    """Runs a script in a clone, as on a runner where Solverlab is installed."""
    for name, words in (("python", ""), ("solverlab", "-m solverlab")):
        script = f'#!/bin/sh\nexec "{sys.executable}" {words} "$@"\n'
        write(tmp_path / "solverlab/bin" / name, script).chmod(0o755)
    variables = ENVIRONMENT | {
        "PATH": f"{tmp_path}/solverlab/bin:{os.environ['PATH']}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_BASE_REF": "develop",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
    }

    def run(script, *cloning, **more):
        git(tmp_path, "clone", "-q", *cloning, origin.as_uri(), "clone")
        command, streams = ["bash", "-e", "-c", script], {"capture_output": True, "text": True}
        return subprocess.run(command, cwd=tmp_path / "clone", env=variables | more, **streams)

    return run


def test_the_action_fails_a_slower_pull_request_in_a_shallow_clone(job, origin, tmp_path):
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    given = yaml.safe_load(recipe("On GitHub"))["jobs"]["check"]["steps"][-1]["with"]
    assert given.keys() <= action["inputs"].keys()
    inputs = {name: each.get("default") for name, each in action["inputs"].items()} | given
    inputs["args"] = "--markdown 'a $(b).md' -- -k 'nap or other'"
    step = action["runs"]["steps"][-1]
    variables = {
        name: re.sub(r"\$\{\{ inputs\.(\S+) }}", lambda found: inputs[found[1]], value)
        for name, value in step["env"].items()
    }
    done, base = job(step["run"], "--depth=1", **variables), git(origin, "rev-parse", "develop")
    assert f"Failed against {base[:10]} (origin/develop)" in done.stdout
    assert done.returncode == 1
    assert (tmp_path / "summary.md").read_text() == (tmp_path / "clone/a $(b).md").read_text()


def test_the_recipe_for_other_services(job, tmp_path):
    assert job(recipe("Anywhere else"), "--single-branch").returncode == 1
    assert "1 slower" in (tmp_path / "clone/comment.md").read_text()


def test_the_bisect_recipe_finds_the_commit(job, origin):
    done = job(recipe("Bisecting"))
    assert f"{git(origin, 'rev-parse', 'topic~1')} is the first bad commit" in done.stdout

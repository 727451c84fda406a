"""Git as it is met in CI: the default branch, and clones that lack something."""

import json
import os

import pytest

from solverlab import InputError
from solverlab.bench.gate import copying, repository
from tests.bench.gate.repos import commit, git, sides
from tests.bench.runs import write


@pytest.fixture(autouse=True)
def _outside_ci(monkeypatch):
    for name in ("GITHUB_BASE_REF", "GITHUB_EVENT_PATH"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A stale `master`, the default `develop`, and `topic`, each a commit after the last."""
    repo = tmp_path_factory.mktemp("origin").resolve()
    for branch in ("master", "develop", "topic"):
        commit(repo, {"mine.py": f"# {branch}", "in/a.txt": branch, "out/b.txt": branch})
        git(repo, "branch", branch)
    git(repo, "switch", "-q", "develop")
    git(repo, "branch", "-q", "-D", "main")
    git(repo, "config", "uploadpack.allowFilter", "true")
    return repo


def clone(origin, tmp_path, *flags):
    git(tmp_path, "clone", "-q", "-b", "topic", *flags, origin.as_uri(), "clone")
    return tmp_path.resolve() / "clone"


def test_the_default_branch_is_the_one_that_is_named_and_never_a_guess(
    origin, tmp_path, monkeypatch
):
    repo, right = clone(origin, tmp_path), (git(origin, "rev-parse", "develop"), "origin/develop")
    assert repository.merge_base(repo) == right
    git(repo, "remote", "set-head", "origin", "--delete")
    with pytest.raises(InputError, match="may be origin/master or origin/develop"):
        repository.merge_base(repo)
    event = write(tmp_path / "event", json.dumps({"repository": {"default_branch": "develop"}}))
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(event))
    assert repository.merge_base(repo) == right
    monkeypatch.setenv("GITHUB_BASE_REF", "master")
    assert repository.merge_base(repo)[1] == "origin/master"
    monkeypatch.setenv("GITHUB_BASE_REF", "release")
    with pytest.raises(InputError, match="'release' is not in this clone"):
        repository.merge_base(repo)


def test_a_shallow_clone_serves_for_the_commits_that_it_has(origin, tmp_path):
    repo = clone(origin, tmp_path, "--depth=2")
    with sides(repo, against="HEAD~1") as (_, old, _):
        assert (old.tree / "in/a.txt").read_text() == "develop"
    assert len(repository.commits_in(repo, "HEAD~1..HEAD")[1]) == 1
    with pytest.raises(InputError, match="--unshallow"):
        repository.commit_of(repo, "HEAD~2")
    git(repo, "fetch", "-q", "--depth=1", "origin", "master:master")
    with pytest.raises(InputError, match="--unshallow"):
        repository.merge_base(repo)
    with pytest.raises(InputError, match=r"are missing.*--unshallow"):
        repository.commits_in(repo, "master..HEAD")


@pytest.mark.parametrize("mode", [("--sparse-index", "in"), ("--no-cone", "/*", "!/out/")])
def test_a_sparse_checkout_is_compared_with_the_same_part(origin, tmp_path, mode):
    git(repo := clone(origin, tmp_path), "sparse-checkout", "set", *mode)
    with sides(repo) as (_, old, new):
        assert (old.tree / "in/a.txt").exists()
        assert not copying.changed(old.tree, new.tree)
    write(repo / "out/b.txt", "edited")
    with sides(repo) as (_, *both):
        assert [(side.tree / "out/b.txt").read_text() for side in both] == ["topic", "edited"]


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_says_so_before_it_downloads(origin, tmp_path, kind, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    repo, told = clone(origin, tmp_path, f"--filter={kind}"), []

    def packs():
        return sorted(os.listdir(repo / ".git/objects/pack"))

    before = packs()
    for against, count in (("HEAD", 0), ("HEAD~1", 1), ("HEAD~1", 1)):
        with sides(repo, against=against, tell=lambda _: told.append(packs())) as (_, old, _):
            assert (old.tree / "out/b.txt").exists()
        assert told == [before] * count


def test_a_hooks_index_reaches_neither_a_submodule_nor_a_worker(origin, tmp_path, monkeypatch):
    repo = clone(origin, tmp_path)
    commit(tmp_path / "lib", {"work.py": "old"})
    git(repo, "submodule", "add", "-q", str(tmp_path / "lib"), "lib")
    commit(repo)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    monkeypatch.setenv("GIT_DIR", str(repo / ".git"))
    with sides(repo) as (_, old, new):
        assert (new.tree / "lib/work.py").exists()
        assert not copying.changed(old.tree, new.tree)
        assert not {"GIT_INDEX_FILE", "GIT_DIR"} & new.source.variables().keys()

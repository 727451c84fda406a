"""What each side's copy holds. No worker starts here."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from solverlab import InputError
from solverlab.bench.gate import copying, repository
from solverlab.bench.scratch import scratch_folder
from tests.bench.gate.repos import commit, git, sides
from tests.bench.runs import write
from tests.support import ENVIRONMENT, spawn

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and a POSIX shell")
PLUGIN = "".join(f"line_{number} = {number}\n" for number in range(20))


@pytest.fixture
def repo(tmp_path):
    commit(folder := tmp_path.resolve() / "repo", {"mine.py": PLUGIN, ".gitignore": "*.so\n"})
    return folder


def texts(name, *both):
    return [(side.tree / name).read_text() for side in both]


@posix_only
@pytest.mark.parametrize("start", ["{repo}/", "../repo/", ""])
def test_a_link_leads_to_its_own_sides_file(repo, start):
    (repo / "link.py").symlink_to(start.format(repo=repo) + "impl/real.py")
    (repo / "folder").symlink_to(start.format(repo=repo) + "impl")
    commit(repo, {"impl/real.py": "old"})
    write(repo / "impl/real.py", "new")
    with sides(repo) as (_, *both):
        assert texts("link.py", *both) == texts("folder/real.py", *both) == ["old", "new"]


@posix_only
def test_a_plugin_that_is_a_link_is_followed_on_each_side(repo):
    (repo / "link.py").symlink_to("quick.py")
    commit(repo, {"quick.py": "quick", "slow.py": "slow"})
    (repo / "link.py").unlink()
    (repo / "link.py").symlink_to("slow.py")
    with sides(repo, "link.py") as (_, *both):
        assert [Path(side.plugins[0]).read_text() for side in both] == ["quick", "slow"]


@pytest.mark.parametrize(("name", "text"), [("a/b.py", PLUGIN + "x = 1"), ("a/mine.py", "x = 1")])
def test_a_moved_plugin_is_followed(repo, name, text):
    (repo / "mine.py").unlink()
    write(repo / name, text)
    with sides(repo, name) as (_, old, _):
        assert old.plugins == (str(old.tree / "mine.py"),)


def test_kept_files_are_the_working_trees_even_if_ignored(repo):
    commit(repo, {"data/gone.txt": "old"})
    (repo / "data/gone.txt").unlink()
    write(repo / "data/table.so", "new")
    with sides(repo, keep=(Path("data"),)) as (_, *both):
        assert texts("data/table.so", *both) == ["new", "new"]
        assert not (both[0].tree / "data/gone.txt").exists()
    for path in ("..", "missing", "."):
        with pytest.raises(InputError, match="--keep"), sides(repo, keep=(Path(path),)):
            pass


def test_each_side_gets_the_submodule_that_it_pins(repo, tmp_path):
    commit(tmp_path / "lib", {"work.py": "old"})
    git(repo, "submodule", "add", "-q", str(tmp_path / "lib"), "lib")
    commit(repo)
    commit(repo / "lib", {"work.py": "new"})
    with sides(repo) as (_, *both):
        assert texts("lib/work.py", *both) == ["old", "new"]
    git(repo, "update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    git(repo, "commit", "-q", "-m", "Pin a commit that is not here")
    with pytest.raises(InputError, match="submodule lib at 1111"), sides(repo):
        pass


def test_lfs_contents_come_from_this_disk_or_are_named(repo):
    digest = hashlib.sha256(b"old").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 3\n"
    commit(repo, {"big.bin": pointer, ".gitattributes": "*.bin filter=lfs"})
    git(repo, "config", "filter.lfs.smudge", "false")  # as a download that fails
    git(repo, "config", "filter.lfs.required", "true")
    with sides(repo) as (space, _, _):
        assert "big.bin is only a Git LFS pointer" in space.notes[0]
    write(repo / "big.bin", "old")
    with sides(repo) as (_, *both):
        assert texts("big.bin", *both) == ["old", "old"]
    write(repo / "big.bin", "new")
    with pytest.raises(InputError, match="is in Git LFS"), sides(repo):
        pass
    write(repo / ".git/lfs/objects" / digest[:2] / digest[2:4] / digest, "old")
    with sides(repo) as (_, *both):
        assert texts("big.bin", *both) == ["old", "new"]


@pytest.mark.parametrize(("setting", "end"), [("true", b"\n"), ("input", b"\r\n")])
def test_line_ends_make_no_difference(repo, setting, end):
    git(repo, "config", "core.autocrlf", setting)
    (repo / "fast.c").write_bytes(b"int a;" + end)
    commit(repo)
    with sides(repo) as (_, old, new):
        assert not copying.changed(old.tree, new.tree)


@posix_only
def test_a_build_runs_in_each_copy_and_a_failure_names_its_cause(repo):
    write(repo / "mine.py", "new")
    with sides(repo, build='cp mine.py "$SOLVERLAB_SITE"') as (space, *both):
        for side in both:
            space.build(side)
        assert [(side.beside("site") / "mine.py").read_text() for side in both] == [PLUGIN, "new"]
    with sides(repo, build="echo a.c: error: no; echo bye; exit 3") as (space, old, _):  # noqa: SIM117
        with pytest.raises(InputError, match=r"exited with status 3 \(a\.c: error: no\)$"):
            space.build(old)


def test_a_repository_of_another_owner_is_named(repo):
    ran = spawn(
        "check", cwd=repo, GIT_TEST_ASSUME_DIFFERENT_OWNER=1, GIT_CONFIG_NOSYSTEM=1, HOME=repo
    )
    assert ran.refused("safe.directory", repo.as_posix())


def test_the_next_check_removes_a_killed_ones_copies_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    code = (
        "import os; from solverlab.bench.scratch import scratch_folder\n"
        "with scratch_folder(): os._exit(0)"
    )
    with scratch_folder() as running:
        variables = ENVIRONMENT | {"TMPDIR": str(tmp_path)}
        subprocess.run([sys.executable, "-c", code], env=variables, check=True)
        assert len(list(tmp_path.iterdir())) == 2
        with scratch_folder() as second:
            assert {path.resolve() for path in tmp_path.iterdir()} == {running, second}


@pytest.mark.parametrize("span", ["HEAD", "..HEAD", "HEAD...main", "HEAD..HEAD", "nowhere..HEAD"])
def test_a_range_that_holds_no_commits_is_refused(repo, span):
    with pytest.raises(InputError):
        repository.commits_in(repo, span)

"""What the chessboard's open tours are counted with, on boards that take no time."""

import zipfile

import pytest

from solverlab import Count, solve
from solverlab.solvers.knight.count import frontier
from solverlab.solvers.knight.formats import checkpoint
from solverlab.solvers.runtime.budget import Budget
from tests.support import cli


@pytest.fixture(autouse=True)
def few_slices(monkeypatch):
    monkeypatch.setattr(frontier, "_KEY_SLOTS", 2)


def in_slices(sweep, problem, threads=1):
    saves = checkpoint.Checkpoint(None, problem)
    return frontier._count_in_slices(sweep(problem), threads, Budget(), saves)


def test_one_start_stands_for_its_mirror_images():
    problem = Count("6x6")
    one, three = (in_slices(frontier.SymmetricSweep, problem, threads) for threads in (1, 3))
    assert (one.answer, one.nodes) == (three.answer, three.nodes)
    assert one.answer == 6_637_920
    for start in [(5, 5), (1, 0), (3, 5), (4, 1), (1, 3), (3, 2)]:  # one of each kind
        problem = Count("6x6", start)
        assert in_slices(frontier.SymmetricSweep, problem).answer == solve(problem).answer


@pytest.mark.parametrize(
    "problem",
    [Count("7x5", "1,1"), Count("3x70"), Count("6x6", closed=True), Count("4x6", closed=True)],
    ids=lambda problem: problem.name,
)
def test_slices_count_what_whole_layers_do(problem):
    assert in_slices(frontier.Sweep, problem).answer == solve(problem, "frontier").answer


def test_open_tours_with_every_slot_in_use(monkeypatch):
    def short_and_wide(chessboard):
        sweep = frontier.Sweep(chessboard)
        sweep.length = 3
        return sweep

    monkeypatch.setattr(frontier, "_GOAL_ROWS", 1)
    assert in_slices(short_and_wide, Count("8x8")).answer == solve(Count("3x8")).answer == 792


def test_the_chessboard_keeps_to_its_limits():
    assert solve(Count("8x8"), time_limit=0.05).status == "timeout"
    assert solve(Count("8x8", "a1"), memory_limit="2M").status == "memory"


@pytest.fixture
def stopped(tmp_path, monkeypatch):
    """The checkpoint of a count of 5x6 that was stopped in its seventh stage."""

    def stop_half_way(budget, done, total):
        if 2 * done > total:
            budget.stop()

    path = tmp_path / "5x6.checkpoint"
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "_SECONDS_APART", 0)
        patch.setattr(frontier, "report_progress", stop_half_way)
        ran = cli("count", "5x6", "--checkpoint", path)
    assert (ran.status, "goes on from" in ran.err) == (1, True)
    return path


def test_a_stopped_count_goes_on(stopped):
    params = {"checkpoint": str(stopped)}
    resumed = solve(Count("5x6", threads=2), "frontier", params=params)
    assert "resumed after 6 of 12 stages" in resumed.message
    assert not stopped.exists()
    whole = solve(Count("5x6"), "frontier", params=params)
    assert (resumed.answer, resumed.nodes, "") == (37_568, whole.nodes, whole.message)


def test_any_other_file_is_refused_and_kept(stopped):
    for other in (["5x7"], ["5x6", "--closed"], ["5x6", "--start", "0,0"]):
        assert cli("count", *other, "--checkpoint", stopped).refused("holds the count of 5x6")
    whole = stopped.read_bytes()
    with zipfile.ZipFile(stopped) as archive:
        piece = archive.read("0")
    for data in (b"", b"my notes\n", whole[:-30], whole.replace(piece, piece[::-1])):
        stopped.write_bytes(data)
        assert cli("count", "5x6", "--checkpoint", stopped).refused("damaged")
        assert stopped.read_bytes() == data
    assert cli("count", "5x6", "--checkpoint", stopped.parent).refused("it is a folder")
    assert cli("count", "5x6", "--checkpoint", stopped.parent / "no" / "x").refused("no folder")

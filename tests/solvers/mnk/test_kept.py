import pytest

from solverlab.solvers.mnk import kept
from solverlab.solvers.mnk.problems.game import Game
from solverlab.solvers.runtime.budget import Budget
from tests.support import cli


@pytest.mark.parametrize(("board", "k"), [("7x7", 5), ("9x9", 6)])
def test_a_search_goes_on_from_its_checkpoint(tmp_path, board, k):
    arguments = ("game", board, "--k", k, "--checkpoint", tmp_path / "kept", "--json")
    first, again = cli(*arguments).json, cli(*arguments, "--param", "table=1M").json
    assert first["value"] == again["value"] == "draw"
    assert again["nodes"] < first["nodes"] / 20
    assert again["checkpoint"]["nodes"] == first["nodes"] + again["nodes"]


def test_a_running_search_is_saved_and_can_be_stopped(monkeypatch, tmp_path):
    game, path, budget = Game("8x8", 5), tmp_path / "kept", Budget()
    search, write = kept.KeptSearch(game, path), kept.KeptSearch._write
    monkeypatch.setattr(kept, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(kept.KeptSearch, "_write", lambda self: (write(self), budget.stop()))
    assert search.solver.solve(game, budget, 0).status == "timeout"
    assert 0 < kept.KeptSearch(game, path).totals.nodes <= search.totals.nodes


def test_no_other_file_is_taken_for_a_checkpoint_or_replaced(tmp_path):
    path = tmp_path / "kept"
    assert cli("game", "4x4", "--checkpoint", path).status == 0
    assert cli("game", "4x4", "--k", 4, "--checkpoint", path).refused("another game")
    assert cli("game", "4x4", "--checkpoint", path, "--solver", "table").refused("only")
    for data in (path.read_bytes()[:-30], b"my notes"):
        path.write_bytes(data)
        assert cli("game", "4x4", "--checkpoint", path).refused("no checkpoint")
        assert path.read_bytes() == data

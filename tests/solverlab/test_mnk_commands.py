import pytest

from tests.support import ROOT, cli, spawn


def test_game_as_json():
    found = cli("game", "3x3", "--k", 3, "--solver", "minimax", "--json").json
    assert (found["value"], found["move"], found["nodes"]) == ("draw", 0, 549_946)


def test_game_draws_the_move():
    ran = cli("game", "--position", "XO-|-X-|---")
    assert ran.out.splitlines()[:5] == [
        " x  o  . ",
        " .  x  . ",
        " .  . [o]",
        "",
        "o to move loses; best move: 8 (row 2, column 2)",
    ]


@pytest.mark.parametrize("position", ["-x-/---/---", "---/-x-/---", "----x----"])
def test_a_position_may_start_with_hyphens(position):
    assert cli("game", "3x3", "--position", position, "--json").json["to_move"] == "o"


def test_all_moves():
    arguments = ("game", "3x3", "--position", "x../.../...", "--all-moves")
    rows = [line.split() for line in cli(*arguments).out.splitlines()[:3]]
    assert rows == [["x", "loss", "loss"], ["loss", "[draw]", "loss"], ["loss"] * 3]
    assert cli(*arguments, "--json").json["moves"][3] == {"move": 4, "value": "draw"}


def test_a_finished_game_has_a_result_and_no_move():
    arguments = ("--position", "xxx/oo./...")
    assert "x has won" in cli("game", *arguments, "--all-moves").out
    assert cli("game", *arguments, "--json").json["move"] is None
    assert cli("move", *arguments).refused("x has won")


def test_a_timeout_keeps_the_keys():
    ran = cli("game", "8x8", "--k", 5, "--time-limit", 0.05, "--all-moves", "--json")
    assert (ran.status, ran.json["status"], ran.json["value"]) == (1, "timeout", None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["game", "12x11"], "128"),
        (["game", "3x3", "--k", "-1"], "k must"),
        (["game", "3x3", "--position", "xxx/ooo/..."], "both sides"),
        (["game", "3x3", "--solver", "alpha-beta"], "did you mean 'alphabeta'"),
        (["move", "3x3", "--level", "traper"], "did you mean 'trapper'"),
        (["move", "3x3", "--level", "max", "--solver", "random"], "give one"),
    ],
)
def test_bad_input(arguments, cause):
    assert cli(*arguments).refused(cause)


def test_move():
    found = cli("move", "3x3", "--position", "xo./.x./...", "--level", "minimax", "--json").json
    assert (found["move"], found["proved"]) == (8, True)
    assert "x has won" in cli("move", "--position", "xx./oo./...", "--level", "max").out


def test_a_level_that_runs_out_of_time_still_moves():
    ran = cli("move", "8x8", "--k", 5, "--level", "trapper", "--time-limit", 0.1, "--json")
    assert (ran.status, ran.json["status"], ran.json["proved"]) == (0, "solved", False)


def test_a_plug_in_can_be_a_level():
    plugin = ROOT / "examples" / "match_blocker.py"
    ran = spawn("move", "--position", "xx./.o./...", "--level", "blocker", "--plugin", plugin)
    assert "o plays 2 " in ran.out


def test_threads_and_the_table_size():
    found = cli("game", "7x7", "--k", 5, "--threads", 2, "--param", "table=1M", "--json").json
    assert (found["value"], found["verified"]) == ("draw", "published")
    assert found["solver"].startswith("zones")
    assert cli("game", "--threads", 0).refused("threads must be from 1 to 256")


def test_a_position_with_two_readings_is_refused():
    assert cli("game", "--position", "X O\nO X\nX O").refused("could be 3x2")


def test_the_levels_play_on_a_wide_board():
    position = ["." * 11] * 9 + ["ooo.......o", "......xxxx."]
    ran = cli("move", "--k", 5, "--position", "/".join(position), "--json")
    assert ran.json["move"] in (115, 120)
    ran = cli("solve", "match", "board=9x9", "k=3", "games=2", "--seed", 1)
    assert "wins_first: 1" in ran.out

import re

import pytest

from tests.solverlab.play.pages import button, expect, hold, race
from tests.support import built_in

ENDED = "You win|You lose|draw"


def cell(page, number):
    return page.locator(f'#game-board [data-cell="{number}"]')


def status(page):
    return expect(page.locator("#game-status"))


def marks(page, o, x):
    expect(page.locator("#game-board .x")).to_have_count(x)
    expect(page.locator("#game-board .o")).to_have_count(o)


@pytest.mark.parametrize("level", ["random", "max", "minimax", "trapper"])
def test_a_game_at_each_level(visit, level):
    page = visit("tictactoe?seed=1")
    page.get_by_role("radio", name=level, exact=True).check()
    for computer_starts in (False, True):
        play_out(page, level, computer_starts)


def play_out(page, level, computer_starts):
    if computer_starts:
        button(page, "Computer starts").click()
    marks(page, 0, int(computer_starts))
    while not re.search(ENDED, ending := page.inner_text("#game-status")):
        page.locator("#game-board .free").first.click()
        status(page).not_to_contain_text("thinking")
    expect(page).to_have_url(re.compile(f"level={level}"))
    assert "You win" not in ending or level in ("random", "max")
    assert (page.locator(".strike").count() > 0) == ("draw" not in ending)
    expect(page.locator("#game-time")).to_have_text(re.compile(r"\d [µm]?s"))
    button(page, "Play again").click()
    marks(page, 0, int(computer_starts))


@pytest.mark.parametrize(
    ("moves", "last", "ending", "line"),
    [
        ("0+3+1+4", 2, "You win", 3),
        ("0+3+1+4", 8, "You lose", 3),
        ("0+1+2+4+3+5+7+6", 8, "draw", 0),
    ],
)
def test_each_ending_is_announced(visit, moves, last, ending, line):
    page = visit(f"tictactoe?moves={moves}")
    cell(page, last).click()
    status(page).to_contain_text(ending)
    expect(page.locator(".won")).to_have_count(line)


def test_the_mark_comes_before_the_reply_and_only_once(visit):
    page = visit("tictactoe")
    release = hold(page, "game/move", cell(page, 0).dblclick)
    cell(page, 1).click()
    marks(page, 1, 0)
    status(page).to_contain_text("thinking")
    release()
    marks(page, 1, 1)
    expect(page.locator("#game-nodes")).to_have_text(re.compile(r"^[\d,]+$"))


def test_a_late_reply_does_not_land_on_a_newer_game(visit):
    page = visit("tictactoe")
    release = hold(page, "game/move", cell(page, 4).click)
    button(page, "New game").click()
    release()
    cell(page, 0).click()
    marks(page, 1, 1)
    expect(page).to_have_url(re.compile(r"moves=0\+4$"))


def test_undo_reload_and_back(visit):
    page = visit("tictactoe?seed=1")
    for turn, number in enumerate((0, 1), 1):
        cell(page, number).click()
        marks(page, turn, turn)
    figures = page.inner_text("#tictactoe .facts")
    page.reload()
    marks(page, 2, 2)
    assert "\N{EN DASH}" not in figures
    assert page.inner_text("#tictactoe .facts") == figures
    page.go_back()
    marks(page, 1, 1)
    button(page, "Undo").click()
    marks(page, 0, 0)


def test_the_overlay_shows_each_value(visit):
    page = visit("tictactoe?moves=0+3+1+4")
    page.get_by_label("Show each move's value").check()
    expect(page.locator(".value")).to_have_text(["win", "draw", "loss", "loss", "loss"])


def test_a_larger_board(visit):
    page = visit("tictactoe")
    for name, value in (("rows", "7"), ("cols", "7"), ("k", "5")):
        page.locator(f"#game-{name}").select_option(value)
    status(page).to_contain_text("5 in a row")
    cell(page, 48).click()
    marks(page, 1, 1)


def test_the_race_runs_every_solver(visit):
    rows = race(visit("tictactoe"))
    assert set(rows) == set(built_in("game"))
    assert all("draw for O ✓" in row for row in rows.values())


def test_an_unproved_move_ends_the_claim_of_perfect_play(visit):
    page = visit("tictactoe?board=4x8&k=4")
    note = expect(page.locator("#game-level-note"))
    note.to_contain_text("Perfect play")

    def hurried(route):
        route.continue_(post_data=route.request.post_data_json | {"seconds": 0.01})

    page.route("**/api/game/move", hurried)
    cell(page, 0).click()
    expect(page.locator("#game-proved")).to_have_text("no")
    page.reload()
    note.to_contain_text("could not prove move 2 best")
    note.not_to_contain_text("Perfect play")
    button(page, "Undo").click()
    note.to_contain_text("Perfect play")


def test_values_that_fail_say_so_and_can_be_asked_for_again(visit):
    page = visit("tictactoe?moves=0+3+1+4", refusals=True)
    page.route("**/api/game/values", lambda route: route.abort(), times=1)
    page.get_by_label("Show each move's value").check()
    expect(page.locator("#game-values-note")).to_have_text("The values could not be worked out.")
    button(page, "Ask again").click()
    expect(page.locator(".value")).to_have_count(5)


def test_changing_the_board_keeps_k_while_it_fits(visit):
    page = visit("tictactoe?board=5x5&k=5")
    page.locator("#game-rows").select_option("4")
    expect(page.locator("#game-k")).to_have_value("5")
    page.locator("#game-cols").select_option("4")
    status(page).to_have_text("5 in a row do not fit, so get 4 in a row to win.")


def test_the_page_says_how_it_and_the_command_count(visit):
    page = visit("tictactoe?moves=0")
    status(page).to_contain_text("row 2, column 2 (cell 4)")
    expect(page.locator("#game-counting")).to_contain_text("solverlab game counts them from 0")


def test_values_without_a_second_check_are_explained(visit):
    page = visit("tictactoe")
    reply = {"values": {"0": "draw", "1": "draw", "2": "draw"}, "confirmed": 1}
    page.route("**/api/game/values", lambda route: route.fulfill(json=reply))
    page.get_by_label("Show each move's value").check()
    expect(page.locator("#game-values-note")).to_contain_text("2 of these 3 have too many games")
    expect(page.locator("#game-values-note")).to_contain_text("rest on the solver alone")


def test_a_board_that_the_first_player_wins_says_so_at_once(visit):
    page = visit("tictactoe?board=4x4")
    status(page).to_contain_text("The first player can force a win")
    cell(page, 5).click()
    expect(page.locator("#game-opening")).to_contain_text("you can beat even a level")
    with page.expect_response("**/api/game/opening") as reply:
        page.locator("#game-k").select_option("4")
    assert reply.value.json() == {"value": "draw"}
    expect(page.locator("#game-opening")).to_be_hidden()

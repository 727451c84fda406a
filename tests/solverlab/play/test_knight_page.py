import re

from solverlab import Tour, solve
from tests.solverlab.play.pages import PHONE, button, expect, hold, race
from tests.support import built_in

BEFORE_A_DEAD_END = "knight?moves=b3+d4+c2"


def square(page, name):
    return page.locator(f'#knight-board [aria-label^="{name}"]')


def status(page):
    return expect(page.locator("#knight-status"))


def placed(page, count, of=64):
    expect(page.locator("#knight-counter")).to_have_text(f"{count} of {of} squares")


def test_a_whole_closed_tour_by_clicks(visit):
    page = visit("")
    board = page.locator("#knight-board").bounding_box()
    side = board["width"] / 8
    for row, col in solve(Tour("8x8", closed=True)).answer:
        page.mouse.click(board["x"] + (col + 0.5) * side, board["y"] + (row + 0.5) * side)
    placed(page, 64)
    status(page).to_contain_text("complete, and closed")
    numbers = page.locator("#knight-board .number").all_inner_texts()
    assert sorted(map(int, numbers)) == list(range(1, 65))


def test_moves_are_offered_numbered_and_refused(visit):
    page = visit("knight")
    square(page, "a1").dblclick()
    status(page).to_contain_text("2 legal moves")
    page.get_by_label("Warnsdorff numbers").check()
    expect(page.locator(".legal .number")).to_have_text(["5", "5"])
    square(page, "h8").click()
    status(page).to_have_text("h8 is not a knight's move from a1.")
    square(page, "b3").click()
    square(page, "a1").click()
    status(page).to_contain_text("already visited")
    placed(page, 2)


def test_a_dead_end_and_undo(visit):
    page = visit(BEFORE_A_DEAD_END)
    square(page, "a1").click()
    status(page).to_contain_text("Dead end on a1")
    expect(button(page, "Start again")).to_be_visible()
    button(page, "Undo the move").click()
    placed(page, 3)
    button(page, "Go back to move 1, b3").click()
    placed(page, 1)
    page.go_back()
    placed(page, 3)
    page.reload()
    button(page, "Undo").click()
    placed(page, 2)
    button(page, "Restart").click()
    placed(page, 0)


def test_a_lost_tour_is_told_and_rescued(visit):
    page = visit(BEFORE_A_DEAD_END + "+e3")
    button(page, "Can it be finished?").click()
    status(page).to_contain_text("No tour can be finished")
    button(page, "Back to move 2").click()
    button(page, "Can it be finished?").click()
    status(page).to_contain_text("Yes")


def test_hints_lead_to_an_open_tour(visit):
    page = visit("knight?board=3x4")
    for _ in range(12):
        button(page, "Hint").click()
        page.click(".hint")
    status(page).to_contain_text("It is open")


def test_a_board_with_no_tour_says_why(visit):
    page = visit("knight?board=5x5&moves=b1")
    button(page, "Hint").click()
    status(page).to_contain_text("starts on a light one, and b1 is dark")


def test_a_solver_finishes_in_one_step_of_the_history(visit):
    page = visit("knight?board=4x4")
    page.locator("#knight-rows").select_option("3")
    square(page, "a1").click()
    button(page, "Finish it for me").click()
    status(page).to_contain_text("Found by construct")
    placed(page, 12, of=12)
    page.go_back()
    placed(page, 1, of=12)


def test_a_late_tour_does_not_land_on_a_newer_board(visit):
    page = visit("knight?moves=a1+b3", reduced_motion="reduce")
    release = hold(page, "knight/finish", button(page, "Finish it for me").click)
    button(page, "Undo").click()
    release()
    button(page, "Hint").click()
    status(page).to_contain_text("Hint")
    placed(page, 1)


def test_the_keyboard_plays(visit):
    page = visit("knight")
    square(page, "a8").focus()
    for key in ("Enter", "ArrowLeft", "ArrowDown", "ArrowDown", "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"moves=a8\+b6$"))


def test_the_race_runs_every_fitting_solver(visit):
    page = visit("knight?moves=a1+b3")
    rows = race(page)
    assert set(rows) == set(built_in("tour")) - {"construct"}
    assert "a tour ✓" in rows["propagate"]
    expect(page.get_by_text("construct sits out")).to_be_visible()
    square(page, "c5").click()
    expect(page.locator(".race tbody tr")).to_have_count(0)


def test_a_solver_that_refuses_gives_its_own_reason(visit):
    page = visit("knight?moves=a1+b3&solver=construct")
    button(page, "Finish it for me").click()
    status(page).to_contain_text(solve(Tour("8x8", played="a1 b3"), "construct").message)
    status(page).not_to_contain_text("does not fit")


def test_finishing_keeps_the_race_and_its_table(visit):
    page = visit("knight?board=5x5&moves=a1+b3", reduced_motion="reduce")
    before = race(page)
    button(page, "Finish it for me").click()
    status(page).to_contain_text("Found by")
    expect(page.locator("#knight-race tbody tr")).to_have_count(len(before))
    for _ in range(2):
        expect(page.locator("#knight-race")).to_contain_text("from move 2, b3, where one took")
        page.reload()
    with page.expect_request("**/api/knight/race") as asked:
        button(page, "Race").click()
    assert asked.value.post_data_json["moves"] == "a1 b3"
    last = page.locator("#knight-board .current").get_attribute("aria-label")[:2]
    button(page, "Undo").click()
    square(page, last).click()
    expect(page.locator("#knight-race")).to_contain_text("from move 1, a1.")


def test_an_open_tour_is_no_win_when_a_closed_one_was_the_aim(visit):
    moves = "+".join(f"{'abcd'[col]}{3 - row}" for row, col in solve(Tour("3x4")).answer)
    page = visit(f"knight?board=3x4&closed=1&moves={moves}")
    status(page).to_contain_text("the tour is not closed")
    expect(page.locator("#knight .status")).not_to_have_attribute("data-tone", "good")
    button(page, "Undo the move").click()
    placed(page, 11, of=12)


def test_going_back_keeps_the_aim_of_a_closed_tour(visit, address):
    page = visit("knight")
    for name in ("a1", "b3"):
        square(page, name).click()
    closed = page.get_by_label("Aim for a closed tour")
    closed.check()
    for left in (1, 0):
        page.go_back()
        placed(page, left)
        expect(closed).to_be_checked()
    page.goto(f"{address}/#/knight?board=6x6")
    expect(closed).not_to_be_checked()


def test_a_board_or_a_start_with_no_tour_is_named_at_once(visit):
    page = visit("knight?board=4x4")
    status(page).to_contain_text("This board has no tour.")
    for side in ("rows", "cols"):
        page.locator(f"#knight-{side}").select_option("5")
    square(page, "b1").click()
    status(page).to_contain_text("No tour starts from b1.")
    expect(page.locator("#knight-obstacle")).to_contain_text("b1 is dark")
    button(page, "Undo").click()
    expect(page.locator("#knight-obstacle")).to_be_hidden()
    page.get_by_label("Aim for a closed tour").check()
    status(page).to_contain_text("This board has no closed tour.")


def test_a_tour_that_missed_closing_leads_back_to_where_it_still_could(visit):
    tour = solve(Tour("6x6"), "iterative").answer
    moves = "+".join(f"{'abcdef'[col]}{6 - row}" for row, col in tour)
    page = visit(f"knight?board=6x6&closed=1&moves={moves}", reduced_motion="reduce")
    status(page).to_contain_text("the tour is not closed")
    page.get_by_role("button", name=re.compile(r"^Back to move")).click()
    button(page, "Finish it for me").click()
    status(page).to_contain_text("complete, and closed")


def test_on_a_phone_ranks_and_files_can_be_read(visit):
    page = visit("knight?board=12x12", **PHONE)
    labels = page.locator(".ranks span, .files span")
    expect(labels).to_have_text([*map(str, range(12, 0, -1)), *"abcdefghijkl"])
    expect(labels.first).to_have_css("font-size", "13px")
    expect(labels.first).to_have_css("color", "rgb(29, 33, 48)")
    assert labels.first.bounding_box()["x"] > 0

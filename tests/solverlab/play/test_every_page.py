import re

import pytest

from tests.solverlab.play.pages import PHONE, button, expect, middle


@pytest.mark.parametrize(
    ("fragment", "target", "afterwards"),
    [
        ("knight?board=12x12", "a1", "1 of 144 squares"),
        ("tictactoe", "row 2, column 2, empty", "The computer took"),
        ("maze?width=5&height=1", "Walk east", "1 step"),
    ],
)
def test_it_fits_a_phone_and_works_by_touch(visit, fragment, target, afterwards):
    page = visit(fragment, **PHONE)
    expect(page.locator('[data-tone="busy"]')).to_have_count(0)
    button(page, target).tap()
    expect(page.locator(".page:visible")).to_contain_text(afterwards)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for role in ("button", "combobox", "checkbox", "radio", "textbox", "spinbutton"):
        side = page.locator(".side:visible")
        named = side.get_by_role(role, name=re.compile(r"\S"))
        assert named.count() == side.get_by_role(role).count()


def test_it_follows_the_colour_scheme(visit):
    page = visit("knight", color_scheme="light")
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 244, 240)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 28)")


def test_a_tab_keeps_its_game_through_a_reload_on_another(visit):
    page = visit("knight?moves=a1+b3")
    page.get_by_role("link", name="Maze").click()
    expect(page.locator("#maze-facts")).to_contain_text("Carved by dfs")
    page.reload()
    page.get_by_role("link", name="Knight's tour").click()
    expect(page.locator("#knight-counter")).to_have_text("2 of 64 squares")
    page.go_back()
    expect(page.locator("#maze")).to_be_visible()


def test_a_bad_address_names_its_fault(visit, address):
    page = visit("knight", refusals=True)
    for fragment, cause in {
        "constructor": "no puzzle called “constructor”",
        "knight?board=99x99": "from 3 to 12",
        "knight?moves=a1+a2": "not a knight's move",
        "knight?moves=<img>%": "“<img>%” is not a square",
        "tictactoe?moves=4+4": "played twice",
        "tictactoe?moves=0+3+1+4+2+5": "after the game is over",
        "tictactoe?level=hard": "one of max, minimax",
        "maze?width=abc": "width must be a whole number",
        "maze?carver=<b>": "unknown carver '<b>'",
        "maze?colour=red": "six hex digits",
        "maze?walk=N": "meets a wall at step 1",
    }.items():
        page.goto(f"{address}/#/{fragment}")
        expect(page.get_by_role("alert")).to_contain_text(cause)


def test_the_warm_up_shows_until_it_is_done(visit):
    page = visit("knight")
    progress = {"ready": False, "done": 1, "total": 9, "doing": "the mazes"}
    page.route("**/api/warmup", lambda route: route.fulfill(json=progress))
    page.reload()
    expect(page.get_by_text("Compiling the mazes")).to_be_visible()
    progress["ready"] = True
    expect(page.locator("#warmup")).to_be_hidden()


def test_the_notice_of_a_silent_server_goes_once_it_is_back(visit):
    page = visit("knight", refusals=True)
    page.route("**/api/**", lambda route: route.abort())
    button(page, "Hint").click()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.unroute("**/api/**")
    expect(page.locator("#error")).to_be_hidden()


@pytest.mark.parametrize("fragment", ["knight?board=99", "tictactoe?k=99", "maze?colour=red"])
def test_on_a_phone_no_notice_covers_a_control(visit, fragment):
    page = visit("knight", **PHONE)
    progress = {"ready": False, "done": 1, "total": 9, "doing": "the mazes"}
    page.route("**/api/warmup", lambda route: route.fulfill(json=progress))
    page.reload()
    page.evaluate("fragment => location.hash = `#/${fragment}`", fragment)
    expect(page.locator(".notice:visible")).to_have_count(2)
    expect(page.locator("#error")).to_be_in_viewport()
    covered = page.evaluate("""() => {
        const boxes = (selector) =>
            [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
        const meet = (a, b) =>
            a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const controls = boxes(":is(a, button, select, input):not(.notice *)");
        return controls.filter((box) => boxes(".notice").some((note) => meet(box, note))).length;
    }""")
    assert covered == 0


@pytest.mark.parametrize(
    ("fragment", "moves", "setting"),
    [
        ("knight", "[data-cell='0']", "Warnsdorff numbers"),
        ("tictactoe", "#game-board .free", "trapper"),
        ("maze?seed=1", "#maze-new", "Shortest path"),
    ],
)
def test_after_a_reload_back_still_leaves_the_settings(visit, fragment, moves, setting):
    page = visit(fragment)
    expect(page.locator('[data-tone="busy"]')).to_have_count(0)
    before = page.url
    page.locator(moves).first.click()
    expect(page).not_to_have_url(before)
    page.get_by_label(setting).check()
    page.reload()
    expect(page.get_by_label(setting)).to_be_checked()
    after = page.url
    page.go_back()
    expect(page).not_to_have_url(after)
    expect(page.get_by_label(setting)).to_be_checked()


def test_on_a_phone_a_control_stays_under_the_finger_when_the_board_above_it_changes(visit):
    page = visit("knight", **PHONE)
    rows = page.locator("#knight-rows")
    rows.evaluate("list => list.scrollIntoView({ block: 'center' })")
    rows.dispatch_event("pointerdown")
    before = middle(rows)
    rows.select_option("12")
    expect(page.locator("#knight-counter")).to_contain_text("96 squares")
    assert middle(rows) == pytest.approx(before, abs=1)

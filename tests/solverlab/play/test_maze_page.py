import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.solverlab.play.pages import WIDER_PHONE, button, expect, hold, middle, race, swipe
from tests.support import built_in, cli

SMALL = "maze?width=9&height=7&seed=3"
KEYS = {"N": "ArrowUp", "E": "ArrowRight", "S": "ArrowDown", "W": "ArrowLeft"}


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return Path(download.value.path())


def walls(page):
    expect(page.locator("#maze-board:not(.stale) .walls")).to_be_attached()
    return page.get_attribute(".walls", "d")


def view(page):
    return [float(number) for number in page.get_attribute("#maze-board", "viewBox").split()]


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def choose_file(page, name, data):
    with page.expect_file_chooser() as chooser:
        button(page, "Open a file…").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})


def test_the_path_is_toggled_and_the_maze_downloaded(visit):
    page = visit(SMALL)
    walls(page)
    expect(page.locator(".shortest")).to_be_hidden()
    page.get_by_label("Shortest path").check()
    expect(page.locator(".shortest")).to_be_visible()
    assert page.locator(".shortest").evaluate("line => line.getTotalLength()") >= 14
    page.get_by_label("Wall colour").fill("#aa0000")
    expect(page.locator(".walls")).to_have_css("stroke", "rgb(170, 0, 0)")
    facts = cli("inspect", downloaded(page, "Download the hex file"), "--json")
    assert (facts.status, facts.json["width"], facts.json["closed_cells"]) == (0, 9, 18)
    picture = downloaded(page, "Download an SVG picture").read_text()
    assert "#aa0000" in picture
    assert "polyline" in picture
    assert downloaded(page, "Download a PNG picture").read_bytes().startswith(b"\x89PNG")
    page.get_by_label("Shortest path").uncheck()
    expect(page.locator(".shortest")).to_be_hidden()


def test_it_is_walked_with_the_arrow_keys(visit):
    page = visit(SMALL)
    first, *rest = downloaded(page, "Download the hex file").read_text().split()[-1]
    page.keyboard.press("ArrowUp")
    expect(page.locator("#maze-place")).to_have_text("A wall is to the north.")
    page.keyboard.press(KEYS[first])
    page.reload()
    walls(page)
    for letter in rest:
        page.keyboard.press(KEYS[letter])
    expect(page.locator("#maze-status")).to_contain_text("That is the shortest way")


def test_a_long_walk_by_swipes_and_keys_reaches_the_address(visit):
    page = visit("maze?width=3&height=1")
    walls(page)
    page.hover("#maze-board")
    page.mouse.down()
    box = page.locator("#maze-board").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 20, box["y"] + box["height"] / 2)
    page.mouse.up()
    for key in ["ArrowLeft", "ArrowRight"] * 40:
        page.keyboard.press(key)
    page.wait_for_url(lambda url: url.endswith("walk=E" + "WE" * 40))
    expect(page.locator("#maze-counter")).to_have_text("81 steps")


def test_settings_regenerate_reload_and_back(visit):
    page = visit("maze?seed=1")
    page.get_by_label("Carver").select_option("kruskal")
    page.get_by_label("Pac-Man").check()
    expect(page.locator("#maze-board")).to_be_focused()
    page.get_by_label("Draw the").uncheck()
    for label, value in (("Width", "12"), ("Seed", "a word"), ("Exit (x,y)", "5,5")):
        enter(page, label, value)
    before = walls(page)
    expect(page.locator("#maze-facts")).to_contain_text("kruskal")
    expect(page.locator("#maze-facts")).to_contain_text(": 0 dead ends")
    page.reload()
    assert walls(page) == before
    button(page, "Regenerate").click()
    assert walls(page) != before
    page.go_back()
    expect(page.locator(".walls")).to_have_attribute("d", before)
    button(page, "Pick the entry on the maze").click()
    half = page.locator("#maze-board").bounding_box()["width"] / 2
    page.click("#maze-board", position={"x": half + 5, "y": 25})
    expect(page.get_by_label("Entry (x,y)")).to_have_value("6,0")


def test_files_open_and_survive_a_reload(visit):
    page = visit(SMALL, refusals=True)
    config = "WIDTH=11\nHEIGHT=8\nENTRY=0,0\nEXIT=3,7\nPERFECT=no\nOUTPUT_FILE=x\nALGORITHM=prim"
    choose_file(page, "config.txt", config.encode("utf-16"))
    expect(page.locator("#maze-facts")).to_contain_text("prim")
    expect(page.get_by_label("Pac-Man")).to_be_checked()
    choose_file(page, "<b>.txt", b"\xef\xbb\xbfD53\nD56\n\n0,0\n2,1\n")
    expect(page.locator("#maze-facts")).to_contain_text("<b>.txt")
    page.reload()
    expect(page.locator("#maze-facts")).to_contain_text("shortest path 3 moves")
    choose_file(page, "notes.txt", b"hello")
    expect(page.get_by_role("alert")).to_contain_text("notes.txt: line 1")
    expect(page.locator("#maze-findings")).to_be_hidden()
    enter(page, "Exit (x,y)", "0,0")
    expect(page.locator("#maze-refusal")).to_contain_text("the same cell")


def test_the_race_runs_routes_and_carvers_and_outlasts_a_refusal(visit):
    page = visit(SMALL + "&pattern=0", refusals=True)
    rows = race(page)
    assert set(rows) == {*built_in("route"), *built_in("carve")}
    assert "moves ✓" in rows["bfs"]
    assert page.locator(".bar.time").first.bounding_box()["width"] > 0
    expect(page.locator("#maze-race")).to_contain_text("the median of 5 seeds")
    assert "wall tried" in rows["kruskal"]
    carvers = page.locator("#maze-race table").last
    for name, bars in (("kruskal", 0), ("prim", 1)):  # only nodes of one kind share a scale
        assert carvers.locator("tr", has_text=name).locator(".bar.nodes").count() == bars
    page.get_by_text("What each solver does").last.click()
    expect(page.get_by_text("Open walls in random order")).to_be_visible()

    steps = page.evaluate("navigation.entries().length")
    enter(page, "Width", "300")
    expect(page.get_by_role("alert")).to_contain_text("from 1 to 200, not 300")
    expect(page.get_by_label("Width")).to_have_value("9")
    expect(page.locator("#maze-race table")).to_have_count(2)
    assert page.evaluate("navigation.entries().length") == steps


@pytest.mark.parametrize(
    "how", ["Enter in the width", "a click on the width", "a click on the kind"]
)
def test_arrow_keys_walk_after_a_setting_was_touched(visit, how):
    page = visit("maze?width=1&height=4")
    walls(page)
    if how == "Enter in the width":
        page.get_by_label("Width").focus()
        page.keyboard.press("Enter")
    else:
        page.get_by_label("Width" if "width" in how else "Perfect").click(position={"x": 9, "y": 9})
    page.keyboard.press("ArrowDown")
    expect(page.locator("#maze-counter")).to_have_text("1 step")
    expect(page.get_by_label("Width")).to_have_value("1")
    expect(page.get_by_label("Perfect")).to_be_checked()


def test_whoever_comes_by_tab_keeps_the_arrow_keys_of_a_field(visit):
    page = visit(SMALL)
    page.get_by_label("Width").focus()
    for key in ("Tab", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.get_by_label("Height")).to_have_value("8")


def test_an_exit_on_the_entry_is_refused_and_the_maze_stays(visit):
    page = visit(SMALL, refusals=True)
    before = walls(page)
    button(page, "Pick the exit on the maze").click()
    page.click(".walker")
    expect(page.locator("#maze-status")).to_contain_text("That is the entry")
    page.get_by_label("Exit (x,y)").fill("0,0")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The exit stays as it was")
    page.reload()
    assert walls(page) == before


def test_the_first_click_on_race_counts_after_typing_a_size(visit):
    page = visit(SMALL)
    walls(page)
    page.get_by_label("Width").fill("12")
    with page.expect_request("**/api/maze/race") as asked:
        button(page, "Race").click(force=True)
    assert asked.value.post_data_json["width"] == "12"


def test_light_walls_get_a_dark_floor_and_the_path_is_a_line(visit):
    page = visit("maze?width=5&height=1&path=1&colour=ffffff")
    walls(page)
    expect(page.locator("#maze-board")).to_have_css("background-color", "rgb(28, 31, 43)")
    assert 'fill="#ffffff"' not in downloaded(page, "Download an SVG picture").read_text()
    pixels = np.array(Image.open(downloaded(page, "Download a PNG picture")).convert("RGB"))
    across_the_corridor = pixels[:, pixels.shape[1] // 2].astype(int)
    assert np.mean(across_the_corridor.sum(axis=1) < 200) > 0.3
    assert 0 < np.mean((across_the_corridor == (0xF5, 0x9E, 0x0B)).all(axis=1)) < 0.4


def test_a_large_maze_zooms_and_the_view_follows_the_walker(visit):
    page = visit("maze?width=200&height=200&seed=1&carver=binary-tree")
    walls(page)
    assert view(page)[2] >= 200
    letters = downloaded(page, "Download the hex file").read_text().split()[-1][:40]
    for letter in letters:
        page.keyboard.press(KEYS[letter])
    left, top, width, height = view(page)
    assert width < 40
    assert left < letters.count("E") - letters.count("W") + 0.5 < left + width
    assert top < letters.count("S") - letters.count("N") + 0.5 < top + height
    button(page, "Zoom in").click()
    assert view(page)[2] < width
    closer = view(page)[2]
    page.keyboard.press("+")
    assert view(page)[2] < closer
    button(page, "Show the whole maze").click()
    assert view(page)[2] >= 200


def test_an_opened_file_shows_its_findings_after_a_reload_too(visit):
    page = visit(SMALL)
    choose_file(page, "wrong.txt", b"D53\nD56\n\n0,0\n2,1\nSEE\n")
    for _ in range(2):
        expect(page.locator("#maze-findings")).to_contain_text("The file breaks 1 rule")
        expect(page.locator("#maze-findings .broken")).to_contain_text("the stated path")
        page.reload()
    button(page, "Regenerate").click()
    expect(page.locator("#maze-findings")).to_be_hidden()


def test_a_hex_download_that_breaks_a_rule_says_so(visit):
    page = visit(SMALL)
    mouse = b"o---o---o---o\n| S   G |   |\no---o---o   o\n|           |\no---o---o---o\n"
    choose_file(page, "mouse.txt", mouse)
    expect(page.locator("#maze-facts")).to_contain_text("mouse.txt")
    assert cli("inspect", downloaded(page, "Download the hex file")).status == 1
    expect(page.locator("#maze-download-note")).to_contain_text("cells cannot be reached")


def test_on_a_phone_the_tap_that_ends_the_typing_counts(visit):
    page = visit(SMALL, **WIDER_PHONE)

    def type_and_tap(width, control):
        walls(page)
        page.get_by_label("Width").evaluate("field => field.scrollIntoView({ block: 'center' })")
        page.get_by_label("Width").tap()
        page.get_by_label("Width").fill(str(width))
        page.touchscreen.tap(*middle(control))
        expect(page).to_have_url(re.compile(f"width={width}&"))

    for width, label in ((30, "Shortest path"), (3, "Pac-Man")):
        type_and_tap(width, page.get_by_label(label))
        walls(page)
        expect(page.get_by_label(label)).to_be_checked()
    pick = button(page, "Pick the exit on the maze")
    type_and_tap(12, pick)
    expect(pick).to_have_attribute("aria-pressed", "true")
    with page.expect_download() as download:
        type_and_tap(14, button(page, "Download the hex file"))
    assert len(Path(download.value.path()).read_text().split()[0]) == 14


def test_a_refusal_leaves_the_field_that_is_being_typed_in(visit):
    page = visit("maze?seed=1", refusals=True)
    walls(page)
    page.get_by_label("Width").fill("300")
    release = hold(page, "maze/make", lambda: page.keyboard.press("Tab"))
    page.keyboard.type("2")
    release()
    expect(page.get_by_label("Width")).to_have_value("21")
    page.keyboard.type("0\n")
    expect(page).to_have_url(re.compile("width=21&height=20&"))
    expect(page.get_by_role("alert")).to_contain_text("The width stays as it was")
    enter(page, "Width", "30")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_entry_stays_when_the_maze_grows_however_it_was_typed(visit):
    page = visit("maze?seed=1&exit=[3+9]")
    enter(page, "Entry (x,y)", "(18,4)")
    enter(page, "Width", "30")
    expect(page).to_have_url(re.compile("width=30.*entry=18,4&exit=3,9"))


def test_in_the_dark_a_picture_has_the_walls_of_the_page(visit):
    page = visit(SMALL, color_scheme="dark")
    expect(page.locator(".walls")).to_have_css("stroke", "rgb(203, 213, 225)")
    assert 'stroke="#cbd5e1"' in downloaded(page, "Download an SVG picture").read_text()


def test_after_a_lost_connection_the_page_and_its_download_are_one_maze(visit):
    page = visit(SMALL, refusals=True)
    before, saved = walls(page), downloaded(page, "Download the hex file").read_text()
    page.route("**/api/**", lambda route: route.abort())
    button(page, "Regenerate").click()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    assert walls(page) == before
    page.unroute("**/api/**")
    assert downloaded(page, "Download the hex file").read_text() == saved
    page.route("**/api/maze/make", lambda route: route.abort(), times=1)
    page.evaluate("location.hash = '#/maze?width=4&height=3'")
    expect(page.locator("#maze-board")).to_have_attribute("aria-label", re.compile("4 by 3"))


def test_on_a_phone_a_large_maze_shows_its_numbers_and_is_panned(visit):
    fragment = "maze?width=200&height=200&seed=999999&carver=binary-tree&exit=199,199"
    page = visit(fragment, **WIDER_PHONE)
    walls(page)
    cut = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.id)"
    assert page.locator("#maze .field input").evaluate_all(cut) == []
    for _ in range(5):
        button(page, "Zoom in").dispatch_event("click")
    x, y = middle(page.locator("#maze-board"))
    swipe(page, (x + 100, y + 100), (x - 100, y))
    expect(page.locator("#maze-board")).not_to_have_attribute("viewBox", re.compile("^-"))
    assert view(page)[0] > view(page)[1] > 4
    expect(page.locator("#maze-counter")).to_have_text("0 steps")
    swipe(page, (x - 150, y - 100), (x + 150, y + 100))
    expect(page.locator("#maze-board")).to_have_attribute("viewBox", re.compile("^-"))
    x, y = middle(page.locator(".walker"))
    for end in ((x + 40, y), (x, y + 40)):  # one of the two ways is open
        swipe(page, (x, y), end)
    expect(page.locator("#maze-counter")).not_to_have_text("0 steps")

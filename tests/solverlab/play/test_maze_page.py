from pathlib import Path

from tests.solverlab.play.pages import button, expect, race
from tests.support import built_in, cli

SMALL = "maze?width=9&height=7&seed=3"
KEYS = {"N": "ArrowUp", "E": "ArrowRight", "S": "ArrowDown", "W": "ArrowLeft"}


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return Path(download.value.path())


def walls(page):
    expect(page.locator("#maze-facts")).to_contain_text("dead end")
    return page.get_attribute(".walls", "d")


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
        page.get_by_label(label, exact=True).fill(value)
        page.keyboard.press("Enter")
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
    middle = page.locator("#maze-board").bounding_box()["width"] / 2
    page.click("#maze-board", position={"x": middle + 5, "y": 25})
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


def test_the_race_runs_routes_and_carvers(visit):
    page = visit(SMALL + "&pattern=0")
    rows = race(page)
    assert set(rows) == {*built_in("route"), *built_in("carve")}
    assert "moves ✓" in rows["bfs"]
    assert page.locator(".bar.time").first.bounding_box()["width"] > 0

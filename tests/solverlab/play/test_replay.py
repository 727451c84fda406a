import re
import shutil
import tomllib
from pathlib import Path
from urllib.parse import quote_plus

import pytest

from solverlab import Carve, Count, Game, Tour, solve
from tests.solverlab.play.pages import PHONE, button, expect, race
from tests.solverlab.play.serving import playground
from tests.support import ROOT, spawn

STUDENT = Path(__file__).parent.parent / "replay" / "student.py"
KNIGHTS = "knight?board=5x5&moves=a5&left=iterative&right=warnsdorff"
CLASSICS = {
    "Recursive against iterative": (Count("4x5"), "recursive", "iterative"),
    "Backtracking against Warnsdorff": (Tour("6x6"), "iterative", "warnsdorff"),
    "Minimax against alpha-beta": (Game(), "minimax", "alphabeta"),
    "DFS against Kruskal": (Carve(21, 15), "dfs", "kruskal"),
}
VERDICTS = {
    "Recursive against iterative": "the search is the same, .* Only the code differs",
    "Backtracking against Warnsdorff": "^warnsdorff did less: 36 nodes .* took back no move",
    "Minimax against alpha-beta": "^alphabeta did less: .* 33 times fewer .* skipped [\\d,]+ moves",
    "DFS against Kruskal": "^dfs took fewer steps.* without opening a wall.* different things",
}
# The slider is not even, so the place of a node is found by halving.
GO_TO = """(slider, nodes) => {
    const moveTo = (place) => {
        slider.value = place;
        slider.dispatchEvent(new Event("input"));
        return parseInt(slider.getAttribute("aria-valuetext").replaceAll(",", ""));
    };
    let [low, high] = [0, Number(slider.max)];
    for (let at; low <= high && at !== nodes; ) {
        const place = (low + high) >> 1;
        at = moveTo(place);
        [low, high] = at < nodes ? [place + 1, high] : [low, place - 1];
    }
}"""
# How many pixels of a canvas have the colour that the style sheet gives this name.
PIXELS_OF = """(canvas, name) => {
    const hex = getComputedStyle(canvas).getPropertyValue(name).trim();
    const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += wanted.every((c, i) => c === data[at + i]);
    return count;
}"""


@pytest.fixture
def watch(visit):
    """A page whose replay is ready. It stands at the start unless `reduced_motion` is given."""

    def watch(fragment, **options):
        page = visit(fragment, **{"reduced_motion": "reduce"} | options)
        ready(page)
        return page

    return watch


def ready(page):
    page.wait_for_selector(".player:visible", timeout=600_000)  # it may have to compile


def counts(page):
    return expect(page.locator(".lane .counter b"))


def go_to(page, nodes):
    page.get_by_role("slider").evaluate(GO_TO, nodes)


def verdict(page):
    return expect(page.locator(".verdict:visible"))


def pixels(page, colour):
    return [canvas.evaluate(PIXELS_OF, colour) for canvas in page.locator(".lane canvas").all()]


def pictures(page):
    return page.locator(".lane canvas").evaluate_all("all => all.map((each) => each.toDataURL())")


def test_the_classic_races_are_those_of_the_default_suite():
    cases = tomllib.loads((ROOT / "bench" / "suites" / "default.toml").read_text())["case"]
    assert {case["race"]: case["task"] for case in cases if "race" in case} == {
        title: problem.task for title, (problem, *_) in CLASSICS.items()
    }


@pytest.mark.parametrize("title", CLASSICS)
def test_a_classic_race_is_one_click_away_and_ends_on_the_real_counts(visit, title):
    problem, *names = CLASSICS[title]
    page = visit("knight")
    link = page.get_by_role("link", name=title)
    expect(link).to_have_attribute("href", f"#/classic?race={quote_plus(title)}")
    link.click()
    ready(page)
    expect(page.locator(".lane h3")).to_have_text(names)
    expect(button(page, "Pause")).to_be_in_viewport()
    page.keyboard.press("End")
    counts(page).to_have_text([f"{solve(problem, name, seed=1).nodes:,}" for name in names])
    expect(page.locator(".caption")).to_contain_text(["Solved", "Solved"])
    verdict(page).to_contain_text(re.compile(VERDICTS[title]))
    verdict(page).to_be_in_viewport()


def test_one_clock_steps_scrubs_and_plays_by_keyboard(watch):
    page = watch(KNIGHTS)
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    counts(page).to_have_text(["2", "2"])
    go_to(page, 41)
    counts(page).to_have_text([re.compile("^4[012]$"), "25"])
    page.keyboard.press("Home")
    for _ in range(8):
        page.keyboard.press("+")
    expect(page.get_by_role("combobox", name="Speed")).to_have_value("100000")
    page.keyboard.press("Space")
    expect(page.locator(".caption").first).to_contain_text("Solved")
    expect(button(page, "Play")).to_be_visible()


def test_it_plays_by_itself_unless_motion_is_to_be_reduced(watch):
    still = watch(KNIGHTS, **PHONE)
    moving = watch(KNIGHTS, reduced_motion="no-preference")
    counts(moving).not_to_have_text(["0", "0"])
    counts(still).to_have_text(["0", "0"])
    expect(button(still, "Play")).to_be_visible()


def test_the_knight_backs_up_over_a_heat_map(watch):
    page = watch(KNIGHTS)
    go_to(page, 2000)
    expect(page.locator(".caption").first).to_have_text(re.compile(r"1,9\d\d moves taken back"))
    hot, cool = pixels(page, "--hot")
    assert hot > 0 == cool


def test_dfs_shows_its_stack_and_kruskal_its_sets(watch):
    page = watch("classic?race=DFS+against+Kruskal")
    go_to(page, 150)
    stack, sets = page.locator(".caption").all_inner_texts()
    assert re.fullmatch(r"1(48|49) walls opened, \d+ cells on the stack\.", stack)
    opened, left = map(int, re.fullmatch(r"(\d+) walls opened, (\d+) sets left\.", sets).groups())
    assert opened + left == 21 * 15
    stacked, none = pixels(page, "--fresh")
    assert stacked > 0 == none


def test_a_route_has_a_frontier_and_the_arrow_keys_stay_in_the_player(watch):
    page = watch("maze?seed=1&perfect=0&stage=route&left=bfs&right=astar")
    go_to(page, 30)
    assert all(pixels(page, "--frontier"))
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#maze-counter")).to_have_text("0 steps")
    page.keyboard.press("End")
    assert all(pixels(page, "--answer"))


def test_alpha_beta_has_grey_branches_where_minimax_has_none(watch):
    page = watch("tictactoe?moves=0+4&left=minimax&right=alphabeta")
    page.keyboard.press("End")
    whole, pruned = pixels(page, "--skipped")
    assert whole < 50 < 5000 < pruned
    verdict(page).to_contain_text("times fewer than minimax")


@pytest.mark.parametrize(
    "fragment",
    [
        KNIGHTS,
        "tictactoe?board=4x4&k=4&left=table&right=pairing",
        "maze?seed=1&stage=carve&left=wilson&right=division",
        "maze?seed=1&width=70&height=60&stage=route&left=bidirectional&right=wall-follower",
    ],
)
def test_a_moment_looks_the_same_from_either_direction(watch, fragment):
    page = watch(fragment)
    start = pictures(page)
    go_to(page, 20)
    forwards = pictures(page)
    page.keyboard.press("End")
    go_to(page, 20)
    assert pictures(page) == forwards != start


def test_a_frame_draws_no_more_late_in_a_long_trace_than_early(watch):
    """Smoothness by counting the canvas's calls, which no busy machine can disturb."""
    page = watch("classic?race=Backtracking+against+Warnsdorff")
    page.evaluate("""() => {
        const pen = CanvasRenderingContext2D.prototype;
        for (const name of ["lineTo", "arc", "fillRect", "fillText", "drawImage"]) {
            const real = pen[name];
            pen[name] = function (...rest) { window.calls++; return real.apply(this, rest); };
        }
    }""")
    go_to(page, 100_000)
    nodes = int(page.locator(".lane .counter b").first.inner_text().replace(",", ""))
    page.evaluate("window.calls = 0")
    page.keyboard.press("ArrowRight")
    counts(page).to_have_text([f"{nodes + 1:,}", "36"])
    assert 0 < page.evaluate("window.calls") < 4 * 36


def test_a_cut_trace_says_so(watch):
    page = watch("knight?moves=a1+b3&left=iterative&right=warnsdorff")
    page.keyboard.press("End")
    expect(page.locator(".caption").first).to_contain_text("cut after 2,000,000 events")
    verdict(page).to_contain_text(re.compile("iterative (ran out of time|found an answer) after"))


def test_it_fits_a_phone_and_follows_the_colour_scheme(watch):
    page = watch(KNIGHTS, color_scheme="light", **PHONE)
    button(page, "Step forward").tap()
    expect(page.locator(".lane .counter")).to_have_text(["1 node", "1 node"])
    for note in page.locator(".lane .note").all():
        expect(note).to_be_visible()
        expect(note).to_contain_text("One node: knight placement")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    light = pictures(page)
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(
        "was => document.querySelector('canvas').toDataURL() !== was", arg=light[0]
    )
    assert all(pixels(page, "--dark-square"))


def test_the_address_holds_the_replay_until_the_board_changes(visit):
    page = visit("knight?board=5x5&moves=a5")
    page.get_by_label("First solver").locator("visible=true").select_option("propagate")
    button(page, "Watch").click()
    ready(page)
    page.reload()
    expect(page.locator(".lane h3")).to_have_text(["propagate", "warnsdorff"])
    page.locator('#knight-board [aria-label^="b3"]').click()
    expect(page.locator(".player:visible")).to_have_count(0)
    expect(page).not_to_have_url(re.compile("left="))
    page.go_back()
    expect(page.locator(".lane h3")).to_have_text(["propagate", "warnsdorff"])


def test_a_plugin_races_and_replays_in_a_worker_and_its_edits_count(visit, tmp_path):
    plugin = Path(shutil.copy(STUDENT, tmp_path))
    with playground(tmp_path, "--no-browser", "--plugin", plugin) as (_, address):
        page = visit("knight?board=3x4&moves=a3", address=address)
        page.wait_for_selector("#warmup", state="hidden", timeout=600_000)
        rows = race(page)
        assert "a tour ✓" in rows["<b>my"]
        assert "ran out of time" in rows["endless"]
        expect(page.locator("#knight-race")).to_contain_text("crashes failed: the process exited")
        button(page, "Watch").click()
        ready(page)
        button(page, "To the end").click()
        expect(page.locator(".lane").first).to_contain_text("Solved: a tour")
        verdict(page).to_contain_text(re.compile(r"^Only <b>my tour found an answer after \d+"))
        plugin.write_text(plugin.read_text().replace("answer=path", "answer=path[:-1]"))
        button(page, "Watch").click()
        expect(page.locator(".caption").first).to_contain_text("It gave a wrong answer")


@pytest.mark.parametrize(
    ("code", "cause"), [("import nothing_at_all", "cannot load mine.py"), ("", "has no solver")]
)
def test_a_plugin_that_cannot_play_is_refused(tmp_path, code, cause):
    (tmp_path / "mine.py").write_text(code)
    ran = spawn("play", "--port", 0, "--no-browser", "--plugin", tmp_path / "mine.py")
    assert ran.refused(cause)


def test_a_close_race_a_tie_and_unlike_nodes_each_get_their_sentence(watch, address):
    page = watch("maze?seed=1&stage=route&left=bfs&right=astar")
    page.keyboard.press("End")
    verdict(page).to_contain_text(re.compile(r"^astar did less: it reached \d+ cells, and bfs"))
    for bar in page.locator(".progress div").all():  # each on a scale of its own
        expect(bar).to_have_css("scale", "1")
    for fragment, names, words in [
        ("maze?seed=1&stage=route", "bfs bidirectional", r"did less: \d+ nodes .* fewer than"),
        ("maze?seed=1", "binary-tree sidewinder", "Neither did less: each takes"),
        ("maze?seed=1", "dfs dfs-recursive", "the search is the same"),
        ("maze?seed=1", "dfs dfs", "no rival to compare"),
        ("knight?board=4x4", "iterative recursive", "the search is the same"),
    ]:
        left, right = names.split()
        page.goto(f"{address}/#/{fragment}&left={left}&right={right}")
        expect(page.locator(".lane:visible h3")).to_have_text([left, right], timeout=600_000)
        button(page, "To the end").click()
        verdict(page).to_contain_text(re.compile(words))


def test_the_controls_do_what_they_say_at_any_moment(watch):
    page = watch("classic?race=Backtracking+against+Warnsdorff", reduced_motion="no-preference")
    shown = page.locator(".lane .counter b").first
    expect(shown).not_to_have_text("0")
    button(page, "Pause").click()
    paused = int(shown.inner_text().replace(",", ""))
    page.keyboard.press("ArrowLeft")
    expect(shown).to_have_text(f"{paused - 1:,}")

    slider, speed = page.get_by_role("slider"), page.get_by_role("combobox", name="Speed")
    slider.click(position={"x": slider.bounding_box()["width"] / 4, "y": 20})
    counts(page).to_have_text([re.compile("^1[6-9]$")] * 2)  # half of the shorter search
    go_to(page, 10_000)
    page.keyboard.press("+")
    expect(speed).to_have_value("5000")

    speed.select_option("2")
    for control in (speed, page.locator("#knight-replay").get_by_label("Second solver")):
        control.focus()
        page.keyboard.press("Home")
        counts(page).to_have_text(["0", "0"])
        button(page, "Step forward").click()
    page.keyboard.press("Space")
    expect(button(page, "Pause")).to_be_visible()


def test_a_closed_tour_is_numbered_from_1_and_a_count_keeps_track_of_its_path(watch, address):
    page = watch("knight?board=6x6&closed=1&left=propagate&right=propagate")
    page.evaluate("""() => {
        window.written = [];
        CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
    }""")
    page.keyboard.press("End")
    assert page.evaluate("written") == [*range(1, 37)] * 2
    page.goto(f"{address}/#/knight?board=3x4&stage=count&left=recursive&right=iterative")
    expect(page.locator(".lane h3")).to_have_text(["recursive", "iterative"], timeout=600_000)
    button(page, "To the end").click()
    nodes = solve(Count("3x4"), "iterative").nodes
    counts(page).to_have_text([f"{nodes:,}"] * 2)
    page.keyboard.press("ArrowLeft")
    first, second = page.locator(".caption").all_inner_texts()
    on_path, taken_back = map(int, re.findall(r"(\d+) (?:of|moves)", first))
    assert (first, on_path + taken_back) == (second, nodes - 1)

"""The main things that a user does, once more in Firefox."""

import re

import pytest

from tests.browser import firefox
from tests.made_up import save, timed
from tests.solverlab.play.serving import wait_until
from tests.support import built_in, cli

SMALL = "maze?width=9&height=7&seed=3"
INKED = """return [...document.querySelectorAll("canvas")].map((canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""


class Tab:
    def __init__(self, driver, address, downloads):
        self.driver, self.address, self.downloads = driver, address, downloads

    def open(self, fragment):
        self.driver.get("about:blank")
        self.driver.get(f"{self.address}/#/{fragment}")
        self.shows(".page h1", ".")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def press(self, *keys):
        """Text, or the names of keys, such as END."""
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver).send_keys(*(getattr(Keys, key, key) for key in keys)).perform()

    def texts(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.checkVisibility()).map((each) => each.textContent)"""
        return self.driver.execute_script(script, selector)

    def shows(self, selector, pattern, seconds=60):
        def is_shown():
            return re.search(pattern, "|".join(self.texts(selector)))

        try:
            wait_until(is_shown, seconds)
        except AssertionError:
            pytest.fail(f"{selector} has {self.texts(selector)}, and not {pattern}")


@pytest.fixture(scope="module")
def started(address, tmp_path_factory):
    downloads, errors = tmp_path_factory.mktemp("downloads"), []
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    with firefox(preferences | {"browser.download.alwaysOpenPanel": False}) as driver:
        driver.set_window_size(1280, 900)
        driver.script.add_javascript_error_handler(lambda error: errors.append(error.text))
        yield Tab(driver, address, downloads), errors


@pytest.fixture
def fox(started):
    tab, errors = started
    errors.clear()
    yield tab
    assert errors == []


def test_a_tour_is_played_finished_reloaded_and_raced(fox):
    fox.open("knight?board=5x5")
    fox.find('[aria-label="a1"]').click()
    fox.press("UP", "UP", "RIGHT", "ENTER")
    fox.shows("#knight-status", "The knight is on b3")
    fox.find("#knight-finish").click()
    fox.shows("#knight-status", "Tour complete")
    fox.find("#knight-numbers").click()
    fox.driver.refresh()
    fox.shows("#knight-race", "from move 2, b3")
    fox.find("#knight-race button").click()
    fox.shows("#knight-race", "Finished")
    assert len(fox.texts("#knight-race tbody tr")) == len(built_in("tour")) - 1
    fox.driver.back()
    fox.shows("#knight-counter", "^2 of 25")
    assert fox.find("#knight-numbers").is_selected()


def test_a_game_is_played_and_keeps_its_figures(fox):
    fox.open("tictactoe?moves=0+3+1+4&values=1")
    fox.shows(".value", r"^win\|draw")
    fox.find('#game-board [data-cell="8"]').click()
    fox.shows("#game-status", "You lose")
    fox.driver.refresh()
    fox.shows("#game-proved", "yes")


def test_a_maze_is_typed_downloaded_walked_and_opened(fox):
    fox.open(SMALL)
    fox.shows("#maze-facts", "dead end")
    fox.driver.execute_script("arguments[0].select()", fox.find("#maze-width"))
    fox.find("#maze-width").send_keys("00")
    fox.press("TAB", "5", "ENTER")
    wait_until(lambda: "width=9&height=5&" in fox.driver.current_url, 60)
    fox.shows("#maze-refusal", "The width stays as it was")
    fox.find('[value="hex"]').click()
    file = fox.downloads / "maze.txt"
    wait_until(lambda: file.exists() and file.stat().st_size, 60)
    keys = {"N": "UP", "E": "RIGHT", "S": "DOWN", "W": "LEFT"}
    fox.press(*map(keys.get, file.read_text().split()[-1]))
    fox.shows("#maze-status", "That is the shortest way")
    fox.find("#maze-file").send_keys(str(file))
    fox.shows("#maze-findings", "breaks no rule")


@pytest.mark.parametrize(
    ("race", "verdict"),
    [
        ("Backtracking+against+Warnsdorff", "warnsdorff did less"),
        ("Minimax+against+alpha-beta", "alphabeta did less"),
        ("DFS+against+Kruskal", "dfs took fewer steps"),
    ],
)
def test_a_classic_race_is_replayed_by_keys(fox, race, verdict):
    fox.open(f"classic?race={race}")
    fox.shows(".lane h3", ".", seconds=600)  # it may have to compile
    fox.find('.player:not([hidden]) [aria-label="To the end"]').click()
    fox.shows(".verdict", verdict)
    assert fox.driver.execute_script(INKED) == [True, True]
    fox.press("HOME", "RIGHT")
    fox.shows(".lane .counter", r"^1 node\|1 node$")
    fox.press("SPACE")
    fox.shows(".toggle", "Pause")


def test_a_trace_opens_from_a_file(fox, tmp_path):
    assert cli("solve", "route", "width=20", "--trace", tmp_path / "a.html").status == 0
    fox.driver.get((tmp_path / "a.html").as_uri())
    fox.shows(".lane h3", "astar")
    fox.press("END")
    fox.shows(".verdict", "did less")
    assert fox.driver.execute_script(INKED) == [True, True]


def test_a_report_opens_from_a_file(fox, tmp_path):
    rows = [
        row
        for name, seconds in (("quick", 1e-3), ("slow", 2e-3))
        for size in (10, 100)
        for row in timed(name, seconds * size, f"n={size}", size=size)
    ]
    assert cli("report", save(tmp_path / "run.csv", rows), "--out", tmp_path / "a.html").status == 0
    fox.driver.get((tmp_path / "a.html").as_uri())
    fox.shows("main", "quick")
    chart = fox.find(".chart > svg").rect
    assert chart["width"] > 250
    assert chart["height"] > 100

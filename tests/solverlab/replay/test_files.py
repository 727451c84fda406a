import json
import re
from pathlib import Path
from unittest import mock

import pytest

from solverlab import Tour, solve
from solverlab._replay import files
from solverlab._replay.recording import Recording
from solverlab.solvers.registry import solver_named
from solverlab.solvers.runtime.budget import Budget
from tests.browser import chromium, open_page
from tests.solverlab.play.pages import button, expect
from tests.support import cli, spawn

STUDENT = Path(__file__).with_name("student.py")


def kinds(trace, kind):
    return [event for event in trace["events"] if event["kind"] == kind]


def student(tmp_path, *arguments, name="steps.json"):
    ran = spawn(*arguments, "--plugin", STUDENT, "--json", "--trace", tmp_path / name)
    is_json = name.endswith(".json") and (tmp_path / name).exists()
    return ran, json.loads((tmp_path / name).read_text()) if is_json else None


def test_the_json_holds_every_node_and_cutoff(tmp_path):
    ran = cli("game", "3x3", "--solver", "alphabeta", "--json", "--trace", tmp_path / "a.json")
    trace = json.loads((tmp_path / "a.json").read_text())
    assert len(kinds(trace, "node")) == trace["nodes"] == ran.json["nodes"] == 16_811
    assert (trace["truncated"], bool(kinds(trace, "cutoff"))) == (False, True)


def test_a_maze_has_its_carving_first_and_its_other_stages_later(tmp_path):
    ran = cli("maze", "--width", 9, "--pacman", "--json", "--trace", tmp_path / "a.json")
    trace = json.loads((tmp_path / "a.json").read_text())
    assert (trace["nodes"], len(kinds(trace, "wall"))) == (ran.json["nodes"], 80)
    assert [stage["task"] for stage in trace["later"]] == ["braid", "route"]
    assert all(len(kinds(stage, "node")) == stage["nodes"] for stage in [trace, *trace["later"]])


@pytest.mark.parametrize(
    ("name", "cause"), [("a.txt", ".json or .html"), ("nowhere/a.json", "there is no folder")]
)
def test_a_file_that_cannot_be_written_is_refused_before_the_solve(tmp_path, name, cause):
    hopeless = ("game", "8x8", "--k", 5, "--solver", "minimax")
    assert cli(*hopeless, "--trace", tmp_path / name).refused(cause)


def test_a_plugin_notes_squares_as_row_and_column(tmp_path):
    ran, trace = student(tmp_path, "tour", "3x4", "--solver", "<b>my tour")
    assert len(kinds(trace, "node")) == trace["nodes"] == ran.json["nodes"]
    assert trace["events"][1] == {"kind": "node", "at": 2 * 4 + 1, "depth": 1}


def test_a_plugin_notes_cells_as_x_and_y(tmp_path):
    _, trace = student(tmp_path, "solve", "carve", "width=3", "height=2", "--solver", "comb")
    assert (trace["nodes"], kinds(trace, "wall")[0]) == (5, {"kind": "wall", "at": 3, "to": 0})


def test_an_unknown_kind_is_named_with_its_line(tmp_path):
    ran, trace = student(tmp_path, "tour", "5x5", "--solver", "misspelt")
    assert ran.refused("'backtrak'; did you mean 'backtrack'?", "student.py, line")
    assert trace is None


def test_a_solver_that_never_looks_at_its_budget_leaves_a_cut_trace(tmp_path):
    ran, trace = student(tmp_path, "tour", "5x5", "--solver", "endless", "--time-limit", 0.2)
    assert (ran.status, trace["truncated"], "is cut after" in ran.err) == (1, True, True)


def test_a_users_task_notes_any_values(tmp_path):
    _, trace = student(tmp_path, "solve", "root")
    assert trace["nodes"] == 8
    assert trace["events"][3] == {"kind": "node", "at": "guess 3", "value": 1.5, "beta": "inf"}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_the_page_replays_a_plugin_beside_a_rival_with_no_network(tmp_path, browser):
    arguments = ("tour", "3x4", "--solver", "<b>my tour")
    ran, _ = student(tmp_path, *arguments, name="a.html")
    with open_page((tmp_path / "a.html").as_uri(), browser=browser) as visit:
        page = visit.page
        expect(page.locator(".lane h3")).to_have_text(["<b>my tour", "iterative"])
        expect(page.locator(".lane").first).to_contain_text("Tries </script> every jump.")
        page.get_by_label("Second solver").select_option("warnsdorff")
        expect(page.locator(".lane h3").last).to_have_text("warnsdorff")
        button(page, "To the end").click()
        expect(page.locator(".lane .counter b").first).to_have_text(str(ran.json["nodes"]))
        expect(page.locator(".verdict")).to_contain_text("warnsdorff")
        page.locator("h1").click()
        page.keyboard.press("Home")
        expect(page.locator(".lane .counter b")).to_have_text(["0", "0"])
    assert visit.problems == []


def test_the_page_of_a_maze_has_each_stage(tmp_path, browser):
    assert cli("maze", "--width", 9, "--pacman", "--trace", tmp_path / "a.html").status == 0
    with open_page((tmp_path / "a.html").as_uri(), browser=browser) as visit:
        for stage, first in (("braid", "pacman"), ("route", "bfs"), ("carve", "dfs")):
            visit.page.get_by_label("Stage").select_option(stage)
            expect(visit.page.locator(".lane h3").first).to_have_text(first)
            button(visit.page, "To the end").click()
            expect(visit.page.locator(".caption").first).to_contain_text("Solved")
    assert visit.problems == []


def test_the_page_of_a_tile_map_follows_its_queries(tmp_path, browser):
    keys = ("terrain=rooms", "width=64", "queries=3", "--seed", 1, "--solver", "astar")
    assert cli("solve", "pathfind", *keys, "--trace", tmp_path / "a.html").status == 0
    with open_page((tmp_path / "a.html").as_uri(), browser=browser) as visit:
        button(visit.page, "To the end").click()
        button(visit.page, "Step back").click()
        expect(visit.page.locator(".caption")).to_contain_text(["Query 3 of 3", "Solved"])
    assert visit.problems == []


def test_the_page_of_a_sweep_shows_its_frontier(tmp_path, browser):
    assert cli("count", "3x4", "--solver", "frontier", "--trace", tmp_path / "a.html").status == 0
    address = (tmp_path / "a.html").as_uri()
    with open_page(address, browser=browser, reduced_motion="reduce") as visit:
        button(visit.page, "Step forward").click()
        expect(visit.page.locator(".caption").first).to_contain_text("1 square swept. State 1")
    assert visit.problems == []


def test_the_page_of_a_tile_map_shows_its_costs(tmp_path, browser):
    keys = ("terrain=rough", "width=16", "queries=1", "--seed", 1, "--solver", "astar")
    assert cli("solve", "pathfind", *keys, "--trace", tmp_path / "a.html").status == 0
    with open_page((tmp_path / "a.html").as_uri(), browser=browser) as visit:
        expect(visit.page.locator(".legend")).to_contain_text("cheap to dear")
    assert visit.problems == []


def test_a_users_task_gets_the_plain_view(tmp_path, browser):
    student(tmp_path, "solve", "root", name="a.html")
    address = (tmp_path / "a.html").as_uri()
    with open_page(address, browser=browser, reduced_motion="reduce") as visit:
        visit.page.get_by_role("slider").fill("3")
        expect(visit.page.locator(".caption")).to_have_text("node: 3")
        button(visit.page, "To the end").click()
        expect(visit.page.locator(".verdict")).to_contain_text("found an answer after 8 nodes")
    assert visit.problems == []


def test_a_cut_trace_still_has_its_outcome():
    stage = files.Solved(Tour("5x5"), solver_named("tour", "iterative"), solve(Tour("5x5")))
    stopped = Recording(solver="iterative", status="timeout", truncated=True)
    with mock.patch.object(files, "_record", return_value=stopped):
        found = files._again(None, stage, Budget(1))
    assert (found.status, found.summary, len(found.paths[0])) == ("solved", "a tour", 25)


def test_a_built_in_solver_is_shown_against_the_users_own(tmp_path):
    student(tmp_path, "solve", "carve", "width=3", "--solver", "dfs", name="a.html")
    solvers = re.findall(r'"solver":"(.*?)"', (tmp_path / "a.html").read_text())
    assert solvers == ["dfs", "comb", "kruskal"]

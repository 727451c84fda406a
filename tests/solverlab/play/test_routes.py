import asyncio
import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.exceptions import HTTPException

from solverlab import Game
from solverlab._play import limits, maze, maze_files, mnk
from solverlab._play.jobs import Job, Jobs
from solverlab.solvers.maze.amazeing.inspection import inspect
from solverlab.solvers.maze.formats.reading import parse_maze
from tests.support import DATA, built_in, cli, needs_data

CONFIG = (
    "# mine\nWIDTH=12\nHEIGHT=9\nENTRY=0,0\nEXIT=11,8\nOUTPUT_FILE=a.txt\nPERFECT=True\nSEED=7\n"
)
HEX = "D53\nD56\n\n0,0\n2,1\nEES\n"
MOUSE = "o---o---o\n| G   G |\no   o---o\n| S     |\no---o---o\n"


def post(client, route, **form):
    return client.post(f"/api/{route}", content=json.dumps(form))


def upload(client, data):
    return post(client, "maze/open", name="mine.txt", data=base64.b64encode(data).decode())


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/game/move", json={}, headers=headers).status_code == 403


def test_it_serves_only_its_own_files(client):
    assert client.get("/main.js").headers["content-type"].startswith("text/javascript")
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    for path in ("/app.py", "/%2e%2e/app.py", "/maze", "/docs", "/openapi.json", "/%00"):
        assert client.get(path).status_code == 404
    assert client.post("/api/nothing", json={}).status_code == 404


@pytest.mark.parametrize("body", [b"", b"[]", b"{", b"\xff", b"[" * 10**5, b'{"k": [3]}'], ids=len)
def test_a_body_that_is_no_form_is_refused(client, body):
    assert client.post("/api/game/move", content=body).status_code == 400


def test_a_large_body_is_refused(client):
    answer = client.post("/api/game/move", content=b" " * (limits.MAX_BODY_BYTES + 1))
    assert (answer.status_code, "1 MiB" in answer.text) == (413, True)


@pytest.mark.parametrize(
    ("route", "form", "cause"),
    [
        ("knight/finish", {"board": "13x3"}, "limit of 12"),
        ("knight/finish", {"moves": "a1 a2"}, "no knight's move"),
        ("knight/finish", {"moves": "a1 b3 a1"}, "twice"),
        ("knight/finish", {"moves": "z9"}, "off the 8x8 board"),
        ("knight/race", {"seconds": 60}, "time limit"),
        ("knight/race", {"seconds": float("nan")}, "time limit"),
        ("knight/race", {"solver": "magic"}, "unknown tour solver"),
        ("game/move", {"board": "9x9"}, "limit of 8"),
        ("game/move", {"moves": "4 4"}, "taken"),
        ("game/move", {"moves": "0 3 1 4 2"}, "over"),
        ("game/move", {"level": "\ud800"}, "unknown level"),
        ("maze/make", {"width": 201}, "1 to 200"),
        ("maze/make", {"entry": "50,0"}, "outside"),
        ("maze/make", {"width": 2, "perfect": False}, "Pac-Man"),
        ("maze/make", {"walls": "F" * 201}, "limit of 200"),
        ("maze/make", {"walls": "FF-F"}, "line 2"),
        ("maze/make", {"walls": "D53-D56", "entry": "1,1", "exit": "(1, 1)"}, "the same cell"),
        ("maze/race", {"task": "braid"}, "unknown maze race"),
        ("maze/download", {"colour": "red"}, "six hex digits"),
        ("maze/download", {"format": "exe"}, "unknown format"),
        ("replay", {"task": "match"}, "unknown task to replay"),
        ("replay", {"task": "game", "solver": "magic"}, "unknown game solver"),
        ("replay", {"task": "route", "width": 201}, "1 to 200"),
        ("maze/open", {"data": "é"}, "base64"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, route, form, cause):
    answer = post(client, route, **form)
    assert answer.status_code == 400
    assert cause in answer.json()["error"]


@pytest.mark.parametrize(
    ("route", "keys"),
    [
        ("knight/race", "board moves closed solver seconds"),
        ("game/move", "board k first moves level seed"),
        ("game/values", "board k"),
        ("maze/download", "width height carver seed perfect pattern entry exit walls colour path"),
        ("maze/open", "name data"),
    ],
)
def test_no_value_makes_the_server_fail(client, route, keys):
    values = ["0", "1", "2", "-1", "9" * 5000, "1e999", " ", "\0", "\udc00", "²", "0,0", True]
    for key in keys.split():
        for value in values:
            assert post(client, route, **{key: value}).status_code in (200, 400), (key, value)


@pytest.mark.parametrize("side", [8, 12])
def test_a_partial_tour_is_finished(client, side):
    moves = f"a{side} c{side - 1}"
    reply = post(client, "knight/finish", board=side, moves=moves, closed=True).json()
    assert (reply["verified"], reply["tour"][:2]) == ("certificate", [0, side + 2])
    assert sorted(reply["tour"]) == list(range(side * side))


def test_values_are_confirmed_by_the_checker(client):
    reply = post(client, "game/values", moves="0 3 1 4").json()
    values = {"2": "win", "5": "draw", "6": "loss", "7": "loss", "8": "loss"}
    assert reply == {"values": values, "confirmed": 5}


def test_a_value_that_the_checker_rejects_is_not_shown(monkeypatch):
    monkeypatch.setattr(mnk, "move_values", lambda game, budget: {0: "win", 4: "draw"})
    assert mnk.values({}, Job())["values"] == {0: None, 4: "draw"}


@pytest.mark.parametrize("carver", built_in("carve"))
def test_the_download_is_the_file_that_the_command_writes(client, tmp_path, carver):
    flags = ["--width", 12, "--seed", 5, "--pacman", "--pattern", "--solver", carver, "--json"]
    assert cli("maze", *flags, "--out", tmp_path / "maze.txt").status == 0
    form = {"width": 12, "seed": 5, "perfect": False, "pattern": True, "carver": carver}
    assert post(client, "maze/download", **form).content == (tmp_path / "maze.txt").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_files_open_however_they_were_saved(client, encoding):
    config, maze = (text.replace("\n", "\r\n").encode(encoding) for text in (CONFIG, HEX))
    assert upload(client, config).json()["state"].items() >= {"width": "12", "seed": "7"}.items()
    state = upload(client, maze).json()["state"]
    assert post(client, "maze/download", **state).text == HEX


def test_a_micromouse_maze_keeps_all_its_goals(client):
    state = upload(client, MOUSE.encode()).json()["state"]
    made = post(client, "maze/make", **state).json()
    assert (made["goals"], made["path"]) == ([[0, 0], [1, 0]], "N")


@needs_data
def test_a_hex_download_is_flagged_just_when_inspect_rejects_it(client, tmp_path):
    verdicts = set()
    for file in sorted((DATA / "maze" / "micromouse").glob("*.txt")):
        state = upload(client, file.read_bytes()).json()["state"]
        (tmp_path / "maze.txt").write_bytes(post(client, "maze/download", **state).content)
        is_flagged = bool(post(client, "maze/rules", **state).json()["broken"])
        assert is_flagged == bool(cli("inspect", tmp_path / "maze.txt").status), file.name
        verdicts.add(is_flagged)
    assert verdicts == {True, False}


def test_carvers_race_on_several_seeds(monkeypatch):
    job, seeds = Job(), set()
    solve = job.solve

    def spy(problem, name, seconds, seed, **options):
        seeds.update([seed] if name == "wilson" else [])
        return solve(problem, name, seconds, seed, **options)

    monkeypatch.setattr(job, "solve", spy)
    assert maze.race({"task": "carve", "solver": "wilson", "seed": "3"}, job)["status"] == "solved"
    assert len(seeds) == limits.RACE_SEEDS > 1


def test_a_broken_maze_opens_with_notes(client):
    opened = upload(client, b"D7\n").json()
    assert "lacks an entry" in opened["notes"][0]
    opened = upload(client, b"DF\n\n0,0\n1,0\n").json()
    assert "taken as closed" in opened["notes"][0]
    assert post(client, "maze/make", **opened["state"]).json()["path"] is None


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no maze"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a hex digit"),
        (CONFIG.replace("=12", "=wide").encode(), "mine.txt, line 2"),
        (CONFIG.replace("=12", "=5000").encode(), "limit of 200"),
        (HEX.replace("2,1", "9,9").encode(), "outside"),
        (b"F" * (limits.MAX_FILE_BYTES + 1), "512 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(client, data, cause):
    assert cause in upload(client, data).json()["error"]


def test_a_file_counted_from_1_is_refused_in_the_words_of_inspect(client, tmp_path):
    data = HEX.replace("0,0\n2,1", "1,1\n3,2").encode()
    (tmp_path / "maze.txt").write_bytes(data)
    checks = cli("inspect", tmp_path / "maze.txt", "--json").json["checks"]
    (said,) = (check["detail"] for check in checks if check["verdict"] == "broken")
    assert "counted from 1" in said
    assert said in upload(client, data).json()["error"]


def test_every_rule_has_words_for_its_breach():
    files = [HEX, "913\nC46\n", "FF\nFF\n"]
    rules = {check.rule for text in files for check in inspect(parse_maze(text)).checks}
    assert rules == set(maze_files.BREACHES)


def test_a_slow_solve_holds_up_nobody_else(client):
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(post, client, "game/race", board="8x8", k=5, solver="minimax", seconds=3)
        for _ in range(5):
            assert post(client, "game/move").json()["status"] == "solved"
        assert not slow.done()
        assert slow.result().json()["status"] == "timeout"


def test_a_solve_that_nobody_waits_for_is_stopped():
    ended = threading.Event()

    def endless(job):
        job.solve(Game("8x8", 5), "minimax", seconds=300)
        ended.set()

    async def abandoned():
        return True

    with pytest.raises(HTTPException), ThreadPoolExecutor() as pool:  # Playwright has this loop
        pool.submit(asyncio.run, Jobs().run(endless, abandoned)).result()
    assert ended.wait(120)

"""Every output of every command, against each sort of file that may be in its place."""

import dataclasses
import importlib
import inspect
import os
import re
import shlex
import shutil
import typing
from pathlib import Path

import pytest

import solverlab
from solverlab._cli import app, files
from solverlab.solvers.errors import InputError
from solverlab.solvers.io import outputs
from tests.support import ROOT, cli

STORED = ROOT / "tests/stored"
RESULTS = (STORED / "format-2/results.csv").read_text()
GRID = "[[0, 0], [0, 0]]"
SUITE = '[[case]]\nsamples = 1\ntask = "tour"\nboard = "5x5"\nsolvers = ["warnsdorff"]\n'

# For each command with an output: a quick command line, and a suffix for each flag that writes.
LINES = {
    "race": ("race --shell 'cat g.json'", {"out": ".html"}),
    "solve": ("solve tour board=5x5", {"trace": ".json"}),
    "tour": ("tour 5x5", {"out": ".csv", "trace": ".json"}),
    "count": ("count 3x4", {"trace": ".json", "checkpoint": ".zip"}),
    "maze": ("maze --width 4", {"out": ".txt", "trace": ".json"}),
    "route": ("route maze.txt", {"out": ".svg", "trace": ".json"}),
    "pathfind": ("pathfind g.json --start 0,0 --goal 1,1", {"out": ".json", "trace": ".json"}),
    "game": ("game 2x2 --k 2", {"trace": ".json", "proof": ".txt", "checkpoint": ".npz"}),
    "move": ("move 3x3 --level random", {"trace": ".json"}),
    "bench": ("bench suite.toml", {"out": ".csv"}),
    "report": ("report run.csv", {"out": ".csv"}),
    "check": ("check suite.toml", {"markdown": ".md"}),
    "history": ("history suite.toml HEAD~1..HEAD", {"out": ".md"}),
}
NEVER_REPLACE = {"bench"}
NEED_A_REPOSITORY = {"history", "check"}  # their own tests write; here they are only refused


def parameters(owner):
    hints = typing.get_type_hints(owner, include_extras=True)
    for name in inspect.signature(owner).parameters:
        if dataclasses.is_dataclass(hints[name]):
            yield from parameters(hints[name])
        else:
            yield name, hints[name]


def commands():
    for modules in app._MODULES.values():
        for module in modules:
            yield from importlib.import_module(f"solverlab._cli.{module}").COMMANDS.items()


PARAMETERS = [(name, *each) for name, command in commands() for each in parameters(command)]
OUTPUTS = [(command, flag) for command, flag, hint in PARAMETERS if files.mark_of(hint)]
every_output = pytest.mark.parametrize(("command", "flag"), OUTPUTS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "maze.txt", tmp_path)
    for name, text in {"run.csv": RESULTS, "g.json": GRID, "suite.toml": SUITE}.items():
        Path(name).write_text(text)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refuses(line, *words):
    before = contents()
    ran = cli(*shlex.split(line))
    assert ran.refused(*words), ran
    assert not ran.out
    assert contents() == before


def line_of(command, flag, target):
    return f"{LINES[command][0]} --{flag.replace('_', '-')} {target}"


def test_every_flag_that_writes_is_marked_as_an_output_and_has_a_line_here():
    writers = ("out", "output", "trace", "proof", "markdown")
    for command, flag, hint in PARAMETERS:
        says_so = "Path" in str(hint) and re.search(r"help=.(Write|Save)", str(hint))
        assert files.mark_of(hint) or not (flag in writers or says_so), (command, flag)
    assert set(OUTPUTS) == {(name, flag) for name, (_, flags) in LINES.items() for flag in flags}


@every_output
@pytest.mark.parametrize(
    "text",
    [RESULTS, "name,mark\nann,1\n", "row,col,visited\n0,0,1\n", "row,col\n0,0,start\n", "é\n"],
    ids=["results", "roster", "added column", "added cell", "one word"],
)
def test_a_csv_of_another_kind_stays(command, flag, text):
    Path("theirs.csv").write_text(text, encoding="utf-8")
    link = Path("link" + LINES[command][1][flag])
    link.symlink_to("theirs.csv")
    refuses(line_of(command, flag, "theirs.csv"), "theirs.csv", "overwritten")
    refuses(line_of(command, flag, link), str(link), "overwritten")


@every_output
def test_results_under_another_name_a_folder_and_a_read_only_file_stay(command, flag, monkeypatch):
    suffix = LINES[command][1][flag]
    Path("results" + suffix).write_text(RESULTS)
    refuses(line_of(command, flag, "results" + suffix), "overwritten")
    Path("folder" + suffix).mkdir()
    refuses(line_of(command, flag, "folder" + suffix), "it is a folder")
    Path("kept" + suffix).write_text("mine")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write to anything
    refuses(line_of(command, flag, "kept" + suffix), "read-only")


@every_output
def test_an_input_or_another_output_is_refused(command, flag):
    line, suffixes = LINES[command]
    name = "same" + suffixes[flag]
    for other in suffixes.keys() - {flag}:
        refuses(f"{line_of(command, flag, name)} --{other} x/../{name}", "two outputs")
    sources = [word for word in shlex.split(line) if os.path.isfile(word)]
    if any(each[:2] == (command, "plugin") for each in PARAMETERS):
        Path("mine.py").write_text("")
        refuses(line_of(command, flag, "mine.py") + " --plugin mine.py", "the input")
    for source in sources:
        for link in (os.symlink, os.link):
            link(source, name)
            refuses(line_of(command, flag, name), "the input")
            os.unlink(name)


# All commands write a trace by the same code, in a process that takes long to start.
@pytest.mark.parametrize(
    ("command", "flag"),
    [
        (command, flag)
        for command, flag in OUTPUTS
        if command not in NEVER_REPLACE | NEED_A_REPOSITORY
        and (flag != "trace" or command == "tour")
        and (command, flag) != ("count", "checkpoint")  # it goes when the count is done
    ],
)
def test_a_command_replaces_its_own_earlier_output(command, flag):
    target = Path("again" + LINES[command][1][flag])
    line = shlex.split(line_of(command, flag, target))
    assert cli(*line).status == 0
    first = target.stat().st_ino
    assert cli(*line).status == 0
    assert target.stat().st_ino != first


def test_files_that_only_another_file_or_a_key_names_are_inputs_and_outputs_too():
    Path("a.scen").write_text("version 1\n0\tg.json\t2\t2\t0\t0\t1\t1\t1.41421356\n")
    refuses("pathfind a.scen --out g.json", "the input")
    refuses("solve pathfind file=g.json start=0,0 goal=1,1 --trace g.json", "the input")
    Path("class").mkdir()
    Path("class/ann.py").write_text("")
    refuses("maze --plugin class --out class/ann.py", "the input")
    config = "WIDTH=4\nHEIGHT=4\nENTRY=0,0\nEXIT=3,3\nPERFECT=True\nOUTPUT_FILE="
    Path("config.txt").write_text(config + "t.json")
    refuses("maze config.txt --trace t.json", "two outputs")
    Path("config.txt").write_text(config + "run.csv")
    refuses("maze config.txt", "another kind")
    Path("config.txt").write_text(config + "maze.csv")
    assert [cli("maze", "config.txt").status for _ in range(2)] == [0, 0]


def test_a_sheet_is_replaced_after_a_spreadsheet_saved_it_but_not_with_a_column_of_marks():
    report, sheet = solverlab.report("run.csv"), Path("grades.csv")
    header, *rows = report.save(sheet).read_text().splitlines()
    sheet.write_text("\ufeff" + header.replace(",", ";") + "\r\n", encoding="utf-8")
    report.save(sheet)
    sheet.write_text("\n".join([header + ",mark", *(row + ",A" for row in rows)]))
    refuses("report run.csv --out grades.csv", "another kind")
    maze = solverlab.Maze.load("maze.txt")
    for save in (report.save, maze.save, lambda path: solverlab.report("run.csv", out=path)):
        for name in ("grades.csv", "run.csv"):
            with pytest.raises(InputError, match="another kind"):
                save(name)


def test_a_run_leaves_the_users_files_of_the_names_that_it_derives():
    theirs = ["index.html", "index.unfinished.json", ".index.csv.lock", "index.pictures/cat.svg"]
    Path("index.pictures").mkdir()
    for name in theirs:
        Path(name).write_text("<!doctype html><title>Solverlab report</title>")
    before = contents()
    ran = cli("bench", "suite.toml", "--out", "index.csv", "--json")
    assert ran.json["report"] == "index.solverlab.html"
    assert "index.html is not ours" in ran.err
    assert "index.pictures is not ours" in ran.err
    assert Path(solverlab.load("index.csv")["picture"].max()).is_file()
    assert cli("report", "index.csv", "--json").json["report"] == "index.solverlab.html"
    assert before.items() <= contents().items()
    assert [*Path().glob("index.pictures/*")] == [Path(theirs[-1])]


def test_charts_step_aside_for_the_users_pictures_and_replace_their_own():
    report = solverlab.report("run.csv")
    report.save("notes.md")
    chart, *_ = charts = sorted(Path().glob("notes-*.svg"))
    report.save("notes.md")
    assert sorted(Path().glob("notes-*.svg")) == charts
    chart.write_text("<svg>mine</svg>")
    with pytest.warns(UserWarning, match="is not ours"):
        report.save("notes.md")
    assert chart.read_text() == "<svg>mine</svg>"
    assert f"{chart.stem}.solverlab.svg" in Path("notes.md").read_text()


def test_a_derived_name_avoids_links_folders_and_pages_that_only_quote_ours():
    Path("a.html").symlink_to("missing")
    Path("a.solverlab.html").mkdir()
    Path("a.solverlab-2.html").write_text(f"<!doctype html><p>Mine<svg x>\n{outputs.MARK}")
    assert outputs.derived(Path("a.html"), quiet=True) == Path("a.solverlab-3.html")

import functools
import math
import os
import re
import sys
import threading
import time

import pytest

import solverlab
from solverlab.bench.run import one_line
from tests.support import cli, python

posix = pytest.mark.skipif(os.name != "posix", reason="it races the commands of Unix")


@pytest.fixture(autouse=True)
def impatient(monkeypatch, tmp_path):
    monkeypatch.setattr(one_line, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(one_line, "PATIENCE_CALLS", 0)
    monkeypatch.chdir(tmp_path)


def standings(ran):
    return {line["solver"]: line for line in ran.json["standings"]}


def firsts(report):
    return report.results.frame.groupby("solver").first()


@posix
def test_commands_that_agree_are_ranked_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "a|b")
    slow = """sh -c 'sleep 0.05; echo "$OMP_NUM_THREADS$PYTHONHASHSEED"'"""
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    ran = cli("race", slow, "echo 'a|b'", "--json")
    lines = standings(ran)
    assert (ran.status, [*lines]) == (0, ["echo 'a|b'", slow])
    assert lines[slow]["verified"]
    assert lines[slow]["ratio"] > 1
    assert not [*tmp_path.iterdir()]


@posix
def test_outputs_that_differ_leave_no_winner_even_against_a_majority():
    ran = cli("race", "--shell", "seq 3", "seq 3", "seq 3 | tr 2 x", "--out", "new/race.csv")
    assert ran.status == 1
    assert r"in line 2, 'x\n' against '2\n'" in " ".join(ran.out.split())
    table = solverlab.report("new/race.csv").standings
    assert set(table["solver"]) == {"seq 3 #1", "seq 3 #2", "seq 3 | tr 2 x"}
    assert table["rank"].isna().all()


@posix
def test_no_check_races_them_anyway_and_claims_no_agreement():
    ran = cli("race", "echo a", "echo b", "--no-check", "--json")
    assert ran.status == 0
    assert all(line["rank"] and line["verified"] is None for line in standings(ran).values())


@posix
def test_a_command_that_fails_or_hangs_loses():
    ran = cli("race", "sleep 99", "sh -c 'echo oh >&2; exit 3'", "true a:b", "--time-limit", 1)
    said = " ".join(ran.out.split())
    assert ran.status == 1
    assert "true a:b wins" in said
    assert "status 3 (oh)" in said
    assert "timeout" in said


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["echo a|cat"], "--shell"),
        (["echo 'a' > made"], "--shell"),
        (["echo a 2>&1"], "--shell"),
        (["echo a && echo b"], "--shell"),
        (["echo 'a"], "no closing quotation"),
        (["no-such-program x"], "no such command"),
        ([" "], "empty"),
        ([], "needs commands"),
        (["--shell", "echo > made", "--out", "mine.csv"], "not overwritten"),
        (["--shell", "echo > made", "--out", "race.txt"], "must end in"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(words, said, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b\n")
    ran = cli("race", *words)
    assert ran.refused(said)
    assert [file.name for file in tmp_path.iterdir()] == ["mine.csv"]


def test_each_call_has_its_own_arguments_and_failures_are_told():
    def in_place(items):
        assert items == [3, 1, 2]
        items.sort()

    def raises(items):
        sys.exit("no")

    items = [3, 1, 2]
    report = solverlab.race(sorted, in_place, lambda xs: iter(sorted(xs)), raises, args=(items,))
    rows = firsts(report)
    assert items == [3, 1, 2]
    assert set(rows.drop("raises")["verified"]) == {"agreement"}
    assert re.fullmatch(r"SystemExit: no \(.*line \d+\)", rows.loc["raises", "message"])


def test_functions_that_differ_have_no_winner():
    def clock(items):
        return time.perf_counter_ns()

    rivals = (
        list.sort,
        functools.partial(list.sort, reverse=True),
        clock,
        lambda _: threading.Lock(),
    )
    report = solverlab.race(*rivals, args=([3, 1, 2],))
    said = firsts(report)["message"]
    assert report.standings["rank"].isna().all()
    assert said["sort #2"].endswith("sort #1: at [0], 3 against 1")
    assert "varies from call to call" in said["clock"]
    assert "cannot be compared" in said["<lambda>"]
    assert "3 against 1" in " ".join(repr(report).split())


def test_a_function_that_remembers_is_not_ranked():
    seen = {}

    def remembers():
        return seen.get(0) or seen.setdefault(0, sum(range(3_000_000)))

    marks = firsts(solverlab.race(remembers, lambda: 4499998500000))["remembers"]
    assert marks.to_dict() == {"remembers": True, "<lambda>": False}


def test_namesakes_are_told_apart_by_their_modules():
    names = one_line.functions([math.pow, pow, abs], (2, 3)).names
    assert names == ["pow (math)", "pow (builtins)", "abs"]


def test_a_rival_cannot_start_races_without_end():
    rows = firsts(solverlab.race(lambda: solverlab.race()))
    assert "starts a race itself" in rows["message"].iloc[0]


def test_a_module_that_races_as_it_is_imported_sends_its_code(tmp_path):
    (tmp_path / "study.py").write_text("""
import functools, solverlab
from solverlab.bench.run import one_line
one_line.PATIENCE_SECONDS = one_line.PATIENCE_CALLS = 0

class Box:
    def __init__(self, n):
        self.n = n

@functools.cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

def cached(box):
    assert not fib.cache_info().currsize
    return Box(fib(box.n))

print(*solverlab.race(cached, lambda box: Box(55), args=(Box(10),)).standings["verified"])
""")
    assert python("import study", cwd=tmp_path).out == "True True\n"


def test_a_numba_function_that_calls_itself_arrives_with_its_signature():
    code = """
import io, numba
from solverlab.bench.targets import functions

@numba.njit("i8(i8)")
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

sent = functions._unpacked(io.BytesIO(functions.packed(fib)))
print(sent(10.0), *sent.signatures)
"""
    assert python(code).out == "55 (int64,)\n"


@pytest.mark.parametrize(
    ("rivals", "args", "said"),
    [
        ([sorted([2, 1])], (), "no plain function"),
        ([len], "text", "args is a tuple"),
        ([len], ((n for n in ()),), "cannot be sent"),
        ([], (), "needs functions"),
    ],
)
def test_bad_functions_are_refused(rivals, args, said):
    with pytest.raises(solverlab.InputError, match=said):
        solverlab.race(*rivals, args=args)

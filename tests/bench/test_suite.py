import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab.bench import suite
from solverlab.bench.run import rivals
from solverlab.solvers.errors import InputError
from solverlab.solvers.registry import task_named, task_names
from tests.support import built_in

COUNT = '[[case]]\ntask = "count"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "s.toml").write_text(text, encoding=encoding, newline="")
        return suite.load(tmp_path / "s.toml")

    return load


def names(loaded):
    return [case.instance for case in loaded.cases]


def test_lists_sweep_their_product(load):
    loaded = load(COUNT + 'board = ["5x5", "5x6"]\nclosed = [false, true]')
    assert names(loaded) == ["5x5", "5x5 closed", "5x6", "5x6 closed"]


def test_two_numbers_are_one_square(load):
    assert names(load(COUNT + "start = [0, 2]")) == ["5x5 from 0,2"]
    assert names(load(COUNT + "start = [[0, 2], [1, 1]]")) == ["5x5 from 0,2", "5x5 from 1,1"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(load, encoding):
    loaded = load((COUNT + 'race = "Café"\n').replace("\n", "\r\n"), encoding)
    assert loaded.cases[0].settings.race == "Café"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "has no [[case]]"),
        ("[[cases]]", "did you mean 'case'"),
        ("[[case]]\ntsak = 'count'", "did you mean 'task'"),
        ("[[case]]\ntask = 'cuont'", "did you mean 'count'"),
        ("[[case]]\ntask = “count”", "straight quotes"),
        (COUNT + "bord = '5x5'", "case 1: unknown key 'bord'; did you mean 'board'"),
        (COUNT + "board = '0x5'", "0x5"),
        (COUNT + "board = []", "empty list"),
        (COUNT + "time_limit = -1", "time_limit must be from"),
        (COUNT + "time_limit = nan", "time_limit must be from"),
        (COUNT + "seeds = 1000000000", "seeds must be from 1 to 10,000"),
        (COUNT + "solvers = ['iterativ']", "did you mean 'iterative'"),
        (COUNT + "board = 'x", "not valid TOML"),
        ("include = ['s.toml']", "included twice"),
        ("[[case]]\ntask = 'route'\nfile = 'absent*.txt'", "no file matches"),
        (
            COUNT + "".join(f"{k} = {[*range(1000)]}\n" for k in ("board", "start", "threads")),
            "limit",
        ),
        (COUNT + "board = '10000x10000'\nstart = 'all'", "limit of 100,000 cases"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_suite_is_refused_with_its_cause(load, text, words):
    def line_up():
        loaded = load(text)
        rivals.contests_of(loaded, rivals.own_rivals(loaded))

    with pytest.raises(InputError) as refusal:
        line_up()
    assert words in str(refusal.value)


scalars = st.one_of(
    st.booleans(),
    st.integers(-3, 12),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(max_size=8),
    st.sampled_from(["3x3", "5x5", "0,0", "a1", "all", "x../.o./...", "dfs", "x", "random", "1G"]),
)
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3), max_leaves=4)


@pytest.mark.parametrize("task", task_names())
@given(data=st.data())
def test_any_table_gives_cases_or_our_error(load, task, data):
    keys = [*task_named(task).key_names, "seeds", "solvers", "memory_limit", "race"]
    table = data.draw(st.dictionaries(st.sampled_from(keys), values, max_size=4))
    lines = [f"{key} = {json.dumps(value)}" for key, value in ({"task": task} | table).items()]
    with contextlib.suppress(InputError):
        assert load("\n".join(["[[case]]", *lines])).cases


@given(st.binary(max_size=200))
def test_any_bytes_give_cases_or_our_error(tmp_path, data):
    (tmp_path / "s.toml").write_bytes(COUNT.encode() + data)
    with contextlib.suppress(InputError):
        assert suite.load(tmp_path / "s.toml").cases


@pytest.mark.parametrize("name", ["default", "all", "knight", "maze", "mnk", "gate", "peers"])
def test_built_in_suites_line_up(name):
    loaded = suite.load(name)
    assert len(rivals.contests_of(loaded, rivals.own_rivals(loaded))) == len(loaded.cases)


def test_the_default_suite_names_its_solvers_so_that_it_does_not_grow():
    assert all(case.settings.solvers for case in suite.load("default").cases)


@pytest.mark.parametrize("name", ["all", "gate"])
def test_a_suite_covers_every_solver(name):
    loaded = suite.load(name)
    contests = rivals.contests_of(loaded, rivals.own_rivals(loaded))
    raced = {(rival.task, rival.name) for contest in contests for rival in contest.rivals}
    assert raced == {(task, solver) for task in task_names() for solver in built_in(task)}


def test_a_suite_as_json_and_one_pasted_from_a_web_page(tmp_path):
    (path := tmp_path / "s.json").write_text('{"case": [{"task": "tour", "board": "5x5"}]}')
    assert [case.size for case in suite.load(path).cases] == [25]
    path.write_text('[[case]]\n\xa0task = "tour"', encoding="utf-8")
    with pytest.raises(InputError, match=r"line 2.*no-break spaces"):
        suite.load(path)


def test_a_list_of_time_limits_gives_a_case_for_each():
    case = {"task": "count", "board": ["3x4", "3x5"], "time_limit": [0.5, 2, 2.0]}
    found = [(each.instance, each.settings.time_limit) for each in suite.load({"case": case}).cases]
    assert found == [("3x4", 0.5), ("3x4", 2), ("3x5", 0.5), ("3x5", 2)]
    for bad in ([], [1, 0], [[1]]):
        with pytest.raises(InputError, match="time_limit"):
            suite.load({"case": case | {"time_limit": bad}})

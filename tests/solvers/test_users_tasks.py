"""A dataclass as a task, in this process."""

import enum
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pytest

from solverlab import Count, InputError, Result, WrongAnswer, solve, solver, task
from solverlab.solvers import registry
from solverlab.solvers.io.plain import plain

pytestmark = pytest.mark.usefixtures("own_registry")


def define(annotations=None, **members):
    kind = type("Toy", (), {"__annotations__": annotations or {"n": int}, **members})
    return task("toy")(dataclass(frozen=True)(kind))


def judged(answer, **members):
    kind = define(**members)
    solver("toy", "mine")(lambda *_: answer)
    return solve(kind(3))


def refuse(self, answer):
    raise WrongAnswer("too many queens")


def insist(self, answer):
    assert answer == 7


@pytest.mark.parametrize(
    ("check", "status", "words"),
    [
        (lambda self, answer: None, "solved", ""),
        (lambda self, answer: True, "solved", ""),
        (lambda self, answer: np.all(np.ones(2)), "solved", ""),
        (lambda self, answer: False, "wrong", "returned False"),
        (lambda self, answer: np.any(np.zeros(2)), "wrong", "returned False"),
        (refuse, "wrong", "too many queens"),
        (insist, "wrong", "AssertionError"),
        (lambda self, answer: answer[0], "wrong", "TypeError"),
        (lambda self, answer: "too many", "error", "the task 'toy' is at fault"),
        (lambda self, answer: 1, "error", "its check returned 1"),
    ],
)
def test_what_a_checker_returns_decides(check, status, words):
    result = judged(5, check=check)
    assert (result.status, words in result.message) == (status, True)
    assert result.verified == ("certificate" if status == "solved" else "none")


def test_impossible_is_held_to_the_tasks_own_check():
    claim = Result("impossible")
    assert judged(replace(claim)).verified == "none"
    assert judged(replace(claim), check_impossible=lambda self: True).verified == "certificate"
    assert judged(replace(claim), check_impossible=lambda self: False).status == "wrong"


def test_the_task_has_the_last_word_on_cost():
    cheat = Result(answer=5, figures={"cost": 0})
    assert judged(cheat, cost=lambda self, answer: answer * 1.5).figures == {"cost": 7.5}


@pytest.mark.parametrize("cost", [lambda self, answer: "low", lambda self, answer: 1 / 0])
def test_a_faulty_cost_blames_the_task(cost):
    result = judged(5, check=lambda self, answer: True, cost=cost)
    assert (result.status, "the task 'toy' is at fault" in result.message) == ("error", True)


@pytest.mark.parametrize(
    ("annotations", "members", "words"),
    [
        ({"n": "intt"}, {}, "intt"),
        ({"n": 8}, {}, "its field 'n'"),
        ({"n": np.ndarray}, {}, "its field 'n'"),
        ({"seeds": int}, {}, "key of every case"),
        (None, {"check": lambda self: True}, "check(self, answer)"),
        (None, {"prepare": lambda self: self}, "prepare(self, seed)"),
    ],
)
def test_a_mistake_in_a_task_blames_the_task(annotations, members, words):
    with pytest.raises(InputError, match="the task 'toy' is at fault") as caught:
        define(annotations, **members)
    assert words in str(caught.value)


def test_a_taken_name_and_a_plain_class_are_refused():
    with pytest.raises(InputError, match="'tour' is taken"):
        task("tour")(dataclass(type("Tour", (), {})))
    with pytest.raises(InputError, match="must be a dataclass"):
        task("toy")(type("Toy", (), {}))
    with pytest.raises(InputError, match="needs a one-word name"):
        task(type("Toy", (), {}))


def test_keys_are_converted_by_their_annotations(tmp_path):
    class Mode(enum.Enum):
        FAST = "fast"

    kinds = {"share": float, "n": int, "on": bool, "sizes": tuple[int, ...], "mode": Mode}
    define(kinds | {"side": Literal["x", "o"], "file": Path})
    (file := tmp_path / "input.txt").write_text("1")
    typed = {"share": "0.5", "n": "8", "on": "no", "sizes": "[1, 2]", "mode": "fast", "side": "x"}
    toy = registry.task_named("toy")
    problem = toy.from_keys(typed | {"file": str(file)})
    assert [*vars(problem).values()] == [0.5, 8, False, (1, 2), Mode.FAST, "x", file]
    assert (toy.size(problem), toy.file_keys) == (8, ("file",))
    name = toy.instance(problem)
    assert name.startswith("share=0.5 n=8 on=false sizes=[1,2] mode=fast side=x file=input.txt #")
    file.write_text("2")
    assert toy.instance(problem) != name
    assert toy.is_one_value("sizes", [1, 2])
    assert not toy.is_one_value("n", [1, 2])
    for key, value in (("n", "eight"), ("n", 1.5), ("n", True), ("side", "z"), ("file", "none")):
        with pytest.raises(InputError, match=f"^{key} "):
            toy.from_keys(typed | {"file": str(file), key: value})


def test_a_solver_that_changes_its_input_changes_only_its_own():
    @task("sort")
    @dataclass(frozen=True)
    class Sort:
        n: int = 3
        items: np.ndarray | None = field(default=None, compare=False)

        def prepare(self, seed):
            return replace(self, items=np.arange(self.n)[::-1].copy())

        def check(self, answer):
            return list(answer) == sorted(self.items)

    @solver("sort", "eraser")
    def eraser(problem, budget, seed):
        problem.items[:] = 0
        return problem.items

    assert solve(Sort()).status == "wrong"


def test_parameters_are_converted_and_name_the_solver():
    @solver("count", "tuned")
    def tuned(problem, budget, seed, *, width=4, weight=1.0, greedy=False, note: str = ""):
        return 16

    found = registry.solver_named("count", "tuned")
    bound = found.with_params({"greedy": "yes", "width": "2", "weight": 2})
    assert bound.params == {"width": 2, "weight": 2.0, "greedy": True}
    assert (found.label, bound.label) == ("tuned", "tuned(width=2, weight=2, greedy=true)")
    assert solve(Count("3x4"), "tuned", params={"width": 1}).solver == "tuned(width=1)"
    for params, words in (({"widht": 1}, "did you mean 'width'"), ({"width": "x"}, "integer")):
        with pytest.raises(InputError, match=words):
            found.with_params(params)


def test_equal_contents_are_equal_answers():
    assert plain((1, 2.0)) == plain(np.array([1, 2])) == plain({2, 1}) == plain(range(1, 3))
    assert plain({(0, 1): np.float32(0.5)}) == {"[0,1]": 0.5}


def test_a_result_prints_readably_and_keeps_text_as_text():
    result = judged("<b>", check=lambda self, answer: True)
    assert str(result).startswith("solved · mine · ")
    assert "<pre>&lt;b&gt;</pre>" in result._repr_html_()
    drawn = judged(1, picture=lambda self, answer: "<svg><script/></svg>")._repr_html_()
    assert ("<img" in drawn, "<script" in drawn) == (True, False)

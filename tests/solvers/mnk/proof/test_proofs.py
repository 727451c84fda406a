"""Proofs are written for any position, and the checker can fail."""

import functools
import gzip
import io
import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solverlab.solvers.core.bits import lsb
from solverlab.solvers.core.jit import jit
from solverlab.solvers.core.types import Bits, U64s
from solverlab.solvers.core.variants import Variant
from solverlab.solvers.errors import WrongAnswer
from solverlab.solvers.mnk.check import proofs
from solverlab.solvers.mnk.game import zones
from solverlab.solvers.mnk.problems.game import Game, Verdict, board_of
from solverlab.solvers.mnk.proof import files, plans
from solverlab.solvers.mnk.search.pairings import Unpaired, find_pairing
from solverlab.solvers.mnk.search.sharing import SharedWorkspace
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import solve
from tests.solvers.mnk import reference
from tests.solvers.mnk.game.test_zones import EARLY, quiet_position
from tests.support import ROOT, cli, needs_data

EXAMPLE = re.search(r"solverlab proof 1\n[^`]*", (ROOT / "docs/proofs.md").read_text("utf-8"))[0]


def proof_of(game, verdict=None, best_first=False, table=None):
    """The text of a proof, which has not been checked."""
    verdict, steps = verdict or solve(game, "zones", check=False).answer, io.BytesIO()
    workspace = SharedWorkspace(board_of(game), Budget(), table, 1)
    writer = plans.Writer(game, workspace, best_first, steps, lambda _: None)
    writer.prove(verdict)
    return files.header(game, verdict.value, writer.steps) + steps.getvalue().decode()


def checked(text):
    file = io.StringIO(text)
    proofs.check_steps(claim := proofs.read_claim(file), file)
    return claim


def test_the_manuals_example():
    assert checked(EXAMPLE) == (3, 3, 3, "xo./.x./..o", "x", "win", 3)


def test_the_checker_takes_nothing_from_the_solvers():
    source = (ROOT / "solvers/mnk/check/proofs.py").read_text("utf-8")
    assert re.findall(r"^\s*(?:from|import) (\.\S*|solverlab\S*)", source, re.M) == ["...errors"]


@given(reference.positions(), st.booleans())
def test_a_true_value_has_a_proof_and_a_false_one_has_none(game, best_first):
    value, moves = reference.solution(game)
    assert checked(proof_of(game, Verdict(value, min(moves)), best_first)).value == value
    for other in {"win", "draw", "loss"} - {value}:
        with pytest.raises(WrongAnswer, match="denies"):
            proof_of(game, Verdict(other, min(moves)), best_first)


@pytest.mark.parametrize(
    "keys",
    [
        {"position": "xxx/oo./..."},
        {"position": "xox/xoo/oxx"},
        {"position": "xox/xoo/ox."},
        {"board": "1x1", "k": 1},
        {"board": "1x1", "k": 2},
        {"board": "1x7", "k": 3},
        {"board": "5x5", "k": 4},
        {"board": "7x7", "k": 5},
        {"board": "8x9", "k": 6},
        {"board": "5x13", "k": 3},
    ],
    ids=str,
)
def test_finished_tiny_and_empty_boards(keys):
    assert checked(proof_of(Game(**keys))).position == Game(**keys).position


@needs_data
def test_the_reference_positions():
    for game, value, moves in reference.solved_positions()[::3]:
        assert checked(proof_of(game, Verdict(value, moves[-1]))).value == value


def test_open_positions_use_every_kind_of_step():
    rng, kinds = Random(3), Counter()
    for _ in range(20):
        text = proof_of(quiet_position(rng, EARLY))
        checked(text)
        kinds.update(re.findall(r"^\d+ (\w+)", text, re.M))
    assert set(kinds) == {"pairs", "blocks", "swap", "mirror", "holds", "wins"}


def test_a_table_too_small_to_remember_the_steps():
    assert checked(proof_of(Game("6x7", 5), table=2**10)).value == "draw"


@functools.cache
def small_proofs():
    """Proofs of positions that the plain solver can confirm, however they are changed."""
    late = ["xo../.x../..o./x..o", "x..o/.ox./.xo./...."]
    games = [Game(), Game(position="xo./.../..."), Game(position="xo./.x./...")]
    games += [Game("4x4", 4, position) for position in late] + [Game("2x5", 3)]
    return [proof_of(game).splitlines() for game in games]


def changed(lines, rng):
    """A proof with one line changed, dropped or redirected, and the steps still well numbered."""
    lines, at = list(lines), rng.randrange(3, len(lines))
    words = lines[at].split()
    place, how = rng.randrange(len(words) > 1, len(words)), rng.random()
    if how < 0.1 and words[0].isdigit():
        lines[at] = f"{words[0]} swap 0 0 0"  # says nothing
        return lines
    if how < 0.3:
        del words[place : place + 2]
    elif words[place].isdigit():
        words[place] = str(rng.randrange(max(9, int(words[place]) + 3)))
    elif "/" in words[place]:
        cell = rng.choice([i for i, mark in enumerate(words[place]) if mark != "/"])
        mark = rng.choice("xo." if words[0] == "position" else "+-.")
        words[place] = reference.put(words[place], cell, mark)
    else:
        kinds = [["x", "o"], ["win", "draw", "loss"], ["pairs", "blocks", "swap", "holds", "wins"]]
        words[place] = rng.choice(next((k for k in kinds if words[place] in k), ["swap"]))
    lines[at] = " ".join(words)
    return lines


@settings(max_examples=5)
@given(st.randoms(use_true_random=True))
def test_a_changed_proof_is_refused_or_still_true(rng):
    refused = 0
    for _ in range(200):
        lines = changed(rng.choice(small_proofs()), rng)
        try:
            claim = checked("\n".join(lines))
        except WrongAnswer:
            refused += 1
            continue
        scores = reference._scores(claim[:3], claim.position.replace("/", ""), claim.to_move)
        kept = [max(scores.values()), *(scores[int(move)] for move in lines[-1].split()[2:3])]
        assert {["loss", "draw", "win"][1 + (s > 0) - (s < 0)] for s in kept} == {claim.value}
    assert 100 < refused < 200


FALSE_DRAW = "solverlab proof 1\nboard 1x4\nk 2\nposition ....\nto-move x\nvalue draw\n"


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (["pairs 0 0 1 1 2 2 3"], "step 1: cell 1 is used twice"),
        (["pairs 0 0 1 2 3", "pairs 1 1 2"], "step 2: cell 1 is used twice"),
        (["pairs 0 0 0"], "step 1: cell 0 is used twice"),
        (["pairs 0 0 1 2 4"], "step 1: '4' is not a cell"),
        (["pairs 0 0 1 2 3"], "step 1 does not prove it"),
        (["pairs 0 2 3", "blocks 1 1"], "step 2: a move on cell 3 has no answer"),
        (["pairs 0 2 3", "pairs 0 0 1", "blocks 1 1 2 2 0 0 0 3"], "step 3 does not prove it"),
        (["pairs 0 0 1 2 3", "swap 1 1 2"], "step 2 does not prove it"),
        (["holds -++-", "blocks 1 0 0 1"], "step 2: step 1 is a plan"),
        (["holds ...."], "step 1: we have no line"),
        (["holds -... 0 1"], "step 1: they have a line, or can complete one"),
        (["holds .... 0 1 0 2"], "step 1: the answer on cell 1 does not fit"),
        (["pairs 0 2 3", "holds .... 1 1"], "step 2: a move on cell 3 has no answer"),
        (["wins -+-+ 0 1"], "step 1: the answer on cell 1 does not fit"),
        (["wins ++--", "wins -+-+ 1 0"], "step 2: the answer on cell 0 does not fit"),
        (["mirror 1 1"], "step 1: '1' is not the number of an earlier step"),
        (["mirror 0 4"], "step 1: '4' is not a symmetry"),
    ],
)
def test_each_rule_stands_in_the_way_of_a_false_draw(steps, cause):
    numbered = "".join(f"{number} {step}\n" for number, step in enumerate(steps, 1))
    with pytest.raises(WrongAnswer, match=cause):
        checked(f"{FALSE_DRAW}steps {len(steps)}\n{numbered}end {len(steps)} 0 {len(steps)}\n")


@pytest.mark.parametrize("game", [Game("4x4", 4), Game("6x7", 5), Game("2x5", 3)], ids=str)
def test_a_swap_covers_just_the_lines_that_the_manual_says(game):
    file, rng = io.StringIO(proof_of(game)), Random(1)
    proof = proofs._Proof(claim := proofs.read_claim(file))
    lines, cells = proof.board.lines, list(proof.board.through)
    for number in range(1, claim.steps + 1):
        proof.add(number, file.readline().split())
    defences = [step for n in range(claim.steps) if (step := proof.steps[n]).kind == "defence"]
    for _ in range(300):
        defence, a, b = rng.choice(defences), rng.choice(cells), rng.choice(cells)
        moved = {cell: {a: b, b: a}.get(cell, cell) for cell in cells if cell & defence.zone}
        parts = [
            sum(to for cell, to in moved.items() if cell & run)
            for line, run in lines.items()
            if line & defence.covered
        ]
        covered = sum(line for line, run in lines.items() if any(p & run == p for p in parts))
        defences.append(swapped := proof.swap(defence, a, b))
        assert swapped == (sum(moved.values()), covered, 0, "defence")


@pytest.mark.parametrize("shape", [(1, 1, 2), (3, 3, 3), (8, 9, 5), (8, 16, 2), (8, 16, 16)])
def test_the_fullest_steps_come_back_as_they_were_packed(shape):
    steps = proofs._Steps(board := proofs._Board(*shape))
    cells, lines = board.all_cells, board.all_lines
    given = [(cells, lines, 0, "defence"), (cells, lines, cells, "wins"), (1, lines, 0, "holds")]
    for step in given:
        steps.append(proofs.Step(*step))
    assert [steps[number] for number in range(3)] == given


@jit
def _forgetful(
    edges: U64s, incident: U64s, unpaired: Unpaired, block: Bits, avoid: Bits, steps: int
) -> tuple[bool, Bits]:
    """A pairing whose zone leaves out one of its pairs."""
    paired, cells = find_pairing(edges, incident, unpaired, block, avoid, steps)
    return paired, cells & ~incident[lsb(cells)] if paired and cells else cells


def test_the_proof_of_a_search_with_broken_zones_is_refused(monkeypatch):
    broken = Variant("broken", {"find_pairing": _forgetful})
    kernels = [(zones, "search"), (zones, "prove"), (plans, "defend")]
    for (module, name), kernel in [(its, broken(getattr(*its))) for its in kernels]:
        monkeypatch.setattr(module, name, kernel)
    with pytest.raises(WrongAnswer, match=r"step \d+ does not prove it"):
        checked(proof_of(Game("7x7", 5)))


@pytest.mark.parametrize("name", ["proof.txt", "proof.gz"])
def test_the_commands(tmp_path, name):
    game, path = ("4x4", "--k", 4, "--position", "x.../..../..../...."), tmp_path / name
    wrote = cli("game", *game, "--proof", path, "--json").json
    assert (wrote["value"], wrote["verified"]) == ("draw", "certificate")
    assert path.read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")
    found = cli("game", "--verify", path, "--json").json
    keys = ("valid", "value", "board", "k", "position", "steps")
    assert [found[key] for key in keys] == [True, "draw", "4x4", 4, game[-1], wrote["steps"]]
    assert cli("game", *game, "--verify", path).out.startswith("valid")
    for other in (["4x4"], ["--k", 3], ["--position", ".x../..../..../...."]):
        ran = cli("game", *other, "--verify", path)
        assert (ran.status, "and not about" in ran.out) == (1, True)
    assert cli("game", "--verify", path, "--proof", tmp_path / "other").refused("searches nothing")


def test_no_proof_replaces_a_file_until_it_is_checked(monkeypatch, tmp_path):
    (path := tmp_path / "proof").write_text("old")
    assert cli("game", "8x8", "--k", 5, "--time-limit", 0.05, "--proof", path).status == 1
    monkeypatch.setattr(plans, "MAX_STEPS", 5)
    ran = cli("game", "--proof", path)
    assert (ran.status, "past the limit" in ran.err) == (1, True)
    monkeypatch.undo()
    monkeypatch.setattr(plans.Writer, "_plan", lambda *_: plans.Plan(0, 0))
    assert cli("game", "--proof", path, "--json").json["status"] == "wrong"
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "does not begin"),
        (bytes(range(256)), "does not begin"),
        (EXAMPLE[:-20].encode(), "step 3: the file ends too soon"),
        (EXAMPLE.replace("1 6 2 5", "1 6 3 5").encode(), "step 3: '3' is not"),
        (EXAMPLE.replace("value win", "value loss").encode(), "does not end the proof of a loss"),
        (EXAMPLE.replace("/..o", "/o..").encode(), "does not prove"),
        (EXAMPLE.replace("steps 3", "steps 99999999999").encode(), "limit of 250,000,000"),
        (EXAMPLE.replace("3x3", "99999x99999").encode(), "limit of 128"),
        (EXAMPLE.encode() + b"4 pairs 0 1 2\n", "goes on"),
        (gzip.compress(EXAMPLE.encode())[:-9], "compressed file is damaged"),
        (gzip.compress(EXAMPLE[:-9].encode() + b" " * 2**22), "past the limits"),
        (gzip.compress(EXAMPLE.encode() + b"\n" * 2**22), "far more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, data, cause):
    (path := tmp_path / "proof").write_bytes(data)
    ran = cli("game", "--verify", path, "--json")
    assert (ran.status, ran.json["valid"]) == (1, False)
    assert cause in ran.json["message"]


@pytest.mark.parametrize(
    "lines", ["", "\n77777 pairs 0 0 0\n", "77776 pairs 0 0 0\n" * 2], ids=repr
)
def test_a_lost_or_extra_line_is_found_before_any_step_is_checked(tmp_path, lines):
    steps = [f"{number} pairs 0 0 0\n" for number in range(1, 200_001)]
    steps[77_776] = lines
    (path := tmp_path / "proof").write_text(f"{FALSE_DRAW}steps 200000\n{''.join(steps)}end\n")
    assert "step 77777: it is missing" in cli("game", "--verify", path).out


def test_a_proof_as_windows_saves_it(tmp_path):
    (path := tmp_path / "proof").write_text(EXAMPLE + "\n", "utf-8-sig", newline="\r\n")
    assert cli("game", "--verify", path).status == 0
    assert cli("game", "--verify", tmp_path / "none").refused("cannot read")

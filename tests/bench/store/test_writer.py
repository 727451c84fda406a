import contextlib

from solverlab.bench.store import writer
from solverlab.bench.store.reader import load
from tests.made_up import timed


def test_a_long_sweep_leaves_room_for_later_pictures(tmp_path):
    with contextlib.closing(writer.ResultsFile(tmp_path / "run.csv")) as results:
        for n in range(writer.MAX_PICTURES + 1):
            results.add(timed("early", 1, str(n), samples=1, size=n), {"early": f"<svg>{n}</svg>"})
        results.add(timed("late", 1, samples=1), {"late": "<svg>late</svg>"})
    pictures = load(tmp_path / "run.csv").query("picture != ''")
    assert list(pictures["solver"]) == ["early"] * writer.PICTURED_SIZES + ["late"]
    assert (tmp_path / pictures["picture"].iloc[-1]).read_text() == "<svg>late</svg>"

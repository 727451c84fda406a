import io

import pytest
from PIL import Image

from solverlab.solvers.errors import InputError
from solverlab.solvers.maze.drawing import pictures
from solverlab.solvers.maze.drawing.scene import Scene
from solverlab.solvers.maze.maze import Maze
from solverlab.solvers.maze.problems import Braid, Carve
from solverlab.solvers.solving import solve

BEND = Maze.from_rows([[13, 5, 3], [13, 5, 6]])


@pytest.mark.parametrize(
    "problem", [Carve(1), Carve(70, 9), Carve(12, 9, "1,2"), Braid(9, 7, True)]
)
def test_a_saved_maze_loads_equal_and_can_be_changed(problem, tmp_path):
    maze = solve(problem, seed=1).answer
    maze.save(tmp_path / "maze.txt")
    loaded = Maze.load(str(tmp_path / "maze.txt"))
    assert loaded == maze
    loaded.close_wall((0, 0), "E")


def test_the_file_has_the_ends_and_a_shortest_path(tmp_path):
    BEND.save(path := tmp_path / "maze")
    assert path.read_text() == "D53\nD56\n\n0,0\n2,1\nEES\n"
    BEND.save(path, exit=(0, 1))
    assert path.read_text().endswith("0,1\nEESWW\n")
    Maze(2, 1).save(path)
    assert Maze.load(path) == Maze(2, 1)


def test_a_picture_shows_a_path_only_when_asked(tmp_path):
    BEND.save(path := tmp_path / "maze.svg")
    assert "polyline" not in path.read_text()
    BEND.save(path, "0,0")
    assert "polyline" in path.read_text()
    BEND.save(tmp_path / "maze.PNG")
    assert (tmp_path / "maze.PNG").read_bytes().startswith(b"\x89PNG")


def test_bad_input_is_one_line_and_loses_nothing(tmp_path):
    (path := tmp_path / "maze.txt").write_text("D5\n")
    for call, cause in [
        (lambda: BEND.save(path, exit=(9, 9)), "outside"),
        (lambda: BEND.save(tmp_path / "no/maze.txt"), "cannot write"),
        (lambda: BEND.save(tmp_path / "maze.jpg"), r"\.svg or \.png"),
        (lambda: Maze.load(tmp_path / "none"), "cannot read"),
        (lambda: Maze.load(0), "must be a path"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
    with pytest.warns(UserWarning, match="border is open"):
        assert Maze.load(path).rows() == [[13, 7]]


def test_it_prints_and_draws_itself_as_its_size_allows():
    assert str(BEND).split("\n")[:3] == ["+-----------+", "|           |", "+-------+   |"]
    assert (BEND._repr_svg_()[:4], BEND._repr_png_()) == ("<svg", None)
    assert (Maze(200)._repr_svg_(), Maze(200)._repr_png_()[:4]) == (None, b"\x89PNG")
    assert str(Maze(5000)).startswith("<Maze 5000x5000>, too large")
    assert Maze(5000)._repr_png_() is None


def test_light_walls_get_a_dark_floor_and_the_path_is_a_line():
    scene = Scene(BEND, (0, 0), ((0, 1),), "EESWW")
    assert 'fill="#ffffff"' in pictures.svg(scene)
    assert 'fill="#ffffff"' not in pictures.svg(scene, "#eeeeee")
    image = Image.open(io.BytesIO(pictures.png(scene, "#eeeeee"))).convert("RGB")
    across_a_cell = [image.getpixel((38, y)) for y in range(4, 24)]
    assert across_a_cell.count((0xF5, 0x9E, 0x0B)) == 6
    assert max(across_a_cell[0]) < 64

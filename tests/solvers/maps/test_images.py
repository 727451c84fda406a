"""Maps that are pictures, alone or with a ROS map's YAML."""

import numpy as np
import pytest
from PIL import Image

from solverlab import InputError, Pathfind

GREYS = np.array([[254, 0, 205], [254, 100, 160]], np.uint8)
DARK = [[0, 1, 0], [0, 1, 0]]
ROS = "image: {}\nresolution: 0.05\norigin: [-1.0, -1.0, 0.0]\noccupied_thresh: 0.65\n"


def walls(path):
    return Pathfind(file=path, start=(0, 0), goal=(0, 1)).grid.astype(int).tolist()


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("grey.png", Image.fromarray(GREYS)),
        ("grey.pgm", Image.fromarray(GREYS)),
        ("colour.png", Image.fromarray(GREYS).convert("RGB")),
        ("palette.png", Image.fromarray(GREYS).convert("P")),
        ("bits.png", Image.fromarray(GREYS > 127)),
        ("deep.png", Image.fromarray(GREYS.astype(np.uint16) * 257)),
        ("deep.pgm", Image.fromarray(GREYS.astype(np.uint16) * 257)),
        ("ink.png", Image.fromarray(np.dstack([0 * GREYS, 255 - GREYS]))),
    ],
)
def test_dark_is_a_wall(tmp_path, name, image):
    image.save(tmp_path / name)
    assert walls(tmp_path / name) == DARK


def test_a_pgm_may_be_text_with_few_shades(tmp_path):
    (tmp_path / "a.pgm").write_text("P2\n# typed\n3 2\n3\n3 0 2\n3 1 3\n")
    assert walls(tmp_path / "a.pgm") == DARK


@pytest.mark.parametrize(
    ("keys", "greys", "expected"),
    [
        ("negate: 0\nfree_thresh: 0.196", GREYS, [[0, 1, 1], [0, 1, 1]]),
        ("negate: 1\nfree_thresh: 0.196", 255 - GREYS, [[0, 1, 1], [0, 1, 1]]),
        ("mode: trinary\nnegate: false\nfree_thresh: 0.25", GREYS, [[0, 1, 1], [0, 1, 1]]),
        ("free_thresh: 0.3  # unknown is free", GREYS, [[0, 1, 0], [0, 1, 1]]),
        ("mode: raw\nfree_thresh: 0.2", [[0, 100, 255], [0, 50, 10]], [[0, 1, 1], [0, 1, 0]]),
    ],
)
def test_only_what_a_ros_map_calls_free_is_open(tmp_path, keys, greys, expected):
    Image.fromarray(np.uint8(greys)).save(tmp_path / "lab.pgm")
    (tmp_path / "lab.yaml").write_text(ROS.format("/home/robot/maps/lab.pgm") + keys)
    assert walls(tmp_path / "lab.yaml") == expected


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pgm", b"P5 9000 9000 255 ", "past the limit"),
        ("a.pgm", b"P5 30000 30000 255 ", "past the limit"),
        ("a.pgm", b"P5 9 9 255 cut", "damaged"),
        ("a.png", b"S.E", "no PNG"),
        ("a.yaml", b"image: b.pgm\nfree_thresh: 0.2", "'b.pgm' is missing"),
        ("a.yaml", b"image: a.yaml\nfree_thresh: 0.2", "no PNG"),
        ("a.yaml", b"image: b.pgm", "needs a value for `free_thresh`"),
        ("a.yaml", b"image: [", "not YAML"),
    ],
)
def test_a_bad_picture_gets_a_message(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        walls(tmp_path / name)

"""A maze as SVG or PNG."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ..maze import walls_of
from ..sides import ALL_WALLS, E, S
from .scene import CLOSED, COLOURS, FLOOR, PATH, WALL, Scene

MAX_CELLS = {".svg": 1_000_000, ".png": 16_000_000}

_DARK_FLOOR = "#1c1f2b"
_CELL_PIXELS = 24
_FINE_PIXELS = 5  # in a smaller cell, a line would be as wide as the floor
_COMFORTABLE_PIXELS = 2400  # cells shrink to keep a picture's longer side within this


def check_size(suffix: str, width: int, height: int) -> None:
    """Refuse a picture that no viewer would open."""
    if width * height > MAX_CELLS[suffix]:
        raise InputError(
            f"a {width}x{height} maze is past the limit of {MAX_CELLS[suffix]:,} cells "
            f"for a {suffix} picture"
        )


def svg(scene: Scene, wall_colour: str = COLOURS[WALL]) -> str:
    """A standalone picture in which a cell is one unit. `wall_colour` is `#rrggbb`."""
    width, height = scene.maze.width, scene.maze.height
    check_size(".svg", width, height)
    walls = walls_of(scene.maze)
    lines = [f"M{x} {y + 1}h{length}" for y, x, length in _runs(walls & S != 0)]
    lines += [f"M{x + 1} {y}v{length}" for x, y, length in _runs((walls & E != 0).T)]
    closed = "".join(f"M{x} {y}h{n}v1h-{n}z" for y, x, n in _runs(walls == ALL_WALLS))
    points = " ".join(f"{x}.5,{y}.5" for x, y in scene.path_cells().tolist())
    pixels, red, green, blue = _cell_pixels(width, height), *_rgb(wall_colour)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-.5 -.5 {width + 1} {height + 1}" '
        f'width="{pixels * (width + 1)}" height="{pixels * (height + 1)}" role="img" '
        f'aria-label="A {width} by {height} maze">',
        f'<rect x="-.5" y="-.5" width="{width + 1}" height="{height + 1}" '
        f'fill="{_floor_under(wall_colour)}"/>',
        closed and f'<path d="{closed}" fill="{COLOURS[CLOSED]}"/>',
        f'<path d="M0 {height}V0H{width}{"".join(lines)}" fill="none" stroke-width=".16" '
        f'stroke="#{red:02x}{green:02x}{blue:02x}" stroke-linecap="square"/>',
        points
        and f'<polyline points="{points}" fill="none" stroke="{COLOURS[PATH]}" '
        'stroke-width=".3" stroke-linejoin="round"/>',
        *(
            f'<circle cx="{x}.5" cy="{y}.5" r=".32" fill="{COLOURS[kind]}"/>'
            for (x, y), kind in scene.marks()
        ),
        "</svg>\n",
    ]
    return "\n".join(filter(None, parts))


def png(scene: Scene, wall_colour: str = COLOURS[WALL]) -> bytes:
    from PIL import Image, ImageDraw

    width, height = scene.maze.width, scene.maze.height
    check_size(".png", width, height)
    pixels = _cell_pixels(width, height)
    wall = max(1, pixels // 6)
    is_fine = pixels >= _FINE_PIXELS
    tiles = (Scene(scene.maze) if is_fine else scene).tiles()
    for axis in (0, 1):
        tiles = tiles.repeat(np.resize([wall, pixels - wall], tiles.shape[axis]), axis)
    image = Image.fromarray(tiles)
    colours = dict(enumerate(COLOURS)) | {WALL: wall_colour, FLOOR: _floor_under(wall_colour)}
    image.putpalette(b"".join(map(_rgb, colours.values())))
    if is_fine:
        _draw_route(ImageDraw.Draw(image), scene, pixels, wall)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _draw_route(pen: Any, scene: Scene, pixels: int, wall: int) -> None:
    """The path as a line along the middle of its cells, and the ends as dots."""

    def box(first: Any, second: Any, share: float) -> list[int]:
        margin = int((pixels - wall) * (1 - share) / 2)
        (left, right), (top, bottom) = map(sorted, zip(first, second, strict=True))
        near, far = wall + margin, pixels - 1 - margin
        return [
            left * pixels + near,
            top * pixels + near,
            right * pixels + far,
            bottom * pixels + far,
        ]

    for cell, following in pairwise(scene.path_cells().tolist()):
        pen.rectangle(box(cell, following, 0.3), PATH)
    for cell, kind in scene.marks():
        pen.ellipse(box(cell, cell, 0.75), kind)


def _floor_under(wall_colour: str) -> str:
    """A dark floor for light walls, which would vanish on the white one."""
    red, green, blue = _rgb(wall_colour)
    return _DARK_FLOOR if 0.299 * red + 0.587 * green + 0.114 * blue > 150 else COLOURS[FLOOR]


def _cell_pixels(width: int, height: int) -> int:
    return max(2, min(_CELL_PIXELS, _COMFORTABLE_PIXELS // max(width, height)))


def _rgb(colour: str) -> bytes:
    return int(colour.removeprefix("#"), 16).to_bytes(3)


def _runs(marks: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """The row, start and length of each stretch of true items."""
    rows, edges = np.nonzero(np.diff(marks, axis=1, prepend=False, append=False))
    lengths = edges[1::2] - edges[::2]
    return zip(rows[::2].tolist(), edges[::2].tolist(), lengths.tolist(), strict=True)

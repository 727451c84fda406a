"""A maze as SVG or PNG."""

import io
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ..maze import walls_of
from ..sides import ALL_WALLS, E, S
from .scene import CLOSED, COLOURS, FLOOR, PATH, WALL, Scene

MAX_CELLS = {".svg": 1_000_000, ".png": 16_000_000}

_CELL_PIXELS = 24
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
        f'fill="{COLOURS[FLOOR]}"/>',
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
    from PIL import Image

    width, height = scene.maze.width, scene.maze.height
    check_size(".png", width, height)
    pixels = _cell_pixels(width, height)
    wall = max(1, pixels // 6)
    tiles = scene.tiles()
    for axis in (0, 1):
        tiles = tiles.repeat(np.resize([wall, pixels - wall], tiles.shape[axis]), axis)
    image = Image.fromarray(tiles)
    colours = [wall_colour if kind == WALL else colour for kind, colour in enumerate(COLOURS)]
    image.putpalette(b"".join(map(_rgb, colours)))
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _cell_pixels(width: int, height: int) -> int:
    return max(2, min(_CELL_PIXELS, _COMFORTABLE_PIXELS // max(width, height)))


def _rgb(colour: str) -> bytes:
    return int(colour.removeprefix("#"), 16).to_bytes(3)


def _runs(marks: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """The row, start and length of each stretch of true items."""
    rows, edges = np.nonzero(np.diff(marks, axis=1, prepend=False, append=False))
    lengths = edges[1::2] - edges[::2]
    return zip(rows[::2].tolist(), edges[::2].tolist(), lengths.tolist(), strict=True)

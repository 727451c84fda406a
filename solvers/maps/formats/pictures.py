"""A map and its paths as SVG or PNG."""

import base64
import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..paths import Paths
from ..scenario import Scenario

if TYPE_CHECKING:
    from PIL.Image import Image

FLOOR, WALL, PATH, START, GOAL = "#f7f4ec", "#3b4048", "#205ec4", "#2c8a3d", "#c2370c"
MAX_DRAWN = 12  # paths: more would hide the map

_PIXELS = 640  # on the longer side, about
_MAX_TILE_PIXELS = 24


def drawn_queries(scenario: Scenario, most: int = MAX_DRAWN) -> list[int]:
    """Some queries, evenly from the first to the last."""
    count = len(scenario.ends)
    return np.linspace(count - 1, 0, min(count, most)).round().astype(int).tolist()


def svg(scenario: Scenario, paths: Paths | None = None, most: int = MAX_DRAWN) -> str:
    """A standalone picture in which a tile is one unit, and the walls are one bitmap."""
    height, width = scenario.walls.shape
    zoom = min(_MAX_TILE_PIXELS, _PIXELS / max(width, height))
    zoom = int(zoom) or zoom
    line, dot = max(0.25, 1.6 / zoom), max(0.35, 3.5 / zoom)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-.5 -.5 {width} {height}" role="img" '
        f'width="{max(1, round(zoom * width))}" height="{max(1, round(zoom * height))}" '
        f'aria-label="A {width} by {height} map">',
        f'<image x="-.5" y="-.5" width="{width}" height="{height}" '
        + ('image-rendering="optimizeSpeed" style="image-rendering:pixelated" ' * (zoom >= 1))
        + f'href="data:image/png;base64,{base64.b64encode(_saved(_bitmap(scenario))).decode()}"/>',
    ]
    for turns in _lines(scenario, paths, most):
        points = " ".join(f"{x},{y}" for x, y in turns.tolist())
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{PATH}" stroke-width="{line:.3g}" '
            'stroke-linejoin="round"/>'
        )
    for x, y, colour in _marks(scenario, most):
        parts.append(f'<circle cx="{x}" cy="{y}" r="{dot:.3g}" fill="{colour}"/>')
    return "\n".join([*parts, "</svg>\n"])


def png(scenario: Scenario, paths: Paths | None = None) -> bytes:
    from PIL import Image, ImageDraw

    height, width = scenario.walls.shape
    zoom = max(1, min(_MAX_TILE_PIXELS, 2 * _PIXELS // max(width, height)))
    image = _bitmap(scenario).resize((zoom * width, zoom * height), Image.Resampling.NEAREST)
    pen, line = ImageDraw.Draw(image), max(2, zoom // 4, max(image.size) // _PIXELS)
    for turns in _lines(scenario, paths, MAX_DRAWN):
        pen.line((zoom * turns + zoom // 2).ravel().tolist(), PATH, line, joint="curve")
    for x, y, colour in _marks(scenario, MAX_DRAWN):
        centre = zoom * x + zoom // 2, zoom * y + zoom // 2
        pen.circle(centre, max(0.35 * zoom, 1.5 * line + 2), colour)
    return _saved(image)


def _lines(scenario: Scenario, paths: Paths | None, most: int) -> Iterator[NDArray[np.int64]]:
    for query in drawn_queries(scenario, most):
        if paths is not None and len(turns := paths.turns(query)) > 1:
            yield turns


def _marks(scenario: Scenario, most: int) -> Iterator[tuple[int, int, str]]:
    for start, goal in scenario.ends[drawn_queries(scenario, most)].tolist():
        yield start[0], start[1], START
        yield goal[0], goal[1], GOAL


def _bitmap(scenario: Scenario) -> "Image":
    from PIL import Image

    image = Image.fromarray(scenario.walls.astype(np.uint8))
    image.putpalette(bytes.fromhex(FLOOR[1:] + WALL[1:]))
    return image


def _saved(image: "Image") -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()

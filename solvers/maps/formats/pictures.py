"""A map, its costs and its paths as SVG or PNG."""

import base64
import io
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..paths import Paths
from ..scenario import Costs, Scenario, Sheet, ends_on_sheet

if TYPE_CHECKING:
    from PIL.Image import Image

FLOOR, WALL, PATH, START, GOAL = "#f7f4ec", "#3b4048", "#205ec4", "#2c8a3d", "#c2370c"
DEAREST, WATER = "#c99540", "#b5dcee"
MAX_DRAWN = 12  # paths: more would hide the map
SHADES = 16  # from FLOOR to DEAREST

_PIXELS = 640  # on the longer side, about
_MAX_TILE_PIXELS = 24


class Drawing(NamedTuple):
    sheet: Sheet
    lines: tuple[NDArray[np.int64], ...] = ()
    marks: tuple[tuple[int, int, str], ...] = ()


def drawing(scenario: Scenario, paths: Paths | None = None, most: int = MAX_DRAWN) -> Drawing:
    """Of some queries, evenly from the first to the last."""
    count, ends, lines, marks = len(scenario.ends), ends_on_sheet(scenario.asked), [], []
    for query in np.linspace(count - 1, 0, min(count, most)).round().astype(int).tolist():
        start, goal = ends[query].tolist()
        marks += [(start[0], start[1], START), (goal[0], goal[1], GOAL)]
        if paths is not None and len(turns := paths.turns(query)) > 1:
            lines.append(turns - turns[0] + start)
    return Drawing(scenario.sheet, tuple(lines), tuple(marks))


def shades_of(costs: Costs, count: int = SHADES) -> NDArray[np.uint8]:
    """From 0 for the cheapest tile to `count` - 1 for the dearest, in equal ratios."""
    least = min(costs.min(), 1e300)
    logs = np.log(costs / least, where=costs < np.inf, out=np.zeros(costs.shape, np.float32))
    return np.round(logs * ((count - 1) / (logs.max() or 1))).astype(np.uint8)


def svg(drawn: Drawing) -> str:
    """A standalone picture in which a tile is one unit, and the walls are one bitmap."""
    height, width = drawn.sheet.walls.shape
    zoom = min(_MAX_TILE_PIXELS, _PIXELS / max(width, height))
    zoom = int(zoom) or zoom
    line, dot = max(0.25, 1.6 / zoom), max(0.35, 3.5 / zoom)
    bitmap = base64.b64encode(_saved(_bitmap(drawn.sheet))).decode()
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-.5 -.5 {width} {height}" role="img" '
        f'width="{max(1, round(zoom * width))}" height="{max(1, round(zoom * height))}" '
        f'aria-label="A {width} by {height} map">',
        f'<image x="-.5" y="-.5" width="{width}" height="{height}" '
        + ('image-rendering="optimizeSpeed" style="image-rendering:pixelated" ' * (zoom >= 1))
        + f'href="data:image/png;base64,{bitmap}"/>',
    ]
    for turns in drawn.lines:
        points = " ".join(f"{x},{y}" for x, y in turns.tolist())
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{PATH}" stroke-width="{line:.3g}" '
            'stroke-linejoin="round"/>'
        )
    for x, y, colour in drawn.marks:
        parts.append(f'<circle cx="{x}" cy="{y}" r="{dot:.3g}" fill="{colour}"/>')
    return "\n".join([*parts, "</svg>\n"])


def png(drawn: Drawing) -> bytes:
    from PIL import Image, ImageDraw

    height, width = drawn.sheet.walls.shape
    zoom = max(1, min(_MAX_TILE_PIXELS, 2 * _PIXELS // max(width, height)))
    image = _bitmap(drawn.sheet).resize((zoom * width, zoom * height), Image.Resampling.NEAREST)
    pen, line = ImageDraw.Draw(image), max(2, zoom // 4, max(image.size) // _PIXELS)
    for turns in drawn.lines:
        pen.line((zoom * turns + zoom // 2).ravel().tolist(), PATH, line, joint="curve")
    for x, y, colour in drawn.marks:
        centre = zoom * x + zoom // 2, zoom * y + zoom // 2
        pen.circle(centre, max(0.35 * zoom, 1.5 * line + 2), colour)
    return _saved(image)


def _bitmap(sheet: Sheet) -> "Image":
    """The darker the ground, the dearer."""
    from PIL import Image, ImageColor

    walls, water, costs = sheet
    colours = np.zeros(walls.shape, np.uint8)
    if costs is not None:
        colours = shades_of(np.where(walls, np.inf, costs))
    if water is not None:
        colours[water] = SHADES
    colours[walls] = SHADES + 1
    floor, dearest, *others = map(ImageColor.getrgb, (FLOOR, DEAREST, WATER, WALL))
    image = Image.fromarray(colours)
    image.putpalette(np.array([*np.linspace(floor, dearest, SHADES), *others], np.uint8).tobytes())
    return image


def _saved(image: "Image") -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()

"""A tour as a picture: the board, the knight's path from blue to orange, and its two ends."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..squares import Squares, label

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SQUARES = 1_000_000
MAX_SIDE = 10_000

_LIGHT, _DARK, _INK = "#f7f4ec", "#e2dccb", "#22252a"
_SHADES = np.array([(32, 94, 196), (148, 62, 168), (226, 106, 22)])
_BANDS = 48
_NUMBERED_SQUARES = 400
_THUMBNAIL_SQUARES = 1024
_PRINTED_SIDE = 32


def numbered(tour: Squares, rows: int, cols: int) -> NDArray[np.int32]:
    """The board with each square's place in the tour, from 1."""
    numbers = np.zeros(rows * cols, np.int32)
    numbers[tour.indexes] = np.arange(1, len(tour) + 1, dtype=np.int32)
    return numbers.reshape(rows, cols)


def text(tour: Squares, rows: int, cols: int) -> str:
    """The numbered board, or one line about a tour that is too large for that."""
    if max(rows, cols) > _PRINTED_SIDE:
        return f"a tour of the {rows}x{cols} board from {label(tour[0])} to {label(tour[-1])}"
    width = len(str(len(tour)))
    lines = numbered(tour, rows, cols).tolist()
    return "\n".join(" ".join(f"{number:>{width}}" for number in line) for line in lines)


def shade(share: float) -> str:
    """The path's colour after this share of the tour."""
    red, green, blue = (round(np.interp(share, (0, 0.5, 1), part)) for part in _SHADES.T)
    return f"#{red:02x}{green:02x}{blue:02x}"


def _bands(tour: Squares, closed: bool) -> Iterator[tuple[str, NDArray[np.int32]]]:
    """The path in stretches of one colour, as (x, y) points."""
    points = np.asarray(tour)[:, ::-1]
    points = np.vstack([points, points[:1]]) if closed else points
    stride = -(-len(points) // _BANDS)
    for first in range(0, len(points) - 1, stride):
        yield shade(first / len(points)), points[first : first + stride + 1]


def _marks(tour: Squares) -> Iterator[tuple[int, int, str, str, str]]:
    """The discs on the path, as x, y, fill, text colour and text. A large tour marks its ends."""
    small = len(tour) <= _NUMBERED_SQUARES
    for index in range(len(tour)) if small else (0, len(tour) - 1):
        row, col = tour[index]
        is_end = index in (0, len(tour) - 1)
        fill, ink = (shade(index > 0), "#ffffff") if is_end else ("#ffffff", _INK)
        yield col, row, fill, ink, str(index + 1) if small else ""


def _square_pixels(rows: int, cols: int) -> int:
    return 48 if rows * cols <= _NUMBERED_SQUARES else max(4, min(24, 2400 // max(rows, cols)))


def svg(tour: Squares, rows: int, cols: int, closed: bool) -> str:
    """A standalone SVG, in which a square is one unit and its centre has whole coordinates."""
    pixels = _square_pixels(rows, cols)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{cols * pixels}" height="{rows * pixels}" '
        f'viewBox="-.5 -.5 {cols} {rows}" role="img">',
        f"<title>A knight's tour of a {rows}x{cols} board</title>",
        f'<rect x="-.5" y="-.5" width="{cols}" height="{rows}" fill="{_LIGHT}"/>',
        # The dark squares of a row are the dashes of one thick line.
        f'<path stroke="{_DARK}" stroke-dasharray="1" d="'
        + "".join(f"M{0.5 - row % 2} {row}H{cols - 0.5}" for row in range(rows))
        + '"/>',
        f'<g fill="none" stroke-width="{max(0.06, 1 / pixels):.2f}" stroke-linejoin="round">',
    ]
    for colour, points in _bands(tour, closed):
        path = " ".join(f"{x},{y}" for x, y in points.tolist())
        parts.append(f'<polyline stroke="{colour}" points="{path}"/>')
    # Browsers round tiny fonts badly, so the marks are drawn large and scaled down.
    parts.append(
        '</g><g transform="scale(.02)" font-family="sans-serif" font-size="13" '
        'text-anchor="middle">'
    )
    for x, y, fill, ink, number in _marks(tour):
        parts.append(f'<circle cx="{x * 50}" cy="{y * 50}" r="14" fill="{fill}"/>')
        parts.append(f'<text x="{x * 50}" y="{y * 50 + 4.5}" fill="{ink}">{number}</text>')
    return "\n".join([*parts, "</g></svg>\n"])


def thumbnail(tour: Squares, rows: int, cols: int, closed: bool) -> str | None:
    """The SVG for a report or a notebook, if the board is small enough to be worth a look."""
    return svg(tour, rows, cols, closed) if rows * cols <= _THUMBNAIL_SQUARES else None


def image(tour: Squares, rows: int, cols: int, closed: bool) -> "Image":
    """The same picture in pixels."""
    from PIL import Image, ImageColor, ImageDraw, ImageFont

    smoothing = 3 if rows * cols <= 10_000 else 1  # drawn this much larger, then reduced
    side = _square_pixels(rows, cols) * smoothing
    colours = np.array([ImageColor.getrgb(_LIGHT), ImageColor.getrgb(_DARK)], np.uint8)
    board = Image.fromarray(colours[np.add.outer(np.arange(rows), np.arange(cols)) % 2])
    picture = board.resize((cols * side, rows * side), Image.Resampling.NEAREST)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(max(1, side * 0.27))
    for colour, points in _bands(tour, closed):
        path = (points * side + side // 2).ravel().tolist()
        pen.line(path, colour, max(smoothing, round(side * 0.06)))
    for x, y, fill, ink, number in _marks(tour):
        centre = ((x + 0.5) * side, (y + 0.5) * side)
        pen.circle(centre, side * 0.28, fill)
        pen.text(centre, number, ink, font, anchor="mm")
    return picture.reduce(smoothing)

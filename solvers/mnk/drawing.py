"""A position as a picture."""

from .problems.board import Cell

_CELL = 40
_COLOURS = {"x": "#2563eb", "o": "#ea580c"}
_SHAPES = {"x": '<path d="M11 11l18 18m0-18l-18 18"/>', "o": '<circle cx="20" cy="20" r="10"/>'}


def svg(cells: str, cols: int, lit: list[Cell]) -> str:
    """The board as a standalone SVG. The `lit` cells are highlighted."""
    width, height = cols * _CELL + 2, len(cells) // cols * _CELL + 2
    parts = []
    for cell, mark in enumerate(cells):
        row, col = divmod(cell, cols)
        fill = "#fef08a" if cell in lit else "#fff"
        parts.append(
            f'<g transform="translate({col * _CELL + 1} {row * _CELL + 1})">'
            f'<rect width="{_CELL}" height="{_CELL}" fill="{fill}" stroke="#94a3b8"/>'
        )
        if mark in _SHAPES:
            parts.append(f'<g stroke="{_COLOURS[mark]}" stroke-width="4">{_SHAPES[mark]}</g>')
        parts.append("</g>")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" fill="none" stroke-linecap="round">{"".join(parts)}</svg>'
    )

"""Charts as finished SVG, and several of them or of the run's pictures on one sheet."""

import html
import re
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from solverlab.solvers.io.outputs import MARK

from .document import Drawing, Picture

# Charts are drawn in these colours, and DARK_STYLE swaps them when the reader's screen is dark.
INK, SOFT_INK, GRID, PAPER = "#1f2328", "#59636e", "#e3e7eb", "#fffffe"
DARK_STYLE = (
    "@media (prefers-color-scheme:dark){"
    f'[fill="{INK}"]{{fill:#e6edf3}}[fill="{SOFT_INK}"]{{fill:#9da7b3}}'
    f'[fill="{PAPER}"]{{fill:#151b23}}[fill="{GRID}"]{{fill:#2f3742}}'
    f'[stroke="{GRID}"]{{stroke:#2f3742}}[stroke="{PAPER}"]{{stroke:#151b23}}'
    f'[stroke="{INK}"]{{stroke:#e6edf3}}}}'
)
FONT = "Helvetica, Arial, sans-serif"
SMALL_PRINT = {"color": SOFT_INK, "fontSize": 11, "fontWeight": "normal", "offset": 4}
WIDTH = 345  # fits a phone

_TEXT = {"labelColor": SOFT_INK, "titleColor": SOFT_INK, "labelFontSize": 11, "titleFontSize": 11}
_CONFIG = {
    "font": FONT,
    "aria": False,
    "background": None,
    "padding": 8,
    "view": {"stroke": None},
    "title": {
        **{"color": INK, "fontSize": 13, "anchor": "start", "offset": 10, "limit": WIDTH - 16},
        **{"subtitleColor": SOFT_INK, "subtitleFontSize": 11},
    },
    "axis": {**_TEXT, "gridColor": GRID, "domain": False, "ticks": False, "labelPadding": 6}
    | {"titleFontWeight": "normal"},
    "legend": {**_TEXT, "orient": "bottom", "offset": 8, "rowPadding": 3, "labelLimit": 150},
    "header": {**_TEXT, "labelPadding": 3},
}
_TRIAL = (
    "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
    "import pandas, vl_convert; vl_convert.vegalite_to_svg({'mark': 'point'})"
)
_TAG = re.compile(r"<[a-z][^<>]*>")
_NEEDLESS = re.compile(
    r' (class|role|aria-\w+|pointer-events|font-family|xmlns:xlink|version)="[^"]*"| opacity="1"'
)
_INVISIBLE = re.compile(r'<path( d="[^"]*")?( display="none")?/>|<path d="" [^>]*/>')


def why_no_charts() -> str | None:
    try:
        import vl_convert  # noqa: F401
    except ImportError as error:
        return f"the library that draws them, vl-convert, does not load here ({error})."
    if not _has_addresses():
        return (
            "they cannot be drawn under this limit on virtual memory. "
            "Run `solverlab report` without it to add them."
        )
    return None


def _has_addresses() -> bool:
    """The renderer reserves gigabytes of addresses that it never uses, and kills its process
    where a limit (`ulimit -v`) forbids that. So under a limit it is tried in another first."""
    if sys.platform == "win32":
        return True
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return True
    trial = subprocess.run([sys.executable, "-P", "-c", _TRIAL], capture_output=True, check=False)
    return trial.returncode == 0


def draw(title: str, spec: dict[str, Any]) -> Drawing:
    """Render a Vega-Lite chart. Reports are committed, so what only a script would use is cut."""
    import vl_convert

    svg = vl_convert.vegalite_to_svg(spec | {"config": _CONFIG}, allowed_base_urls=[])
    svg = _TAG.sub(lambda tag: re.sub(r"(\.\d)\d\d+", r"\1", _NEEDLESS.sub("", tag[0])), svg)
    label = f'<svg role="img" aria-label="{html.escape(title)}" font-family="{FONT}"'
    return Drawing(title, _INVISIBLE.sub("", svg).replace("<svg", label, 1))


def chart_sheet(drawings: Sequence[Drawing]) -> str:
    tiles = []
    for drawing in drawings:
        size = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', drawing.svg)
        assert size
        tiles.append((drawing.svg, float(size[1]), float(size[2])))
    return _sheet(tiles, columns=2 if len(tiles) == 4 else 3)


def picture_sheet(pictures: Sequence[Picture]) -> str:
    side, tiles = 180, []
    for picture in pictures:
        tile = f'<image href="{picture.address}" x="5" width="{side}" height="{side}"/>'
        for line, text in enumerate([picture.title, *picture.caption], start=1):
            style = f'fill="{INK}" font-weight="bold"' if line == 1 else f'fill="{SOFT_INK}"'
            tile += f'<text x="5" y="{side + 15 * line}" {style}>{html.escape(text[:32])}</text>'
        tiles.append((tile, side + 10.0, side + 15.0 * len(picture.caption) + 25))
    return _sheet(tiles, columns=5)


def _sheet(tiles: Sequence[tuple[str, float, float]], columns: int) -> str:
    """A standalone SVG of tiles, each given with its width and height."""
    gap = 10
    pitch = max(width for _, width, _ in tiles) + gap
    body, top = [], float(gap)
    for start in range(0, len(tiles), columns):
        row = tiles[start : start + columns]
        for column, (tile, _, _) in enumerate(row):
            body.append(f'<g transform="translate({gap + column * pitch:g},{top:g})">{tile}</g>\n')
        top += max(height for _, _, height in row) + gap
    width = gap + pitch * min(columns, len(tiles))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{top:g}" '
        f'viewBox="0 0 {width:g} {top:g}" font-family="{FONT}" font-size="11">\n{MARK}\n'
        f'<style>{DARK_STYLE}</style>\n<rect width="100%" height="100%" rx="8" fill="{PAPER}"/>\n'
        f"{''.join(body)}</svg>\n"
    )

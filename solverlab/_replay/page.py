"""The playground's player, with its styles and some recordings, as one page."""

import base64
import json
import posixpath
import re
from pathlib import Path
from typing import Any

_STATIC = Path(__file__).parent.parent / "_play" / "static"
_START = "replay/file.js"
_IMPORT = re.compile(r'(?<= from ")\.[^"]+')

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'">
<title>Solverlab replay</title>
<style>{styles}</style>
<header>
  <div><h1 id="title">Solverlab replay</h1><p class="note" id="description"></p></div>
</header>
<noscript>The replay needs JavaScript.</noscript>
<main class="card replay" id="replay"></main>
<script type="application/json" id="recordings">{recordings}</script>
<script type="importmap">{imports}</script>
<script type="module">import "{start}";</script>
</html>
"""


def page(stages: list[dict[str, Any]]) -> str:
    return _PAGE.format(
        styles="".join(_read(name) for name in ("base.css", "replay/player.css")),
        recordings=json.dumps(stages, separators=(",", ":")).replace("<", "\\u003c"),
        imports=json.dumps({"imports": _modules()}),
        start=_START,
    )


def _modules() -> dict[str, str]:
    """Every module that the page needs as a data URL, by the name under which others import it."""
    names, urls = [_START], {}
    for name in names:
        source = _read(name)
        for relative in _IMPORT.findall(source):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            source = source.replace(f'"{relative}"', f'"{imported}"')
            names += [imported] * (imported not in names)
        urls[name] = "data:text/javascript;base64," + base64.b64encode(source.encode()).decode()
    return urls


def _read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")

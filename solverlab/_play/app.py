"""The routes: the page's files, and the private JSON routes behind them."""

import json
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from solverlab._play import knight, limits, maze, maze_files, mnk, replay
from solverlab._play.forms import Form, Reply, read_form
from solverlab._play.guard import Guard
from solverlab._play.jobs import Job, Jobs
from solverlab._play.warmup import Warmup
from solverlab._play.workers import TASKS, Workers
from solverlab._replay.boards import PAIRS
from solverlab.solvers.errors import InputError
from solverlab.solvers.registry import solvers_for

_ACTIONS: dict[str, Callable[[Form, Job], Reply | bytes]] = {
    "knight/finish": knight.finish,
    "knight/obstacles": knight.obstacles,
    "knight/race": knight.race,
    "game/move": mnk.move,
    "game/opening": mnk.opening,
    "game/values": mnk.values,
    "game/race": mnk.race,
    "maze/make": maze.make,
    "maze/race": maze.race,
    "maze/open": maze_files.open_file,
    "maze/download": maze_files.download,
    "maze/rules": maze_files.broken_rules,
    "replay": replay.replay,
}
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def create_app(jobs: Jobs, warmup: Warmup) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.add_middleware(Guard)
    files, known = _own_files(), _catalogue(jobs.workers)

    @app.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> Response:
        return _json({"error": str(error)}, 400)

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code)

    @app.get("/api/catalogue")
    async def catalogue() -> Response:
        return _json(known)

    @app.get("/api/warmup")
    async def progress() -> Response:
        return _json(warmup.progress())

    @app.post("/api/{name:path}")
    async def act(name: str, request: Request) -> Response:
        if name not in _ACTIONS:
            raise HTTPException(404, "the playground has no such route")
        form = read_form(await _body(request))
        reply = await jobs.run(lambda job: _ACTIONS[name](form, job), request.is_disconnected)
        if isinstance(reply, bytes):
            return Response(reply, media_type="application/octet-stream")
        return _json(reply)

    @app.api_route("/{name:path}", methods=["GET", "HEAD"])
    async def file(name: str) -> Response:
        if (name := name or "index.html") not in files:
            raise HTTPException(404, "the playground has no such page; it starts at /")
        return Response(files[name], media_type=_MEDIA_TYPES[Path(name).suffix])

    return app


def _own_files() -> dict[str, bytes]:
    """Read once, so that no path in a request ever reaches the disk."""
    folder = Path(__file__).with_name("static")
    paths = (path for path in folder.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _catalogue(workers: Workers) -> Reply:
    solvers: dict[str, Reply] = {task: dict(solvers_for(task)) for task in (*TASKS, "match")}
    for task, theirs in workers.solvers.items():
        solvers[task] |= theirs
    return {
        "solvers": {
            task: {
                name: {"description": found.description, "unit": found.unit}
                for name, found in named.items()
            }
            for task, named in solvers.items()
        },
        "plugins": {task: list(theirs) for task, theirs in workers.solvers.items()},
        "pairs": {task: [*workers.solvers[task], *PAIRS[task]][:2] for task in TASKS},
        "limits": {
            "knightSide": limits.MAX_KNIGHT_SIDE,
            "gameSide": limits.MAX_GAME_SIDE,
            "mazeSide": limits.MAX_MAZE_SIDE,
            "fileBytes": limits.MAX_FILE_BYTES,
            "raceSeeds": limits.RACE_SEEDS,
        },
    }


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.MAX_BODY_BYTES:
                most = limits.MAX_BODY_BYTES // 2**20
                raise HTTPException(413, f"the request is larger than the limit of {most} MiB")
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut short") from None
    return bytes(body)


def _json(value: Reply, status: int = 200) -> Response:
    """In ASCII, since a user's text may hold half a surrogate pair, which UTF-8 cannot."""
    return Response(json.dumps(value), status, media_type="application/json")

"""Keeping other sites out.

Any page in the user's browser can send requests to loopback. A foreign Origin gives such a page
away, and a foreign Host gives away one that has pointed its own name at 127.0.0.1.
"""

import re

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from solverlab.solvers.errors import shown

# Any port, so that the playground works through a forwarded one.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", []), *_HEADERS]
            await send(message)

        refusal = _refusal(Headers(scope=scope))
        answer = JSONResponse({"error": refusal}, 403) if refusal else self.app
        await answer(scope, receive, send_with_headers)


def _refusal(headers: Headers) -> str | None:
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    if not _OWN_HOST.fullmatch(host):
        return f"the playground answers as 127.0.0.1 or localhost, not as the host {shown(host)}"
    if origin is not None and origin.lower() != f"http://{host}":
        return f"the playground answers only its own page, not the origin {shown(origin)}"
    return None

"""The `play` command."""

from typing import Annotated

from cyclopts import Parameter

from solverlab._cli import output
from solverlab._cli.solving import Plugins
from solverlab.solvers.io import parse

_DEFAULT_PORT = "8642"


def play(
    *,
    port: Annotated[
        str, Parameter(help="On 127.0.0.1; 0 picks a free one.", allow_leading_hyphen=True)
    ] = _DEFAULT_PORT,
    no_browser: Annotated[bool, Parameter(help="Print the address, and open nothing.")] = False,
    plugin: Plugins = None,
) -> int:
    """Play the three puzzles in a browser, and race and replay the solvers. Ctrl-C stops it.

    Example: `solverlab play --port 9000`
    """
    from solverlab._play.listening import listen
    from solverlab.bench import plugins

    found = plugins.search(plugin or [])
    for skipped in found.skipped:
        output.note(f"{skipped.submission}: {skipped.why}")
    with listen(parse.integer("the port", port, 0, 65535)) as listener:
        from solverlab._play.server import serve  # slow, so a busy port is reported first

        serve(listener, not no_browser, found.plugins)
    return 0


COMMANDS = {"play": play}

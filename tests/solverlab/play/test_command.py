import re
import signal
import socket
import sys

import pytest

from tests.solverlab.play.serving import client_for, playground, wait_until
from tests.support import cli, python


def test_help_imports_nothing_heavy():
    ran = python(
        "import sys; from solverlab._cli.app import run; run(['play', '--help']);"
        "sys.exit(len({'numba', 'pandas', 'fastapi'} & set(sys.modules)))"
    )
    assert ran.status == 0
    assert "--no-browser" in ran.out


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert cli("play", "--port", port).refused(f"port {port}", "already in use", "--port 0")


@pytest.mark.parametrize("port", ["-1", "65536", "http"])
def test_a_bad_port_is_refused(port):
    assert cli("play", "--port", port).refused("the port must be")


def test_a_cold_start_opens_the_page_shows_its_warm_up_and_stops_on_ctrl_c(tmp_path):
    opened, script = tmp_path / "opened", tmp_path / "browser.py"
    script.write_text(f"import sys, pathlib; pathlib.Path({str(opened)!r}).write_text(sys.argv[1])")
    variables = {"BROWSER": f"'{sys.executable}' '{script}' %s", "SOLVERLAB_CACHE": str(tmp_path)}
    with playground(tmp_path, **variables) as (process, address), client_for(address) as client:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+", address)
        progress = client.get("/api/warmup").json()
        assert not progress["ready"]
        assert progress["doing"]
        assert "Solverlab" in client.get("/").text
        wait_until(lambda: opened.exists() and opened.read_text() == address, seconds=60)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
        assert process.returncode == 0

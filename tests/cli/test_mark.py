import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import induction
from induction.jobs.mark import marking_page
from induction.store.workspace import Site


def test_it_prints_its_address_serves_on_loopback_and_stops_on_ctrl_c(workspace):
    command = [sys.executable, "-m", "induction", "mark", "bookshop", "--field", "price", "--no-browser"]
    environment = {**os.environ, "PYTHONPATH": str(Path(induction.__file__).parents[1])}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:") and address.endswith("#page=0003.html&field=price")
            assert "<title>induction mark</title>" in httpx.get(address, trust_env=False).text
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "corpora/nowhere: no such folder"),
        (["bookshop", "-"], "cannot come from a pipe"),
        (["bookshop", "--field", "colour"], "name one of: title, author"),
        (["bookshop", "--page", "9999.html"], "9999.html: not among the site's readable pages"),
    ],
)
def test_a_mistake_gets_a_message(run, arguments, message):
    assert message in run("mark", *arguments, "--no-browser", status=1).stderr


def test_a_port_that_is_taken_gets_a_message(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "Choose another --port" in run("mark", "forum", "--port", port, status=1).stderr


def test_a_site_is_open_for_marking_once_at_a_time(run):
    with marking_page(Site("forum")):
        assert "open already" in run("mark", "forum", status=1).stderr

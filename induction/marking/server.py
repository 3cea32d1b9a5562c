"""Serving the marking page on loopback."""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.serving import WSGIRequestHandler, make_server

from induction.errors import InductionError
from induction.marking.app import create_app
from induction.marking.editor import Editor
from induction.marking.guard import HOST
from induction.sources.assets import Assets


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Every path holds the token, so none is logged."""


@contextmanager
def serving(editor: Editor, assets: Assets, port: int = 0) -> Iterator[str]:
    """Serve in the background, and give the page's address. Port 0 is any free one."""
    token = secrets.token_urlsafe(24)
    app = create_app(editor, assets, token)
    with _listen(port) as listener:
        server = make_server(
            HOST, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield f"http://{HOST}:{server.server_address[1]}/{token}/"
    finally:
        server.shutdown()


def _listen(port: int) -> socket.socket:
    """Left to bind a port that is taken, Werkzeug would end the process."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InductionError(
            f"{HOST}:{port}: cannot listen: {error.strerror}. Choose another --port, or leave it out."
        ) from error

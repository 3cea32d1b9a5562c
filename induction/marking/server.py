"""The marking page's server: static files and a JSON interface to one editor, on loopback only.

Every path starts with a random token, which keeps out other sites and other users of the machine. It is not
a cookie, since cookies go to every port of a host.
"""

import hmac
import io
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any, TypeVar

import msgspec
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from induction.errors import InductionError
from induction.marking.clicks import clicked_values
from induction.marking.editor import Editor
from induction.marking.edits import Edit, Write
from induction.marking.pages import MarkablePage
from induction.marking.replica import doctype, replica
from induction.marking.view import RuleTrial, View, try_rule, view
from induction.output.export import stylesheet
from induction.output.xml import write_xml
from induction.sources.assets import Asset, Assets
from induction.wrapper.executor import Extractor

T = TypeVar("T")

HOST = "127.0.0.1"
# The largest request is a marked article, of some tens of kilobytes.
MAX_REQUEST_BYTES = 2**20

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
# `allow-same-origin` lets the marking page reach into the frame. With no `allow-scripts`, nothing runs.
_ARCHIVE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin"
    )
}
_MISSING_IMAGE = Asset(
    b'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16">'
    b'<rect width="100%" height="100%" fill="#8883"/></svg>',
    "image/svg+xml",
)


class _Change(msgspec.Struct):
    edits: list[Edit]
    amends: int | None = None
    """The revision whose step the edits replace."""
    otherwise: list[Edit] = []
    """What to do instead if another tab has made a step since."""


class _Step(msgspec.Struct):
    revision: int


class _TypedRule(msgspec.Struct):
    path: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    rule: dict[str, Any]


class _Confirmation(msgspec.Struct):
    seal: str


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Every path holds the token, so none is logged."""


@contextmanager
def serving(editor: Editor, assets: Assets, port: int = 0) -> Iterator[str]:
    """Serve in the background, and give the page's address. Port 0 is any free one."""
    token = secrets.token_urlsafe(24)
    app = create_app(editor, assets, token)
    try:
        # Left to bind a port that is taken, Werkzeug would end the process.
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise InductionError(
            f"{HOST}:{port}: cannot listen: {error.strerror}. Choose another --port, or leave it out."
        ) from error
    with listener:
        server = make_server(
            HOST, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield f"http://{HOST}:{server.server_address[1]}/{token}/"
    finally:
        server.shutdown()


def create_app(editor: Editor, assets: Assets, token: str) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.before_request(partial(_refuse_strangers, token))
    app.after_request(_add_headers)
    app.register_error_handler(InductionError, lambda error: _refusal(str(error), 422))
    app.register_error_handler(msgspec.DecodeError, lambda error: _refusal(str(error), 400))
    app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
    app.add_url_rule(f"/{token}/", "index", lambda: app.send_static_file("index.html"))
    app.add_url_rule(f"/{token}/archive/<int:number>/", "frame", partial(_frame, editor))
    app.add_url_rule(f"/{token}/archive/<int:number>/asset", "asset", partial(_asset, editor, assets))

    # The editor answers one request at a time. Images, above, need not wait for it.
    lock = threading.Lock()

    def api(method: str, path: str, answer: Callable[..., object]) -> None:
        """`answer` is given the editor, then the page if the path has one, then the path's other parts."""

        def respond(number: int | None = None, **parts: object) -> Response:
            with lock:
                page = () if number is None else (editor.page(number),)
                body = msgspec.json.encode(answer(editor, *page, **parts))
            return Response(body, mimetype="application/json")

        app.add_url_rule(f"/{token}/api/{path}", path, respond, methods=[method])

    api("GET", "site", _site)
    api("GET", "pages/<int:number>/view", view)
    api("GET", "pages/<int:number>/nodes", partial(_nodes, assets))
    api("GET", "pages/<int:number>/nodes/<int:node>", lambda _, page, node: clicked_values(page, node))
    api("GET", "pages/<int:number>/output/<any(json, xml, xslt):form>", _output)
    api("POST", "pages/<int:number>/trial", _trial)
    api("POST", "pages/<int:number>/edit", _edit)
    api("POST", "pages/<int:number>/<any(undo, redo):step>", _undo_or_redo)
    api("POST", "pages/<int:number>/save", _save)
    api("POST", "review", Editor.review)
    return app


def _refuse_strangers(token: str) -> None:
    port = request.environ["SERVER_PORT"]
    if request.headers.get("Host") not in (f"{HOST}:{port}", f"localhost:{port}"):
        abort(403, "The Host header does not name this server.")
    if not hmac.compare_digest(request.path.split("/")[1].encode(), token.encode()):
        abort(403, "The address lacks the token. Open the address that `induction mark` printed.")
    origin = request.headers.get("Origin")
    # Browsers leave Origin out when a page reads from its own server, and never when it posts.
    is_own_read = origin is None and request.method in ("GET", "HEAD")
    if not is_own_read and origin != f"http://{request.host}":
        abort(403, "The request does not come from the marking page.")


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _frame(editor: Editor, number: int) -> Response:
    """The empty document that the browser builds a page in."""
    return Response(f"{doctype(editor.page(number).document.page)}<html></html>", headers=_ARCHIVE_HEADERS)


def _asset(editor: Editor, assets: Assets, number: int) -> Response:
    found = assets.get(editor.page(number).document.page, request.args["link"])
    if found is None and "placeholder" not in request.args:
        return Response(status=204)
    found = found or _MISSING_IMAGE
    return Response(found.body, headers=_ARCHIVE_HEADERS, content_type=found.content_type)


def _site(editor: Editor) -> dict[str, object]:
    return {
        "name": editor.saver.site.name,
        "examples": str(editor.saver.path),
        "command": editor.saver.command,
        "pages": [{"name": page.name, "template": page.template} for page in editor.pages],
        "notes": editor.notes,
    }


def _nodes(assets: Assets, editor: Editor, page: MarkablePage) -> object:
    return replica(page, editor.layout.analyses[page.template], assets)


def _output(editor: Editor, page: MarkablePage, form: str) -> str:
    """The text of a results tab: the page's row, or the wrapper as XSLT."""
    if form == "xslt":
        return stylesheet(editor.wrapper)
    row = Extractor(editor.wrapper).extract(page.document)
    if form == "json":
        return msgspec.json.format(msgspec.json.encode(row)).decode()
    stream = io.BytesIO()
    write_xml([row], stream)
    return stream.getvalue().decode()


def _trial(editor: Editor, page: MarkablePage) -> RuleTrial:
    typed = _body(_TypedRule)
    return try_rule(editor, page, typed.path, typed.rule)


def _edit(editor: Editor, page: MarkablePage) -> View:
    change = _body(_Change)
    for edit in change.edits:
        if isinstance(edit, Write):
            _check_rules(editor, page, edit)
    if change.amends in (None, editor.history.revision):
        editor.edit(page, change.edits, amend=change.amends is not None)
    else:
        editor.edit(page, change.otherwise)
    return view(editor, page)


def _check_rules(editor: Editor, page: MarkablePage, written: Write) -> None:
    """Some faults in XPath show only when it meets a page."""
    for rule in written.rules:
        error = try_rule(editor, page, written.path, msgspec.to_builtins(rule)).error
        if error:
            raise InductionError(f"{error}. Correct the rule.")


def _undo_or_redo(editor: Editor, page: MarkablePage, step: str) -> View:
    if _body(_Step).revision != editor.history.revision:
        raise InductionError("The marks were changed in another tab. Look at them, and then try again.")
    editor.step(-1 if step == "undo" else 1)
    return view(editor, page)


def _save(editor: Editor, page: MarkablePage) -> View:
    editor.save(_body(_Confirmation).seal)
    return view(editor, page)


def _body(model: type[T]) -> T:
    return msgspec.json.decode(request.get_data(), type=model)


def _refusal(message: str, status: int) -> Response:
    return Response(message, status, mimetype="text/plain")

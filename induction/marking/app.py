"""The marking page's web application: static files, and a JSON interface to one editor."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

import msgspec
from flask import Blueprint, Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from induction.errors import InductionError
from induction.marking.editor import Editor
from induction.marking.edits import Edit, Write
from induction.marking.guard import ARCHIVE_POLICY, guard
from induction.marking.outputs import OUTPUTS
from induction.marking.readings import readings
from induction.marking.replica import doctype, replica
from induction.marking.trial import require_sound, try_rule
from induction.marking.view import view
from induction.sources.assets import Asset, Assets

T = TypeVar("T")

# The largest request is a marked article, of some tens of kilobytes.
MAX_REQUEST_BYTES = 2**20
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


def create_app(editor: Editor, assets: Assets, token: str) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    guard(app, token)
    app.add_url_rule(f"/{token}/", "index", lambda: app.send_static_file("index.html"))
    app.register_blueprint(_archive(editor, assets), url_prefix=f"/{token}/archive/<int:number>")
    app.register_blueprint(_questions(editor, assets), url_prefix=f"/{token}/api")
    app.register_blueprint(_changes(editor), url_prefix=f"/{token}/api")
    _take_turns(app, ("questions.", "changes."))
    app.register_error_handler(InductionError, lambda error: _refusal(str(error), 422))
    app.register_error_handler(msgspec.DecodeError, lambda error: _refusal(str(error), 400))
    app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
    return app


def _archive(editor: Editor, assets: Assets) -> Blueprint:
    """The empty frame that a page is built in, and the page's images and fonts."""
    routes = Blueprint("archive", __name__)
    policy = {"Content-Security-Policy": ARCHIVE_POLICY}

    @routes.get("/")
    def frame(number: int) -> Response:
        return Response(f"{doctype(editor.page(number).document.page)}<html></html>", headers=policy)

    @routes.get("/asset")
    def asset(number: int) -> Response:
        found = assets.get(editor.page(number).document.page, request.args["link"])
        if found is None and "placeholder" not in request.args:
            return Response(status=204)
        found = found or _MISSING_IMAGE
        return Response(found.body, headers=policy, content_type=found.content_type)

    return routes


def _questions(editor: Editor, assets: Assets) -> Blueprint:
    routes = Blueprint("questions", __name__)

    @routes.get("/site")
    def site() -> Response:
        saver = editor.saver
        pages = [{"name": page.name, "template": page.template} for page in editor.pages]
        about = {"name": saver.site.name, "examples": str(saver.path), "command": saver.command}
        return _json({**about, "pages": pages, "notes": editor.notes})

    @routes.get("/pages/<int:number>/view")
    def show(number: int) -> Response:
        return _json(view(editor, editor.page(number)))

    @routes.get("/pages/<int:number>/nodes")
    def nodes(number: int) -> Response:
        page = editor.page(number)
        return _json(replica(page, editor.layout.analyses[page.template], assets))

    @routes.get("/pages/<int:number>/nodes/<int:node>")
    def read_node(number: int, node: int) -> Response:
        page = editor.page(number)
        return _json(readings(page, node))

    @routes.get("/pages/<int:number>/output/<form>")
    def output(number: int, form: str) -> Response:
        write = OUTPUTS.get(form) or abort(404)
        return _json(write(editor.wrapper, editor.page(number).document))

    @routes.post("/pages/<int:number>/trial")
    def trial(number: int) -> Response:
        typed = _body(_TypedRule)
        return _json(try_rule(editor, editor.page(number), typed.path, typed.rule))

    @routes.post("/review")
    def review() -> Response:
        return _json(editor.review())

    return routes


def _changes(editor: Editor) -> Blueprint:
    """Each answers with the view of the page on which it was made."""
    routes = Blueprint("changes", __name__)

    @routes.post("/pages/<int:number>/edit")
    def edit(number: int) -> Response:
        page, change = editor.page(number), _body(_Change)
        for written in (own for own in change.edits if isinstance(own, Write)):
            for rule in written.rules:
                require_sound(editor, page, written.path, rule)
        is_overtaken = change.amends not in (None, editor.history.revision)
        edits = change.otherwise if is_overtaken else change.edits
        editor.edit(page, edits, amend=change.amends is not None and not is_overtaken)
        return _json(view(editor, page))

    @routes.post("/pages/<int:number>/<any(undo, redo):step>")
    def travel(number: int, step: str) -> Response:
        page = editor.page(number)
        if _body(_Step).revision != editor.history.revision:
            raise InductionError("The marks were changed in another tab. Look at them, and then try again.")
        editor.step(-1 if step == "undo" else 1)
        return _json(view(editor, page))

    @routes.post("/pages/<int:number>/save")
    def save(number: int) -> Response:
        page = editor.page(number)
        editor.save(_body(_Confirmation).seal)
        return _json(view(editor, page))

    return routes


def _take_turns(app: Flask, endpoints: tuple[str, ...]) -> None:
    """Run the views whose names start so one at a time. Images need not wait for the learner."""
    lock = threading.Lock()

    @contextmanager
    def turn() -> Iterator[None]:
        with lock:
            yield

    for name, function in app.view_functions.items():
        if name.startswith(endpoints):
            app.view_functions[name] = turn()(function)


def _body(model: type[T]) -> T:
    return msgspec.json.decode(request.get_data(), type=model)


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _refusal(message: str, status: int) -> Response:
    return Response(message, status, mimetype="text/plain")

"""Keeping other sites and other users of the machine out, and archived pages in."""

import hmac

from flask import Flask, Response, abort, request

HOST = "127.0.0.1"

_OWN_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# `allow-same-origin` lets the marking page reach into the frame. With no `allow-scripts`, nothing runs.
ARCHIVE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin"
)
_HEADERS = {
    "Content-Security-Policy": _OWN_POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def guard(app: Flask, token: str) -> None:
    """The token opens every path. It is not a cookie, since cookies go to every port of a host."""

    @app.before_request
    def refuse_strangers() -> None:
        port = request.environ["SERVER_PORT"]
        if request.headers.get("Host") not in (f"{HOST}:{port}", f"localhost:{port}"):
            abort(403, "The Host header does not name this server.")
        if not hmac.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            abort(403, "The address lacks the token. Open the address that `induction mark` printed.")
        # Browsers leave Origin out when a page reads from its own server, and never when it posts.
        allowed = [f"http://{request.host}", *([None] if request.method in ("GET", "HEAD") else [])]
        if request.headers.get("Origin") not in allowed:
            abort(403, "The request does not come from the marking page.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

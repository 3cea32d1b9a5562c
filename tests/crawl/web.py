"""A scripted web site on loopback, and ways to crawl it and read what was kept."""

import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from warcio import ArchiveIterator

from induction.crawl.plan import Plan
from induction.jobs.crawl import crawl


@dataclass
class Reply:
    body: object = ""
    """Text, bytes, or an iterable of bytes that is sent as it comes."""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: object
    time: float
    status: int = 0


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def in_turn(*replies):
    """A route that gives each reply once, and the last for ever."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def page(title, *links, text="", head=""):
    """Each link is an address, or an address and its anchor."""
    pairs = [(link, "more") if isinstance(link, str) else link for link in links]
    items = "".join(f'<li><a href="{href}">{anchor}</a></li>' for href, anchor in pairs)
    return (
        f'<html><head><meta charset="utf-8"><title>{title}</title>{head}</head>'
        f"<body><article><h1>{title}</h1><p>{text}</p></article><ul>{items}</ul></body></html>"
    )


def name_of(number):
    """A different word for each number: pages that differ only in digits look like a calendar's."""
    return "".join(
        "bdfgklmnpr"[int(digit)] + "aeiou"[place % 5] for place, digit in enumerate(f"{number:03}")
    )


def tree(request):
    """A route for an endless site in which page N links to pages 2N and 2N+1."""
    number = request.path.strip("/")
    if not number.isdigit():
        return None
    return page(name_of(int(number)), f"/{2 * int(number)}", f"/{2 * int(number) + 1}")


class Web:
    """`routes` maps a path to HTML, a Reply, or a function of the request; "*" takes all other paths."""

    def __init__(self, routes=()):
        self.routes = dict(routes)
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.web = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/"):
        return f"http://{self.host}{path}"

    @property
    def paths(self):
        """What was asked for, less robots.txt and the sitemap."""
        return [r.path for r in self.requests if r.path not in ("/robots.txt", "/sitemap.xml")]

    def reply_to(self, request):
        route = self.routes.get(request.path, self.routes.get("*"))
        reply = route(request) if callable(route) else route
        if isinstance(reply, str):
            etag = f'"{zlib.crc32(reply.encode())}"'
            is_current = request.headers["If-None-Match"] == etag
            return Reply(status=304) if is_current else Reply(reply, headers={"ETag": etag})
        return reply or Reply(status=404)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        request = Request(self.path, self.headers, time.time())
        self.server.web.requests.append(request)
        reply = self.server.web.reply_to(request)
        request.status = reply.status
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in {"Content-Type": "text/html", **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines([body] if isinstance(body, bytes) else body)

    def log_message(self, *_):
        pass


def crawl_site(site, *seeds, fetcher=None, **options):
    """The summary of a crawl with no delay."""
    return crawl(site, Plan(seeds=seeds, **{"delay": 0, **options}), fetcher=fetcher).summary


def problems(summary):
    return {problem.kind: problem.count for problem in summary.problems}


def captures(folder):
    """The address and body of each record in the folder's WARC files, whose digests must hold."""
    found = []
    for path in sorted(folder.glob("*.warc.gz")):
        with path.open("rb") as stream:
            for record in ArchiveIterator(stream, check_digests="raise"):
                body = record.content_stream().read()
                if record.rec_type == "response":
                    found.append((record.rec_headers["WARC-Target-URI"], body))
    return found


def kept_paths(site):
    return sorted(urlsplit(url)._replace(scheme="", netloc="").geturl() for url, _ in captures(site.corpus))

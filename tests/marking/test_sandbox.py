"""Archived pages in real Chromium: they run nothing and request nothing."""

import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

ACTIVE_PAGE = """<!doctype html><html><head>
<meta http-equiv="refresh" content="0; url={away}/refresh">
<link rel="stylesheet" href="{away}/remote.css"><link rel="stylesheet" href="css/own.css">
<link rel="preconnect" href="{away}"><link rel="prefetch" href="{away}/prefetch">
<link rel="icon" href="{away}/icon">
<style>@import "{away}/import.css"; h1 {{ background: url({away}/background.png) }}
p {{ background: image-set("{away}/set.png" 1x) }} li {{ background: \\75rl({away}/escaped.png) }}
@font-face {{ font-family: far; src: url({away}/font.woff) }} body {{ font-family: far }}</style>
<script src="{away}/script.js"></script>
<script>top.ran = true; fetch("{away}/fetch"); top.location = "{away}/redirect"</script>
</head><body onload="top.ran = true" background="{away}/body.png">
<h1 onclick="top.ran = true" onmouseover="top.ran = true">
Tool {n} &lt;img src=x onerror="top.ran = true"&gt;</h1>
<a id="away" href="{away}/link" ping="{away}/ping" target="_top">Away</a>
<a id="code" href="javascript:top.ran = true">Code</a>
<form action="{away}/form"><button id="send" formaction="{away}/button">Send</button></form>
<img id="own" src="own.svg"><img src="{away}/image.png" srcset="{away}/srcset.png 2x"
onerror="top.ran = true">
<p>The text about tool number {n} goes on for a while, as the text of a page does.</p>
<ul><li>Item {n}</li></ul>
<input type="image" src="{away}/input.png"><video poster="{away}/poster.png" src="{away}/video.mp4">
</video>
<iframe src="{away}/frame" srcdoc="<script>top.ran = true</script>"></iframe>
<object data="{away}/object"></object>
<svg onload="top.ran = true"><image href="{away}/svg.png"/><script>top.ran = true</script></svg>
</body></html>"""


@pytest.fixture
def listener():
    """A port on loopback. A connection to it waits in its queue, where the test finds it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def was_contacted(listener):
    try:
        listener.accept()[0].close()
    except BlockingIOError:
        return False
    return True


def test_a_page_with_scripts_and_remote_images_runs_nothing_and_requests_nothing(visit, listener):
    away = f"http://127.0.0.1:{listener.getsockname()[1]}"
    folder = Path("corpora/active")
    (folder / "css").mkdir(parents=True)
    (folder / "css/own.css").write_text("h1 { color: rgb(1, 2, 3) } ul { background: url(../own.svg) }")
    (folder / "own.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="37" height="20">'
        f'<image href="{away}/inner.png"/></svg>'
    )
    for n in range(4):
        (folder / f"{n}.html").write_text(ACTIVE_PAGE.format(away=away, n=n))

    user = visit("active")
    address = user.tab.url
    for selector in ("#away", "#code", "#send"):
        user.pick(selector)
    user.teach("heading", "h1")
    user.tab.wait_for_load_state("networkidle")

    expect(user.page.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    expect(user.page.locator("#own")).to_have_js_property("naturalWidth", 37)
    expect(user.cell("1.html", "heading")).to_have_text('Tool 1 <img src=x onerror="top.ran = true">')
    assert user.tab.evaluate("window.ran") is None
    assert (user.tab.url, len(user.tab.context.pages), len(user.tab.frames)) == (address, 1, 2)
    assert not was_contacted(listener)

    # The same page outside the sandbox does both, so the checks above can fail.
    user.tab.goto("about:blank")
    user.tab.set_content(f'<script>top.ran = true</script><img src="{away}/image.png">', wait_until="commit")
    user.tab.wait_for_function("window.ran")
    listener.settimeout(30)
    assert was_contacted(listener)


def test_a_request_without_the_token_is_refused(visit):
    tab = visit("bookshop").tab
    server = "/".join(tab.url.split("/")[:3])
    for path in ("/", "/api/site", "/guess/api/site", "/static/index.html", "/archive/0/"):
        response = tab.goto(server + path)
        assert (response.status, "lacks the token" in response.text()) == (403, True)

"""Small pages, each built from the parts that a test needs."""

from induction.page.parse import parse_html

HEADLINE = "The sea wall is to be mended"
MENU = (
    "<div>"
    + "".join(f'<div><a href="/{name}">{name}</a></div>' for name in ("Home", "Sport", "Tides", "Contact"))
    + "</div>"
)
FOOTER = (
    "<footer><p>Everything on this site belongs to the harbour board, and may not be copied.</p></footer>"
)


def prose(topic, count=4):
    return [
        f"The board spoke of {topic} for the {number}th time on Tuesday, and agreed that the work, "
        "which has waited since the storms, should start before the winter."
        for number in range(4, 4 + count)
    ]


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def links(count=5, tag="li"):
    return "".join(
        f'<{tag}><a href="/{n}">Another story about the quay, number {n}</a></{tag}>' for n in range(count)
    )


def html(main, head=""):
    return f"<!DOCTYPE html><title>{HEADLINE} | Harbour News</title>{head}<body>{MENU}{main}{FOOTER}</body>"


def page(main, head=""):
    return parse_html(html(main, head))


def article(body, after="", head=""):
    return page(f"<div><h1>{HEADLINE}</h1><div>{body}</div></div>{after}", head)


def lines(content):
    return content.text.split("\n")


def results(count=8):
    hits = "".join(
        f'<li><h3><a href="/{n}">Story number {n} about the quay</a></h3><p>{prose("quays", 9)[n]}</p></li>'
        for n in range(count)
    )
    return page(f"<h1>Search</h1><ul>{hits}</ul>")

"""Small lists in common layouts, with the right values for each."""

import random

from induction.page.parse import parse_html
from tests.learn.records.boards import MEMBERS, sentence

URL = "https://shop.example/list/"


def items(seed, count=8):
    rng = random.Random(seed)
    return [
        {
            "title": sentence(rng, 4)[:-1],
            "price": f"${rng.randint(3, 90)}.{rng.randint(10, 99)}",
            "maker": rng.choice(MEMBERS),
            "year": str(rng.randint(1950, 2020)),
            "about": sentence(rng, 14),
            "id": seed * 100 + number,
        }
        for number in range(count)
    ]


def page(body):
    menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in ("Home", "Sale", "Help", "Basket"))
    return parse_html(f'<ul class="menu">{menu}</ul><div id="main"><h1>Results</h1>{body}</div>', URL)


def listing(row, things, around="{}"):
    return page(around.format("".join(row.format(**thing) for thing in things)))


CARD = (
    '<div class="card"><img src="/i/{id}.jpg"><h3><a href="{id}.html">{title}</a></h3>'
    '<span class="brand">{maker}</span><span class="price">{price}</span>'
    "<button>Add to basket</button></div>"
)
TABLE = (
    "<table><thead><tr><th>Name</th><th>Maker</th><th>Year</th><th>Price</th></tr></thead>"
    "<tbody>{}</tbody></table>"
)
ROW = "<tr><td>{title}</td><td>{maker}</td><td>{year}</td><td>{price}</td></tr>"
LAYOUTS = {
    "cards": (CARD, "{}", {"title": "title", "brand": "maker", "price": "price"}),
    "table": (ROW, TABLE, {"name": "title", "maker": "maker", "year": "year", "price": "price"}),
    "table with no headings": (
        ROW,
        "<table>{}</table>",
        {"value": "title", "value_2": "maker", "year": "year", "price": "price"},
    ),
    "two rows and a spacer": (
        '<tr class="thing"><td><a href="/{id}">{title}</a></td></tr><tr><td class="sub">'
        '<span class="price">{price}</span> by <a class="author" href="/u">{maker}</a></td></tr>'
        '<tr class="spacer"></tr>',
        "<table>{}</table>",
        {"title": "title", "price": "price", "author": "maker"},
    ),
    "definition list": (
        '<dt><a href="/{id}">{title}</a></dt><dd class="summary">{about}</dd>',
        "<dl>{}</dl>",
        {"title": "title", "summary": "about"},
    ),
    "captions between breaks": (
        '<p><a href="/{id}">{title}</a><br><b>Made by:</b> {maker}<br>'
        "<b>Baujahr:</b> {year}<br>Cost: {price}</p>",
        "{}",
        {"title": "title", "made_by": "maker", "baujahr": "year", "cost": "price"},
    ),
    "teasers with a byline": (
        '<article><h2><a href="/{id}">{title}</a></h2><span class="author">{maker}</span>'
        '<time>3 May {year}</time><div class="excerpt"><p>{about}</p></div></article>',
        "{}",
        {"title": "title", "author": "maker", "excerpt": "about"},
    ),
    "rows of boxes": (
        '<div><div class="maker">{maker}</div><div class="year">{year}</div>'
        '<div class="price">{price}</div></div>',
        "<div>{}</div>",
        {"maker": "maker", "year": "year", "price": "price"},
    ),
    "reviews": (
        '<div class="review"><a class="author" href="/users/{id}">{maker}</a> <time>3 May {year}</time>'
        '<h3>{title}</h3><div class="words">{about}</div></div>',
        "<section>{}</section>",
        {"title": "title", "author": "maker"},
    ),
    "stories with a score": (
        '<li><a class="story" href="/s/{id}">{title}</a><div><span class="score">{id}</span> by '
        '<a class="author" href="/user/{id}">{maker}</a> <i>3 May {year}</i></div></li>',
        "<ol>{}</ol>",
        {"title": "title", "author": "maker"},
    ),
    "bare links": ('<li><a href="/{id}">{title}</a></li>', '<ul class="archive">{}</ul>', {"title": "title"}),
}


CELL = '<td><a href="/{id}"><img src="/{id}.jpg"></a><br><a href="/{id}">{title}</a><br><b>{price}</b></td>'
GRIDS = {
    "boxes": (CARD, '<div class="row">{}</div>', "{}"),
    "table": (CELL, "<tr>{}</tr>", "<table>{}</table>"),
}


def grid(name, things, width=3):
    card, row, around = GRIDS[name]
    cards = [card.format(**thing) for thing in things]
    rows = (row.format("".join(cards[start : start + width])) for start in range(0, len(cards), width))
    return page(around.format("".join(rows)))


def sections(seed, count=5):
    """An article whose sections are alike."""
    rng = random.Random(seed)
    texts = ("".join(f"<p>{sentence(rng, 30)}</p>" for _ in range(rng.randint(1, 4))) for _ in range(count))
    return page("".join(f"<section><h2>{sentence(rng, 3)}</h2>{text}</section>" for text in texts))


def figures(seed, width, has_headings):
    """A table of numbers, and its rows."""
    rng = random.Random(seed)
    rows = [{f"Week {n}": str(rng.randrange(10**6)) for n in range(width)} for _ in range(5 + seed % 4)]
    headings = "<tr><th>" + "<th>".join(rows[0]) if has_headings else ""
    return page(
        f"<table>{headings}{''.join('<tr><td>' + '<td>'.join(row.values()) for row in rows)}</table>"
    ), rows

"""A shop: book pages with optional rows, and listing pages of product cards, in an old and a new theme."""

from dataclasses import dataclass
from datetime import date, timedelta
from html import escape
from random import Random

from tests.sites.prose import fill, long_date, paragraphs, person
from tests.sites.sample import Sample, head, link, wrap

HOST = "https://inkwell.example"
BOOKS = 36
ROWS = ("author", "publisher", "published", "isbn", "pages", "format", "price")
_CARDS = 12
_LISTINGS = ("index.html", "shelf-2.html", "shelf-3.html")
_OLD_CAPTIONS = "Author:|Publisher:|Published:|ISBN:|Pages:|Format:|Price:".split("|")
_NEW_CAPTIONS = "Written by|Imprint|Release date|ISBN-13|Page count|Binding|Our price".split("|")
_PUBLISHERS = "Heron & Finch|Lantern House|Marrow Press|Northlight Books|Tern Editions|Wicket Lane"
_ADJECTIVES = "Salt Glass Winter Last Paper Hollow Amber Silent Crooked Borrowed Midnight".split()
_NOUNS = (
    "Orchard Cartographer Harbour Almanac Bridge Garden Lantern Archive Tide Clockmaker Island Road Choir"
)
_BLURB = """
When {hero} comes home to {town} after {few} years, the {house|mill|shop} is {empty|sold|on fire}.
A {letter|map|ledger} dated {number} days ago names {person}, who was buried last {season}.
{hero} has until {month} to find out who {paid for|hid|burned} the {thing}, and why.
Nobody in {town} will speak of the {flood|wedding|strike}, least of all {person}.
The trail leads from {place} to {place}, by way of {few} {lies|favours|funerals} and a stolen {boat|horse}.
Told over {few} days in {month}, this is a {tender|sly|fierce} story of {debt|loyalty|luck} and {grief|hope}.
With only {person} for company, {hero} sets out across the {marsh|ice|moor} one {day} night.
What begins as a quarrel over the {thing} soon draws in {number} {neighbours|pilgrims|creditors}.
This edition adds {few} {maps|drawings|lost chapters} and an afterword by {person}.
It won the {place} Prize for {fiction|a first novel} and has appeared in {few} languages.
"""


@dataclass(frozen=True)
class Book:
    name: str
    title: str
    blurb: list
    day: date
    details: dict


def book(number):
    """Every fifth book has no publisher, every seventh no price, every fourth several authors."""
    rng = Random(f"book {number}")
    nouns = _NOUNS.split()
    thing = nouns[number % len(nouns)]
    title = f"{'The ' if number % 3 else ''}{_ADJECTIVES[number % len(_ADJECTIVES)]} {thing}"
    words = {"hero": person(rng), "town": fill(rng, "{place}", {}), "thing": thing.lower()}
    details = {
        "author": [person(rng) for _ in range(rng.randint(2, 3) if number % 4 == 2 else 1)],
        "publisher": rng.choice(_PUBLISHERS.split("|")) if number % 5 != 3 else None,
        "isbn": _isbn(rng),
        "pages": str(rng.randint(96, 720)),
        "format": rng.choice(("Paperback", "Paperback", "Hardback", "Large print")),
        "price": f"£{rng.randint(6, 32)}.{rng.choice(('99', '50', '00'))}" if number % 7 != 3 else None,
    }
    day = date(1998, 1, 1) + timedelta(days=rng.randrange(9500))
    return Book(f"{number:04}.html", title, paragraphs(rng, _BLURB, words, rng.randint(2, 3)), day, details)


def pages(count=BOOKS, *, rows=ROWS, redesign=False):
    books = [book_page(number, rows=rows, redesign=redesign) for number in range(1, count + 1)]
    return books + [listing(shelf, redesign=redesign) for shelf in range(len(_LISTINGS))]


def book_page(number, *, rows=ROWS, redesign=False):
    """`rows` names the details shown, in order: leave one out or swap two to vary the page."""
    rng, item = Random(f"book page {number}"), book(number)
    values = {**item.details, "published": f"{item.day}" if redesign else long_date(item.day)}
    captions = dict(zip(ROWS, _NEW_CAPTIONS if redesign else _OLD_CAPTIONS, strict=True))
    shown = [(captions[row], _value(values[row])) for row in rows if values[row]]
    others = [book(other) for other in rng.sample([n for n in range(1, BOOKS + 1) if n != number], 3)]
    main = (_new_book if redesign else _old_book)(item, shown, others)
    html = (_new_frame if redesign else _old_frame)(item.name, item.title, main)
    fields = {"title": item.title} | {row: values[row] if row in rows else None for row in ROWS}
    return Sample(item.name, f"{HOST}/{item.name}", "book", html, item.title, "\n".join(item.blurb), fields)


def listing(shelf, *, redesign=False):
    name, title = _LISTINGS[shelf], f"All books, shelf {shelf + 1}"
    books = [book(shelf * _CARDS + place + 1) for place in range(_CARDS)]
    cards = "".join(map(_new_card if redesign else _old_card, books))
    pager = " ".join(link(other, str(place)) for place, other in enumerate(_LISTINGS, 1))
    if redesign:
        main = f'<h1>{title}</h1>\n<section class="tiles">{cards}</section><nav>Shelves: {pager}</nav>'
    else:
        main = f'<h1>{title}</h1>\n<ul class="products">{cards}</ul><div class="pager">Shelf: {pager}</div>'
    html = (_new_frame if redesign else _old_frame)(name, title, main)
    records = [
        {"title": b.title, "author": b.details["author"][0], "price": b.details["price"]} for b in books
    ]
    return Sample(name, f"{HOST}/{name}", "listing", html, title, records=records)


def _isbn(rng):
    digits = f"9781{rng.randrange(10**8):08}"
    return digits + str(-sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10)


def _value(value):
    if isinstance(value, list):
        return ", ".join(link(f"index.html?by={name.split()[0]}", name) for name in value)
    return escape(value)


def _old_card(item):
    price = f'<span class="price">{item.details["price"]}</span>' if item.details["price"] else ""
    return f"""<li class="product"><img src="cover.svg?isbn={item.details["isbn"]}" alt="">
<h3>{link(item.name, item.title)}</h3>
<span class="by">{escape(item.details["author"][0])}</span> {price}</li>\n"""


def _old_book(item, shown, others):
    rows = "".join(
        f'<tr><td class="k">{caption}</td><td>{value}&nbsp;</td></tr>\n' for caption, value in shown
    )
    return f"""<div class="path"><a href="index.html">Books</a> &gt; <a href="shelf-2.html">Fiction</a></div>
<div class="book">
<img class="cover" src="cover.svg?isbn={item.details["isbn"]}" alt="Cover">
<h1>{item.title}</h1>
<table class="details" cellpadding=3>
{rows}</table>
<form action="#basket"><button>Add to basket</button></form>
<h2>About this book</h2>
<div class="description">{wrap("p", map(escape, item.blurb))}</div>
</div>
<div class="related"><h2>Readers also bought</h2>
<ul class="products">{"".join(map(_old_card, others))}</ul></div>"""


def _old_frame(name, title, main):
    shelves = wrap("li", (link(other, f"Shelf {place}") for place, other in enumerate(_LISTINGS, 1)))
    return f"""{head(f"{title} - Inkwell Books", f"{HOST}/{name}")}
<body>
<div id="top"><a href="index.html" class="brand">Inkwell Books</a>
<form action="index.html">
<input name=q placeholder="Title, author or ISBN"> <button>Search</button></form>
</div>
<div class="offer">Free delivery on orders over <b>£25.00</b></div>
<table id="layout"><tr>
<td id="left" valign=top><h4>Browse</h4><ul>{shelves}</ul>
<h4>Visit us</h4>
<font size=2>4 Chandlers Row, Saltby<br>Open Monday to Saturday<br>9am to 5.30pm</font>
</td>
<td id="content" valign=top>
{main}
</td></tr></table>
<div id="bottom">Inkwell Books is an invented shop, and none of these books exists. Prices include tax.<br>
<a href="index.html#returns">Returns</a> | <a href="index.html#privacy">Privacy</a></div>
</body>
</html>
"""


def _new_card(item):
    price = f'<em class="tile__cost">{item.details["price"]}</em>' if item.details["price"] else ""
    return f"""<div class="tile"><img src="cover.svg?isbn={item.details["isbn"]}" alt="">
<div class="tile__name">{link(item.name, item.title)}</div>
<div class="tile__who">{escape(item.details["author"][0])}</div>{price}</div>\n"""


def _new_book(item, shown, others):
    specs = "".join(
        f'<div class="spec"><span class="spec__name">{caption}</span> '
        f'<span class="spec__data">{value}</span></div>\n'
        for caption, value in shown
    )
    return f"""<article class="pdp">
<div class="pdp__media"><img src="cover.svg?isbn={item.details["isbn"]}" alt="Cover"></div>
<div class="pdp__info">
<header><h1 class="pdp__name">{item.title}</h1></header>
<section class="pdp__story"><h2>Synopsis</h2>
<div class="prose">{wrap("p", map(escape, item.blurb))}</div></section>
<section class="specs">
{specs}</section>
<button class="cta">Buy now</button>
</div>
</article>
<aside class="more"><h2>You may also like</h2>
<div class="tiles">{"".join(map(_new_card, others))}</div></aside>"""


def _new_frame(name, title, main):
    shelves = " ".join(link(other, f"Shelf {place}") for place, other in enumerate(_LISTINGS, 1))
    return f"""{head(f"{title} · Inkwell", f"{HOST}/{name}", style="theme.css")}
<body class="theme-2">
<div id="app">
<header class="bar"><a href="index.html" class="bar__logo">inkwell</a><nav>{shelves}</nav></header>
<main class="shell">
{main}
</main>
<footer class="end"><p>Orders over £30.00 travel free.</p>
<p>Inkwell is an invented shop with a new look. None of these books exists.</p></footer>
<div class="consent">We use cookies to remember your basket. <button>Fine</button></div>
</div>
</body>
</html>
"""

"""A second shop, unlike the bookshop in language and markup: no structured data, sales, sold-out products."""

from random import Random

from tests.sites.sample import Sample

HOST = "https://eisenwaren.example"
PRODUCTS = 18
_THINGS = "Hammer Zange Säge Feile Wasserwaage Bohrer Schraubstock Spaten Leiter".split()
_MODELS = ("Kompakt", "Meister")
_BRANDS = ("Ambosswerk", "Funke & Söhne", "Talschmiede", "Nordstahl")
_SHELVES = {"werkstatt.html": "Werkstatt", "garten.html": "Haus und Garten"}
_ABOUT = {
    "ueber-uns.html": (
        "Über uns",
        "Diesen Laden gibt es nicht. Er wurde erfunden, um ein Programm zu zeigen.",
    ),
    "versand.html": (
        "Versand",
        "Wir packen am selben Tag. Ein Paket kostet 4,90 € und reist zwei Tage lang.",
    ),
}
_PRAISE = (
    "liegt auch nach Stunden gut in der Hand",
    "ist aus einem Stück geschmiedet und rostet nicht",
    "passt in jede Schublade und in die meisten Jacken",
    "hat schon drei Umzüge und einen Winter im Schuppen überstanden",
    "wird von Hand geprüft, bevor es das Lager verlässt",
)


def product(number):
    """Every fourth is on sale, and every fifth is sold out."""
    rng = Random(f"tool {number}")
    thing = _THINGS[number % len(_THINGS)]
    cents = rng.randrange(490, 18000, 10)
    return {
        "name": f"{thing} {_MODELS[number > len(_THINGS)]} {rng.randint(2, 40) * 10}",
        "price": f"{cents / 100:.2f}",
        "regular_price": f"{cents / 100 + 10:.2f}" if number % 4 == 0 else None,
        "currency": "EUR",
        "availability": "out_of_stock" if number % 5 == 0 else "in_stock",
        "brand": rng.choice(_BRANDS),
        "sku": f"EW-{rng.randint(1000, 9999)}",
    }


def pages():
    found = [product_page(number) for number in range(1, PRODUCTS + 1)]
    return found + [shelf_page(name) for name in _SHELVES] + [about_page(name) for name in _ABOUT]


def product_page(number):
    rng, item, name = Random(f"tool page {number}"), product(number), f"artikel-{number}.html"
    stock = "Ausverkauft" if item["availability"] == "out_of_stock" else "Auf Lager"
    text = " ".join(f"{item['name']} {praise}." for praise in rng.sample(_PRAISE, 3))
    shelf = list(_SHELVES)[number % 2]
    main = f"""<nav class="breadcrumb"><a href="werkstatt.html">Start</a> /
<a href="{shelf}">{_SHELVES[shelf]}</a></nav>
<section class="ware">
<h1>{item["name"]}</h1>
<p class="kasse">{_prices(item)} <small>inkl. MwSt.</small></p>
<p class="ampel">{stock}</p>
<dl><dt>Hersteller</dt><dd>{item["brand"].replace("&", "&amp;")}</dd>
<dt>Artikelnummer</dt><dd>{item["sku"]}</dd>
<dt>Gewicht</dt><dd>{rng.randint(120, 980)} g</dd></dl>
<button>In den Warenkorb</button>
<h2>Beschreibung</h2><div class="lob"><p>{text}</p></div>
</section>"""
    return Sample(
        name, f"{HOST}/{name}", "product", _frame(name, item["name"], main), item["name"], text, item
    )


def shelf_page(name):
    numbers = [number for number in range(1, PRODUCTS + 1) if list(_SHELVES)[number % 2] == name]
    tiles = "".join(
        f'<div class="kachel"><a href="artikel-{number}.html">{product(number)["name"]}</a>'
        f"<p>{_prices(product(number))}</p></div>\n"
        for number in numbers
    )
    html = _frame(name, _SHELVES[name], f'<h1>{_SHELVES[name]}</h1>\n<div class="regal">\n{tiles}</div>')
    records = [
        {key: product(number)[key] for key in ("name", "price", "regular_price")} for number in numbers
    ]
    return Sample(name, f"{HOST}/{name}", "shelf", html, _SHELVES[name], records=records)


def about_page(name):
    title, text = _ABOUT[name]
    html = _frame(name, title, f'<article class="seite"><h1>{title}</h1><p>{text}</p></article>')
    return Sample(name, f"{HOST}/{name}", "about", html, title, text)


def _prices(item):
    former = f"<del>{item['regular_price'].replace('.', ',')} €</del> " if item["regular_price"] else ""
    return f"{former}<strong>{item['price'].replace('.', ',')} €</strong>"


def _frame(name, title, main):
    menu = " ".join(f'<a href="{page}">{text}</a>' for page, text in _SHELVES.items())
    footer = " ".join(f'<a href="{page}">{about[0]}</a>' for page, about in _ABOUT.items())
    return f"""<!DOCTYPE html>
<html lang="de">
<head>
<meta charset="utf-8">
<title>{title} | Eisenwaren am Markt</title>
<meta property="og:url" content="{HOST}/{name}">
</head>
<body>
<header><b>Eisenwaren am Markt</b> <nav>{menu}</nav> <span>Warenkorb: 0,00 €</span></header>
<main>
{main}
</main>
<footer>{footer} Versandkostenfrei ab 50,00 €</footer>
</body>
</html>
"""

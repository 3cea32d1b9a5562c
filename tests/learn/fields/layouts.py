"""Details of one thing in common layouts, with captions and without."""

from random import Random

from tests.learn.catalogue import name, word

CAPTIONED = {
    "table": ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    "definitions": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "bare text": ("<p>{}</p>", "<b>{}:</b> {}<br>"),
    "one node": ("<ul>{}</ul>", "<li>{}: {}</li>"),
    "colon outside": ("<ul>{}</ul>", "<li><strong>{}</strong>: {}</li>"),
    "no colon": ("<div>{}</div>", '<div class="r"><span class="k">{}</span><span class="v">{}</span></div>'),
    "bare divs": ("<div>{}</div>", "<div><div>{}</div><div>{}</div></div>"),
}


def details(number):
    values = {"Maker": name(number), "Weight": f"{number + 3} kg", "ISBN-13": f"97815{number:08}"}
    return values | ({"Colour": word(number)} if number % 3 else {})


def laid_out(layout, number):
    outer, row = CAPTIONED[layout]
    rows = list(details(number).items())
    Random(number).shuffle(rows)
    return outer.format("".join(row.format(*pair) for pair in rows))


def values(number):
    return {
        "street": f"{number + 11} {word(number)} Road",
        "town": f"{word(f'town {number}')}, TX {70100 + number}",
        "phone": None if number % 4 == 3 else f"({200 + number}) 555-{1000 + 7 * number}",
        "power": None if number % 4 == 3 else str(100 + number),
        "rating": None if number % 4 == 3 else ("PG", "R", "G")[number % 4],
        "engine": f"{number}.5L V6",
        "price": f"${number + 20}.50",
        "maker": name(number),
        "site": f"www.{word(number).lower()}.example",
        "day": f"May {number % 27 + 1}, 2004",
        "minutes": 80 + number,
        "suite": "Suite 4" if number % 5 == 4 else None,
        "essay": " ".join(word(f"{number} {n}") for n in range(60)),
    }


UNCAPTIONED = {
    "lines of an address": (
        ["<p>{street}<br>", "{suite}<br>", "{town}<br>", "{phone}<br>", "</p>"],
        ["street", "phone"],
    ),
    "paragraphs": (
        ["<div><p>{street}</p><p>{town}</p>", "<p>{phone}</p>", '<p><a href="//{site}">{site}</a></p></div>'],
        ["phone"],
    ),
    "labels beneath": (
        [
            "<ul>",
            "<li><b>{power}</b><span>Horsepower</span></li>",
            "<li><b>{engine}</b><span>Engine</span></li><li><b>{price}</b><span>Price</span></li></ul>",
        ],
        ["power", "engine", "price"],
    ),
    "two pairs a row": (
        ["<table><tr><td>Maker<td>{maker}<td>Engine<td>{engine}</table>"],
        ["maker", "engine"],
    ),
    "pairs in one text": (["<p>Engine: {engine} | Maker: {maker} | Price: {price}</p>"], ["maker", "engine"]),
    "a date in brackets": (["<p><b>Publisher:</b> {maker} ({day})</p>"], ["maker", "day"]),
    "a line under the headline": (
        ["<div><span>{maker}</span></div><small>Posted {day}</small><div><p>{essay}</p></div>"],
        ["maker"],
    ),
}


def body(parts, number):
    """A part whose value is absent is left out."""
    texts = (part.format(**values(number)) for part in parts)
    return "".join(text for text in texts if "None" not in text)

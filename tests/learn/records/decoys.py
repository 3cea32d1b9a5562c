"""What stands around a page's main list and repeats too: filters, teasers, other threads, prose."""

import random
import re
from dataclasses import replace

from induction.page.parse import parse
from tests.learn.records.boards import MEMBERS, MONTHS, WORDS, sentence


def _filters(rng):
    groups = []
    for heading in ("Maker", "Material", "Room"):
        links = (
            f'<li><a href="?with={word}">{word.title()} {rng.choice(WORDS)}</a> '
            f"<small>{rng.randint(1, 70)}</small></li>"
            for word in rng.sample(WORDS, rng.randint(5, 11))
        )
        groups.append(f'<div class="choices"><b>{heading}</b><ul>{"".join(links)}</ul></div>')
    return f"<div>{''.join(groups)}</div>"


def _offers(rng):
    tiles = (
        f'<div class="tile"><a href="/o/{rng.randrange(9999)}"><img src="/o{number}.jpg">'
        f"{sentence(rng, 5)}</a><b>${rng.randint(5, 80)}.50</b></div>"
        for number in range(5)
    )
    return f"<div><h4>This week</h4>{''.join(tiles)}</div>"


def _other_threads(rng):
    rows = (
        f'<div class="row"><a href="/t/{rng.randrange(9999)}">{sentence(rng, 4)}</a>'
        f'<div>{sentence(rng, 12)}</div><small><a href="/member.php?n={name}">{name}</a>, '
        f"{rng.randint(1, 28)} {rng.choice(MONTHS)} 2021</small></div>"
        for name in rng.sample(MEMBERS, 7)
    )
    return f"<div><h4>Elsewhere</h4>{''.join(rows)}</div>"


def _advice(rng):
    parts = (f"<h3>{sentence(rng, 3)}</h3><p>{sentence(rng, 25)}</p>" for _ in range(3))
    return f"<div>{''.join(parts)}</div>"


def _introduction(rng):
    return f"<div><p>{sentence(rng, 25)}</p><p>{sentence(rng, 25)}</p></div>"


_START, _HEADLINE, _END = rb"<body[^>]*>|(?=<ul class=\"menu\")", rb"</h1>", rb"(?=</body>)|\Z"
# Each with the place where it goes.
DECOYS = {
    "filters": (_filters, _START),
    "offers": (_offers, _END),
    "offers first": (_offers, _START),
    "other threads": (_other_threads, _END),
    "other threads first": (_other_threads, _START),
    "advice": (_advice, _END),
    "introduction": (_introduction, _HEADLINE),
}


def with_decoy(document, name, seed):
    write, place = DECOYS[name]
    html = write(random.Random(seed)).encode()
    body = re.sub(place, lambda match: match[0] + html, document.page.body, count=1)
    return parse(replace(document.page, body=body))

"""Boards that no engine made: bylines, decoys and layouts put together by chance, with no telling class."""

from random import Random

from tests.learn.records.boards import Board

_NAMES = (
    *("Ines Varga", "Tomas K", "R. J. Okoro", "Mum of three", "Lena", "Pip", "van der Meer", "Søren"),
    *("hedgerow", "dave1961", "x_lark_x", "BigRed", "MOTH", "user20417", "anonymous", "j.pike", "Ольга"),
)
_MEMBERS = (
    "{name}",
    "{name}",
    "<b>{name}</b>",
    "<span>{name}</span>",
    '<a href="/m/{uid}">{name}</a>',
    '<a href="javascript:show({uid})">{name}</a>',
    '<a href="/profile/{uid}"><b>{name}</b></a>',
)
_BYLINES = (
    "{who} DATE",
    "DATE {who}",
    "DATE - {who}",
    "Posted by {who} on DATE",
    "Geschrieben von {who} am DATE",
    "Envoyé par {who} le DATE",
    "Escrito por {who} el DATE",
    "Skrivet av {who} DATE",
    "{who} wrote on DATE:",
    "{who} says: DATE",
    "{who} schrieb DATE",
    "{who} {verb} {addressee} DATE",
    "Answer from {who} to {addressee} DATE",
    "#{number} {who} DATE",
    "{who}, {town}<br>DATE",
    "{who} <em>{rank}</em> DATE",
    "{who}<br><span>{town}</span><br>DATE",
    '<a href="/msg/{id}"><b>{subject}</b></a> - {who} DATE',
    "<b>From:</b> {who}<br><b>Sent:</b> DATE",
)
_DATES = ("{date}", "<i>{date}</i>", "<small>{date}</small>", '<span class="g">{date}</span>')
_DATE_FORMS = (
    "{dd}.{mm}.{year} {clock}",
    "{day} {month} {year}",
    "{mm}/{dd}/{year} {clock} AM",
    "{day} days ago",
)
_OPENERS = ("", "", "<span>{initials}</span>", '<h4><a href="#c{id}">{gist}</a></h4>', "<div>#{number}</div>")
_CLOSERS = (
    "",
    '<div><a href="#r">Reply</a> <a href="/like/{id}">Like ({number})</a></div>',
    '<div><a href="/share/{id}">Share</a> <a href="/flag/{id}">Report this {kind}</a></div>',
    '<div>Joined: <span>{joined}</span> | <a href="/user/fold/{id}">fold</a></div>',
)
_LAYOUTS = (
    '<div class="e">OPENER<div class="h">BYLINE</div><div class="t">{text}</div>CLOSER</div>',
    '<div class="e">OPENER<div class="t">{text}</div><div class="h">BYLINE</div>CLOSER</div>',
    "<article>OPENER<header>BYLINE</header><div>{text}</div>CLOSER</article>",
    '<div class="e">OPENER<div><h6>BYLINE</h6><blockquote>{text}</blockquote></div>CLOSER</div>',
    '<table><tr><td width="140">OPENER<div>BYLINE</div></td><td><font>{text}</font>CLOSER</td></tr></table>',
)


def home_made(seed):
    rng = Random(f"home-made {seed}")
    post = rng.choice(_LAYOUTS).replace("BYLINE", _BYLINES[seed % len(_BYLINES)])
    for part, options in (("DATE", _DATES), ("OPENER", _OPENERS), ("CLOSER", _CLOSERS)):
        post = post.replace(part, rng.choice(options))
    return Board(
        post,
        date=rng.choice(_DATE_FORMS),
        member=rng.choice(_MEMBERS),
        paragraphs="<font>" not in post and rng.random() < 0.5,
        members=tuple(rng.sample(_NAMES, rng.choice((2, 5, 12, 12)))),
    )

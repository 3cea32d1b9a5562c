"""Seeded redesigns of any site. Each change treats all pages alike, as a change of template does."""

import hashlib
import re
from calendar import month_name
from collections import Counter
from dataclasses import dataclass, replace

from lxml import etree

from induction.page.parse import parse
from induction.page.tags import BLOCK_TAGS, INVISIBLE_TAGS

_MONTHS = {name: number for number, name in enumerate(month_name) if name}
_DATE = re.compile(rf"(?:(\d\d?) )?({'|'.join(_MONTHS)})(?: (\d\d?),)? (\d{{4}})")
_TABLE_TAGS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th", "dl", "dt", "dd")
_MOVABLE_TAGS = {"div", "section", "table", "tr", "ul", "aside", "article"}
_NEW_TAGS = {
    "b": "strong",
    "strong": "b",
    "i": "em",
    "font": "span",
    "h2": "h3",
    "h3": "h4",
    "ul": "div",
    "li": "div",
}
_FRAME = """<div><header><a href="/">Home</a>
<nav><a href="/new">What is new</a> <a href="/help">Help</a></nav>
<p>Join 12,000 readers. Offers from $4.99, until March 3, 2031.</p></header><main/>
<footer><p>Call us on (555) 010-0199</p><p>All rights reserved.</p></footer></div>"""


@dataclass(frozen=True)
class Redesign:
    seed: int
    captions_seen: frozenset
    """The short texts, and openings before a colon, that half of the site's pages have, less any value."""

    @classmethod
    def of(cls, pages, values=(), seed=0):
        seen = Counter(text for page in pages for text in set(map(_opening, parse(page).body.itertext())))
        known = " | ".join(" ".join(value.split()) for value in values)
        stock = (text for text, count in seen.items() if 2 * count >= len(pages) and len(text) <= 30)
        return cls(
            seed, frozenset(t for t in stock if re.search("[A-Za-z]{2}", t) and not _is_value(t, known))
        )

    def apply(self, page, kinds):
        root = parse(page).root
        for kind in kinds:
            getattr(self, kind)(root.find("body"))
        body = etree.tostring(root, method="html", encoding="utf-8")
        return replace(page, body=body, content_type="text/html; charset=utf-8")

    def classes(self, body):
        """Every class and id gets a name that means nothing."""
        for element in body.iter():
            for name in ("class", "id"):
                if element.get(name):
                    element.set(name, " ".join(map(self._word, element.get(name).split())))

    def wrappers(self, body):
        """A third of the kinds of block get a new element around their children."""
        for element in list(body.iter("div", "td", "li", "dd", "section", "article", "h1", "p")):
            if self._number(_kind(element)) % 3 == 0:
                is_block = element.tag not in ("h1", "p")
                inner = etree.Element("div" if is_block else "span", {"class": self._word(_kind(element))})
                inner.text, element.text = element.text, None
                inner.extend(list(element))
                element.append(inner)

    def moves(self, body):
        """In half of the kinds of container, the first block, or row, goes to the end."""
        for element in list(body.iter()):
            children = [child for child in element if child.tag not in INVISIBLE_TAGS]
            is_loose = any((text or "").strip() for text in (element.text, *(c.tail for c in element)))
            is_stack = len(children) > 2 and all(child.tag in _MOVABLE_TAGS for child in children)
            if is_stack and not is_loose and self._number(f"move {_kind(element)}") % 2:
                element.append(children[0])

    def tables(self, body):
        for element in list(body.iter(*_TABLE_TAGS)):
            element.set("class", f"{element.get('class', '')} {self._word(element.tag)}".strip())
            element.tag = "div"

    def captions(self, body):
        """Half of the template's short texts gain a word, and the others become words with no relation."""
        for element, place in _text_places(body):
            text = getattr(element, place)
            if (caption := _opening(text)) in self.captions_seen:
                word = self._word(caption).capitalize()
                new = f"{word} {caption.lower()}" if self._number(caption) % 2 else word
                setattr(element, place, text.replace(caption, new, 1))

    def dates(self, body):
        for element, place in _text_places(body):
            setattr(element, place, redated(getattr(element, place)))

    def theme(self, body):
        """A new frame, other tags, no menus, and no name, attribute or linked data from before."""
        etree.strip_elements(body.getparent(), "script", "meta", "nav", with_tail=False)
        for element in body.iter():
            kind = _kind(element)
            kept = {name: element.get(name) for name in ("href", "src") if element.get(name)}
            element.attrib.clear()
            element.attrib.update(kept)
            if element.tag in BLOCK_TAGS or kind != element.tag:
                element.set("class", self._word(f"theme {kind}"))
            element.tag = _NEW_TAGS.get(element.tag, element.tag)
        frame = etree.fromstring(_FRAME)
        frame.find("main").text, body.text = body.text, None
        frame.find("main").extend(list(body))
        body.append(frame)

    def _number(self, text):
        return int.from_bytes(hashlib.sha256(f"{self.seed} {text}".encode()).digest()[:6])

    def _word(self, text):
        number = self._number(text)
        return "".join(
            "bdfgklmnprstvz"[(number >> 8 * n) % 14] + "aeiou"[(number >> 8 * n + 4) % 5] for n in range(4)
        )


KINDS = ("classes", "wrappers", "moves", "tables", "captions", "dates", "theme")


_OTHER_MEANINGS = (
    ("Delivery", "shipping"),
    ("Offer ends", "expiry"),
    ("Recommended by", "tip"),
    ("See also", "other"),
    ("Next in stock", "coming"),
    ("Previously", "earlier"),
)


def replaced(page, values, others, seed):
    """The page with `others` in the place of these values, under another caption and another class.

    The field's old caption goes, and so do its copies in attributes and scripts.
    """
    root = parse(page).root
    caption, name = _OTHER_MEANINGS[seed % len(_OTHER_MEANINGS)]
    values = [value for value in (" ".join(text.split()).strip(":| ") for text in values) if value]
    others = [" ".join(text.split()).strip(":| ") for text in others]
    etree.strip_elements(root, "script", "meta", with_tail=False)
    before, is_first = None, True
    for element, place in _in_reading_order(root.find("body")):
        text = new = " ".join(getattr(element, place).split())
        for number, value in enumerate(values):
            new = re.sub(
                rf"(?<!\w){re.escape(value)}(?!\w)", lambda _, n=number: others[n % len(others)], new
            )
        if new != text:
            holder = element if place == "text" else element.getparent()
            for own in ("id", "class", "itemprop", "rel", "title", "content", "datetime", "href"):
                holder.attrib.pop(own, None)
            holder.set("class", name)
            if is_first and before and _is_caption(getattr(*before)) and ": " not in new:
                setattr(*before, f"{caption}: ")
            elif is_first or ": " in new:
                new = f"{caption}: {new.partition(': ')[2] or new}"
            setattr(element, place, f" {new} ")
        before, is_first = (element, place), new == text
    body = etree.tostring(root, method="html", encoding="utf-8")
    return replace(page, body=body, content_type="text/html; charset=utf-8")


def _is_caption(text):
    return len(text.strip()) <= 30 and not re.search(r"\d\d\d", text) and re.search(r"[^\W\d]", text)


def _in_reading_order(body):
    for event, element in etree.iterwalk(body, events=("start", "end")):
        place = "text" if event == "start" else "tail"
        is_shown = event == "end" or element.tag not in INVISIBLE_TAGS
        if is_shown and re.search(r"\w", getattr(element, place) or ""):
            yield element, place


def redated(text):
    """`June 29, 2010` as `2010-06-29`, and `June 2010` as `06/2010`."""

    def rewrite(date):
        day, month = date[1] or date[3], _MONTHS[date[2]]
        return f"{date[4]}-{month:02}-{int(day):02}" if day else f"{month:02}/{date[4]}"

    return _DATE.sub(rewrite, text)


def _opening(text):
    return " ".join(text.partition(":")[0].split())


def _is_value(text, values):
    """Or an end of one, such as a price's currency. To reword that would make the label false."""
    return re.search(rf"\| {re.escape(text)}(?![^\W\d])|(?<!\w){re.escape(text)} \|", f"| {values} |")


def _kind(element):
    names = re.sub(r"\S*\d\S*", "", f"{element.get('class', '')} {element.get('id', '')}").split()
    return " ".join([element.tag, *names[:1]])


def _text_places(body):
    for element in body.iter():
        if element.tag not in INVISIBLE_TAGS and (element.text or "").strip():
            yield element, "text"
        if element is not body and (element.tail or "").strip():
            yield element, "tail"

"""How likely a column is to be something that users want, and what to call it."""

import re
from collections.abc import Sequence
from os.path import commonprefix
from statistics import fmean, median

from induction.learn.fields.bylines import is_date, names_author
from induction.learn.fields.columns import Column, Source
from induction.learn.fields.names import markup_names, slug
from induction.learn.fields.nodes import Node
from induction.learn.fields.places import Places
from induction.learn.fields.study import Study
from induction.learn.sample import TemplateSample
from induction.page.blocks import HEADING_TAGS
from induction.page.hints import Role, roles_of_names
from induction.page.model import Element
from induction.page.paths import common_ancestor
from induction.page.tokens import text_size
from induction.wrapper.profile import has_digit, is_figure

# A value this many text nodes from the headline is half as likely to be about the page's subject.
_HALF_DISTANCE = 40
_ARTICLE_SIZE = 400
# A page with this many captioned values describes a thing, however much text it has.
_DETAIL_ROWS = 5
_TEASER_SHARE = 0.3
_TEASER_WORDS = frozenset(
    "also more other others similar nearby latest recent top next previous prev".split()
)
_RARE_SHARE = 0.35
_MAX_ITEM_SIZE = 40
# In a sample this small, a real value may well be the same on every page.
_SMALL_SAMPLE = 10
_CURRENCIES = frozenset("$€£¥₹")
_PHONE = re.compile(r"\+[\d ()./-]{9,}|\(\d{2,4}\) ?\d[\d -]{6,}")


class Ranking:
    def __init__(self, sample: TemplateSample, study: Study) -> None:
        self._study = study
        self._titles = sample.titles
        self._order = [{node: index for index, (node, _) in enumerate(page)} for page in study.texts]
        self._headlines = [
            _headline(page, title) for page, title in zip(study.texts, sample.titles, strict=False)
        ]
        self._content = {
            Node(element, "tail" if is_tail else "text")
            for content in sample.contents[: len(study)]
            for block in content.blocks
            for element, is_tail in block.slots
        }
        self._has_text = median(text_size(content.text) for content in sample.contents) >= _ARTICLE_SIZE
        central: set[Element] = set()
        for node in [*self._headlines, *(Node(c.blocks[0].box) for c in sample.contents if c.blocks)]:
            central.update((node.holder, *node.holder.iterancestors()) if node else ())
        self.places = Places(sample.vocabulary, central)

    def is_article(self, columns: Sequence[Column]) -> bool:
        details = [c for c in columns if c.source is Source.CAPTION and c.variety and self._fill(c) > 0.7]
        return self._has_text and sum(not self.places.of(c.first.node).aside for c in details) < _DETAIL_ROWS

    def ranked(self, columns: Sequence[Column]) -> dict[Column, float]:
        """The columns worth keeping, best first, each with its merit."""
        tables = {column.row for column in columns if column.variety and self._fill(column) > 0.5}
        kept = (
            c for c in columns if self._varies(c, tables) and not self._is_teaser(c) and not self._is_stock(c)
        )
        merits = {column: self._merit(column, column.row in tables) for column in kept}
        return {
            column: merit for column, merit in sorted(merits.items(), key=lambda pair: -pair[1]) if merit > 0
        }

    def _fill(self, column: Column) -> float:
        return len(column.cells) / len(self._study)

    def _varies(self, column: Column, tables: set[object]) -> bool:
        """A constant is the template's, unless it is a byline, or a row among details that vary."""
        if column.variety:
            return True
        if column.row in tables and column.source is Source.PLACE:
            return len(self._study) < _SMALL_SAMPLE and has_digit(column.first.text)
        if column.row in tables and column.source is Source.CAPTION:
            return True
        is_byline = names_author(self.hints(column)) and not names_author(slug(column.first.text))
        return is_byline and column.source is not Source.ATTRIBUTE and self.nearness(column) > 0.8

    def _merit(self, column: Column, in_table: bool) -> float:
        place, fill, node = self.places.of(column.first.node), self._fill(column), column.first.node
        captioned = column.source is Source.CAPTION
        merit = column.source.value + 2 * fill + self.nearness(column) + min(0.5, column.variety) - 3
        merit += 0.5 * bool(markup_names(node, levels=0)) + 0.5 * self._is_data(column)
        merit -= 2.5 * place.aside + 1.0 * place.hidden + 2 * self._echoes_headline(column)
        merit -= 1.5 * (fill < _RARE_SHARE and not (captioned and in_table))
        if not captioned:
            merit += 0.8 * (column.many and bool(column.caption)) - 1.2 * self._is_in_text(column)
        return merit

    def nearness(self, column: Column) -> float:
        distances = []
        for page, cells in list(column.cells.items())[:5]:
            order, headline = self._order[page], self._headlines[page]
            if (index := _index(cells[0].node, order)) is not None:
                distances.append(abs(index - (order[headline] if headline else 0)))
        return _HALF_DISTANCE / (_HALF_DISTANCE + median(distances)) if distances else 0.3

    def hints(self, column: Column) -> str:
        return "_".join([slug(column.caption), *markup_names(column.first.node)[:3]])

    def name(self, column: Column) -> tuple[str, bool]:
        """The column's name, and whether the page gave it."""
        node, caption = column.first.node, slug(column.caption)
        if column.source in (Source.ATTRIBUTE, Source.CAPTION):
            return caption, True
        if column.source is Source.PHRASE and names_author(caption):
            return "author", True
        telling = [caption] if len(caption) > 3 or not caption.isascii() else []
        given = [
            *(telling if column.source is Source.PHRASE or column.many else []),
            *markup_names(node, levels=0),
        ]
        if given:
            return given[0], True
        return next(
            iter([*_kind(column), *markup_names(node), *telling]), "items" if column.many else "field"
        ), False

    def _is_teaser(self, column: Column) -> bool:
        """Whether it speaks of other pages, or is one column of a list of records."""
        if column.source is not Source.CAPTION:
            words = slug(column.caption).split("_")
            if _TEASER_WORDS.intersection(words) or roles_of_names("", " ".join(words)) & {
                Role.PROMO,
                Role.COMMENTS,
            }:
                return True
        if column.many and column.source is Source.PLACE and not self._is_own_list(column):
            return True
        titles = set(self._titles)
        others = [
            cell.text in titles and cell.text != self._titles[page]
            for page, cells in column.cells.items()
            for cell in cells
        ]
        return fmean(others) > _TEASER_SHARE

    def _is_own_list(self, column: Column) -> bool:
        """Short items that fill their container, as tags do, or linked names under a heading, as a cast is."""
        if fmean(map(text_size, column.texts)) > _MAX_ITEM_SIZE:
            return False
        cells = max(column.cells.values(), key=len)
        around = common_ancestor(cell.node.holder for cell in cells)
        if 2 * sum(len(cell.text) + 2 for cell in cells) > len(Node(around).text):
            return True
        is_linked = self.places.of(cells[0].node).link is not None
        return (
            is_linked
            and bool(column.caption)
            and "review" not in slug(column.caption)
            and not all(map(has_digit, column.texts))
        )

    def _is_stock(self, column: Column) -> bool:
        """Whether it is the template's own words, at most with another value set into them."""
        if column.source not in (Source.PLACE, Source.PHRASE):
            return False
        texts, place = column.texts, self.places.of(column.first.node)
        is_control = place.link is not None or place.box.tag in HEADING_TAGS - {"h1"}
        if column.many:
            return fmean(self._study.census[text] == len(self._study) for text in texts) > 0.5
        if not column.variety or place.box.tag == "h1":
            return False
        opening = commonprefix([text.split() for text in texts])
        return sum(not has_digit(word) for word in opening) >= (2 if is_control else 4)

    def _echoes_headline(self, column: Column) -> bool:
        """Whether it is the headline again, inside stock words."""
        if (
            column.source in (Source.PROSE, Source.ATTRIBUTE, Source.CAPTION)
            or self.places.of(column.first.node).box.tag == "h1"
        ):
            return False
        echoes = [
            bool(title := self._titles[page]) and str(title) in cells[0].text
            for page, cells in column.cells.items()
        ]
        return fmean(echoes) > 0.5

    def _is_data(self, column: Column) -> bool:
        return (
            column.source is not Source.ATTRIBUTE
            and not column.many
            and all(map(is_figure, column.texts[:5]))
        )

    def _is_in_text(self, column: Column) -> bool:
        node = column.first.node
        own = node if node.is_text else Node(node.element, "text")
        return self._has_text and column.source is not Source.PROSE and own in self._content


def _headline(texts: Sequence[tuple[Node, str]], title: str | None) -> Node | None:
    echoes = [
        node
        for node, text in texts
        if title and 2 * len(text) > len(title) and (text in title or title in text)
    ]
    for tag in ("h1", "h2", "h3"):
        for node in echoes:
            if node.holder.tag == tag or next(node.holder.iterancestors(tag), None) is not None:
                return node
    return next(iter(echoes), None)


def _index(node: Node, order: dict[Node, int]) -> int | None:
    if node.is_text:
        return order.get(node)
    for element in (node.element, *list(node.element.iterancestors())[:3]):
        for inner in element.iter():
            for place in ("text", "tail"):
                if (index := order.get(Node(inner, place))) is not None:
                    return index
    return None


def _kind(column: Column) -> list[str]:
    """What the values themselves say that they are, if anything."""
    text = column.first.text
    kinds = {
        "description": column.source is Source.PROSE,
        "date": is_date(text),
        "price": is_figure(text) and not _CURRENCIES.isdisjoint(text),
        "phone": _PHONE.fullmatch(text) is not None,
    }
    return [kind for kind, applies in kinds.items() if applies]

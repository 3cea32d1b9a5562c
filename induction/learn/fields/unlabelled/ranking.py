"""Which columns users are likely to want, and in what order."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from induction.learn.column_names import slug
from induction.learn.fields.nodes import Node
from induction.learn.fields.study import Study
from induction.learn.fields.unlabelled.columns import Column, Source, shared_opening
from induction.learn.fields.unlabelled.landmarks import Landmarks
from induction.learn.fields.unlabelled.naming import markup_names
from induction.learn.fields.unlabelled.places import Place, Places
from induction.learn.sample import TemplateSample
from induction.learn.value_kinds import kind_of
from induction.page.hints import Role, roles_of_names
from induction.page.paths import common_ancestor
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import text_size
from induction.wrapper.profile import has_digit, is_figure

# A value this many text nodes from the headline is half as likely to be about the page's subject.
_HALF_DISTANCE = 40
# What belongs to an article is in it or beside it; the rest of the page is the site's.
_ARTICLE_MARGIN = 12
# Two or three values, and the signs between them.
_SUBLINE_NODES = 5
_PARAGRAPH_SIZE = 80
_ARTICLE_SIZE = 200
_UNSIGNED_ARTICLE_SIZE = 2000
_ARTICLE_PARTS = re.compile(
    r"tag|categor|section|topic|keyword|label|kicker|subtitle|subhead|standfirst|dek|source|updated"
)
# A page with this many short captioned values or figures describes a thing, however much text it has.
_DETAIL_ROWS = 4
_TEASER_SHARE = 0.3
_TEASER_WORDS = frozenset("also more others similar nearby latest recent top next previous prev".split())
_TEASER_ROLES = frozenset({Role.PROMO, Role.COMMENTS})
_RARE_SHARE = 0.35
_USUAL_SHARE = 0.7
# Names and tags are shorter than this; other pages' headlines are longer.
_MAX_ITEM_SIZE = 35
# In a sample this small, a real value may well be the same on every page.
_SMALL_SAMPLE = 10


class Ranking:
    def __init__(
        self,
        columns: Sequence[Column],
        sample: TemplateSample,
        study: Study,
        places: Places,
        landmarks: Landmarks,
        *,
        is_signed: bool,
    ) -> None:
        """`is_signed` says that the pages have something like a byline or a date."""
        self._titles, self._study, self._places, self._landmarks = sample.titles, study, places, landmarks
        self._tables = {column.row for column in columns if column.variety and self._fill(column) > 0.5}
        size = median(
            sum(b.size for b in content.blocks if b.size >= _PARAGRAPH_SIZE) for content in sample.contents
        )
        self._has_text = size >= _ARTICLE_SIZE
        self._columns = [
            c for c in columns if self._varies(c) and not self._is_teaser(c) and not self._is_stock(c)
        ]
        rows = Counter(
            c.row for c in self._columns if c.source is Source.CAPTION and c.variety and self._is_short(c)
        )
        self._details = {row for row, count in rows.items() if count >= _DETAIL_ROWS}
        is_written = size >= _UNSIGNED_ARTICLE_SIZE or (self._has_text and is_signed)
        self.is_article = is_written and sum(map(self._detail_weight, self._columns)) < _DETAIL_ROWS

    def merits(self) -> dict[Column, float]:
        """The columns worth keeping, best first."""
        merits = {c: self._merit(c) for c in self._columns if not self.is_article or self._is_of_article(c)}
        return {
            column: merit for column, merit in sorted(merits.items(), key=lambda pair: -pair[1]) if merit > 0
        }

    def _merit(self, column: Column) -> float:
        place, fill = self._place(column), self._fill(column)
        captioned = column.source is Source.CAPTION
        nearness = _HALF_DISTANCE / (_HALF_DISTANCE + self._landmarks.from_headline(column))
        merit = column.source.value + 2 * fill + nearness + min(0.5, column.variety) - 3
        merit += 0.5 * bool(markup_names(column.first.node, levels=0))
        if column.source is not Source.ATTRIBUTE and not column.many:
            merit += (
                1.2 if kind_of(column.first.text) and not captioned else 0.4 * is_figure(column.first.text)
            )
        merit -= 2.5 * self._is_aside(column) + 1.0 * place.hidden + 2 * self._echoes_headline(column)
        if fill < _RARE_SHARE and not (captioned and column.row in self._tables):
            merit -= 1.5 if captioned else 3.0
        if not captioned and column.source is not Source.PROSE:
            merit += 0.8 * (column.many and bool(column.caption))
            merit -= 1.0 * (self._has_text and self._landmarks.is_in_text(column))
        return merit

    def _fill(self, column: Column) -> float:
        return len(column.cells) / len(self._study)

    def _place(self, column: Column) -> Place:
        return self._places.of(column.first.node)

    def _is_aside(self, column: Column) -> bool:
        """A table of details is about the page's subject even in a side bar."""
        return self._place(column).aside and column.row not in self._details

    def _is_short(self, column: Column) -> bool:
        return self._fill(column) >= _USUAL_SHARE and fmean(map(text_size, column.texts)) <= _MAX_ITEM_SIZE

    def _detail_weight(self, column: Column) -> float:
        """How much the column says that the page describes a thing: a price or a telephone number does."""
        text, kind = column.first.text, kind_of(column.first.text)
        if column.many or not column.variety or self._is_aside(column) or not self._is_short(column):
            return 0
        if kind in ("price", "phone") and self._landmarks.from_headline(column) < _HALF_DISTANCE:
            return _DETAIL_ROWS
        if kind == "date":
            return 0
        if column.source is Source.CAPTION:
            return 2 if is_figure(text) else 1
        return 2 * (kind == "price" or (is_figure(text) and "itemprop" in column.first.node.holder.attrib))

    def _is_of_article(self, column: Column) -> bool:
        if self._landmarks.from_article(column) > _ARTICLE_MARGIN or column.source is Source.PROSE:
            return False
        if column.source is Source.ATTRIBUTE:
            return column.caption == "image"
        if column.source is Source.CAPTION:
            return fmean(map(text_size, column.texts)) <= 2 * _MAX_ITEM_SIZE
        if self._landmarks.is_in_text(column):
            return False
        if self._is_subline(column):
            return True
        node, text = column.first.node, column.first.text
        is_measure = (
            is_figure(text) and not kind_of(text) and self._landmarks.from_headline(column) <= _ARTICLE_MARGIN
        )
        names = [slug(column.caption), *markup_names(node, levels=2)]
        return any(map(_ARTICLE_PARTS.search, names)) or (is_measure and bool(markup_names(node, levels=0)))

    def _is_subline(self, column: Column) -> bool:
        """A short value right under the headline, such as a vacancy's company and town."""
        is_near = self._landmarks.from_headline(column) <= _SUBLINE_NODES and self._landmarks.is_below(column)
        is_words = not column.many and not has_digit(column.first.text)
        return is_near and is_words and self._is_short(column) and column.variety > _RARE_SHARE

    def _varies(self, column: Column) -> bool:
        """A constant is the template's, unless it is a row among details that vary."""
        if column.variety or column.row not in self._tables:
            return bool(column.variety)
        if column.source is Source.PLACE:
            return len(self._study) < _SMALL_SAMPLE and has_digit(column.first.text)
        return column.source is Source.CAPTION

    def _is_teaser(self, column: Column) -> bool:
        """Whether it speaks of other pages, or is one column of a list of records."""
        words = slug(column.caption).split("_")
        offers = _TEASER_WORDS.intersection(words) or roles_of_names("", " ".join(words)) & _TEASER_ROLES
        is_linked = self._place(column).link is not None or column.first.node.holder.find(".//a") is not None
        if offers and (column.source is not Source.CAPTION or is_linked):
            return True
        if column.many and not self._is_own_list(column):
            return True
        titles = set(self._titles)
        others = [
            cell.text in titles and cell.text != self._titles[page]
            for page, cells in column.cells.items()
            for cell in cells
        ]
        return fmean(others) > _TEASER_SHARE

    def _is_own_list(self, column: Column) -> bool:
        """Short items that fill their container, like tags, or links under a heading, like a cast."""
        is_linked = self._place(column).link is not None
        if is_linked and fmean(map(text_size, column.texts)) > _MAX_ITEM_SIZE:
            return False
        if column.source is not Source.PLACE:
            return True
        cells = max(column.cells.values(), key=len)
        around = common_ancestor(cell.node.holder for cell in cells)
        if 2 * sum(len(cell.text) + 2 for cell in cells) > len(Node(around).text):
            return not (self._has_text and self._landmarks.is_in_text(column) and not column.caption)
        is_headed = bool(column.caption) and "review" not in slug(column.caption)
        is_brief = len(Node(around).text) <= _ARTICLE_SIZE
        return is_linked and (is_headed or is_brief) and not all(map(has_digit, column.texts))

    def _is_stock(self, column: Column) -> bool:
        """Whether it is the template's own words, at most with another value set into them."""
        texts, place = column.texts, self._place(column)
        if column.many:
            return fmean(self._study.census[text] == len(self._study) for text in texts) > 0.6
        if column.source not in (Source.PLACE, Source.PHRASE) or not column.variety or place.box.tag == "h1":
            return False
        is_control = place.link is not None or place.box.tag in HEADING_TAGS
        opening = shared_opening([text.split() for text in texts])
        return sum(not has_digit(word) for word in opening) >= (2 if is_control else 4)

    def _echoes_headline(self, column: Column) -> bool:
        """Whether it is the headline again, inside stock words."""
        if column.source not in (Source.PLACE, Source.PHRASE) or self._place(column).box.tag == "h1":
            return False
        pairs = ((self._titles[page], cells[0].text) for page, cells in column.cells.items())
        return fmean(title is not None and title in text for title, text in pairs) > 0.5

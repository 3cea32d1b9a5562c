"""How likely a column is to be something that users want, and what to call it."""

from collections.abc import Sequence
from statistics import fmean, median

from induction.learn.fields.bylines import is_date, names_author
from induction.learn.fields.columns import Column, Source
from induction.learn.fields.names import markup_names, slug
from induction.learn.fields.nodes import Node
from induction.learn.fields.places import Places
from induction.learn.fields.study import Study
from induction.learn.sample import TemplateSample
from induction.page.hints import Role, roles_of_names
from induction.page.model import Element
from induction.page.tokens import text_size
from induction.wrapper.profile import is_figure

# A value this many text nodes from the headline is half as likely to be about the page's subject.
_HALF_DISTANCE = 40
_TEASER_SHARE = 0.3
_TEASER_WORDS = frozenset("also more other others similar nearby latest recent top next previous prev".split())
_CURRENCIES = frozenset("$€£¥₹")


class Ranking:
    def __init__(self, sample: TemplateSample, study: Study) -> None:
        self._study = study
        self._titles = sample.titles
        self._order = [{node: index for index, (node, _) in enumerate(page)} for page in study.texts]
        self._headlines = [_headline(page, title) for page, title in zip(study.texts, sample.titles, strict=False)]
        self._content = {
            Node(element, "tail" if is_tail else "text")
            for content in sample.contents[: len(study)]
            for block in content.blocks
            for element, is_tail in block.slots
        }
        self.is_article = median(text_size(content.text) for content in sample.contents) >= 600
        central: set[Element] = set()
        for node in [*self._headlines, *(Node(c.blocks[0].box) for c in sample.contents if c.blocks)]:
            central.update((node.holder, *node.holder.iterancestors()) if node else ())
        self.places = Places(sample.vocabulary, central)

    def merit(self, column: Column, varied_rows: set[object]) -> float:
        """Above 0 for a column worth keeping."""
        place, fill = self.places.of(column.first.node), len(column.cells) / len(self._study)
        captioned = column.source is Source.CAPTION
        hints = self.hints(column)
        if column.variety == 0:
            # A constant is the template's, unless it stands in a table of details whose other rows vary.
            is_detail = column.row in varied_rows and (captioned or (len(self._study) < 10 and column.source is Source.PLACE and any(map(str.isdigit, column.first.text))))
            if not is_detail and not (names_author(hints) and self.nearness(column) > 0.8):
                return 0.0
        if self._is_teaser(column):
            return 0.0
        merit = column.source.value + 2 * fill + self.nearness(column) + min(0.5, column.variety) - 3
        merit += 0.5 * bool(markup_names(column.first.node)) + 0.7 * self._is_data(column)
        merit -= 2.5 * place.aside + 0.8 * place.hidden + 2 * self._is_sentence(column)
        if not captioned:
            merit -= 1.5 * (fill < 0.3) + 1.0 * self._is_in_text(column)
            merit += 0.4 * (column.many and bool(column.caption))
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
        names, caption = markup_names(column.first.node), slug(column.caption)
        if column.source is Source.ATTRIBUTE:
            return caption, True
        if column.source is Source.PHRASE and names_author(caption):
            return "author", True
        own = len(caption) > 3 or not caption.isascii() or column.source is Source.CAPTION
        if own and (column.source in (Source.CAPTION, Source.PHRASE) or column.many or not names):
            return caption, True
        if names:
            return names[0], True
        return _kind(column), False

    def _is_teaser(self, column: Column) -> bool:
        """Whether it names other pages of the site, or stands under a heading that offers them."""
        if column.source is not Source.CAPTION:
            words = slug(column.caption).split("_")
            if _TEASER_WORDS.intersection(words) or roles_of_names("", " ".join(words)) & {Role.PROMO, Role.COMMENTS}:
                return True
        titles = set(self._titles)
        others = [cell.text in titles and cell.text != self._titles[page] for page, cells in column.cells.items() for cell in cells]
        return fmean(others) > _TEASER_SHARE or self._is_sentence(column) and column.many

    def _is_sentence(self, column: Column) -> bool:
        """Whether it is the headline again, inside stock words, or a list of other pages' headlines."""
        if column.many:
            return fmean(map(text_size, column.texts)) > 40
        if column.source in (Source.PROSE, Source.ATTRIBUTE, Source.CAPTION) or column.first.node.holder.tag == "h1":
            return False
        echoes = [bool(title := self._titles[page]) and str(title) in cells[0].text for page, cells in column.cells.items()]
        return fmean(echoes) > 0.5

    def _is_data(self, column: Column) -> bool:
        return column.source is not Source.ATTRIBUTE and not column.many and all(map(is_figure, column.texts[:5]))

    def _is_in_text(self, column: Column) -> bool:
        node = column.first.node
        own = node if node.is_text else Node(node.element, "text")
        return self.is_article and column.source is not Source.PROSE and (own in self._content or column.source is Source.ATTRIBUTE and column.caption == "link")


def _headline(texts: Sequence[tuple[Node, str]], title: str | None) -> Node | None:
    echoes = [node for node, text in texts if title and 2 * len(text) > len(title) and (text in title or title in text)]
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


def _kind(column: Column) -> str:
    text = column.first.text
    if column.source is Source.PROSE:
        return "description"
    if is_date(text):
        return "date"
    if is_figure(text):
        return "price" if _CURRENCIES.intersection(text) else "number"
    return "items" if column.many else "heading" if column.first.node.holder.tag in ("h1", "h2", "h3") else "field"

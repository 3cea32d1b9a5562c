"""Where a post's own words are: the innermost part of the record that still holds all its free text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import mean

from induction.learn.dates import DATELINE_CHARS, is_dateline, is_edit_note
from induction.learn.records.columns import Column, walk
from induction.learn.records.outline import TEXT_TAG, Node, Outline
from induction.learn.records.siblings import Mark
from induction.page.blocks import text_blocks
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS
from induction.wrapper.records import Passage

# What posters themselves write with. The template's parts are other tags, or have names.
_FREE_TAGS = frozenset(
    {TEXT_TAG, *"p br a b i u s em strong span font ul ol li pre code blockquote h1 h2 h3 h4 h5 h6".split()}
)
_NOT_TEXT = re.compile(
    r"\b(?:sig|signatur\w*|\w*signature|last ?edit\w*|edit(?:ed)?(?: ?by)?|modified|revision|reactions?"
    r"|likes?|thanks|actions|buttons|controls|toolbar|shar(?:e|ing)|ads?|advert\w*|attachments|attachbox)\b"
)
_USER_BOX = re.compile(r"\b(?:profile|postprofile|user ?(?:info|details|extras)|poster ?info|author)\b")
_QUOTATION = re.compile(r"quot|code|spoiler|cite|zitat")
# Nearly every post has text; the rest are a picture alone, or deleted.
_BODY_COVERAGE = 0.85
# A part with more than this share of the text beside it, in the poster's own markup, is not all of the post.
_STRAY_SHARE = 0.1
# Text that is this much the template's is a button or a notice.
_STOCK_SHARE = 0.8
# A small sample may have had no signature.
_SIGNATURE = 'div[contains(@class, "signature")]'
# Boards draw a line of underscores above a signature.
_SIGNATURE_RULE = re.compile(r"_{8,}|-{8,}")
_PHPBB_RULE = "_" * 17


def find_body(tops: list[Column], count: int) -> Column | None:
    """The column that holds all the text of `count` posts."""
    prose = _Prose(tops)
    # Paragraphs that are rows of their own may run on further than any did in the sample.
    if any(len(top.cells) < count and _is_free(top) and prose.share(top) for top in tops):
        return None
    body, choices, is_narrower = None, tops, True
    while choices:
        best = max(choices, key=prose.share)
        # A heading beside a named part is the post's subject.
        beside = [c for c in choices if c is not best and not (best.words and c.tag in HEADING_TAGS)]
        stray = sum(prose.share(column) for column in beside if _is_free(column) and not _is_byline(column))
        if (body and _is_free(best)) or stray >= _STRAY_SHARE * prose.share(best):
            break
        # A nameless part may be a poster's own wrapper, so it is taken only to leave other text out.
        is_narrower = is_narrower or any(column.has_text for column in choices if column is not best)
        is_named = bool(best.words) and best.tag in BLOCK_TAGS
        if (is_narrower or is_named) and best.is_single and len(best.cells) >= _BODY_COVERAGE * count:
            body, is_narrower = best, False
        choices = best.children
    return body


def passage(body: Column, byline: Iterable[Column], replies: str = "") -> Passage:
    """The rule for the text in `body`, less the template's parts. `replies` selects posts nested in it."""
    inside = [column for column in byline if body in column.lineage[:-1]]
    dropped = [*(_own_line(column, body) for column in inside), *_furniture(body)]
    drop = [column.xpath(body) for column in dropped if column.tag != TEXT_TAG]
    return Passage(
        body.xpath(), tuple(dict.fromkeys(filter(None, [*drop, replies, _SIGNATURE]))), _signature_rule(body)
    )


def _is_byline(column: Column) -> bool:
    """Whether the column is one of a record's own rows, and a short line in every post."""
    is_row = not column.parent and len(column.cells) == len(column.origins)
    return is_row and all(len(text) <= DATELINE_CHARS for text in column.values.values())


class _Prose:
    """How much of each post's free text a column holds, averaged so that one long post does not decide."""

    def __init__(self, tops: list[Column]) -> None:
        self._outline = tops[0].outline
        self._sizes: dict[Node, float] = {}
        self._totals: dict[int, float] = defaultdict(float)
        self._records = tops[0].records
        for top in tops:
            for number, (node,) in top.cells.items():
                self._weigh(node)
                self._totals[number] += self._sizes[node]

    def share(self, column: Column) -> float:
        return sum(
            self._sizes.get(node, 0) / self._totals[number]
            for number, nodes in column.cells.items()
            if self._totals[number]
            for node in nodes
        )

    def _weigh(self, top: Node) -> None:
        nodes = [top]
        for node in nodes:
            nodes += (
                child
                for child in node.children
                if child.tag == TEXT_TAG or child.element not in self._records
            )
        for node in reversed(nodes):
            if node.text:
                self._sizes[node] = _prose_size(node, self._outline)
            else:
                is_aside = node is not top and (_NOT_TEXT.search(node.words) or _USER_BOX.search(node.words))
                size = sum(self._sizes.get(child, 0) for child in node.children)
                self._sizes[node] = size * (_STRAY_SHARE if is_aside else 1)


def _prose_size(text: Node, outline: Outline) -> float:
    if is_dateline(text.text):
        return 0
    return outline.weights[text.start] / outline.uses[text.text] ** 2


def _is_free(column: Column) -> bool:
    """Whether the column is markup that a poster wrote."""
    if column.words:
        return column.step.mark is Mark.NOTHING and column.tag in _FREE_TAGS
    if column.tag in ("font", "span", "blockquote"):
        return not column.is_single
    return any(node.tag in _FREE_TAGS for node in column.nodes)


def _own_line(column: Column, body: Column) -> Column:
    """The largest part of the body around a column that is in every post just once and holds no prose."""
    return next(
        (
            outer
            for outer in column.lineage[len(body.lineage) :]
            if outer.is_single and mean(map(len, outer.values.values())) <= DATELINE_CHARS
        ),
        column,
    )


def _furniture(body: Column) -> Iterator[Column]:
    """The named parts inside the body that are signatures, buttons or notices."""

    def is_furniture(column: Column) -> bool:
        if not column.words or column.step.mark is not Mark.NAME or _QUOTATION.search(column.words):
            return False
        is_note = bool(column.values) and all(map(is_edit_note, column.values.values()))
        return is_note or bool(_NOT_TEXT.search(column.words)) or _is_stock(column)

    def is_wrapper(column: Column) -> bool:
        is_usual = column.is_single and len(column.cells) >= _BODY_COVERAGE * len(body.cells)
        return is_usual and not _QUOTATION.search(f"{column.tag} {column.words}") and not is_furniture(column)

    return filter(is_furniture, walk(body.children, is_wrapper))


def _is_stock(column: Column) -> bool:
    """Whether the column is a block that nearly always opens with the same words."""
    if column.tag not in ("div", "p", "ul", "footer") or len(column.values) <= 2:
        return False
    openings = Counter(text[:8] for text in column.values.values())
    is_short = mean(map(len, column.values.values())) <= 2 * DATELINE_CHARS
    return is_short and max(openings.values()) >= _STOCK_SHARE * len(column.values)


def _signature_rule(body: Column) -> str:
    """The line that the board, and not a poster, puts above signatures."""
    rules = Counter(
        line
        for node in body.nodes
        for line in {
            text.text for text in body.outline.texts_of(node) if _SIGNATURE_RULE.fullmatch(text.text)
        }
        if any(block.text == line for block in text_blocks(node.element))
    )
    usual = (rule for rule, count in rules.most_common() if count > max(2, _STRAY_SHARE * len(body.nodes)))
    return _PHPBB_RULE if _PHPBB_RULE in rules else next(usual, "")

"""Pages of one template that have come to fit another, as when a site takes its new theme in stages.

    Monday:  the shelves get the theme, and their new template is known by little more than its frame
    Tuesday: the goods get it too, fit the shelves' template, and give their teasers as records

Such pages are told by what the old template remembers of its own: the very pages, their addresses and
their captions. The check takes them for pages that fit no template.
"""

from collections.abc import Iterator, Sequence

from induction.learn.baseline import address_words
from induction.learn.columns.profile import SHOWN_CHARS, caption_words
from induction.learn.columns.units import Unit
from induction.learn.shares import SOME
from induction.wrapper.baseline import Baseline, page_key
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.routing import route

# A page or two of any kind may have another kind's address or captions.
_FEWEST_PAGES = 4
_FEWEST_CAPTIONS = 2


def misrouted(wrapper: Wrapper, routes: Sequence[tuple[Unit, Template]]) -> set[Unit]:
    """`routes` are the pages that fit a template, newest first."""
    found: set[Unit] = set()
    for name in dict.fromkeys(template.name for template in wrapper.templates):
        layouts = [template for template in wrapper.templates if template.name == name]
        strays = list(_strays(layouts, routes))
        if len(strays) >= _FEWEST_PAGES:
            found.update(strays)
    return found


def _strays(layouts: Sequence[Template], routes: Sequence[tuple[Unit, Template]]) -> Iterator[Unit]:
    """Among the pages that are newer than any that these layouts of one template got."""
    baseline = layouts[0].baseline
    for unit, taker in routes:
        if baseline is None or taker.name == layouts[0].name:
            return
        if is_rather_of(unit, baseline, taker.baseline) and not route(layouts, unit.scope):
            yield unit


def is_rather_of(unit: Unit, ours: Baseline, theirs: Baseline | None) -> bool:
    """Whether the page is more like those of `ours` than those of `theirs`, whatever its markup."""
    if theirs is None or _is_known(unit, theirs):
        return False
    return _is_known(unit, ours) or _has_address(unit, ours, theirs) or _has_captions(unit, ours, theirs)


def _is_known(unit: Unit, baseline: Baseline) -> bool:
    """Files are often numbered anew with each capture, so the headline must be the known one too."""
    title = baseline.known.get(page_key(unit.document.page))
    return bool(title) and any(leaf.text[:SHOWN_CHARS] == title for leaf in unit.leaves)


def _has_address(unit: Unit, ours: Baseline, theirs: Baseline) -> bool:
    """Numbers in an address are a year's or an item's, and no kind's."""
    words = set(address_words([unit.document]).split())
    own, other = (set(filter(str.isalpha, baseline.address.split())) for baseline in (ours, theirs))
    return bool(own - other) and own - other <= words and (other - own).isdisjoint(words)


def _has_captions(unit: Unit, ours: Baseline, theirs: Baseline) -> bool:
    """Only those of fields count, as the others may be links in every page's footer."""
    of_fields = {caption_words(trace.setting.label) for trace in ours.fields.values()}
    own = (ours.caption_set & of_fields) - theirs.caption_set
    if len(own) < max(_FEWEST_CAPTIONS, len(theirs.caption_set)):
        return False
    shown = own.intersection(caption_words(leaf.text) for leaf in unit.leaves)
    return len(shown) >= _FEWEST_CAPTIONS and len(shown) > SOME * len(own)

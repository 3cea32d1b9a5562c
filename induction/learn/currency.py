"""The ISO code that a site means by a sign that several currencies share, such as `$` or `kr`.

    <meta property="product:price:currency" content="CAD"> … <b>$12.00</b>

The pages' own statements come first, then any code that they mention, then their country. Many sites say
that they are American and are not, so the tag `en-US` settles nothing.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from induction.learn.columns.column import SAMPLED_CELLS
from induction.learn.columns.units import PageSet, thinned
from induction.learn.shares import MOST
from induction.page import locales
from induction.page.links import host_in
from induction.page.locales import is_currency_code
from induction.wrapper.formats import currency_mark
from induction.wrapper.values.currencies import may_be_same

_STATED = re.compile(rb"(?i:price.?currency)\W+(?:content\W+)?([A-Z]{3})\b")
# These countries sell their domains to anyone.
_OPEN_DOMAINS = frozenset({"ai", "cc", "co", "fm", "io", "me", "tv"})
_MENTIONED = re.compile(rb"(?<![\w+/=-])([A-Z]{3})(?![\w+/=-])")


def meant_currency(column: Sequence[Sequence[str]], pages: PageSet, tag: str) -> str | None:
    """None if the prices need no help. Raises ValueError if they do, and the pages give none."""
    marks: Counter[str] = Counter()
    for text in (text for texts in column for text in texts):
        with suppress(ValueError):
            marks[currency_mark(text, tag)] += 1
    sign = max(marks, key=marks.__getitem__, default="")
    if not sign or is_currency_code(sign):
        return None
    documents = thinned(list(dict.fromkeys(unit.document for unit in pages.units)), SAMPLED_CELLS)
    for pattern in (_STATED, _MENTIONED):
        seen = Counter(code.decode() for own in documents for code in set(pattern.findall(own.page.body)))
        codes: list[str] = [
            code for code in seen if seen[code] > MOST * len(documents) and may_be_same(sign, code)
        ]
        if len(codes) == 1:
            return codes[0]
    domain = (host_in(documents[0].url or "") or "").rpartition(".")[2]
    country = f"und-{domain}" if len(domain) == 2 and domain not in _OPEN_DOMAINS else ""
    for place in (tag if tag not in ("en-us", "es") else "", country):
        if code := next((own for own in locales.currencies_of(place) if may_be_same(sign, own)), None):
            return code
    raise ValueError(
        f"{sign} may be one of several currencies, and no page says which. "
        "Add its ISO code, as in `currency: USD`, to the field in the schema"
    )

"""Telling a page that has only the template's frame: a paywall, a soft 404, an expired advert, a bot check.

    <h1>Ferry returns</h1><div class="story"><p>Subscribe to read on.</p><input type="password"></div>

Its text is far shorter than any that the sample had. A text that is only rather short needs a second sign,
such as a form that the sample's pages lacked, and one that is merely under the median needs a sure one.
Words come last, as they are known for few languages.
"""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain, islice

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from induction.page.blocks import Content, shown_text
from induction.page.model import Document
from induction.page.regions import is_at_gap
from induction.page.row import Value
from induction.page.tokens import text_size
from induction.wrapper.baseline import Baseline, TextLimits, checksum
from induction.wrapper.ended import has_ended
from induction.wrapper.model import Template

_PAYWALL, _WORDS, _PASSWORD = "a paywall", "words for subscribers", "a password field"
_NOT_FREE = "a statement that it is not free"
TRAILING = "a last sentence that breaks off"
"""A sign in the text, unless it is how the site's authors end their whole texts too."""
SIGNS = {
    _PASSWORD: (b'="password"', b"=password", b"='password'"),
    "a captcha": (b"aptcha", b"turnstile"),
    _PAYWALL: (b"aywall", b"egwall", b'-gate"', b'_gate"'),
    _NOT_FREE: (b'ForFree":false', b'ForFree": false', b'ForFree":"False"', b'ForFree": "False"'),
    _WORDS: (
        b"ubscribers only",
        b"for subscribers",
        b"for members",
        b"embers only",
        b"suscriptores",
        b"Abonnenten",
        b"aux abonn",
        b"gli abbonati",
        b"para assinantes",
        b"voor abonnees",
        b"r abonnenter",
        b"prenumerant",
        b"prenumerator",
        b"tilaajille",
        b"abonelere",
        "předplatitel".encode(),
        "előfizető".encode(),
        "для подписчиков".encode(),
        "有料会員".encode(),
        "유료 회원".encode(),
        "συνδρομητ".encode(),
        b"o continue reading",
        b"eep reading with",
        b"o keep reading",
        b"free article",
        b"lready a subscriber",
    ),
    "a robots noindex": (b"noindex",),
    "a form": (b"<form",),
}
"""What a page's source may have more of than the sample's pages had."""
_WALL_NAME = re.compile(r"(?:pay|reg)-?wall|[-_]gate\b", re.IGNORECASE)
_SIGN_OF_NEEDLE = [name for name, needles in SIGNS.items() for _ in needles]
_SIGN_SEARCH = BytesAhoCorasick(list(chain(*SIGNS.values())), matchkind=MatchKind.LeftmostFirst)
_NOTICE = re.compile(
    r"\b(?:error 404|404 error|page not found|(?:page|article) (?:does not|doesn.t) exist|no longer available"
    r"|has expired|has been filled|to (?:continue|keep) reading|keep reading with|already a subscriber"
    r"|subscribers only|(?:log|sign) in to (?:read|continue)|you are (?:a )?human|not a robot|access denied"
    r"|seite (?:wurde )?nicht gefunden|nicht mehr verfügbar|weiterlesen mit|bereits abonnent"
    r"|page (?:introuvable|non trouvée)|n.est plus disponible|réservée? aux abonnés|déjà abonné"
    r"|página no encontrada|ya no está disponible|para seguir leyendo|pagina non trovata"
    r"|página não encontrada|страница не найдена|только для подписчиков)\b"
    r"|ページが見つかりません|有料会員|页面不存在|页面未找到",
)
_TRAILS_OFF = re.compile(r"\w ?\[?(?:…|\.\.\.)\]?$")
# An offer to subscribe is a few sentences, in one of the next few boxes.
_WALL_CHARS = 400
_NEAR_BOXES = 3
_USUAL_FILL = 0.75
_FEWEST_MISSING = 3


def notice_problem(
    template: Template, document: Document, title: str | None, content: Content, fields: Mapping[str, Value]
) -> str:
    """Why the page seems to hold a notice in place of its content; empty if it does not."""
    baseline = template.baseline
    if baseline is None:
        return ""
    limits = baseline.text_limits
    reason = text_problem(limits, document, title or "", content) if limits and content.text else ""
    if limits and reason and limits.rule == checksum(template.content):
        return f"text: {reason}; the page may be a paywall, an error or a check for bots"
    if baseline.ended is not None and has_ended(document, content.text, baseline.ended):
        return "page: its words or its markup say that the advert has ended"
    return _fields_problem(template, baseline, fields)


def sign_counts(source: bytes) -> dict[str, int]:
    found = Counter(_SIGN_OF_NEEDLE[needle] for needle, _, _ in _SIGN_SEARCH.find_matches_as_indexes(source))
    return {name: found[name] for name in SIGNS}


def new_sign(usual: Mapping[str, int], source: bytes, words: str) -> str:
    """What the page has that a notice would, and that the template's full pages lack."""
    for name, count in sign_counts(source).items():
        if count > usual.get(name, 0):
            return name
    found = _NOTICE.search(words.lower())
    return f'the words "{found[0]}"' if found else ""


def text_problem(limits: TextLimits, document: Document, title: str, content: Content) -> str:
    source, text = document.page.body, content.text
    if len(text) >= limits.short or (size := text_size(text)) >= limits.short:
        sign = _closing_wall(limits, source, content) if len(text) < limits.usual else ""
    elif size < limits.least:
        return f"only {len(text)} characters, far fewer than the sampled pages had"
    elif not (sign := new_sign(limits.signs, source, f"{title}\n{text}")):
        sign = TRAILING if trails_off(text) and not limits.signs.get(TRAILING) else ""
    return f"shorter than is usual, and the page has {sign}" if sign else ""


def trails_off(text: str) -> bool:
    return _TRAILS_OFF.search(text[-len("a [...]") :]) is not None


def _closing_wall(limits: TextLimits, source: bytes, content: Content) -> str:
    """A paywall where the text ends, which full pages never have. One that is elsewhere is an advert."""
    unusual = [name for name in (_PAYWALL, _WORDS, _PASSWORD, _NOT_FREE) if not limits.signs.get(name)]
    counts = sign_counts(source) if unusual and content.roots else {}
    if not (unseen := [name for name in unusual if counts.get(name)]):
        return ""
    # Many sites send all of a paid story, so that statement alone needs a short text.
    if _NOT_FREE in unseen and 2 * len(content.text) < limits.usual:
        return _NOT_FREE
    root = content.roots[-1]
    # The whole parse must say what stands in a gap.
    if is_at_gap(root):
        return unseen[0]
    boxes = [*root[-_NEAR_BOXES:], *islice(root.itersiblings(), _NEAR_BOXES)]
    if _PAYWALL in unseen and any(_WALL_NAME.search(f"{own.get('class')} {own.get('id')}") for own in boxes):
        return _PAYWALL
    if _PASSWORD in unseen and any(own.find('.//input[@type="password"]') is not None for own in boxes):
        return _PASSWORD
    closing = (text for own in boxes if len(text := shown_text(own)) <= _WALL_CHARS)
    return _WORDS if _WORDS in unseen and any(sign_counts(text.encode())[_WORDS] for text in closing) else ""


def _fields_problem(template: Template, baseline: Baseline, fields: Mapping[str, Value]) -> str:
    if sum(value is None for value in fields.values()) < _FEWEST_MISSING:
        return ""
    usual = []
    for field in template.fields:
        trace = baseline.fields.get(field.name)
        # A notice keeps the page's metadata, so only what is shown counts.
        is_shown = trace is not None and not trace.setting.tags.startswith(("@", "json"))
        is_expected = field.rules and not field.absent and not field.minor
        if is_shown and is_expected and field.profile and field.profile.fill >= _USUAL_FILL:
            usual.append(field.name)
    missing = [name for name in usual if fields[name] is None]
    if len(missing) < max(_FEWEST_MISSING, _USUAL_FILL * len(usual)):
        return ""
    return f"fields: {len(missing)} of the {len(usual)} that such a page usually has are missing"

"""Taking passwords and signing queries out of addresses, before anything is written or said."""

import re
from urllib.parse import unquote

# `…@` is a message's own sign that it has left them out.
_USER_AND_PASSWORD = re.compile(r"(?<=://)(?!…@)[^/?#\s]*@")
_QUERY = re.compile(r"\?[^\s'\"?]*[^\s'\":,.?]")
_PARAMETER = re.compile(r"(?<![^?&;#])(?P<name>[^?&;#=/]+)=(?P<value>[^&;#]*)[&;]?")
# These are matched against a name in lower case.
_SECRET_NAME = re.compile(
    r"(?:.*[-_.])?(?:sig|hmac|jwt|pwd)|.*(?:signature|secret|password|passwd|credential)|hdnt[sl]|authorization"
    r"|(?!.*(?:page|next|continuation|cursor)).*token_*|.*(?:api|access|auth|secret|subscription)[-_]?key(?:[-_]?id)?"
)
# These say when and for whom a signature holds, and differ from fetch to fetch.
_SIGNED_TERM = re.compile(
    r"x-(?:amz|goog|oss)-.*|expires|policy|key-pair-id|keyname|googleaccessid|oauth_.*|s[tevpr]|spr|srt|ss|sk(?:oid|tid|[tesv])"
)
_KEY_NAME = re.compile(r"(?:.*[-_])?key")
# `key=blue`, `sign=leo` and `token=ETH` say which page is meant. What opens something is no word.
_RANDOM_KEY = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%+/=-]{20,}")
_UNCLEAR_NAMES = frozenset({"auth", "sign", "pass"})
_WORD = re.compile(r"[^\W\d]{0,12}|\d{0,4}")
_TICKER = re.compile(r"[A-Z]{2,5}")


def public_address(address: str) -> str:
    """A page's address less its secrets. The rest of its query stays, since that tells pages apart."""
    if "@" in address:
        address = _USER_AND_PASSWORD.sub("", address, count=1)
    start = re.search("[?#]", address) if "=" in address else None
    if not start or not any(map(_is_secret, _PARAMETER.finditer(address, start.end()))):
        return address
    rest = _PARAMETER.sub(_unless_signing, address[start.start() :])
    return address[: start.start()] + re.sub(r"[?&;]+(?=#|$)", "", rest).removesuffix("#")


def without_secrets(text: str) -> str:
    """For the names of sources, and messages: each address less its password and any query that signs it."""
    return _QUERY.sub(_unless_signed, _USER_AND_PASSWORD.sub("", text))


def _is_secret(parameter: re.Match[str]) -> bool:
    name, value = unquote(parameter["name"]).lower(), unquote(parameter["value"])
    if _SECRET_NAME.fullmatch(name):
        return not (name == "token" and _TICKER.fullmatch(value))
    if name in _UNCLEAR_NAMES:
        return not _WORD.fullmatch(value)
    if name == "md5":
        return "expires=" in parameter.string
    # The value may itself be an address, such as the one to return to.
    if "://" in value and value != parameter["value"]:
        return without_secrets(value) != value
    return bool(_KEY_NAME.fullmatch(name) and _RANDOM_KEY.fullmatch(value))


def _unless_signing(parameter: re.Match[str]) -> str:
    return "" if _is_secret(parameter) or _SIGNED_TERM.fullmatch(parameter["name"].lower()) else parameter[0]


def _unless_signed(query: re.Match[str]) -> str:
    parameters = _PARAMETER.finditer(query[0])
    return (
        "" if any(_is_secret(p) or _KEY_NAME.fullmatch(p["name"].lower()) for p in parameters) else query[0]
    )

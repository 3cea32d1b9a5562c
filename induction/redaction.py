"""Taking passwords and signing queries out of addresses, before anything is written or said."""

import re
from urllib.parse import unquote

_USER_AND_PASSWORD = re.compile(r"(?<=://)[^/?#\s]*@")
_QUERY = re.compile(r"\?[^\s'\"?]*[^\s'\":,.?]")
_PARAMETER = re.compile(r"(?<![^?&;#])(?P<name>[^?&;#=/]+)=(?P<value>[^&;#]*)[&;]?")
# These are matched against a name in lower case.
_SECRET_NAME = re.compile(
    r"(?:.*[-_.])?(?:sig|signature|hmac|jwt|secret|password|passwd|pwd|credential)"
    r"|(?!.*(?:page|next|continuation|cursor)).*token_*"
    r"|.*(?:api|access|auth|secret|subscription)[-_]?key(?:[-_]?id)?|hdnt[sl]|auth|authorization"
)
# These say when and for whom a signature holds, and differ from fetch to fetch.
_SIGNED_TERM = re.compile(
    r"x-(?:amz|goog|oss)-.*|expires|policy|key-pair-id|keyname|googleaccessid|oauth_.*|s[tevpr]|spr|srt|ss|sk(?:oid|tid|[tesv])"
)
_KEY_NAME = re.compile(r"(?:.*[-_])?key")
# `key=blue` says which page is meant. A key that opens something is long, and no word.
_RANDOM_VALUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%+/=-]{20,}")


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
    name = unquote(parameter["name"]).lower()
    return bool(
        _SECRET_NAME.fullmatch(name)
        or (_KEY_NAME.fullmatch(name) and _RANDOM_VALUE.fullmatch(parameter["value"]))
    )


def _unless_signing(parameter: re.Match[str]) -> str:
    return "" if _is_secret(parameter) or _SIGNED_TERM.fullmatch(parameter["name"].lower()) else parameter[0]


def _unless_signed(query: re.Match[str]) -> str:
    parameters = _PARAMETER.finditer(query[0])
    return (
        "" if any(_is_secret(p) or _KEY_NAME.fullmatch(p["name"].lower()) for p in parameters) else query[0]
    )

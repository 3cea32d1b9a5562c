"""The base of every type that is stored in a wrapper file."""

import msgspec


class Stored(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Frozen, written without its defaults, and read with a misspelt key refused."""


def canonical_json(value: object) -> bytes:
    """The same for equal values, in any process.

    msgspec leaves out a default only if it is the very same object, which it is not after pickling.
    """
    return msgspec.json.encode(_without_defaults(value))


def _without_defaults(value: object) -> object:
    if isinstance(value, tuple | list):
        return [_without_defaults(item) for item in value]
    if isinstance(value, dict):
        return {key: _without_defaults(item) for key, item in value.items()}
    if not isinstance(value, Stored):
        return value
    # The defaults are those of the last fields.
    defaults = dict(zip(reversed(value.__struct_fields__), reversed(value.__struct_defaults__), strict=False))
    kept = {}
    for name, item in msgspec.structs.asdict(value).items():
        if name not in defaults or item != defaults[name]:
            kept[name] = _without_defaults(item)
    return kept

"""The base of every type that is stored in a wrapper file."""

import msgspec


class Stored(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Frozen, written without its defaults, and read with a misspelt key refused."""

"""What a user taught, as it is stored with the wrapper."""

from induction.wrapper.base import Stored


class Teaching(Stored, frozen=True):
    """The examples and the schema."""

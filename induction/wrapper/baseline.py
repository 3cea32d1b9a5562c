"""What a template's data looked like when its version was made."""

from induction.wrapper.base import Stored


class Baseline(Stored, frozen=True):
    """The figures that nightly checks compare with."""

"""The error that users see."""

from induction.redaction import without_secrets


class InductionError(Exception):
    """A failure that the user can act on. The message names the file, the cause and the next step."""

    def __str__(self) -> str:
        return without_secrets(super().__str__())


def require_extra(module: str, extra: str, purpose: str) -> None:
    """Stop with the install command unless the optional `module` is there."""
    from importlib.util import find_spec

    if find_spec(module) is None:
        raise InductionError(
            f"{purpose} needs the '{extra}' extra. In a clone of induction, run: pip install \".[{extra}]\""
        )

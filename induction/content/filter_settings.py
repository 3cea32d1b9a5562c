"""Which filters are on, and how each is tuned: a preset, then a YAML file, then flags."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, get_origin

import msgspec
from msgspec import Meta

from induction.errors import InductionError
from induction.yamlfile import read_data


class Filter(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    remove: bool = True


class Scripts(Filter, frozen=True):
    """All active content: scripts, event handlers, `javascript:` links, plug-ins and redirects."""

    show_noscript: bool = False


class StyleFilters(Filter, frozen=True):
    remove: bool = False
    keep_inline: bool = False


class Adverts(Filter, frozen=True):
    """Adverts, share boxes, related stories and sign-up boxes."""

    names: tuple[str, ...] = ()
    """More ids and classes that mark them."""
    hosts: tuple[str, ...] = ()
    """More hosts whose links, images and frames are adverts."""


class LinkLists(Filter, frozen=True):
    link_ratio: Annotated[float, Meta(ge=0, le=1)] = 0.5
    """A box with more of its text than this inside links is a link list."""
    min_links: Annotated[int, Meta(ge=1)] = 2


class Empty(Filter, frozen=True):
    min_text: Annotated[int, Meta(ge=1)] = 1
    """A container with fewer letters than this, and no picture, is empty."""


class Forms(Filter, frozen=True):
    keep_search: bool = False


class Images(Filter, frozen=True):
    remove: bool = False
    keep_alt: bool = True
    """Put an image's description in its place."""
    keep_from_width: Annotated[int, Meta(ge=1)] | None = None
    """Spare the images that declare at least this width."""


class Frames(Filter, frozen=True):
    as_links: bool = False


class Attributes(Filter, frozen=True):
    remove: bool = False
    keep: tuple[str, ...] = ()
    """More attributes to spare, beside those that carry meaning, such as `href` and `alt`."""


class Filters(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    scripts: Scripts = Scripts()
    styles: StyleFilters = StyleFilters()
    adverts: Adverts = Adverts()
    link_lists: LinkLists = LinkLists()
    empty: Empty = Empty()
    forms: Forms = Forms()
    images: Images = Images()
    frames: Frames = Frames()
    attributes: Attributes = Attributes()
    navigation: Filter = Filter()
    comments: Filter = Filter()
    hidden: Filter = Filter()
    noise: Filter = Filter()
    """The site's noise set, when a site is named."""


PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "small-screen": {"styles": True, "attributes": True, "frames": {"as_links": True}},
    "screen-reader": {
        "styles": True,
        "attributes": True,
        "images": True,
        "frames": {"as_links": True},
        "forms": {"keep_search": True},
    },
}
_FILTERS: dict[str, type[Filter]] = {f.name: f.type for f in msgspec.structs.fields(Filters)}
_SHARE = re.compile(r"(\d*[.,]?\d+) ?(%?)")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def load_filters(preset: str | None = None, file: Path | None = None, flags: Iterable[str] = ()) -> Filters:
    """Each of `flags` is `FILTER=on|off` or `FILTER.SETTING=VALUE`."""
    typed = _mapping(read_data(file), str(file)) if file else {}
    named = typed.pop("preset", "default")
    chosen = _key(preset or named).replace("_", "-")
    if chosen not in PRESETS:
        origin = "--preset" if preset else file
        raise InductionError(f"{origin}: no preset is called '{chosen}'. Use one of: {', '.join(PRESETS)}.")
    if str(typed.pop("version", 1)) != "1":
        raise InductionError(f"{file}: only version 1 of the filter file is known. Upgrade induction.")
    filters = _apply(_apply(Filters(), PRESETS[chosen], "--preset"), typed, str(file))
    for flag in flags:
        path, is_complete, value = flag.partition("=")
        if not is_complete:
            raise InductionError(f"--set {flag}: there is no value. Write it like link-lists.link-ratio=0.7.")
        name, _, setting = path.partition(".")
        filters = _apply(filters, {_key(name): {setting or "remove": value}}, flag)
    return filters


def _apply(filters: Filters, changes: Mapping[str, Any], origin: str) -> Filters:
    for name, change in changes.items():
        if name not in _FILTERS:
            raise InductionError(
                f"{origin}: no filter is called '{name}'. Use one of: {', '.join(_FILTERS)}."
            )
        settings = _mapping(change, origin) if isinstance(change, dict) else {"remove": change}
        values = {key: _value(name, key, value, origin) for key, value in settings.items()}
        filters = msgspec.structs.replace(
            filters, **{name: msgspec.structs.replace(getattr(filters, name), **values)}
        )
    return filters


def _value(name: str, setting: str, value: object, origin: str) -> object:
    types = {field.name: field.type for field in msgspec.structs.fields(_FILTERS[name])}
    if setting not in types:
        raise InductionError(f"{origin}: {name} has no setting '{setting}'. Use one of: {', '.join(types)}.")
    meant = _as_meant(value, types[setting]) if isinstance(value, str) else value
    try:
        return msgspec.convert(meant, types[setting], strict=False)
    except msgspec.ValidationError as error:
        raise InductionError(
            f"{origin}: {name}.{setting} cannot be '{value}': {error}. Correct it and run again."
        ) from error


def _as_meant(text: str, kind: object) -> object:
    """Switches, lists and shares as people type them: `on`, `a, b`, `70%`."""
    if kind is bool:
        return _SWITCHES.get(text.strip().lower(), text)
    if get_origin(kind) is tuple:
        return text.replace(",", " ").split()
    if share := _SHARE.fullmatch(text):
        return float(share[1].replace(",", ".")) / (100 if share[2] else 1)
    return text


def _mapping(data: object, origin: str) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InductionError(f"{origin}: it holds no set of filters. Write one a line, like 'images: on'.")
    mapping = {}
    for name, value in data.items():
        key = _key(name)
        if key in mapping:
            raise InductionError(f"{origin}: '{key}' is given twice. Remove one.")
        if value is None:
            raise InductionError(f"{origin}: '{name}' has no value. Give one, or remove the line.")
        mapping[key] = value
    return mapping


def _key(name: object) -> str:
    return "_".join(str(name).lower().replace("-", " ").split())

"""The offset that a zone's name stands for at a given time.

    12:00 ET     -05:00 in January, -04:00 in July
    12:00 EST    -05:00 in January; refused in July, when its writer may mean either
    12:00 CST    -06:00 on a page for the US, +08:00 on one for China, and else refused

The offsets come from the tz database.
"""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from induction.page.locales import territory_of

# A zone, and its names for: all the year | winter, or the only time it has | summer.
# A name that several zones share is followed by the countries in which it means this one.
_ZONES = """
    UTC                  | UTC UT GMT Z
    America/New_York     ET | EST | EDT
    America/Chicago      CT | CST:US:CA | CDT
    America/Denver       MT | MST | MDT
    America/Los_Angeles  PT | PST | PDT
    America/Anchorage    | AKST | AKDT
    America/Halifax      | AST:CA | ADT
    America/St_Johns     | NST | NDT
    America/Mexico_City  | CST:MX | CDT:MX
    America/Havana       | CST:CU | CDT:CU
    America/Sao_Paulo    | BRT | BRST
    America/Argentina/Buenos_Aires | ART
    Pacific/Honolulu     | HST
    Pacific/Auckland     NZT | NZST | NZDT
    Europe/London        | | BST
    Europe/Dublin        | | IST:IE
    Europe/Lisbon        | WET WEZ | WEST WESZ
    Europe/Berlin        | CET MEZ | CEST MESZ
    Europe/Athens        | EET OEZ | EEST OESZ
    Europe/Moscow        | MSK МСК | MSD
    Europe/Istanbul      | TRT
    Africa/Lagos         | WAT
    Africa/Maputo        | CAT
    Africa/Nairobi       | EAT
    Africa/Johannesburg  | SAST
    Asia/Jerusalem       | IST:IL | IDT
    Asia/Riyadh          | AST:SA
    Asia/Dubai           | GST
    Asia/Karachi         | PKT PST:PK
    Asia/Kolkata         | IST:IN
    Asia/Dhaka           | BST:BD
    Asia/Bangkok         | ICT
    Asia/Jakarta         | WIB
    Asia/Makassar        | WITA
    Asia/Singapore       | SGT
    Asia/Kuala_Lumpur    | MYT MST:MY
    Asia/Shanghai        | CST:CN:TW
    Asia/Hong_Kong       | HKT
    Asia/Manila          | PHT PST:PH
    Asia/Seoul           | KST
    Asia/Tokyo           | JST
    Australia/Perth      | AWST
    Australia/Adelaide   | ACST | ACDT
    Australia/Sydney     AET | AEST EST:AU | AEDT EDT:AU
"""
_ALL_YEAR, _WINTER, _SUMMER = range(3)


def _read_table() -> dict[str, dict[str, tuple[str, int]]]:
    names: dict[str, dict[str, tuple[str, int]]] = {}
    for line in _ZONES.strip().splitlines():
        zone, seasons = line.split(maxsplit=1)
        for season, entries in enumerate(seasons.split("|")):
            for entry in entries.split():
                name, *territories = entry.split(":")
                for territory in territories or [""]:
                    names.setdefault(name, {})[territory] = zone, season
    return names


NAMES = _read_table()
"""Each name's zone and season, by country; under "" for all other countries."""


def offset_of(name: str, moment: datetime, tag: str) -> timedelta:
    """`moment` is the time as the page shows it, and `tag` the page's language."""
    meanings = NAMES[name]
    meaning = meanings.get(territory_of(tag)) or meanings.get("")
    if meaning is None:
        raise ValueError(f"{name} names several time zones")
    key, season = meaning
    try:
        zone = ZoneInfo(key)
    except ZoneInfoNotFoundError:
        raise ValueError("time zones are not installed; run `pip install tzdata`") from None
    winter = min(zone.utcoffset(datetime(moment.year, month, 1)) or timedelta() for month in (1, 7))
    offsets = set()
    # On the nights when clocks change, an hour has two offsets.
    for fold in (0, 1):
        offset = zone.utcoffset(moment.replace(fold=fold)) or timedelta()
        if season in (_ALL_YEAR, _SUMMER if offset > winter else _WINTER):
            offsets.add(offset)
    if len(offsets) != 1:
        raise ValueError(f"{name} has no one offset at that time of year")
    return offsets.pop()

"""When a remote file last changed, from its entry in a listing.

fsspec has no common key for this, and its `modified` method can cost a request for each file.
"""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

# In lower case, without `_` and `-`. Stores that only ever replace a file may give just its creation.
_KEYS = (
    "mtime",
    "lastmodified",
    "updated",
    "timemodified",
    "modificationtime",
    "modifiedtime",
    "modifiedat",
    "modified",
    "servermodified",
    "modify",
    "datetime",
    "created",
    "timecreated",
)
# In seconds this is the year 5138, so a larger number counts milliseconds or less.
_MAX_SECONDS = 1e11
_FTP_TIME = re.compile(r"(\d{8})(\d{6}(?:\.\d+)?)")
_LS_TIME = re.compile(r"[A-Z][a-z]{2} \d\d? (?:\d{4}|\d\d:\d\d)")


def modified_time(info: Mapping[str, object]) -> float:
    """Seconds since 1970, or 0 if the entry does not say. A time with no zone is taken as UTC."""
    values = {}
    for key, value in info.items():
        values[key.lower().replace("_", "").replace("-", "")] = value
    for key in _KEYS:
        with suppress(ValueError, TypeError, OverflowError):
            if seconds := _seconds(values.get(key)):
                return seconds
    return 0.0


def _seconds(value: object) -> float:
    if isinstance(value, str):
        value = _parsed(value.strip())
    if isinstance(value, tuple):
        value = datetime(*value)
    if isinstance(value, datetime):
        return value.replace(tzinfo=value.tzinfo or UTC).timestamp()
    if not isinstance(value, int | float) or not 0 < value < math.inf:
        return 0.0
    seconds = float(value)
    while seconds > _MAX_SECONDS:
        seconds /= 1000
    return seconds


def _parsed(text: str) -> datetime | float:
    if ftp := _FTP_TIME.fullmatch(text):
        return datetime.fromisoformat(f"{ftp[1]}T{ftp[2]}")
    if _LS_TIME.fullmatch(text):
        return _ls_time(text)
    with suppress(ValueError):
        return float(text)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return parsedate_to_datetime(text)


def _ls_time(text: str) -> datetime:
    """An old FTP server lists as `ls -l` does: `May 6 2024`, or `May 6 07:08` within the last half year."""
    month, day, last = text.split()
    if ":" not in last:
        return parsedate_to_datetime(f"{day} {month} {last} 00:00 GMT")
    # The server's zone may be a day ahead.
    latest = datetime.now(UTC) + timedelta(days=1)
    with suppress(ValueError):
        moment = parsedate_to_datetime(f"{day} {month} {latest.year} {last} GMT")
        if moment <= latest:
            return moment
    return parsedate_to_datetime(f"{day} {month} {latest.year - 1} {last} GMT")

from datetime import datetime, timedelta
from random import Random

import pytest
from babel import dates

from induction.page.locales import date_order
from induction.wrapper.formats import Format

LOCALES = """en_US en_GB en_CA de de_AT fr es pt it nl pl cs ru uk hu fi sv da nb tr el he ar_EG hi th vi id
    ja ko zh zh_TW hr lt""".split()


def read(text, tag="en-gb"):
    try:
        return Format("date", date_order=date_order(tag), locale=tag).read(text)
    except ValueError:
        return None


@pytest.mark.parametrize(
    ("tag", "text", "date"),
    [
        ("en-gb", "01/02/2020", "2020-02-01"),
        ("en-us", "01/02/2020", "2020-01-02"),
        ("en-gb", "2020-01-02", "2020-01-02"),
        ("en-gb", "June 2010", "2010-06"),
        ("en-gb", "04/2020", "2020-04"),
        ("en-gb", "1990¹", "1990"),
        ("en-gb", "Sunday, May 3rd, 2020", "2020-05-03"),
        ("en-us", "May 3, 2020 4:05 p.m.", "2020-05-03T16:05:00"),
        ("en-us", "May 3, 2020 at 12am", "2020-05-03T00:00:00"),
        ("en-gb", "01/02/29", "2029-02-01"),
        ("en-gb", "13-May-70", "1970-05-13"),
        ("en-gb", "May '20", "2020-05"),
        ("de", "am 3. März 2020 um 14.30 Uhr", "2020-03-03T14:30:00"),
        ("fr", "le 1er mai 2020 à 14h30", "2020-05-01T14:30:00"),
        ("es", "mar, 3 mar 2020", "2020-03-03"),
        ("ja", "2011年12月", "2011-12"),
        ("ja", "2020年5月3日(日) 午後3時5分", "2020-05-03T15:05:00"),
        ("zh", "2020年5月3日 晚上8:30", "2020-05-03T20:30:00"),
        ("th", "29 ก.พ. 2563", "2020-02-29"),
        ("ar", "٣ مايو ٢٠٢٠", "2020-05-03"),
    ],
)
def test_dates_are_as_precise_as_their_text(tag, text, date):
    assert read(text, tag) == date


@pytest.mark.parametrize(
    ("tag", "texts"),
    [
        ("en-gb", "yesterday|soon|2 days ago|2000 years ago|10:30|Monday|May 2020 10:00|Monday 2020"),
        ("ja", "13 May|5月13日|May 20"),
        ("en-gb", "13 May|May 20|13 May at 10|04/20|13 May 10:30|13/05"),
        ("en-gb", "2019/20|2011/12|2011-12|2019-2020|1990–|1990s|after 2020|Summer 2020|Q1 2020"),
        ("en-gb", "3-5 May 2020|May 13-20|3 May - 5 June 2020|3 May 2020 10:00-11:00"),
        ("en-gb", "01/02/30|01/02/69|1/2/3"),
        ("en-gb", "Mon 3 May 2020|31/02/2020|03/25/2020|3 May 2020 24:00|3 May 2020 14:00 am"),
        ("en-gb", "3 May 2563|1399/02/24"),
        ("ja", "令和2年5月3日|20年5月3日|2020年度"),
        ("zh-tw", "109/05/13|99/05/13"),
        ("th", "3/5/63|3/5/70"),
        ("zh", "2020年5月3日 晚上12:30"),
    ],
)
def test_what_is_not_one_whole_date_is_refused(tag, texts):
    assert [text for text in texts.split("|") if read(text, tag)] == []


@pytest.mark.parametrize(
    ("zone", "tag", "winter", "summer"),
    [
        ("ET", "en", "-05:00", "-04:00"),
        ("PT", "en", "-08:00", "-07:00"),
        ("EST", "en", "-05:00", None),
        ("EDT", "en", None, "-04:00"),
        ("CET", "de", "+01:00", None),
        ("CEST", "de", None, "+02:00"),
        ("BST", "en", None, "+01:00"),
        ("BST", "en-bd", "+06:00", "+06:00"),
        ("IST", "en", None, None),
        ("IST", "en-in", "+05:30", "+05:30"),
        ("IST", "en-ie", None, "+01:00"),
        ("CST", "en", None, None),
        ("CST", "en-us", "-06:00", None),
        ("CST", "zh", "+08:00", "+08:00"),
        ("AEDT", "en", "+11:00", None),
        ("GMT", "en", "+00:00", "+00:00"),
        ("GMT-5", "en", "-05:00", "-05:00"),
        ("-0500 (CDT)", "en", "-05:00", "-05:00"),
        ("XYZ", "en", None, None),
    ],
)
def test_a_zone_name_gives_the_offset_of_its_season(zone, tag, winter, summer):
    for day, offset in (("2021-01-15", winter), ("2021-07-15", summer)):
        assert read(f"{day} 10:00 {zone}", tag) == (offset and f"{day}T10:00:00{offset}")


def test_an_hour_that_comes_twice_needs_its_season():
    assert read("2021-11-07 01:30 ET") is None
    assert read("2021-11-07 01:30 EDT") == "2021-11-07T01:30:00-04:00"


@pytest.mark.parametrize("locale", LOCALES)
def test_what_cldr_writes_is_right_or_null(locale):
    rng, tag = Random(locale), locale.lower().replace("_", "-")
    for _ in range(8):
        moment = datetime(1970, 1, 1) + timedelta(minutes=rng.randrange(60 * 365 * 24 * 60))
        day, clock = moment.date().isoformat(), dates.format_time(moment, "short", locale=locale)
        assert read(dates.format_date(moment, "long", locale), tag) == day
        for width in ("short", "medium", "full"):
            text = dates.format_date(moment, width, locale)
            assert read(text, tag) in (day, None)
            assert read(f"{text} {clock}", tag) in (moment.isoformat(), None)
        assert read(dates.format_skeleton("yMMMM", moment, locale=locale), tag) in (day[:7], None)
        for skeleton in ("Md", "MMMd", "MMMEd"):
            assert read(dates.format_skeleton(skeleton, moment, locale=locale), tag) is None
        end = moment + timedelta(days=rng.choice([2, 40, 400]))
        assert read(dates.format_interval(moment, end, "yMMMd", locale=locale), tag) is None


def test_any_text_gives_a_date_or_a_reason():
    rng = Random(0)
    pieces = [*"0 3 12 31 2020 0001 9999 May Mon pm ET T Z 10:30 +02:00 年 月 時".split(), *" -/.,:'"]
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        value = read(text, rng.choice(["en", "ja", "xx", ""]))
        assert value is None or value[:4].isdigit()

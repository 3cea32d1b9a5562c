import pytest

from induction.learn.columns.cuts import likely_cuts
from induction.learn.columns.types import date_span, is_dateline, kind_of


@pytest.mark.parametrize(
    ("before", "date", "after"),
    [
        ("Posted: ", "Tue Mar 04, 2008 9:15 pm", " Post subject: Pumps"),
        ("#3 erstellt: ", "4. März 2021, 07:12", ""),
        ("le ", "03/11/2009 à 14h05", ""),
        ("发表于 ", "2019-3-4 08:09:10", ""),
        ("", "2011 年 3 月 4 日(金) 10:30", ""),
        ("Добавлено: ", "4 июня 2015, 10:30", ""),
        ("on ", "Friday 4 March 2011 23.05 GMT", " by Ann"),
        ("", "2020-03-04T11:06:00+01:00", ""),
        ("asked ", "3 years, 2 months ago", ""),
        ("", "il y a 2 jours", ""),
        ("", "Yesterday at 9:15 AM", ""),
        ("", "3天前", ""),
        ("", "2020. április 2., 00:06", ""),
        ("", "14-June 20, 2021", ""),
        ("", "Apr-22-20", ""),
        ("by John, ", "12 de mayo de 2020", "."),
    ],
)
def test_a_date_is_found_with_its_weekday_and_time(before, date, after):
    assert date_span(before + date + after) == (len(before), len(before + date))


@pytest.mark.parametrize("text", ["4.2 out of 5 stars", "Posts: 1,204", "mark77", "Sun", "#12", "$19.99"])
def test_figures_and_names_are_not_dates(text):
    assert date_span(text) is None


def test_a_sentence_that_says_today_is_not_a_dateline():
    assert is_dateline("Today")
    assert not is_dateline("The pump broke again today, sadly.")


def test_the_cut_keeps_a_date_whole_though_its_signs_recur():
    texts = [
        f"Sent by {name} on {day}.03.2011 - 10:{day}." for name, day in (("Ann", 11), ("Bob", 12), ("Cy", 13))
    ]
    found = [value for cut in likely_cuts(texts) for value in cut.apply("Sent by Di on 14.03.2011 - 10:14.")]
    assert "Di" in found
    assert any(value.startswith("14.03.2011 - 10:14") for value in found)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("date", ["Monday, 3 May 2010, 9:15 pm EST", "03/05/10", "May 2010", "06/2010"]),
        ("price", ["£12.50", "1 299,00 €", "RM 298,000", "6.98 BYN", "AUD $290.00", "$161K - $279K"]),
        ("phone", ["(914) 366-6900", "+39 081 620 0550", "1-800-555-0142"]),
        ("phone", ["0113 496 0123", "01 99 00 12 34", "030 / 23125 000", "03-1234-5678", "(01632) 960123"]),
        ("rating", ["4.7 out of 5 stars", "★★★☆☆"]),
        ("number", ["1,204", "#3", "12%"]),
        ("", ["Fahrenheit 451", "28 cm", "Sold out", "0-306-40615-2"]),
    ],
)
def test_the_kind_of_a_whole_text(kind, texts):
    assert {kind_of(text) for text in texts} == {kind}

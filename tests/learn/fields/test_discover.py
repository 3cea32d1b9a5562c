import json

import pytest

from induction.learn.columns.candidates import candidates
from induction.learn.columns.column import Column
from induction.learn.columns.cuts import Cut
from induction.learn.columns.naming import names_for
from induction.learn.columns.units import PageSet
from induction.learn.fields import MAX_FIELDS
from induction.learn.rules.search import looks_of
from induction.page.parse import parse
from induction.wrapper.fields import Field, Rule
from tests.learn.catalogue import found, name, page, pages, taught, title, word
from tests.learn.fields.layouts import CAPTIONED, details, laid_out
from tests.sites import bookshop, forum, news


@pytest.mark.parametrize("layout", CAPTIONED)
def test_rows_are_named_by_caption_whatever_their_order_or_absence(layout):
    extract = found(pages(lambda number: laid_out(layout, number)))
    for number in range(20, 26):
        maker, weight, isbn, colour = (*details(number).values(), None)[:4]
        row = extract(page(number, laid_out(layout, number)))
        assert row.fields == {"maker": maker, "weight": weight, "isbn_13": isbn, "colour": colour}
        assert row.status == "ok"


def test_captions_in_chinese():
    def body(number):
        return f"<ul><li>出版社：{word(number)}</li><li>页数：{100 + number}</li></ul>"

    assert found(pages(body))(page(30, body(30))).fields == {"出版社": word(30), "页数": "130"}


def test_several_values_make_a_list_under_a_singular_or_plural_caption():
    def body(number):
        links = [f'<a href="/p/{n}">{name((number, n))}</a>' for n in range(1 + number % 3)]
        caption = "Authors:" if len(links) > 1 else "Author:"
        return f"<p><b>{caption}</b> {', '.join(links)}<br><b>Pages:</b> <a>{number}</a></p>"

    extract = found(pages(body))
    assert extract(page(30, body(30))).fields == {"author": [name((30, 0))], "pages": "30"}
    assert extract(page(32, body(32))).fields["author"] == [name((32, n)) for n in range(3)]


def test_several_values_in_one_text_are_counted_from_its_end():
    def body(number, flat=""):
        address = f"{flat}{number} {name(number)}, {word(number)}, {4000 + number}"
        return f'<p class="address">{address}</p><p>Price: £{number}</p>'

    fields = found(pages(body))(page(30, body(30, "Flat 2, "))).fields
    parts = [fields[f"address_{place}"] for place in ("first", "middle", "last")]
    assert parts == [f"Flat 2, 30 {name(30)}", word(30), "4030"]


def test_attributes_and_declared_data_but_no_duplicates():
    def body(number):
        return f"""<img src="/img/{number}.jpg"><img src="/icons/{number}.png" width="16">
        <span itemprop="price">£{number}.50</span> <div><span class="again">£{number}.50</span></div>
        <time datetime="2020-01-{number + 1:02}">lately</time><meta itemprop="sku" content="S{number}">"""

    def head(number):
        data = {"@type": "Product", "name": title(number), "brand": {"name": word(number)}}
        return f"""<script type="application/ld+json">{json.dumps(data)}</script>
        <meta property="product:condition" content="grade {number}">
        <meta property="og:site_name" content="Shop">"""

    assert found(pages(body, head=head))(page(20, body(20), head(20))).fields == {
        "price": "£20.50",
        "image": "https://shop.example/img/20.jpg",
        "date": "2020-01-21",
        "sku": "S20",
        "brand": word(20),
        "condition": "grade 20",
    }


def test_a_placeholder_is_null():
    def body(number):
        return f"<p><b>Score:</b> {number if number % 4 else 'N/A'}</p><p><b>Maker:</b> {name(number)}</p>"

    row = found(pages(body))(page(20, body(20)))
    assert (row.fields["score"], row.status) == (None, "ok")


def test_the_best_fields_are_kept_up_to_the_limit():
    def body(number):
        rows = (f"<tr><th>{word(row)}</th><td>{number * 100 + row}</td></tr>" for row in range(60))
        return f"<table>{''.join(rows)}</table>"

    fields = found(pages(body, 4))(page(9, body(9))).fields
    assert MAX_FIELDS - 2 <= len(fields) <= MAX_FIELDS
    assert fields.items() <= {word(row).lower(): str(900 + row) for row in range(60)}.items()


def test_the_shop_gives_its_details_and_no_teaser():
    extract = found([sample.page for sample in bookshop.pages(24)])
    for book in map(bookshop.book_page, range(25, 37)):
        fields = dict(extract(book.page).fields)
        assert fields.pop("image").endswith(book.fields["isbn"])
        assert fields == {row: book.fields[row] for row in bookshop.ROWS}


def test_articles_get_author_and_date_first():
    articles = [sample for sample in news.pages() if sample.kind == "article"]
    extract = found([sample.page for sample in articles[:20]])
    for article in articles[20:]:
        fields = extract(article.page).fields
        assert list(fields.items())[:2] == [(key, article.fields[key]) for key in ("author", "date")]


def test_a_byline_is_cut_down_to_the_name_and_the_date():
    def body(number):
        text = " ".join(word((number, n)) for n in range(60))
        byline = f"By {name(number)} on March {number + 1}, 2020 | 3 min"
        return f'<p class="meta">{byline}</p><div class="story"><p>{text}.</p></div>'

    assert found(pages(body))(page(20, body(20))).fields == {"author": name(20), "date": "March 21, 2020"}


def test_a_thread_has_no_field_from_inside_its_posts_and_stays_ok():
    extract = found([forum.thread(number).page for number in range(1, 13)])
    rows = [extract(forum.thread(number).page) for number in range(13, 25)]
    assert [row.problems for row in rows] == [[]] * 12
    assert not [name for name in rows[0].fields if "wrote" in name or "_part_" in name]


def story(number, byline):
    text = " ".join(word((number, n)) for n in range(300))
    return f'<div class="meta">{byline}</div><div class="story"><p>{text}.</p></div>'


def test_a_reporters_role_is_not_the_author():
    def body(number):
        role = ["Health reporter", "Arts editor", "Correspondent"][number % 3]
        names = f'<span class="byline-name">By {name(number)}</span><span class="byline-title">{role}</span>'
        return story(number, names)

    assert found(pages(body))(page(20, body(20))).fields["author"] == name(20)


def test_a_story_that_lacks_a_found_field_is_ok_unless_that_is_of_its_byline():
    def body(number, *, day=True, section=True):
        byline = f"<time>{number + 1} May 2020</time>" * day
        return story(number, byline + f'<p>Section: <a href="/s">{word(number)}</a></p>' * section)

    extract = found(pages(body))
    assert extract(page(20, body(20))).fields["section"] == word(20)
    assert extract(page(20, body(20, section=False))).status == "ok"
    assert extract(page(20, body(20, day=False))).status == "partial"


def test_an_article_has_no_column_of_other_stories():
    def body(number):
        links = "".join(
            f'<li><a href="/{number}-{n}">{" ".join(word((number, n, k)) for k in range(8))}</a></li>'
            for n in range(3)
        )
        others = f'<div class="box"><h3>Elsewhere:</h3><ul>{links}</ul></div>'
        return story(number, f"<time>{number + 1} May 2020</time>") + others

    assert found(pages(body))(page(20, body(20))).fields == {"date": "21 May 2020"}


MENU = "<ul>" + "".join(f'<li><a href="/{n}">Section {word(n)}</a></li>' for n in range(30)) + "</ul>"


@pytest.mark.parametrize(
    "box",
    [
        "<div><h3>Weather</h3><p><b>Max:</b> {n}°C</p><p><b>Min:</b> -{n}°C</p></div>",
        '<div><p class="image">{words}</p><p class="summary">Sunny, {words}</p></div>',
        '<div><span class="date">{n} June 2021</span></div>',
    ],
    ids=["weather", "teaser", "clock"],
)
def test_an_article_has_no_column_from_a_far_box(box):
    def body(number):
        far = box.format(n=1 + number // 6, words=f"{word((number, 1))} {word((number, 2))}")
        return story(number, f"<time>{number + 1} May 2020</time>") + MENU + far

    assert found(pages(body))(page(20, body(20))).fields == {"date": "21 May 2020"}


def test_an_author_is_not_taken_from_a_trackers_address():
    def body(number):
        state = json.dumps({"author": name(number).replace(" ", "+") + "%2C"})
        return story(number, f"<time>{number + 1} May 2020</time>") + f"<script>window.ads = {state}</script>"

    assert "author" not in found(pages(body))(page(20, body(20))).fields


def test_no_rule_seeks_the_month_that_a_whole_sample_is_from():
    tests = looks_of([f"July {day}, 2020" for day in (6, 13, 20)], Cut())
    assert [test.xpath for test in tests] == ['contains(., ",")']


def test_a_tables_last_heading_does_not_name_its_first_cell():
    def body(number):
        rows = "".join(
            f"<tr><td>{9 + n}:{10 + number}</td><td>{word((number, n))} talk</td></tr>"
            for n in range(2 + number % 2)
        )
        table = f"<table><thead><tr><th>Time</th><th>Topic</th></tr></thead>{rows}</table>"
        return f"<p><b>Host:</b> {name(number)}</p>{table}"

    fields = found(pages(body))(page(20, body(20))).fields
    assert fields["host"] == name(20)
    assert "9:30" not in (fields.get("topic") or "")


def test_a_table_of_contents_gives_no_field():
    def body(number):
        names = [*(word((number, n)) for n in range(1 + number % 4)), "Care", "Sources"]
        item = '<li class="entry"><a href="#{0}"><span>{0}</span> <span>{1}</span></a></li>'
        items = "".join(item.format(*own) for own in enumerate(names, 1))
        return f"<p><b>Maker:</b> {name(number)}</p><ul>{items}</ul>"

    fields = found(pages(body))(page(20, body(20))).fields
    assert not {"care", "sources"} & set(fields)


def test_a_photographer_is_not_the_author():
    def body(number):
        return story(number, f"<p>Photo by {name(number + 90)}</p><time>{number + 1} May 2020</time>")

    assert "author" not in found(pages(body))(page(20, body(20))).fields


def test_words_that_pick_one_line_of_several_give_no_list():
    def body(number):
        return f"<p>Starting at ${20 + number},995</p><p>Seats {number}</p><p>{word(number)} edition</p>"

    assert ["$40,995"] not in found(pages(body))(page(20, body(20))).fields.values()


def test_a_value_that_was_always_a_link_is_read_when_it_is_bare():
    def body(number, kind):
        return f"<div><b>Keeper:</b> {name(number)}<br><b>Kind:</b> {kind}<br><b>Crew:</b> {number}</div>"

    sample = pages(lambda n: body(n, f'<a href="/{n}">{word(n)}</a>'))
    for extract in (found(sample), taught(sample, {"kind": word(0)}, {"kind": word(1)})):
        row = extract(page(20, body(20, "Other")))
        assert (row.status, row.fields["kind"]) == ("ok", "Other")


def test_a_stock_line_that_every_sampled_page_shares_is_kept_among_other_details():
    def body(number, stock="In stock"):
        rows = {"Code": f"A{number}", "Ships from": "Leith", "Packed in": "Paper", "Sold by": "The shop"}
        rows["Availability"] = stock
        return f"<ul>{''.join(f'<li><b>{key}:</b> {value}</li>' for key, value in rows.items())}</ul>"

    assert found(pages(body))(page(20, body(20, "Sold out"))).fields["availability"] == "Sold out"


def test_a_pictures_size_and_type_are_no_fields():
    def head(number):
        about = {"type": f"image/{('png', 'jpeg')[number % 2]}", "width": 500 + number, "height": 90 * number}
        return "".join(f'<meta property="og:image:{key}" content="{own}">' for key, own in about.items())

    sample = pages(lambda number: f"<p>Maker: {name(number)}</p>", head=head)
    assert list(found(sample)(sample[3]).fields) == ["maker"]


@pytest.mark.parametrize(
    ("body", "xpath", "wrong_name"),
    [
        ('<p class="title">${n}.50 + $4.00 fee</p>', "//p[@class]", "title"),
        ("<p><b>Club price:</b> <i>{n} copies</i></p>", "//i", "club_price"),
    ],
)
def test_a_name_that_the_values_belie_is_not_given(body, xpath, wrong_name):
    sample = PageSet.of(list(map(parse, pages(lambda number: body.format(n=10 + number)))))
    wanted = Column.read(Field("", (Rule(xpath),)), sample)
    column = next(own for own in candidates(sample) if own.keys == wanted.keys)
    assert wrong_name not in names_for(column)


def test_a_part_with_the_class_title_is_named_so_only_if_it_is_the_pages():
    def names(text):
        sample = PageSet.of([parse(own) for own in pages(lambda n: f'<p class="title">{text(n)}</p>')])
        return names_for(Column.read(Field("", (Rule('//p[@class="title"]'),)), sample))

    assert "title" not in names(lambda number: f"{40 + number} minutes")
    assert "title" in names(lambda number: f"{title(number)} in brass")


def test_a_long_story_has_one_section_and_no_buttons_words():
    def body(number):
        head = (
            f'<meta name="section" content="{word((number, 5))} news">'
            f'<a class="category" href="/c/{number}">{word((number, 4))}</a>'
            f'<a class="share-size" href="/m/{number}">{word((number, 3))}</a>'
        )
        more = "".join(f"<p>{' '.join(word((number, n, k)) for k in range(60))}.</p>" for n in range(6))
        text = story(number, f"<time>{number + 1} May 2020</time>{head}")
        return text.removesuffix("</div>") + more + "</div>"

    assert list(found(pages(body))(page(20, body(20))).fields) == ["date", "category"]

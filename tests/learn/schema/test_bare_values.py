"""A name finds its value on pages that give it no caption, and takes just that value."""

import pytest

from induction.learn.columns.candidates import candidates
from induction.learn.columns.units import PageSet
from induction.learn.schema.chances import NEEDED_CHANCE, Landmarks, offers_for
from induction.learn.schema.request import Request
from induction.page.parse import parse
from induction.wrapper.teaching import Spec
from tests.learn.catalogue import name, page, pages, taught, title, word

UNSEEN = range(20, 32)


def pick(number, options):
    return options.split("|")[number * 7 % (options.count("|") + 1)]


def job(number):
    company, place = f"{word(number)} LLC", pick(number, "Austin, TX|Reno, NV|Salem, OR|Miami, FL")
    kind = pick(number, "Full-time|Part-time|Contract")
    body = f"<div>{company} - {place}</div><div>Posted May {1 + number % 28}, 2020 | {kind}</div>"
    return body, {"company": company, "location": place, "job_type": kind}


def employer(number):
    return f'<span class="company-name">at {word(number)}</span>', {"company": word(number)}


def pay(number):
    salary = f"${40 + number},000 - ${70 + number},000 gross"
    item = '<li><i class="fa fa-{}"></i> {}</li>'
    items = item.format("building", word(number)) + item.format("money", salary)
    return f"<ul>{items}</ul>", {"company": word(number), "salary": salary}


def film(number):
    rating = pick(number, "PG|R|PG-13|G")
    facts = "".join(f"<li>{own}</li>" for own in (1980 + number, rating, f"1h {10 + number}m"))
    directors = [name((number, n)) for n in range(1 + (number % 4 == 0))]

    def row(caption, people):
        items = "".join(f'<li><a href="/name/{own}">{own}</a></li>' for own in people)
        return f'<li class="row"><span class="label">{caption}</span><div><ul>{items}</ul></div></li>'

    crew = row("Director", directors) + row("Stars", [name((number, n + 9)) for n in range(3)])
    return f"<ul>{facts}</ul><ul>{crew}</ul>", {"age_rating": rating, "director": directors}


def shelf_price(number):
    price = f"{20 + number},99 €*"
    others = f'<span class="uvp">UVP {40 + number},99 €</span> <small>({number + 2},50 € / 1 l)</small>'
    return f'<div class="preis"><span class="x">{price}</span> {others}</div>', {"price": price}


def admission(number):
    cost = f"${10 + number}" if number % 3 else "Free"
    return f"<dl><dt>Cost:</dt><dd>{cost}</dd></dl>", {"price": cost}


def imprint(number):
    line = f"<li><b>Publisher:</b> {word(number)} (May {1 + number % 28}, {1990 + number})</li>"
    return f"<ul>{line}</ul>", {"publisher": word(number)}


def athlete(number):
    height, weight = f"6-{number % 12}", f"{180 + 2 * number} lbs"
    return f"<ul><li>{word(number)}</li><li>{height}, {weight}</li></ul>", {
        "height": height,
        "weight": weight,
    }


def app(number):
    link = f'<div><a href="/store/apps/developer?id={number}">{name(number)}</a></div>'
    return link, {"developer": name(number)}


def method(number):
    steps = [f"Fold in the {word((number, n))} and stir it well." for n in range(3 + number % 3)]
    items = "".join(f"<li><span>Step {n}</span><p>{own}</p></li>" for n, own in enumerate(steps, 1))
    return f"<h2>Directions</h2><ol>{items}</ol>", {"instructions": steps}


def dateline(number):
    updated, published = f"June {1 + number % 28}, 2021", f"May {1 + number * 3 % 28}, 2020"
    body = f"<div><span>Updated {updated}</span> <span>Published {published}</span></div>"
    return body, {"published": published, "updated": updated}


def look_alikes(number):
    rows = (
        f"Closing date: May {1 + number % 28}, 2020|Fax: (555) 010-{1000 + number}|Delivery fee: ${number}.99"
    )
    story = "".join(f"<p>{' '.join(word((number, n, k)) for k in range(40))}.</p>" for n in range(5))
    body = "".join(f"<p>{row}</p>" for row in rows.split("|")) + story
    return body, dict.fromkeys(("date_posted", "phone", "price"))


def flat(number):
    beds, baths = str(1 + number % 5), str(1 + number % 3)
    return f"<p>{beds} bedrooms · {baths} baths · {600 + number} sq ft</p>", {
        "bedrooms": beds,
        "bathrooms": baths,
    }


def pictogram(number):
    day = f"May {1 + number % 28}, {1990 + number}"
    return f"<p>📅 {day}</p>", {"date": day}


def contact(number):
    email, phone, site = (
        f"{word(number).lower()}@example.org",
        f"+1555{1000000 + number}",
        f"http://{number}.example/",
    )
    links = f'<a href="mailto:{email}?subject=Hi">Write</a> <a href="tel:{phone}">Call</a>'
    return f'<p>{links}</p><p><a href="{site}">Visit website</a></p>', {
        "email": email,
        "phone": phone,
        "website": site,
    }


def stars(number):
    rating = f"{1 + number % 5} out of 5 stars"
    return f'<div><img src="/s.gif" alt="{rating}"> <a href="#r">Reviews</a></div>', {"rating": rating}


def trail(number):
    links = " &gt; ".join(
        f'<a href="/{own}">{own}</a>' for own in ("Start", word(number % 3), word(10 + number % 6))
    )
    return f"<div>{links}</div>", {"category": word(10 + number % 6)}


def book_numbers(number):
    short, long = f"0{123456789 + 7919 * number}", f"978{1234567890 + 7919 * number}"
    return f"<p>ISBN: {short}</p><p>EAN: {long}</p>", {"isbn_10": short, "isbn_13": long}


def showroom(number):
    price = f"${20 + number},995"
    return f"<p>Starting at {price}</p><p>Destination charge ${700 + number}</p>", {"price": price}


def wage(number):
    return f"<p><b>Salary:</b> £{10 + number} an hour</p>", {"salary": f"£{10 + number} an hour"}


def unmarked_sale(number):
    former = f"{90 + number},00 €" if number % 3 == 1 else None
    body = f'<div><span class="regular-price">{former}</span></div>' if former else ""
    body += f'<div><span class="current-price">{10 + number},00 €</span></div>'
    return body, {"price": f"{10 + number},00 €", "regular_price": former}


def run_of_days(number):
    start = f"May {1 + number % 9}, {1990 + number}"
    return f"<p>{start} – June {1 + number % 28}, {1990 + number}</p>", {"start_date": start}


LAYOUTS = (
    contact,
    stars,
    trail,
    book_numbers,
    showroom,
    wage,
    unmarked_sale,
    run_of_days,
    job,
    employer,
    pay,
    film,
    shelf_price,
    admission,
    imprint,
    athlete,
    app,
    method,
    dateline,
    look_alikes,
    flat,
    pictogram,
)


@pytest.mark.parametrize("draw", LAYOUTS)
def test_the_names_alone_give_the_values(draw):
    schema = {key: Spec(many=isinstance(value, list)) for key, value in draw(1)[1].items()}
    extract = taught(pages(lambda number: draw(number)[0], 16), schema=schema)
    for number in UNSEEN:
        body, wanted = draw(number)
        fields = extract(page(number, body)).fields
        assert {key: fields[key] for key in wanted} == wanted


def test_a_typical_value_that_is_counted_to_never_gives_way_to_its_neighbour():
    def body(number):
        return film(number)[0].replace("" if number % 5 else f"<li>{film(number)[1]['age_rating']}</li>", "")

    extract = taught(pages(body, 16), schema={"age_rating": Spec()})
    assert [extract(page(number, body(number))).fields["age_rating"] for number in (20, 25)] == [None, None]


def test_the_labels_on_other_things_teasers_are_no_list_of_the_pages():
    def body(number):
        card = '<a class="card" href="/{0}"><b>{1}</b><span class="tag">{2}</span></a>'
        cards = "".join(card.format(n, name(n), word(n)) for n in range(9 * number, 9 * number + 4))
        return f"<p><b>Company:</b> {name(-number)}</p><h2>More</h2><div>{cards}</div>"

    extract = taught(pages(body, 16), schema={"company": Spec(), "skills": Spec(many=True)})
    assert extract(page(20, body(20))).fields == {"company": name(-20), "skills": None}


def test_a_teasers_price_is_not_the_pages_though_the_first_and_last_teasers_have_classes():
    def body(number):
        card = '<li class="{}"><a href="/{}">{}</a><p class="price">MSRP ${},000</p></li>'
        others = enumerate(("first", "", "last"), 3 * number)
        cards = "".join(card.format(place, n, name(n), 50 + n) for n, place in others)
        return f'<div class="msrp">MSRP ${10 + number},500</div><div id="others"><ul>{cards}</ul></div>'

    extract = taught(pages(body, 16), schema={"price": Spec()})
    assert extract(page(20, body(20))).fields["price"] == "$30,500"


def test_two_rows_with_the_names_caption_and_other_values_leave_it_null():
    def body(number):
        row = "<table class='{}'><tr><th>Model:</th><td>{}</td></tr><tr><th>{}:</th><td>{}</td></tr></table>"
        return row.format("one", word(number), "Depth", number) + row.format(
            "two", word(-number), "Age", number
        )

    extract = taught(pages(body, 16), schema={"model": Spec(), "depth": Spec()})
    assert extract(page(20, body(20))).fields == {"model": None, "depth": "20"}


def unseen_fields(body, *names, count=16):
    return taught(pages(body, count), schema=dict.fromkeys(names, Spec()))(page(20, body(20))).fields


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("price_range", "€€|€€€|€"),
        ("seniority", "Senior|Junior|Mid-level"),
        ("condition", "Used|New|Refurbished"),
        ("difficulty", "Easy|Hard|Medium"),
        ("age_limit", "16+|All ages|12+"),
    ],
)
def test_values_that_only_one_meaning_has_need_no_caption(field, values):
    def body(number):
        return f"<p>{name(number)}</p><div>{pick(number, values)}</div>"

    assert unseen_fields(body, field) == {field: pick(20, values)}


def test_a_time_of_day_is_no_date():
    def body(number):
        return f'<p class="race-date"><b>Start time:</b> <i>{number % 9 + 10}:{number + 10}</i></p>'

    assert unseen_fields(body, "date", "start_time") == {"date": None, "start_time": "12:30"}
    assert unseen_fields(body, "date") == {"date": None}


def test_a_unit_that_one_page_has_in_place_of_a_price_is_no_price():
    def body(number):
        return f'<div class="price">{"" if number in (3, 20) else f"{number + 4}.50 EUR"} /pc.</div>'

    assert unseen_fields(body, "price") == {"price": None}


def offered(field, sample, *, many=False):
    """The columns that the name might be given, with their chances."""
    documents = PageSet.of(list(map(parse, sample)))
    matches = offers_for(Request(field, Spec(many=many)), documents, (), Landmarks((), {}))
    return {match.column: match.chance for match in matches}


def test_one_line_of_a_description_is_not_offered():
    def body(number):
        line = "{} built the lamp for {}, who kept it lit through the long winter of that year."
        lines = (line.format(name((number, n)), name((n, number))) for n in range(2 + number % 3))
        return f'<h2>Synopsis</h2><p itemprop="description">{"<br><br>".join(lines)}</p>'

    assert {column.node.is_text for column in offered("synopsis", pages(body))} == {False}


def test_a_link_to_other_pages_is_not_the_pages_subject():
    def body(number):
        return f'<p><a class="model" href="/model/{number}">{word(number)} news</a></p>'

    assert unseen_fields(body, "model")["model"] in (None, title(20))


def test_a_whole_trail_is_no_category():
    def body(number):
        return (
            f'<nav class="breadcrumb"><a href="/">Home</a> / <a href="/a">Spares</a> / {title(number)}</nav>'
        )

    assert unseen_fields(body, "category", count=3)["category"] in (None, "Spares")


def test_the_shown_description_comes_before_the_one_for_search_engines():
    def story(number):
        return f"{name(number)} made this lamp for the pier at {word(number)}, where it burned for ten years."

    def draw(number):
        blurb = f"{title(number)}, and thousands of other lamps like {word(-number)}, are in our catalogue."
        head = "".join(f'<meta name="{own}description" content="{blurb}">' for own in ("", "og:", "twitter:"))
        return page(number, f'<div class="sheet__description">{story(number)}</div>', head)

    chances = offered("description", map(draw, range(6)))
    assert [column.texts[0] for column, chance in chances.items() if chance >= NEEDED_CHANCE] == [story(0)]


def test_roles_that_recur_are_not_a_list_of_people():
    def body(number):
        roles = "".join(f"<li>{pick(number + n, 'Main|Supporting')}</li>" for n in range(6 + number % 3))
        return f"<h2>Actors</h2><ul class='actors'>{roles}<li>{name(number)}</li></ul>"

    assert not any(column.many for column in offered("actors", pages(body), many=True))


def test_one_thing_on_sale_shows_where_the_regular_price_is():
    def body(number):
        former = f"<del>${number + 40}.00</del> " if number in (5, 20) else ""
        return f'<p class="offer">{former}<b class="price">${number + 10}.00</b></p>'

    assert unseen_fields(body, "price", "regular_price") == {"price": "$30.00", "regular_price": "$60.00"}


def test_a_row_with_just_the_value_comes_before_a_summary():
    def body(number):
        ram = f"{4 + number} GB"
        summary = f"<dl id='brief'><dt>Memory</dt><dd>{ram} (DDR4), SSD {100 + number} GB</dd></dl>"
        rows = f"<tr><th>RAM</th><td>{ram}</td></tr><tr><th>Colour</th><td>{word(number)}</td></tr>"
        return f"{summary}<table>{rows}</table>"

    assert unseen_fields(body, "memory") == {"memory": "24 GB"}


def test_a_trail_that_stops_short_of_the_page_keeps_its_last_step():
    def shelves(number):
        return ["Catalogue", *["Outdoors"] * (number % 5 == 1), pick(number, "Lamps|Ropes|Nets")]

    def body(number):
        steps = " - ".join(f'<a href="/{own}">{own}</a>' for own in ("Home", *shelves(number)))
        return f'<div class="bread-crumbs">{steps}</div>'

    offered = candidates(PageSet.of(list(map(parse, pages(body)))))
    lists = {own.cells[1].values for own in offered if own.many and 1 in own.cells}
    assert tuple(shelves(1)) in lists
    assert tuple(shelves(1)[:-1]) not in lists


def test_the_class_label_does_not_say_that_a_value_is_a_tag():
    def body(number):
        return f'<p><span class="label">{word(number)}</span></p>'

    assert offered("tags", pages(body), many=True) == {}

"""Values that are named by an icon, a unit or their place in a grid, and not by a caption before them."""

import pytest

from tests.learn.catalogue import found, name, page, pages, word

UNSEEN = range(20, 26)
ICONS = {
    "font": '<i class="fa fa-{}"></i> {}',
    "sprite": '<svg class="icon"><use href="#icon-{}"></use></svg><span>{}</span>',
    "older sprite": '<svg><use xlink:href="#i-{}"></use></svg> {}',
    "picture": '<img src="/i.png" alt="{}"><b>{}</b>',
}


def rows(body, count=16):
    extract = found(pages(body, count))
    return [extract(page(number, body(number))).fields for number in UNSEEN]


def home(number):
    """Every third lacks a garage, which shifts what follows."""
    parking = str(1 + number % 2) if number % 3 else None
    return {"bedrooms": str(1 + number % 5), "parking": parking, "bathrooms": str(1 + number % 4)}


@pytest.mark.parametrize("icon", ICONS)
def test_an_icon_names_its_value_wherever_that_stands(icon):
    def body(number):
        named = zip(("bed", "car", "bath"), home(number).values(), strict=True)
        return f"<ul>{''.join(f'<li>{ICONS[icon].format(*own)}</li>' for own in named if own[1])}</ul>"

    assert rows(body) == list(map(home, UNSEEN))


def test_a_unit_names_the_figure_before_it_and_not_the_next():
    def body(number):
        beds, baths = home(number)["bedrooms"], home(number)["bathrooms"]
        return f"<div><span><b>{beds}</b> beds</span><span><b>{baths}</b> baths</span></div>"

    assert rows(body) == [{"beds": home(n)["bedrooms"], "baths": home(n)["bathrooms"]} for n in UNSEEN]


def test_a_grid_of_names_and_values_by_turns_gives_its_rows_and_no_list():
    def details(number):
        finish = word(number + 50) if number % 3 else None
        return {"maker": name(number), "finish": finish, "origin": word(number), "series": word(number + 99)}

    def body(number):
        cell = '<div class="text-gray-500">{}</div><div class="font-medium">{}</div>'
        cells = (cell.format(key.title(), value) for key, value in details(number).items() if value)
        return f'<div class="grid">{"".join(cells)}</div>'

    assert rows(body) == list(map(details, UNSEEN))


def test_a_value_is_found_whether_or_not_it_is_a_link():
    def body(number):
        value = f'<a href="/{number}">{name(number)}</a>' if number % 3 else name(number)
        return f"<div>Director: {value}</div><div>Year: {1950 + number}</div>"

    assert [row["director"] for row in rows(body)] == list(map(name, UNSEEN))


def test_numbered_steps_and_measured_ingredients_are_two_lists():
    def steps(number):
        return [f"Fold in the {word((number, n))} and stir it well." for n in range(3 + number % 3)]

    def ingredients(number):
        return [f"{n + 1} cups {word((n, number)).lower()}" for n in range(4 + number % 4)]

    def body(number):
        item = '<li><b>{}</b> <span class="unit">{}</span> <span class="name">{}</span></li>'
        items = "".join(item.format(*own.split()) for own in ingredients(number))
        method = "".join(
            f"<li><span>Step {n}</span><p>{own}</p></li>" for n, own in enumerate(steps(number), 1)
        )
        lists = f"<h2>Ingredients</h2><ul>{items}</ul><h2>Method</h2><ol>{method}</ol>"
        return f"<p><b>Serves:</b> {number}</p>{lists}"

    for number, row in zip(UNSEEN, rows(body), strict=True):
        assert (row["ingredients"], row["method"]) == (ingredients(number), steps(number))


def test_the_price_to_pay_is_not_named_by_a_screen_readers_caption():
    def body(number):
        price = f'<span class="visually-hidden">Regular price</span><span>${10 + number}.00</span>'
        return f"<div>{price}</div><p>{' '.join(word((number, n)) for n in range(40))}.</p>"

    assert [row["price"] for row in rows(body)] == [f"${10 + number}.00" for number in UNSEEN]


def test_a_price_is_not_glued_to_its_discount():
    def body(number):
        return f'<div class="buy"><span>${10 + number}.00</span><span>{50 + number}% off</span></div>'

    assert "$30.0070" not in rows(body)[0].values()


def test_an_empty_box_at_the_end_of_a_page_is_no_card():
    def body(number):
        cards = "".join(f'<li class="card"><a><img src="/{number}-{n}.jpg"></a></li>' for n in range(3))
        return f"<p><b>Maker:</b> {name(number)}</p><ul>{cards}</ul>"

    sample = [page(number, body(number)) for number in range(12)]
    bare = [type(own)(own.body.split(b"<footer>")[0] + b"</body></html>", own.source) for own in sample]
    assert found(bare)(bare[0]).fields["maker"] == name(0)

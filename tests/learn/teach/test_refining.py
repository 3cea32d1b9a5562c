"""What only the unlabelled pages show. The examples are pages 0 and 1, and page 20 is new."""

import pytest

from tests.learn.catalogue import name, page, pages, taught, word


def value_on(number, body, typed):
    extractor = taught(pages(body), *({"value": typed(n)} for n in (0, 1)))
    return extractor(page(number, body(number))).fields["value"]


def is_odd_one(number):
    return number % 4 == 3


@pytest.mark.parametrize(
    "marked_up",
    [
        '{} <span class="flag">New</span>',
        '<span class="flag">Sold</span> {}',
        "{} <small>(second edition)</small>",
        '{}<br><a class="more" href="/all">View profile</a>',
    ],
)
def test_an_addition_that_no_example_had_is_left_out(marked_up):
    def body(number):
        maker = marked_up.format(name(number)) if is_odd_one(number) else name(number)
        return f"<dl><dt>Maker:</dt><dd>{maker}</dd></dl>"

    assert value_on(23, body, name) == name(23)


@pytest.mark.parametrize(
    ("marked_up", "shown"),
    [("{} <i>Junior</i>", "{} Junior"), ('{} and <a class="who" href="/bo">Bo</a>', "{} and Bo")],
)
def test_a_values_own_words_stay(marked_up, shown):
    def body(number):
        return f'<p class="maker">{(marked_up if is_odd_one(number) else "{}").format(name(number))}</p>'

    assert value_on(23, body, name) == shown.format(name(23))


@pytest.mark.parametrize("joint", ["<br>", " / ", "; "])
def test_examples_of_one_item_teach_longer_lists(joint):
    def names(number):
        return [name((number, n)) for n in range(1 + is_odd_one(number))]

    def body(number):
        return f'<p class="makers">{joint.join(names(number))}</p>'

    assert value_on(23, body, names) == names(23)


def test_a_link_that_every_list_ends_with_is_no_item():
    def body(number):
        return f'<p class="kinds"><a>{word(number)}</a> <a>more</a></p>'

    assert value_on(20, body, lambda number: [word(number)]) == [word(20)]


def test_a_name_without_its_link():
    def body(number):
        maker = name(number) if is_odd_one(number) else f'<a href="/m/{number}">{name(number)}</a>'
        return f'<p class="by">by {maker} in <span class="town">{word(number)}</span></p>'

    assert value_on(23, body, name) == name(23)


def test_the_same_caption_in_other_markup():
    def body(number):
        row = (
            "<td><label>Maker:</label> <big>{}</big></td>"
            if is_odd_one(number)
            else "<th>Maker:</th><td>{}</td>"
        )
        rows = "".join(f"<tr><th>{key}:</th><td>{word((key, number))}</td></tr>" for key in ("Town", "Kind"))
        return f'<table class="facts">{rows}<tr>{row.format(name(number))}</tr></table>'

    assert value_on(23, body, name) == name(23)


@pytest.mark.parametrize(
    ("usual", "other", "value"),
    [
        ("Salary:", "Estimated salary:", "£23,000"),
        ("List price:", "Price:", None),
        ("Weight:", "Shipping weight:", None),
    ],
)
def test_a_caption_with_a_word_more_or_less(usual, other, value):
    def body(number):
        return f"<dl><dt>{other if is_odd_one(number) else usual}</dt><dd>£{number},000</dd></dl>"

    assert value_on(23, body, lambda number: f"£{number},000") == value


def test_a_former_price_gets_no_spare_rule():
    def body(number):
        former = "" if is_odd_one(number) else f"<del>£{number + 5}.00</del> "
        return f'<p><b>Price:</b> {former}<span class="now">£{number}.00</span></p>'

    assert value_on(23, body, lambda number: f"£{number + 5}.00") is None


def test_a_label_in_the_singular_that_the_sample_lacks():
    def body(number):
        beds = 1 if number == 20 else 2 + number
        tiles = ((beds, "bed" if beds == 1 else "beds"), (40 + number, "baths"))
        return "".join(f"<div><span>{count}</span> <span>{label}</span></div>" for count, label in tiles)

    assert value_on(20, body, lambda number: str(2 + number)) == "1"


def test_examples_that_end_at_different_marks():
    def body(number):
        return (
            f"<p><b>Publisher:</b> {name(number)}{'; 2nd edition' * (number % 2)} (May {1990 + number})</p>"
        )

    assert [value_on(number, body, name) for number in (20, 21)] == [name(20), name(21)]


def test_an_optional_line_after_the_value_is_not_read():
    def body(number):
        fax = f"<b>Fax:</b> 555/100-{2000 + number}<br>" * is_odd_one(number)
        town = f"<b>Town:</b> {word(number)}<br>"
        return f"<p>{town}<b>Phone:</b> {phone(number)}<br>{fax}<b>Prices:</b> ${number}</p>"

    def phone(number):
        return f"555/100-{1000 + number}"

    assert value_on(23, body, phone) == phone(23)


def test_a_price_may_be_free():
    def body(number):
        return f'<p class="cost">{"Free" if number == 20 else f"£{number + 1}.50"}</p>'

    assert value_on(20, body, lambda number: f"£{number + 1}.50") == "Free"

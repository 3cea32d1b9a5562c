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
    [
        ("{} <i>Junior</i>", "{} Junior"),
        ('{} and <a class="who" href="/bo">Bo</a>', "{} and Bo"),
        ('{} <span class="suffix">Jr.</span>', "{} Jr."),
        ('{}<br><span class="line2">Suite 13</span>', "{} Suite 13"),
    ],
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


@pytest.mark.parametrize(
    ("part", "shown"),
    [(' <span class="unit">million</span>', " million"), (" <small>per week</small>", " per week")],
)
def test_a_figure_keeps_its_unit(part, shown):
    def body(number):
        return f'<p class="cost">£{10 + number}{part * is_odd_one(number)}</p>'

    assert value_on(23, body, lambda number: f"£{10 + number}") == f"£33{shown}"


def test_only_the_badge_that_was_seen_is_left_out():
    def body(number):
        part = (
            ' <span lang="fr">Café</span>'
            if number == 20
            else ' <span class="badge">New</span>' * is_odd_one(number)
        )
        return f'<p class="maker">{name(number)}{part}</p>'

    assert value_on(20, body, name) == f"{name(20)} Café"


@pytest.mark.parametrize("box", ['<aside class="similar">{}</aside>', '<div class="agent">{}</div>'])
def test_the_same_caption_in_another_box_is_not_the_value(box):
    def body(number):
        rows = {"Town": word(number), "Kind": word(-number)} | (
            {} if is_odd_one(number) else {"Maker": name(number)}
        )
        table = "".join(f"<tr><th>{key}:</th><td>{value}</td></tr>" for key, value in rows.items())
        other = box.format(f"<p><b>Maker:</b> <span>{name(-number)}</span></p>") * is_odd_one(number)
        return f'<table class="facts">{table}</table>{other}'

    assert value_on(23, body, name) is None


def test_a_plural_that_counts_is_another_caption():
    def body(number):
        caption, value = ("Owners", number) if is_odd_one(number) else ("Owner", name(number))
        return f"<dl><dt>Town</dt><dd>{word(number)}</dd><dt>{caption}</dt><dd>{value}</dd></dl>"

    assert value_on(23, body, name) is None


@pytest.mark.parametrize("ending", [", Inc.", ", Texas"])
def test_a_comma_inside_one_item(ending):
    def body(number):
        return f'<p class="makers">{word(number)}{ending * is_odd_one(number)}</p>'

    assert value_on(23, body, lambda number: [word(number)]) == [word(23) + ending]


def test_an_invitation_to_add_a_value_is_no_value():
    def body(number):
        links = f'<a href="/p/{number}">{name(number)}</a> <a href="/p/x{number}">{name(number + 50)}</a>'
        invitation = f'We do not know yet who played in it. Tell us <a href="/edit/{number}">here</a>.'
        return f'<div class="cast"><h2>Cast</h2>{invitation if is_odd_one(number) else links}</div>'

    assert value_on(23, body, lambda number: [name(number), name(number + 50)]) is None

"""Lists whose items no one path reaches."""

import pytest

from induction.errors import InductionError
from tests.learn.catalogue import name, page, pages, taught, word


def names(number):
    return [name((number, n)) for n in range(3 + number % 3)]


def linked(text):
    return f'<a href="/people/{text}">{text}</a>'


def some_linked(number):
    return [linked(own) if (number + n) % 3 else own for n, own in enumerate(names(number))]


def with_roles(number):
    return f"<dl><dt>Cast:</dt><dd>{'<br>'.join(f'{own} (voice)' for own in some_linked(number))}</dd></dl>"


def in_a_sentence(number):
    *first, last = some_linked(number)
    return f"<dl><dt>Cast:</dt><dd>{', '.join(first)}, and {last}</dd></dl>"


def joined_by_and(number):
    first, *middle, last = names(number)
    return f"<dl><dt>Cast:</dt><dd>{', '.join([linked(first), *middle])} and {last}</dd></dl>"


def under_one_class(number):
    rows = {"Cast:": names(number), "Crew:": names(-number - 1)}
    box = '<div class="info"><h5>{}</h5> {} <a class="all">all {}</a></div>'
    return "".join(box.format(key, " ".join(map(linked, own)), len(own)) for key, own in rows.items())


def folded(number):
    links = list(map(linked, names(number)))
    rest = f'<span style="display:none">{" ".join(links[2:])}</span>'
    return f'<p class="cast">{" ".join(links[:2])} <b>…</b> {rest}</p>'


def with_a_full_stop(number):
    return f"<p><strong>Cast:</strong> {'; '.join(names(number))}.</p>"


def before_another_value(number):
    return f"<p>Cast: {' and '.join(names(number))} ▪ Town: {word(number)}</p>"


def in_brackets(number):
    return f'<p class="cast">({", ".join(names(number))})</p>'


def items_with_notes(number):
    items = "".join(f"<li>{own} <em>{word(own)}</em></li>" for own in some_linked(number))
    return f'<ul class="cast">{items}</ul>'


@pytest.mark.parametrize(
    "body",
    [
        with_roles,
        in_a_sentence,
        joined_by_and,
        under_one_class,
        folded,
        with_a_full_stop,
        before_another_value,
        in_brackets,
        items_with_notes,
    ],
)
def test_the_whole_list_and_no_more(body):
    extractor = taught(pages(body), *({"cast": names(n)} for n in (0, 1)))
    for number in (20, 21, 22):
        assert extractor(page(number, body(number))).fields["cast"] == names(number)


def test_a_rule_that_gives_mostly_other_items_is_refused():
    def body(number):
        mixed = [*(name((number, "other", n)) for n in range(12)), *names(number)]
        return f"<p>{' '.join(map(linked, mixed))}</p>"

    with pytest.raises(InductionError, match="no rule gives"):
        taught(pages(body), *({"cast": names(n)} for n in (0, 1)))


def test_one_list_that_no_rule_gives_beside_an_example_without_it():
    def body(number):
        return f"<p>{word(number)}x{word(-number)}</p>" * 2

    with pytest.raises(InductionError, match="cast"):
        taught(pages(body), {"cast": [word(0)]}, {"cast": None})

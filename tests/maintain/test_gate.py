from msgspec.structs import replace

from induction.maintain.gate import try_candidate
from induction.maintain.health import find_drifts, read_sample
from induction.page.parse import parse
from induction.wrapper.fields import Rule
from tests.maintain.shop import book_wrapper, books, night
from tests.sites import forum


def trial(candidate, held_out, unchanged=(), built_from=()):
    def pairs(samples):
        documents = [parse(sample.page) for sample in samples]
        return list(
            zip(read_sample(book_wrapper(), documents), read_sample(candidate, documents), strict=True)
        )

    drifts = find_drifts(book_wrapper(), [before for before, _ in pairs(held_out)])
    return try_candidate(candidate, drifts, pairs(held_out), pairs(unchanged), pairs(built_from))


def with_isbn_rule(wrapper, place, xpath):
    template = wrapper.templates[place]
    fields = tuple(replace(f, rules=(Rule(xpath),)) if f.name == "isbn" else f for f in template.fields)
    templates = [*wrapper.templates]
    templates[place] = replace(template, fields=fields)
    return replace(wrapper, templates=tuple(templates))


def test_only_a_candidate_that_is_better_and_harms_nothing_passes():
    good = night(book_wrapper(), books(range(17, 27), redesign=True)).candidate
    new, old = books(range(27, 37), redesign=True), books(range(27, 37))
    assert trial(good, new, old).passed
    assert not trial(book_wrapper(), new, old).passed
    assert not trial(with_isbn_rule(good, 0, "//nothing"), new, old).passed
    assert trial(with_isbn_rule(good, 1, "//nothing"), new, old).worse == len(old)


def test_pages_of_a_kind_that_the_candidate_makes_no_claim_to_do_not_count_against_it():
    good = night(book_wrapper(), books(range(17, 27), redesign=True)).candidate
    held_out = [*books([27], redesign=True), *forum.pages()[:2]]
    assert not trial(good, held_out).passed
    assert trial(
        good, held_out, built_from=[*books(range(17, 20), redesign=True), *forum.pages()[2:4]]
    ).passed

import pytest

from induction.learn.induce import induce_layout
from induction.learn.templates import grouping
from induction.learn.templates.grouping import (
    MAX_SKELETON_NODES,
    Place,
    Skeleton,
    fingerprints,
    group_by_template,
    likeness,
)
from induction.page.xpath import exists
from induction.wrapper.executor import Extractor
from tests.learn.small_site import article, framed, gallery, pages, paragraphs, prose, sampled


def boxes(number, names):
    return framed(
        number, "".join(f'<div class="{name}">{paragraphs(f"{number}{name}", 1)}</div>' for name in names)
    )


def shop(title, main, kind=""):
    return (
        f'<title>{title} | Chandlery</title><body class="{kind}">'
        '<div class="top"><a href="/">Chandlery</a></div>'
        f'<div class="frame"><div class="trail">Home / {title}</div><div class="middle">{main}</div></div>'
        '<div class="bottom">Ropes and lamps since the harbour was dug.</div>'
    )


def reviews(n):
    review = '<div class="review"><div class="who">Buyer {}</div><div class="when">Day {}</div>{}</div>'
    said = "".join(review.format(10 * n + k, 7 * n + k, paragraphs(f"r{n} {k}")) for k in range(6))
    return f'<div class="reviews">{said}</div>'


def product(n, state="", details="", after=""):
    return shop(
        f"Lamp number {n}",
        f'<div class="item {state}"><h1>Lamp number {n}</h1><div class="cost">${n}.50</div>{details}'
        f'<div class="blurb">{paragraphs(n, 2)}</div></div>{after}',
    )


def category(n):
    tile = '<li><a href="/{0}">Lamp number {0}</a><div class="cost">${0}.50</div></li>'
    tiles = "".join(tile.format(100 + 9 * n + k) for k in range(6))
    return shop(f"Shelf {n}", f'<div class="shelf"><h1>Shelf {n}</h1><ul>{tiles}</ul></div>')


def about(n):
    return shop(f"Notice {n}", f"<h2>Notice {n}</h2>{paragraphs(f'about {n}')}")


def sizes(htmls):
    return [len(group) for group in group_by_template(sampled(htmls))]


def rows(learned, unseen):
    extractor = Extractor(induce_layout("s", pages(learned)).wrapper)
    return [extractor(page) for page in pages(unseen)]


def test_layouts_are_told_apart_and_a_lone_page_is_left_out():
    given = sampled([article(0), gallery(1), article(2), gallery(3), article(4), f"<pre>{'log ' * 50}</pre>"])
    assert group_by_template(given) == [[given[0], given[2], given[4]], [given[1], given[3]]]
    assert group_by_template(given, required=[given[5]])[-1] == [given[5]]


def test_reader_comments_make_no_new_template():
    comments = '<div id="comments"><div class="said">{}</div></div>'
    assert sizes(article(n, after=comments.format(paragraphs(-n, 9)) * (n % 2)) for n in range(6)) == [6]


def test_sales_and_reviews_make_no_new_template():
    states = ["", "sale", "sold-out"]
    assert sizes(product(n, states[n % 3], after=reviews(n) * (n % 2)) for n in range(12)) == [12]


def test_a_product_without_reviews_has_its_text():
    learned = [product(n, after=reviews(n) * (n > 1)) for n in range(8)]
    assert rows(learned, [product(50)])[0].text.endswith(prose(50, 2)[-1])


def test_a_table_and_a_list_of_the_same_details_are_one_template():
    table = '<table class="specs"><tr><th>Maker<td>Works {0}<tr><th>Code<td>L-{0}</table>'
    listed = '<dl class="specs"><dt>Maker<dd>Works {0}<dt>Code<dd>L-{0}</dl>'
    assert sizes(product(n, details=(table if n % 3 else listed).format(n)) for n in range(9)) == [9]


def test_the_number_of_posts_makes_no_new_template():
    def thread(n):
        post = '<div id="post_{}" class="post"><div class="words">{}</div></div>'
        return framed(n, "".join(post.format(k, paragraphs(f"{n} {k}", 1)) for k in range(1 + n % 2 * 9)))

    assert sizes(map(thread, range(8))) == [8]


def test_each_kind_of_page_is_routed_to_its_own_template():
    learned = [*map(product, range(8)), *map(category, range(4)), *map(about, range(3))]
    assert sizes(learned) == [8, 4, 3]
    names = [row.template for row in rows(learned, [product(50), category(50), about(50)])]
    assert len(set(names) - {None}) == 3


@pytest.mark.parametrize("others", [[], [category(0)]], ids=["unsampled", "sampled once"])
def test_a_category_page_does_not_fit_the_products(others):
    assert rows([*map(product, range(6)), *others], [category(50)])[0].status == "unmatched"


def test_a_template_that_is_the_bare_frame_takes_no_other_pages():
    details = '<div class="stock">{} left</div>'
    learned = [*(product(n, details=details.format(n)) for n in range(6)), *map(about, range(3))]
    full, lacking = rows(learned, [product(50, details=details.format(9)), product(51)])
    assert lacking.template == full.template


def test_parts_that_all_sampled_pages_happen_to_have_may_be_missing():
    learned = [product(n, after=reviews(n).replace("reviews", "comments")) for n in range(6)]
    assert rows(learned, [product(50)])[0].status == "ok"


def test_tag_pages_that_repeat_posts_whole_have_their_own_template():
    def post(n, tag):
        return f'<article><{tag}>Story {n}</{tag}><div class="prose">{paragraphs(n)}</div></article>'

    def tagged(n):
        posts = "".join(post(k % 8, "h2") for k in range(n, n + 3))
        return shop(f"Topic {n}", f'<div class="lead"><h1>Topic {n}</h1></div>{posts}')

    learned = [*(shop(f"Story {n}", post(n, "h1")) for n in range(8)), *map(tagged, range(4))]
    assert sizes(learned) == [8, 4]
    story, topic = rows(learned, [shop("Story 50", post(50, "h1")), tagged(5)])
    assert story.text.split("\n") == prose(50)
    assert topic.template not in (story.template, None)


def test_the_kind_that_a_page_declares_tells_a_page_builders_pages_apart():
    def built(n, kind):
        return shop(f"Page {n}", f'<div class="widget"><h1>Page {n}</h1>{paragraphs(n)}</div>', kind)

    assert sizes(built(n, "single" if n < 4 else "archive") for n in range(7)) == [4, 3]


def test_a_close_call_goes_to_tree_edit_distance(monkeypatch):
    given = sampled(boxes(n, "abcd" if n < 2 else "abcdefghijklmnopqr") for n in range(4))
    monkeypatch.setattr(grouping, "likeness", lambda a, b: 1.0)
    assert len(group_by_template(given)) == 1
    monkeypatch.setattr(grouping, "likeness", lambda a, b: 0.0)
    assert len(group_by_template(given)) == 2


def test_likeness():
    leaves = tuple(Skeleton(Place(inner=name)) for name in "abc")
    tree = Skeleton(Place(), leaves)
    assert likeness(tree, tree) == 1
    assert likeness(tree, tree._replace(children=leaves[:2])) == 1 - 1 / 7


def test_skeletons_stay_small():
    names = [f"part{letter}{other}" for letter in "abcdefghij" for other in "abcdefghij"]
    assert fingerprints(sampled(boxes(n, names) for n in range(2)))[0].skeleton.size == MAX_SKELETON_NODES


def test_a_template_keeps_its_name_when_another_outgrows_it():
    first = induce_layout("s", pages([*map(article, range(4)), *map(gallery, range(10, 12))]))
    second = induce_layout(
        "s", pages([*map(article, range(2)), *map(gallery, range(10, 15))]), previous=first.wrapper
    )
    assert {name: len(sample.documents) for name, sample in first.samples.items()} == {"page": 4, "page-2": 2}
    assert {name: len(sample.documents) for name, sample in second.samples.items()} == {
        "page": 2,
        "page-2": 5,
    }


def test_a_banner_that_every_kind_of_page_has_is_no_proof():
    def bannered(n, main):
        parts = "".join(f'<div class="{name}">{name} of {n}</div>' for name in ("trail", "kicker", "note"))
        return f'<title>Lamp {n}</title><div class="banner"><h1>Lamp {n}</h1>{parts}</div>{main}'

    def item(n):
        facts = "".join(f'<div class="{name}">{name} {n}</div>' for name in ("cost", "stock", "code"))
        blurb = f'<div class="blurb">{paragraphs(n)}</div>' * (n != 1)
        return bannered(n, f'<div class="item">{facts}{blurb}</div>')

    found = rows(map(item, range(6)), [item(50), bannered(51, paragraphs(51))])
    assert [row.status for row in found] == ["ok", "unmatched"]


def test_a_thread_without_replies_fits():
    def thread(n, count):
        reply = '<div class="answer"><div class="who">Member {}</div><div class="words">{}</div></div>'
        replies = "".join(reply.format(9 * n + k, paragraphs(f"{n} {k}", 2)) for k in range(count))
        opening = f'<div class="asked">Day {n}</div><div class="question">{paragraphs(n, 4)}</div>'
        return framed(n, f'<div class="topic">{opening}</div><div class="answers">{replies}</div>')

    assert rows([thread(n, 2 + n % 3) for n in range(6)], [thread(50, 0)])[0].status != "unmatched"


def test_no_mark_is_a_class_that_authors_paste_into_the_text():
    def advert(number, pasted):
        text = paragraphs(number, 4).replace("<p>", '<p class="MsoNormal">' if pasted else "<p>")
        return framed(number, f'<div id="advert"><span id="text">{text}</span></div>')

    odd = framed(
        99, f'<div id="advert"><span id="text"><table><tr><td>{prose(99)}</td></tr></table></span></div>'
    )
    wrapper = induce_layout("site", pages([*(advert(n, True) for n in range(4)), odd])).wrapper
    [unseen] = pages([advert(20, False)])
    assert Extractor(wrapper)(unseen).template == wrapper.templates[0].name


def test_a_page_with_no_reviews_fits_though_they_were_most_of_the_text():
    def book(number, count):
        boxes = "".join(f'<div class="{name}">' for name in ("card", "inner", "frame", "fold", "words"))
        cards = "".join(f"{boxes}{line}{'</div>' * 5}" for line in prose(number, count))
        facts = f'<div class="facts"><p class="press">Press {number}</p><p class="year">19{number}</p></div>'
        return framed(number, f'{facts}<div class="opinions"><div class="shelf">{cards}</div></div>')

    wrapper = induce_layout("site", pages(book(number, 5 + number % 7) for number in range(10, 20))).wrapper
    [template], [bare] = wrapper.templates, sampled([book(30, 0)])
    assert 2 * sum(exists(bare.document.root, mark) for mark in template.marks) >= len(template.marks)


def test_marks_stay_out_of_the_reviews_even_where_those_are_the_content():
    def book(number, count):
        boxes = "".join(f'<div class="{name}">' for name in ("list", "inner", "frame", "fold", "words"))
        said = f"{boxes}{paragraphs(number, count)}{'</div>' * 5}" if count else ""
        parts = "".join(f'<p class="{name}">{name} {number}</p>' for name in "by year size ink".split())
        return framed(number, f'<div class="facts">{parts}</div><div id="ReviewsSection">{said}</div>')

    [template] = induce_layout("site", pages(book(number, 9) for number in range(10, 20))).wrapper.templates
    [bare] = sampled([book(30, 0)])
    assert all(exists(bare.document.root, mark) for mark in template.marks)


def test_a_footer_that_one_page_lacks_does_not_make_two_kinds_alike():
    boxes = "".join(f'<div class="foot-{word}">{paragraphs(word, 3)}</div>' for word in "abcdefghij")
    htmls = [*(product(n) + boxes * (n > 0) for n in range(18)), *(about(n) + boxes for n in range(2))]
    assert sizes(htmls) == [18, 2]


def test_pages_of_the_same_boxes_are_told_apart_by_where_their_headline_is():
    def built(n, outer):
        return shop(f"Lamp number {n}", f'<div class="{outer}"><h1>Lamp number {n}</h1></div>{paragraphs(n)}')

    given = sampled([built(n, "hero" if n % 2 else "card") for n in range(6)])
    assert grouping.group_by_headline(given) == [given[::2], given[1::2]]
    assert grouping.group_by_headline(given[::2]) == []


def test_a_story_fits_without_the_boxes_that_all_three_sampled_ones_had_in_their_text():
    def story(number, has_boxes):
        box = '<div id="{0}"><div class="{0}-foot"><a href="/{0}/{1}">The {0} of story {1}</a></div></div>'
        boxes = box.format("film", number) + box.format("sound", number)
        text = f'<div id="text">{boxes * has_boxes}{paragraphs(number, 6)}</div>'
        facts = "".join(f'<p class="{name}">{name} {number}</p>' for name in ("by", "day"))
        tools = "<p>All rights in this story belong to the Chandlery, and to nobody else.</p>"
        core = f'<div><div><div><div id="core"><h1>Story {number}</h1>{text}{tools}</div></div></div></div>'
        return shop(f"Story {number}", core + facts)

    assert rows([story(number, True) for number in range(3)], [story(9, False)])[0].status == "ok"

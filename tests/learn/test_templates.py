from induction.learn.induce import induce_layout
from induction.learn.templates import grouping
from induction.learn.templates.grouping import (
    MAX_SKELETON_NODES,
    Skeleton,
    fingerprints,
    group_by_template,
    likeness,
)
from tests.learn.small_site import article, framed, gallery, pages, paragraphs, sampled


def boxes(number, names):
    return framed(
        number, "".join(f'<div class="{name}">{paragraphs(f"{number}{name}", 1)}</div>' for name in names)
    )


def test_layouts_are_told_apart_and_a_lone_page_is_left_out():
    given = sampled([article(0), gallery(1), article(2), gallery(3), article(4), f"<pre>{'log ' * 50}</pre>"])
    assert group_by_template(given) == [[given[0], given[2], given[4]], [given[1], given[3]]]
    assert group_by_template(given, required=[given[5]])[-1] == [given[5]]


def test_reader_comments_make_no_new_template():
    comments = '<div id="comments"><div class="said">{}</div></div>'
    given = sampled(article(n, after=comments.format(paragraphs(-n, 9)) * (n % 2)) for n in range(6))
    assert group_by_template(given) == [given]


def test_a_close_call_goes_to_tree_edit_distance(monkeypatch):
    given = sampled([boxes(0, "abcd"), boxes(1, "abcd"), boxes(2, "abef"), boxes(3, "abef")])
    assert len(group_by_template(given)) == 1
    monkeypatch.setattr(grouping, "likeness", lambda a, b: 0.0)
    assert len(group_by_template(given)) == 2


def test_likeness():
    leaves = tuple(Skeleton("div", name) for name in "abc")
    tree = Skeleton("body", "body", leaves)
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

"""Clicks on a repeated group's members fall into the right items, in any order."""

from itertools import permutations

import pytest

from induction.learn.columns.nodes import Node, pin_of
from induction.learn.columns.units import PageSet
from induction.marking.clicks import item_for
from induction.marking.pages import MarkablePage
from induction.marking.sheet import Mark
from induction.page.parse import parse_html

LAYOUTS = {
    "boxes": '<div class="post bg{n}"><p><a>who{n}</a></p><div><span>when{n}</span></div></div>',
    "odd and even": '<div class="row{n}"><a class="by">who{n}</a><i>when{n}</i></div>',
    "bare cells": "<tr><td>who{n}</td><td>when{n}</td></tr>",
    "linked cells": "<tr><td><a>who{n}</a></td><td><a>when{n}</a></td></tr>",
    "two rows": '<tr class="head"><td><a>who{n}</a></td></tr><tr class="foot"><td><i>when{n}</i></td></tr>',
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_clicks_in_any_order(layout):
    document = parse_html(f"<table>{''.join(LAYOUTS[layout].format(n=n) for n in range(4))}</table>")
    page = MarkablePage(0, "page", "list", document, PageSet.of([document]), 0)
    orders = list(permutations(["who0", "when0", "who2", "when2"]))
    if layout == "two rows":
        # Nothing in the tree says which head a lone foot belongs to, so items go one after another.
        orders = [order for order in orders if order[0][-1] == order[1][-1] or order[1].startswith("who")]
        orders = [order for order in orders if order[0].startswith("who")]
    for order in orders:
        items = []
        for text in order:
            mark = Mark(text, pin_of(Node(document.root.xpath("//*[text()=$text]", text=text)[0])))
            if (item := item_for(items, (text[:-1],), mark, page, many=False)) is None:
                items.append(item := {})
            item[text[:-1]] = [mark]
        found = sorted((item["who"][0].text, item["when"][0].text) for item in items)
        assert found == [("who0", "when0"), ("who2", "when2")], order

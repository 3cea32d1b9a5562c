"""A list that is asked for by name has whole items, and nothing that only counts or groups them."""

import json

from induction.wrapper.teaching import Spec
from tests.learn.catalogue import name, page, pages, taught, word


def unseen_list(field, body, head=lambda number: ""):
    extract = taught(pages(body, head=head), schema={field: Spec(many=True)})
    return extract(page(41, body(41), head(41))).fields[field]


def steps(number):
    return [f"Stir the {word((number, n))} into the pan and let it rest for a while." for n in range(4)]


def test_steps_come_without_their_numbers():
    def body(number):
        items = (
            f"<li><span>Step </span><span>{n}</span> {step}</li>" for n, step in enumerate(steps(number), 1)
        )
        return f'<h2>Directions</h2><ol class="directions">{"".join(items)}</ol>'

    assert unseen_list("steps", body) == steps(41)


def test_steps_are_not_run_together_by_the_group_that_holds_them():
    def body(number):
        items = "".join(f"<li>{step}</li>" for step in steps(number))
        return f'<h2>Directions</h2><ul class="directions"><li><ol>{items}</ol></li></ul>'

    assert unseen_list("steps", body) == steps(41)


def test_ingredients_keep_their_amounts():
    def lines(number):
        return [(f"{number + n + 1} g", word((number, n)).lower()) for n in range(4)]

    def body(number):
        items = (
            f'<li><b>{amount}</b> <span class="ingredient">{food}</span></li>'
            for amount, food in lines(number)
        )
        return f"<h2>Ingredients</h2><ul>{''.join(items)}</ul>"

    def head(number):
        data = {"@type": "Recipe", "recipeIngredient": [" ".join(line) for line in lines(number)]}
        return f'<script type="application/ld+json">{json.dumps(data)}</script>'

    assert unseen_list("ingredients", body, head) == [" ".join(line) for line in lines(41)]


def test_a_linked_name_with_a_comma_is_one_item():
    def people(number):
        return [name((number, n)).replace(" ", ", ") for n in range(1 + number % 2)]

    def body(number):
        links = ", ".join(f'<a href="/people/{number}">{person}</a>' for person in people(number))
        return f"<p><b>Authors:</b> {links}</p>"

    assert unseen_list("authors", body) == people(41)


def test_the_shop_at_the_top_of_a_trail_is_no_category():
    def body(number):
        crumbs = ("Home", "Shop", word(number % 3), word(f"shelf {number % 5}"))
        return (
            f"""<ul class="breadcrumb">{"".join(f'<li><a href="/c">{own}</a></li>' for own in crumbs)}</ul>"""
        )

    assert unseen_list("category", body) == [word(2), word("shelf 1")]

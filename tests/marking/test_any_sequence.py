"""Any sequence of edits, undos, restarts and second tabs changes only the field that was edited."""

from random import Random

import pytest

from tests.marking.client import Client, cell

BOOK_CLICKS = [cell(caption) for caption in ("Published", "ISBN", "Pages", "Format")] + ["//h1"]
POST_CLICKS = [f"//div[@id='p10{n}']//*[@class='{kind}']" for n in (0, 1) for kind in ("username", "stamp")]


def table(client):
    """Each column's values on every page of every template."""
    opened, columns = client.page, {}
    for page in {page.template: page for page in client.editor.pages}.values():
        client.page = page
        view = client.view
        for at, path in enumerate(view["columns"]):
            if any(texts := [row["cells"][at].get("texts") for row in view["rows"]]):
                columns[client.page.template, ".".join(path)] = texts
    client.page = opened
    return columns


def any_edit(chance, client, clicks, number):
    """The edits of one step, and the columns that they are about."""
    path = chance.choice(client.view["columns"])
    choice = client.readings(chance.choice(clicks))["choices"][0]
    clicked = {"edit": "map", "text": choice["text"], "node": choice["node"]}
    new = [*path[:-1], f"new_{number}"]
    edits = chance.choice(
        [
            [{"edit": "keep", "path": path[:1]}],
            [{"edit": "drop", "path": path}],
            [{"edit": "rename", "path": path, "name": new[-1]}],
            [{"edit": "configure", "path": path, "many": False, "type": chance.choice(["price", "date"])}],
            [{"edit": "clear", "path": path}],
            [{**clicked, "path": path}],
            [{"edit": "add", "path": new}, {**clicked, "path": new}],
        ]
    )
    edited = {".".join(edit["path"]) for edit in edits if edit["edit"] != "keep"}
    return edits, edited | {".".join(new)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("site", "clicks"), [("bookshop", BOOK_CLICKS), ("forum", POST_CLICKS)])
def test_only_the_edited_field_changes(untaught, site, clicks, seed):
    chance, client = Random(seed), Client(site)
    states = [table(client)]
    for number in range(12):
        action, revision = (
            chance.choice(["edit"] * 4 + ["stale chip", "undo", "restart"]),
            client.view["revision"],
        )
        if action == "restart":
            client, states = Client(site), states[-1:]
        elif action == "undo" and len(states) > 1:
            client.post(client.here("undo"), {"revision": revision - 1}, 422)
            client.post(client.here("undo"), {"revision": revision})
            states.pop()
        elif action != "undo" and len(client.view["columns"]) > 1:
            edits, edited = any_edit(chance, client, clicks, number)
            stale = {"amends": revision - 1, "otherwise": edits} if action == "stale chip" else {}
            client.post(client.here("edit"), {"edits": edits, **stale}, (200, 422))
            before, after = states[-1], table(client)
            changed = {key[1] for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
            assert changed <= edited, edits
            states += [after] * (client.view["revision"] != revision)
        assert table(client) == states[-1]

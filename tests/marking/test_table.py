"""The table's flags, and what a click offers, on a small site with one trouble a page."""

from pathlib import Path

import pytest

from induction.marking import replica
from tests.marking.client import Client

PAGE = """<title>Tool {n}</title><ul class="best"><li><a href="7.html">Saw: The Return</a></li></ul>
<h1>{name}</h1><ul class="facts"><li><b>Maker</b> {maker}</li><li>Code: X{n}</li>{weight}</ul>
<p>The text about tool number {n} goes on for a while, as the text of a page does.</p>"""
WEIGHTS = {3: [], 5: ["ask us"], 8: ["1 kg", "2 kg"]}


@pytest.fixture
def tools(workspace):
    Path("corpora/tools").mkdir()
    for n in range(10):
        weight = "".join(f'<li><span class="w">{w}</span></li>' for w in WEIGHTS.get(n, [f"{n}.5 kg"]))
        name = f"Tool {n}" if n else "Saw: The Return"
        Path(f"corpora/tools/{n}.html").write_text(
            PAGE.format(n=n, name=name, maker="abcdefghij"[n] * 4, weight=weight)
        )
    client = Client("tools")
    client.edit("discover", on=False)
    return client


def test_empty_odd_and_refused_cells_are_flagged_and_ranked(tools):
    tools.teach("weight")
    tools.edit("write", "weight", rules=[{"xpath": "//span"}])
    flags = {name: cell["flag"] for name, cell in tools.column("weight").items() if "flag" in cell}
    assert flags == {"3.html": "empty", "5.html": "odd", "8.html": "refused"}
    ranked = sorted(tools.view["rows"], key=lambda row: -row["concern"])
    assert [row["page"] for row in ranked[:3]] == [8, 5, 3]

    tools.open("3.html")
    assert tools.edit("absent", "weight")["rows"][3]["concern"] == 0


def test_a_list_that_takes_in_a_menu_is_flagged(tools):
    tools.teach("names", many=True)
    tools.edit("write", "names", rules=[{"xpath": "//h1 | //a"}])
    assert tools.column("names")["4.html"]["suspect"] == "Saw: The Return"


@pytest.mark.parametrize(
    ("xpath", "text", "name"),
    [("//h1", "Saw: The Return", "title"), ("//li[starts-with(., 'Code')]", "X0", "code")],
)
def test_a_click_leaves_out_a_caption_but_not_the_start_of_a_title(tools, xpath, text, name):
    readings = tools.readings(xpath)
    assert (readings["choices"][0]["text"], readings["name"]) == (text, name)


def test_every_page_has_noise_and_entropy_to_lay_over_it(tools):
    for page in tools.editor.pages:
        nodes = tools.get(f"api/pages/{page.number}/nodes").json
        link, text = (next(node for node in nodes if node.get("tag") == tag) for tag in ("a", "p"))
        assert link["noise"] and link["entropy"] < 0.5 < text["entropy"] and "noise" not in text


def test_a_page_with_too_many_nodes_is_refused(tools, monkeypatch):
    monkeypatch.setattr(replica, "MAX_NODES", 10)
    assert "more than the limit of 10 nodes" in tools.get("api/pages/0/nodes").text

import pytest

from induction.page.metadata import Origin
from induction.page.parse import parse_html
from induction.wrapper.fields import Field, Rule
from induction.wrapper.records import Passage, Records, read_records

NAME = Field("name", (Rule("b"),))
AUTHOR = Field("author", (Rule("b"),))


def read(html, *layouts):
    problems = []
    return read_records(layouts, parse_html(html).root, Origin(), problems), problems


def test_layouts_merge_in_document_order_with_the_same_keys():
    layouts = Records("//li", (NAME,)), Records("//p | //li", (Field("price", (Rule("i"),)),))
    records, _ = read("<p><i>1</i></p><li><b>two</b><i>2</i></li><p><i>3</i></p>", *layouts)
    assert records == [
        {"name": None, "price": "1"},
        {"name": "two", "price": None},
        {"name": None, "price": "3"},
    ]


def test_a_post_is_one_paragraph_a_line_up_to_its_signature():
    html = "<li><b>Ann</b><div><p>One <i>two</i></p><nav>Reply</nav>three<br>___<br>My blog</div></li>"
    layout = Records("//li", (AUTHOR,), Passage("div", drop=("nav",), until="___"))
    assert read(html, layout) == ([{"author": "Ann", "date": None, "text": "One two\nthree"}], [])


def test_a_post_that_is_only_a_picture_is_fine_but_one_with_no_body_is_reported():
    html = "<ul><li><b>Ann</b><div><img src=a.png></div></li><li><b>Bob</b><p>moved</p></li></ul>"
    records, problems = read(html, Records("//li", (AUTHOR,), Passage("div")))
    assert [record["text"] for record in records] == [None, None]
    assert problems == ["records[2].text: its element is missing"]


@pytest.mark.parametrize(("only", "count"), [(False, 0), (True, 1)])
def test_an_item_with_no_value_is_left_out_and_reported_unless_the_sample_had_such(only, count):
    html = "<ul><li><b>a</b></li><li>Advert</li><li></li></ul>"
    records, problems = read(html, Records("//li", (NAME,), only=only))
    assert records == [{"name": "a"}]
    assert len(problems) == count


def test_a_field_cannot_share_the_name_of_the_text():
    with pytest.raises(ValueError, match="named 'text'"):
        Records("//li", (Field("text", (Rule("b"),)),), Passage("div"))


def test_a_minor_members_doubt_is_only_a_remark():
    root = parse_html("<ul><li><b>Kettle</b><i>1</i><i>2</i></li></ul>").root
    layout = Records("//li", (Field("title", (Rule("b"),)), Field("value", (Rule("i"),), minor=True)))
    problems, remarks = [], []
    assert read_records((layout,), root, Origin(), problems, remarks) == [{"title": "Kettle", "value": None}]
    assert problems == []
    assert remarks == ['records[1].value: 2 different values where one is expected: "1", "2"']

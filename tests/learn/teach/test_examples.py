import pytest

from induction.errors import InductionError
from induction.learn.teach.examples import MAX_EXAMPLES, dump_teaching, is_example_page, read_teaching
from induction.page.model import Page
from induction.wrapper.fields import Rule
from induction.wrapper.teaching import Example, Spec


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="examples.yaml"):
        (tmp_path / name).write_text(text, "utf-8")
        return read_teaching(tmp_path / name)

    return from_text


def test_values_are_text_as_typed(read):
    teaching = read('examples:\n- page: 1\n  fields: {a: 0306406152, b: no, c: 12:30, d: "", e: [1.50, ~]}')
    assert teaching.examples == (
        Example("1", {"a": "0306406152", "b": "no", "c": "12:30", "d": None, "e": ["1.50"]}),
    )
    as_json = read('{"examples": [{"page": "1", "fields": {"a": 1.50, "b": true}}]}', "examples.json")
    assert as_json.examples[0].fields == {"a": "1.50", "b": "true"}


def test_short_forms_and_the_written_file_mean_the_same(read, tmp_path):
    teaching = read("""
schema:
  title:
  price: Price
  tags: [text]
  isbn: {xpath: //b, required: yes}
  reviews: [{fields: {day: {type: date, date_order: dmy}}}]
examples:
  - page: 1.html
    fields: {title: "null", price: null, tags: [], reviews: [{day: 1/2/2020}]}
    at: {title: //h1}
    wrong: {price: £5}
""")
    assert teaching.schema == {
        "title": Spec(),
        "price": Spec("price"),
        "tags": Spec(many=True),
        "isbn": Spec(required=True, rules=(Rule("//b"),)),
        "reviews": Spec(many=True, fields={"day": Spec("date", date_order="DMY")}),
    }
    (tmp_path / "again.yaml").write_text(dump_teaching(teaching), "utf-8")
    assert read_teaching(tmp_path / "again.yaml") == teaching


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no examples"),
        ("examples: []", "names no field"),
        ("example: []", "unknown field `example`"),
        ("format: 2\nexamples: []", "Upgrade"),
        ("examples: [{fields: {a: b}}]", "`page`"),
        ("schema: {a: money}", "the types are text, number"),
        ("schema: {offer: {price: price}}", "under `fields`"),
        ("schema: {a: {xpath: '//['}}", "not valid XPath"),
        ("examples: [{page: a, fields: {a: [[b]]}}]", "list of lists"),
        (
            "examples: [{page: a, fields: {a: b}}, {page: b, fields: {a: {c: d}}}]",
            "'a' is a group in one place",
        ),
        ("examples:\n" + "- {page: a, fields: {a: b}}\n" * (MAX_EXAMPLES + 1), "limit of 200"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_named_with_its_fault(read, text, cause):
    with pytest.raises(InductionError, match=f"examples.yaml: .*{cause}"):
        read(text)


@pytest.mark.parametrize(
    ("name", "fits"),
    [
        ("1.html", True),
        ("./a/1.html", True),
        ("a\\1.html", True),
        ("https://x.example/é/#top", True),
        ("b/1.html", False),
        (".html", False),
    ],
)
def test_a_page_is_named_by_its_path_or_address(name, fits):
    assert is_example_page(name, Page(b"", "corpora/shop/a/1.html", "https://x.example/%C3%A9")) is fits

import json

from induction.learn.teach.examples import read_teaching
from induction.marking.saving import examples_text
from induction.marking.sheet import Mark, Sheet

TYPED = """\
# Checked against the catalogue.
schema:
  price: price  # with tax
  code: {xpath: '//b[@id="a #1"]'}  # from the footer
examples:
  # The plainest page.
  - page: 1.html
    fields:
      price: 1.50
      isbn: 0306406152  # ten digits
      when: 2009-08-22
      tags: [no, "old"]
  - page: 2.html  # sold out
    fields: {price: null, isbn: 0x10}
# The end.
"""


def saved(tmp_path, change, text=TYPED, name="examples.yaml"):
    path = tmp_path / name
    path.write_text(text, "utf-8")
    sheet = Sheet(read_teaching(path))
    change(sheet)
    path.write_text(examples_text(path, sheet.teaching()), "utf-8")
    again = Sheet(read_teaching(path))
    assert again.teaching() == sheet.teaching() and list(again.schema) == list(sheet.schema)
    return path.read_text("utf-8")


def test_a_file_whose_marks_are_unchanged_stays_as_it_is(tmp_path):
    assert saved(tmp_path, lambda sheet: None) == TYPED


def test_a_changed_mark_changes_only_its_value(tmp_path):
    text = saved(tmp_path, lambda sheet: sheet.page("1.html").values.update(isbn=[Mark("0123")]))
    assert text.replace("'0123'      #", "0306406152  #") == TYPED


def test_a_renamed_field_keeps_its_place_and_its_comment(tmp_path):
    text = saved(tmp_path, lambda sheet: sheet.rename(("isbn",), "ean1"))
    assert text == TYPED.replace("isbn", "ean1")


def test_a_renamed_entry_of_the_schema_keeps_its_comment(tmp_path):
    text = saved(tmp_path, lambda sheet: sheet.rename(("price",), "costs"))
    assert "schema:\n  costs: price  # with tax\n  code:" in text


def test_no_comment_is_lost_with_its_entry(tmp_path):
    def change(sheet):
        sheet.remove(("isbn",))
        sheet.remove(("code",))
        del sheet.pages["2.html"]
        sheet.change(("when",), type="date")
        sheet.page("3.html").values["price"] = [Mark("2.00", "//b")]

    text = saved(tmp_path, change)
    for comment in (
        "Checked",
        "with tax",
        "from the footer",
        "The plainest",
        "ten digits",
        "sold out",
        "The end",
    ):
        assert text.count(f"# {comment}") == 1
    assert "#1" not in text and "price: price" in text


def test_a_bare_list_of_examples_keeps_its_comments(tmp_path):
    typed = "# Mine.\n- page: 1.html  # first\n  fields: {a: b}\n"
    text = saved(tmp_path, lambda sheet: sheet.change(("a",), required=True), typed)
    assert "# Mine." in text and "page: 1.html  # first" in text


def test_json_stays_json_in_its_own_order(tmp_path):
    typed = json.dumps({"examples": [{"fields": {"a": "b"}, "page": "1.html"}], "schema": {"a": "text"}})
    text = saved(tmp_path, lambda sheet: sheet.page("1.html").values.update(a=[Mark("c")]), typed, "e.json")
    assert json.dumps(json.loads(text)) == typed.replace('"b"', '"c"')

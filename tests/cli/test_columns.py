import json
import re
from pathlib import Path

EXAMPLES = "corpora/bookshop/examples.yaml"


def listed(run, *options):
    return json.loads(run("columns", "bookshop", "--json", *options).stdout)


def test_each_column_has_its_fill_samples_and_rule(run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    text = run("columns", "bookshop").stdout
    assert "  isbn  (100% filled)\n      978" in text
    assert '"ISBN:"' in text
    entries = {entry["name"]: entry for entry in listed(run) if entry["template"] == "book"}
    (row,) = run("apply", "bookshop", "corpora/bookshop/0001.html").rows
    assert list(entries) == list(row["fields"])
    assert entries["author"]["many"]
    assert 0.5 < entries["publisher"]["fill"] < 1
    assert "records.title" in [entry["name"] for entry in listed(run)]


def test_a_schema_takes_any_candidate_with_was(run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    assert not any(entry["candidate"] for entry in listed(run))
    candidates = [own for own in listed(run, "--all") if own["candidate"] and own["template"] == "book"]
    assert "format" in [entry["name"] for entry in candidates]
    assert "isbn" not in [entry["name"] for entry in candidates]
    schema = {f"kept_{number}": {"was": entry["name"]} for number, entry in enumerate(candidates)}
    Path("schema.json").write_text(json.dumps({"schema": schema}))
    run("induce", "bookshop", "--examples", "schema.json")
    kept = {entry["name"]: entry["rules"] for entry in listed(run) if entry["template"] == "book"}
    assert kept == {name: entry["rules"] for name, entry in zip(schema, candidates, strict=True)}


def test_page_text_cannot_steer_the_terminal(run):
    for path in Path("corpora/bookshop").glob("0*.html"):
        path.write_text(re.sub("(?<=back)(?=[<&])", "\x9b2J\u202e", path.read_text("utf-8")), "utf-8")
    run("induce", "bookshop")
    text = run("columns", "bookshop").stdout
    assert "back 2J" in text
    assert all(char.isprintable() for char in text.replace("\n", ""))


def test_a_site_with_no_wrapper_and_a_source_without_all(run):
    assert "induction induce" in run("columns", "bookshop", status=1).stderr
    assert "--all" in run("columns", "bookshop", "corpora/bookshop", status=2).stderr

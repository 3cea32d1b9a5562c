import contextlib
import random
from pathlib import Path

import pytest

from induction.errors import InductionError
from induction.learn.induce import induce
from induction.wrapper.executor import Extractor
from induction.wrapper.file import dump_wrapper, load_wrapper
from tests.sites import bookshop


@pytest.fixture(scope="module")
def wrapper():
    return induce("shop", [sample.page for sample in bookshop.pages(6)]).wrapper


def load(tmp_path, text):
    path = tmp_path / "v0001.yaml"
    path.write_text(text, "utf-8")
    return load_wrapper(path)


def test_round_trip(tmp_path, wrapper):
    assert load(tmp_path, dump_wrapper(wrapper)) == wrapper


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 2", "format: 3", "newer than format 2.*Upgrade"),
        ("format: 2", "", "not a wrapper"),
        ("marks:", "makrs:", "unknown field `makrs`"),
        ("keep:\n    - ", "keep:\n    - [", "line"),
        ("keep:\n    - ", "keep:\n    - document('x')", "not valid XPath"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, wrapper, old, new, cause):
    text = dump_wrapper(wrapper)
    assert old in text
    with pytest.raises(InductionError, match=f"v0001.yaml.*{cause}"):
        load(tmp_path, text.replace(old, new, 1))


def test_a_mutated_file_is_refused_or_gives_rows(tmp_path, wrapper):
    rng, lines, page = random.Random(4), dump_wrapper(wrapper).split("\n"), bookshop.book_page(1).page
    values = [
        "",
        "[]",
        "{}",
        "-1",
        "1e999",
        "nan",
        "x",
        "/",
        "$v",
        "1 = 1",
        "//*[f()]",
        "namespace::*",
        "[[1]]",
    ]
    loaded = 0
    for _ in range(300):
        mutant, at = list(lines), rng.randrange(len(lines))
        key = (
            mutant[at].partition(": ")[0] + ":" if ": " in mutant[at] else mutant[at].partition("- ")[0] + "-"
        )
        mutant[at] = rng.choice(
            ["", mutant[at][: len(mutant[at]) // 2], *[f"{key} {rng.choice(values)}"] * 3]
        )
        with contextlib.suppress(InductionError):
            assert Extractor(load(tmp_path, "\n".join(mutant)))(page).source == page.source
            loaded += 1
    assert 30 < loaded < 270


@pytest.mark.parametrize("redesign", [False, True])
def test_a_wrapper_in_the_first_format_still_gives_its_rows(redesign):
    """The file was taught and then repaired, so it holds most parts of the format. Never regenerate it."""
    stored = Path(__file__).with_name("format-1.yaml")
    expected = bookshop.book_page(2, redesign=redesign)
    row = Extractor(load_wrapper(stored))(expected.page)
    assert (row.status, row.text) == ("ok", expected.text)
    assert row.fields == {name: expected.fields[name] for name in row.fields}
    assert len(row.fields) == 6

import pytest
import yaml

from induction.page.blocks import text_blocks
from induction.page.parse import parse
from induction.page.tokens import squeeze
from tests.sites import bookshop
from tests.sites.bundled import CORPORA, SITES


@pytest.mark.parametrize("site", SITES)
def test_the_bundled_pages_are_what_the_generator_writes(site):
    on_disk = {path.name: path.read_text("utf-8") for path in (CORPORA / site).glob("*.html")}
    assert on_disk == {sample.name: sample.html for sample in SITES[site]}, "run: python -m tests.sites"


# The ironmonger's answers are typed, and not as its pages show them.
@pytest.mark.parametrize("site", sorted(SITES.keys() - {"ironmonger"}))
def test_every_right_answer_is_on_its_page(site):
    for sample in SITES[site]:
        document = parse(sample.page)
        shown = squeeze(" ".join(block.text for block in text_blocks(document.body)))
        values = [sample.title, sample.text, *sample.fields.values()]
        values += [value for record in sample.records for value in record.values()]
        for value in filter(None, values):
            for line in value if isinstance(value, list) else value.splitlines():
                assert squeeze(line) in shown, sample.name
        assert document.url == sample.url


def test_the_shop_examples_are_right():
    examples = yaml.safe_load((CORPORA / "bookshop/examples.yaml").read_text("utf-8"))["examples"]
    answers = {sample.name: sample.fields for sample in bookshop.pages()}
    assert len(examples) == 3
    for example in examples:
        assert example["fields"].items() <= answers[example["page"]].items()


def test_the_bundled_sites_are_small():
    assert sum(path.stat().st_size for site in SITES for path in (CORPORA / site).iterdir()) < 2**20

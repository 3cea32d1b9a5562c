import pytest

from induction.content.filter_settings import Filters, Images, LinkLists, load_filters
from induction.errors import InductionError


@pytest.fixture
def load(tmp_path):
    def load(text, **others):
        (tmp_path / "filters.yaml").write_bytes(text.encode())
        return load_filters(file=tmp_path / "filters.yaml", **others)

    return load


@pytest.mark.parametrize(
    "text",
    [
        "version: 1\nimages: true\nlink_lists: {link_ratio: 0.7}",
        "\ufeffImages: Yes\r\nLink Lists:\r\n  link-ratio: '0.7'\r\n",
        "images: {remove: ON}\nlink-lists: {link_ratio: .7}",
        "images: on\nlink-lists: {link_ratio: 70%}",
    ],
)
def test_files_as_people_type_them(load, text):
    assert load(text) == Filters(images=Images(remove=True), link_lists=LinkLists(link_ratio=0.7))


def test_flags_outrank_the_file_which_outranks_the_preset(load):
    filters = load("preset: Screen reader\nimages: off\nstyles: off", flags=["styles=on"])
    assert (filters.attributes.remove, filters.images.remove, filters.styles.remove) == (True, False, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pictures: on", "no filter is called 'pictures'. Use one of: scripts"),
        ("images: {size: 3}", "images has no setting 'size'"),
        ("images: maybe", "images.remove cannot be 'maybe'"),
        ("link_lists: {link_ratio: 7}", "link_lists.link_ratio cannot be '7'"),
        ("preset: tiny", "no preset is called 'tiny'"),
        ("version: 2", "only version 1"),
        ("- images", "no set of filters"),
        ("", "no set of filters"),
        ("forms:", "'forms' has no value"),
        ("images: on\nImages: off", "'images' is given twice"),
    ],
)
def test_mistakes_are_named(load, text, message):
    with pytest.raises(InductionError, match=f"filters.yaml: .*{message}"):
        load(text)


def test_a_flag_without_a_value():
    with pytest.raises(InductionError, match="there is no value"):
        load_filters(flags=["images.keep-alt"])

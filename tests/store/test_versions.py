from concurrent.futures import ThreadPoolExecutor

import pytest

from induction.errors import InductionError
from induction.store.workspace import Site
from induction.wrapper.file import dump_wrapper
from induction.wrapper.model import Edit, Provenance, Template, Wrapper


def wrapper(mark, sample=()):
    return Wrapper(
        site="s",
        templates=(Template("page", (f"//{mark}",)),),
        provenance=Provenance("induced", sample=sample),
    )


@pytest.fixture
def store(tmp_path):
    return Site("s", tmp_path).store


def test_versions_follow_each_other_and_never_change(store):
    store.save(wrapper("a"))
    first = store.path(1).read_bytes()
    assert store.save(wrapper("b")).provenance.parent == 1
    assert store.rollback().version == 1
    assert store.save(wrapper("c")).version == 3
    assert (store.load().provenance.parent, store.path(1).read_bytes()) == (1, first)


def test_the_same_rules_from_other_pages_make_no_version(store):
    store.save(wrapper("a", ("x",)))
    assert store.save(wrapper("a", ("y",))).version == 1
    assert store.versions() == [1]


def test_writers_at_once_get_a_version_each(tmp_path, store):
    with ThreadPoolExecutor(8) as pool:
        saved = list(pool.map(lambda n: Site("s", tmp_path).store.save(wrapper(f"m{n}")), range(16)))
    assert sorted(found.version for found in saved) == list(range(1, 17))
    assert all(store.load(found.version) == found for found in saved)
    assert store.current_version() == 16


def test_rollback_gets_past_a_damaged_version_or_pointer(store):
    store.save(wrapper("a"))
    store.save(wrapper("b"))
    store.path(2).write_text("{")
    assert store.rollback().version == 1
    (store.folder / "current").write_text("../../x")
    with pytest.raises(InductionError, match="damaged"):
        store.load()
    assert store.rollback(1) == store.load()


@pytest.mark.parametrize("name", ["../x", "a/b", "", ".", "..", "-x", "a\n"])
def test_a_site_name_is_never_a_path(name):
    with pytest.raises(InductionError, match="not a site name"):
        Site(name)


def test_no_version_is_written_over_an_edit_made_while_it_was_learned(store):
    read = store.save(wrapper("a"))
    store.path(1).write_text(store.path(1).read_text().replace("//a", "//mine"))
    assert store.succeed(read, wrapper("b")) is None
    with pytest.raises(InductionError, match="edited while the induction ran"):
        store.save(wrapper("b"), follows=read)
    assert store.versions() == [1]


def test_all_that_a_file_written_by_hand_holds_is_an_edit(store):
    store.folder.mkdir(parents=True)
    store.path(1).write_text(dump_wrapper(wrapper("a")))
    store.rollback(1)
    assert store.load_with_edits().wrapper.templates[0].edits == (Edit("added", ("marks",), "//a"),)

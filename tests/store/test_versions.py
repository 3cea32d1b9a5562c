from concurrent.futures import ThreadPoolExecutor

import pytest

from induction.errors import InductionError
from induction.store.workspace import Site
from induction.wrapper.model import Provenance, Template, Wrapper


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

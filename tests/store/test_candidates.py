import pytest
from msgspec.structs import replace

from induction.errors import InductionError
from induction.store.versions import WrapperStore, same_rules
from induction.wrapper.baseline import Baseline
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Provenance, Template, Wrapper
from induction.wrapper.profile import Profile


def wrapper(mark, profile=None, baseline=None):
    field = Field("price", (Rule("//b"),), profile=profile)
    template = Template("page", (f"//{mark}",), fields=(field,), baseline=baseline)
    return Wrapper(site="shop", templates=(template,), provenance=Provenance("induced"))


@pytest.fixture
def store(tmp_path):
    store = WrapperStore(tmp_path / "shop")
    store.save(wrapper("one"))
    store.save(wrapper("two"))
    return store


def test_a_successor_is_saved_only_over_the_version_that_was_checked(store):
    assert store.succeed(store.load(1), wrapper("three")) is None
    assert store.succeed(store.load(2), wrapper("three")).version == 3


def test_a_rollback_pins_until_the_newest_version_is_current_again(store):
    store.rollback()
    assert (store.is_pinned(), store.succeed(store.load(1), wrapper("three"))) == (True, None)
    store.rollback(2)
    assert not store.is_pinned()


def test_a_candidate_for_another_version_is_not_promoted(store):
    store.hold(store.load(2), wrapper("three"))
    store.rollback()
    with pytest.raises(InductionError, match="follow version 2"):
        store.promote()
    store.pin(2)
    assert (store.promote().version, store.is_pinned(), store.candidate_path.exists()) == (3, False, False)


@pytest.mark.parametrize(
    ("end", "is_kept"),
    [
        (lambda store: store.hold(store.load(), wrapper("four")), True),
        (lambda store: store.save(wrapper("four")), True),
        (WrapperStore.discard_candidate, True),
        (WrapperStore.promote, False),
    ],
)
def test_an_edited_candidate_is_set_aside_unless_it_is_promoted(store, end, is_kept):
    for _ in range(2):
        store.hold(store.load(), wrapper("three"))
    edited = store.candidate_path.read_text().replace("//three", "//mine")
    store.candidate_path.write_text(edited)
    end(store)
    assert [path.read_text() for path in store.folder.glob("candidate-edited-*.yaml")] == [edited] * is_kept


def test_another_samples_figures_are_not_a_change_of_rules():
    profile = Profile(10, 1.0, (3, 5), ("9",), always=True, samples=("1",))
    first = wrapper("one", profile, Baseline(10, (10, 10), 500, 10))
    assert same_rules(first, wrapper("one", replace(profile, pages=20, length=(2, 6), samples=("2",))))
    assert not same_rules(first, wrapper("one", replace(profile, always=False)))

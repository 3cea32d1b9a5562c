import json
import pickle
from collections import Counter
from random import Random

import pytest

from induction.classify import model as model_file
from induction.classify.features import DEFAULT_WEIGHTS
from induction.classify.model import load_model, save_model
from induction.classify.train import TrainingSet
from induction.errors import InductionError

SPORT = Counter(["text:sport", "links:home"])
MODEL = TrainingSet([(SPORT, "a"), (Counter(["text:money"]), "b")] * 2, DEFAULT_WEIGHTS).fit("svm")


@pytest.fixture
def path(tmp_path):
    save_model(MODEL, tmp_path / "model")
    return tmp_path / "model"


def test_the_file_is_versioned_json_and_loses_nothing(path):
    assert json.loads(path.read_text())["format"] == 1
    assert load_model(path) == MODEL


def test_a_menu_alone_gives_no_label():
    assert MODEL.predict(SPORT) == "a"
    assert MODEL.predict(Counter(["text:погода", "links:home"])) is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "new": 1}, "written in format 2"),
        ({"labels": ["a", "b", "c"]}, "arrays do not fit"),
        ({"weights": {"text": 1}}, "zone has no weight"),
        ({"intercepts": "AADAfwAAwH8="}, "out of range"),
    ],
)
def test_a_changed_file_is_refused(path, change, message):
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InductionError, match=message):
        load_model(path)


@pytest.mark.parametrize(
    "content", [b"", b"{}", pickle.dumps({"format": 1}), b'{"a":' + b"[" * 100_000], ids=len
)
def test_another_kind_of_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(InductionError, match="not a model"):
        load_model(path)


def test_an_oversized_file_is_refused(path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", 100)
    with pytest.raises(InductionError, match="larger than"):
        load_model(path)


def test_a_mangled_file_predicts_or_is_refused(path):
    rng, whole, refused = Random(0), path.read_bytes(), 0
    for _ in range(300):
        place = rng.randrange(len(whole))
        path.write_bytes(
            whole[:place] + bytes([rng.choice(b'0-A":,\xff')]) + whole[place + rng.randint(0, 3) :]
        )
        try:
            model = load_model(path)
        except InductionError:
            refused += 1
        else:
            assert model.predict(SPORT) in (*model.labels, None)
    assert 0 < refused < 300

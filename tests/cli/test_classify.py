import pickle
import shutil
from pathlib import Path

import pytest

from induction.classify.model import Labeller, load_model
from tests.sites import bookshop, news

SITES = ("news", "bookshop", "forum")
SOURCES = [f"corpora/{site}" for site in SITES]
LABELS = "page,label\n" + "".join(f"{site}/{n:04}.html,{site}\n" for site in SITES for n in range(1, 6))


@pytest.fixture
def train(run):
    def with_labels(*options, labels=LABELS, model="model", status=0):
        Path("labels.csv").write_text(labels)
        files = ("--labels", "labels.csv", "--model", model)
        return run("classify", "train", *SOURCES, *files, *options, status=status)

    return with_labels


@pytest.mark.parametrize("method", ["svm", "bayes"])
def test_train_prints_figures_by_class_and_predict_labels_unseen_pages(run, train, method):
    table = train("--method", method).stdout.splitlines()
    assert sorted(line.split() for line in table[1:-1]) == [
        ["5", *["1.000"] * 3, site] for site in sorted(SITES)
    ]
    assert table[-1] == "Cross-validated accuracy: 1.000 on 15 pages"
    rows = run("classify", "predict", *SOURCES, "--model", "model").rows
    assert len(rows) == 96
    assert [row["label"] for row in rows] == [Path(row["source"]).parent.name for row in rows]


def test_training_again_gives_the_same_bytes(train):
    train()
    first = Path("model").read_bytes()
    train()
    assert Path("model").read_bytes() == first


def test_a_page_that_cannot_be_judged_has_no_label_and_says_why(run, train):
    train()
    Path("empty.html").touch()
    Path("russian.html").write_text("<title>Погода</title><p>Завтра ожидается снег.", encoding="utf-8")
    [foreign] = run("classify", "predict", "russian.html", "--model", "model").rows
    assert (foreign["label"], foreign["status"]) == (None, "partial")
    assert "knows none" in foreign["problems"][0]
    [empty] = run("classify", "predict", "empty.html", "--model", "model", status=3).rows
    assert (empty["label"], empty["status"]) == (None, "failed")


def test_what_is_left_out_is_reported(train):
    Path("corpora/news/empty.html").touch()
    shutil.copy("corpora/news/0001.html", "corpora/news/copy.html")
    more = "empty.html,news\ncopy.html,news\nnews/0006.html,\nnews/0007.html,nwes\n"
    outcome = train(labels=LABELS + more, status=3)
    assert "on 16 pages" in outcome.stdout
    for note in (
        "empty.html: the page is empty",
        "no label, left out: 1",
        "page, left out: 1",
        "tested: 'nwes'",
    ):
        assert note in outcome.stderr


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (LABELS + "news/0099.html,news\n", "'news/0099.html' (line 17)"),
        ("page,label\nnews/0001.html,news\nnews/0002.html,news\n", "only one class"),
        (LABELS.replace("label", "class"), "no 'label' column"),
    ],
    ids=["unknown page", "one class", "missing column"],
)
def test_bad_labels_write_no_model(train, labels, message):
    assert message in train(labels=labels, status=1).stderr
    assert not Path("model").exists()


@pytest.mark.parametrize(
    ("weights", "status", "message"),
    [
        (["title"], 2, "such as title=1.5"),
        (["titel=2"], 1, "'titel' is not a zone"),
        (["title=-1"], 1, "a weight is 0, or from"),
        (["title=nan"], 1, "a weight is 0, or from"),
        (["text=0", "opening=0", "title=0", "headings=0", "links=0"], 1, "too few words"),
    ],
)
def test_bad_weights_are_refused(train, weights, status, message):
    assert message in train(*(f"--weight={weight}" for weight in weights), status=status).stderr


def test_the_model_never_replaces_another_kind_of_file(train):
    assert "not a model" in train(model="labels.csv", status=1).stderr
    assert Path("labels.csv").read_text() == LABELS


def test_a_missing_model_names_the_command_that_makes_one(run):
    assert "classify train" in run("classify", "predict", "corpora", "--model", "none", status=1).stderr


def test_apply_adds_the_label_and_changes_nothing_else(run, train):
    train()
    run("induce", "news")
    plain = run("apply", "news").rows
    assert run("apply", "news", "--classify", "model").rows == [row | {"label": "news"} for row in plain]


def test_a_labeller_survives_pickling(train):
    train()
    labeller = Labeller(load_model(Path("model")))
    pages = [bookshop.book_page(9).page, news.article(9).page]
    assert [labeller(page).label for page in pages] == ["bookshop", "news"]
    assert list(map(pickle.loads(pickle.dumps(labeller)), pages)) == list(map(labeller, pages))


def test_pages_that_declare_the_wrong_charset_are_flagged_or_read_as_told(run):
    Path("pages").mkdir()
    texts = ["Сегодня снег", "Завтра снег и ветер", "Наша команда победила", "Другая команда проиграла"]
    for number, text in enumerate(texts):
        Path(f"pages/{number}.html").write_bytes(f'<meta charset="latin1"><p>{text}.'.encode())
    Path("labels.csv").write_text("page,label\n0.html,weather\n1.html,weather\n2.html,sport\n3.html,sport\n")
    run("classify", "train", "pages", "--labels", "labels.csv", "--model", "model", "--encoding", "utf-8")
    told = run("classify", "predict", "pages", "--model", "model", "--encoding", "utf-8").rows
    assert [row["label"] for row in told] == ["weather", "weather", "sport", "sport"]
    untold = run("classify", "predict", "pages", "--model", "model", status=3).rows[1]
    assert (untold["label"], "--encoding utf-8" in untold["problems"][0]) == (None, True)


def test_training_refuses_a_pipe(run):
    Path("labels.csv").write_text(LABELS)
    assert (
        "a pipe" in run("classify", "train", "-", "--labels", "labels.csv", "--model", "m", status=1).stderr
    )

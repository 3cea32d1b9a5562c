from collections import Counter
from random import Random

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from induction.classify import train
from induction.classify.features import DEFAULT_WEIGHTS, Weighting, page_features, zone_weights
from induction.classify.train import TrainingSet
from induction.page.parse import parse_html

FILLER = "<p>It was a long day, and there is a good deal more to be said about it than fits here.</p>"
ZONES = {
    "text": f"<article>{FILLER}<p>In the end it all came down to {{}}, as it so often does.</p></article>",
    "title": f"<title>{{}}</title>{FILLER}",
    "description": f'<meta name="description" content="{{}}">{FILLER}',
    "keywords": f'<meta name="Keywords" content="{{}}">{FILLER}',
    "headings": f"<title>Day</title><article>{FILLER}<h2>{{}}</h2>{FILLER}</article>",
    "links": f'<nav><a href="/">{{}}</a></nav><article>{FILLER}</article>',
}


def features(html):
    return page_features(parse_html(html))


@pytest.mark.parametrize("method", ["svm", "bayes"])
@pytest.mark.parametrize("zone", ZONES)
def test_each_zone_alone_can_decide(zone, method):
    examples = [(features(ZONES[zone].format(word)), word) for word in ("sport", "money", "music") * 2]
    model = TrainingSet(examples, {zone: 1}).fit(method)
    assert [model.predict(page) for page, _ in examples] == [label for _, label in examples]


def test_weights_settle_a_page_whose_zones_disagree():
    def page(title, text):
        return Counter([f"title:{title}", f"text:{text}"])

    examples = [(page(word, word), word) for word in ("sport", "money") * 2]
    models = [TrainingSet(examples, zone_weights({"title": weight})).fit("svm") for weight in (0, 0.4, 3)]
    assert [model.predict(page("sport", "money")) for model in models] == ["money", "money", "sport"]


def test_the_text_is_the_cleaned_text():
    page = features(f"<article>{FILLER * 3}</article><footer>Copyright</footer>")
    assert (page["text:day"], page["text:copyright"]) == (3, 0)


def test_chinese_needs_no_spaces():
    taught = {
        "球队在昨晚的比赛中获得冠军。": "体育",
        "教练说球员们为决赛做好了准备。": "体育",
        "央行宣布下调利率，股市随即上涨。": "财经",
        "这家银行的利润超过了投资者的预期。": "财经",
    }
    examples = [(features(f"<p>{text}"), label) for text, label in taught.items()]
    model = TrainingSet(examples, DEFAULT_WEIGHTS).fit("svm")
    asked = ["新来的球员帮助球队赢了比赛。", "利率变动让投资者离开股市。"]
    assert [model.predict(features(f"<p>{text}")) for text in asked] == ["体育", "财经"]


def noise(count, labels):
    rng = Random(0)
    return [
        (Counter(f"text:{rng.randrange(3000)}" for _ in range(40)), rng.choice(labels)) for _ in range(count)
    ]


def test_cross_validation_is_not_fooled_by_what_can_only_be_memorised():
    examples = noise(150, "ab")
    pages = TrainingSet(examples, DEFAULT_WEIGHTS)
    model = pages.fit("svm")
    assert all(model.predict(page) == label for page, label in examples)
    assert pages.cross_validate("svm").accuracy < 0.65


def test_figures_by_label():
    examples = [(Counter([f"text:{word}"]), word) for word in "aaaaabbbb"] + [(Counter(["text:a"]), "c")]
    figures = TrainingSet(examples, DEFAULT_WEIGHTS).cross_validate("bayes")
    b, c = figures.by_label[1:]
    assert (b.label, b.pages, b.precision, b.recall, b.mistaken_for) == ("b", 4, 1, 1, None)
    assert (c.label, c.pages, c.recall, c.mistaken_for) == ("c", 1, 0, "a")


def test_a_model_keeps_only_the_commonest_terms_that_fit(monkeypatch):
    monkeypatch.setattr(train, "_MOST_COEFFICIENTS", 4)
    examples = [(page + Counter([f"text:{label}"]), label) for page, label in noise(30, "ab")]
    assert TrainingSet(examples, DEFAULT_WEIGHTS).fit("svm").features == ("text:a", "text:b")


def test_one_zone_is_weighed_as_scikit_learn_does():
    counts = np.random.default_rng(0).integers(0, 4, (6, 9))
    reference = TfidfTransformer(sublinear_tf=True).fit(counts)
    cells = counts.nonzero()
    weighting = Weighting([f"title:{n}" for n in range(9)], reference.idf_, DEFAULT_WEIGHTS)
    assert weighting.weigh(*cells, counts[cells]) == pytest.approx(
        reference.transform(counts).toarray()[cells]
    )


def test_a_zone_is_read_to_its_limit():
    page = features(f"<article><p>{'word ' * 19_999}last beyond</p></article>")
    assert (page["text:last"], page["text:beyond"]) == (1, 0)

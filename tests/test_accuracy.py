"""Accuracy floors on the bundled sites, with no examples, on pages that were not induced from."""

import pytest

from tests.benchmarks.score import bundled_sites, score_site

FLOORS = {
    "news": {"text": 0.99, "fields": 0.99},
    "bookshop": {"text": 0.99, "fields": 0.99},
    "forum": {"posts": 0.99},
}


@pytest.mark.parametrize("site", FLOORS)
def test_floor(site):
    scores = score_site(dict(bundled_sites())[site])
    assert all(scores[kind] >= floor for kind, floor in FLOORS[site].items()), scores

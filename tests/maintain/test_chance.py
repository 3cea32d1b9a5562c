from random import Random

import pytest
from scipy.stats import fisher_exact

from induction.maintain.chance import Rate, excess_p_value, onset
from induction.maintain.health import SUSPECT_P_VALUE


def test_the_p_value_is_that_of_fishers_exact_test():
    rng = Random(0)
    for _ in range(100):
        before, now = (Rate(rng.randint(0, n), n) for n in (rng.randint(1, 60), rng.randint(1, 60)))
        table = [[rate.seen, rate.pages - rate.seen] for rate in (now, before)]
        expected = fisher_exact(table, alternative="greater").pvalue if now.share > before.share else 1
        assert excess_p_value(before, now) == pytest.approx(expected)


def test_the_same_share_counts_for_more_in_a_larger_sample():
    assert (
        excess_p_value(Rate(4, 40), Rate(2, 5)) > SUSPECT_P_VALUE > excess_p_value(Rate(4, 40), Rate(24, 60))
    )


def test_a_change_in_the_newest_pages_is_seen_behind_many_old_ones():
    found = onset(Rate(1, 40), [True] * 4 + [False] * 56)
    assert found.rate == Rate(4, 4)
    assert found.p_value < SUSPECT_P_VALUE


@pytest.mark.parametrize("share", [0.05, 0.3, 0.6])
def test_an_unchanged_rate_is_seldom_suspected(share):
    rng = Random(share)

    def draw(pages):
        return [rng.random() < share for _ in range(pages)]

    suspected = sum(onset(Rate(sum(draw(40)), 40), draw(60)).p_value <= SUSPECT_P_VALUE for _ in range(500))
    assert suspected <= 500 * 2 * SUSPECT_P_VALUE

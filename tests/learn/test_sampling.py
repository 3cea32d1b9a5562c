import random

from induction.learn.sampling import Sampler, distinct
from tests.learn.small_site import article, gallery, pages, sampled


def sample(given, size=20, seed=0):
    sampler = Sampler(size, seed)
    for page in given:
        sampler.add(page)
    return [page.body for page in sampler.pages()]


def test_the_sample_depends_on_the_seed_and_not_on_the_order():
    given = pages(article(n) for n in range(200))
    shuffled = random.Random(0).sample(given, len(given))
    assert len(sample(given)) == 20
    assert sample(given) == sample(shuffled) != sample(given, seed=1)


def test_a_rare_template_is_sampled():
    given = pages([*(article(n) for n in range(3000)), *(gallery(n) for n in range(3))])
    assert sum(b"shots" in body for body in sample(given)) == 3


def test_equal_bytes_are_sampled_once():
    assert len(sample(pages([article(1), article(1), article(2)]))) == 2


def test_captures_that_differ_in_a_counter_are_duplicates():
    htmls = [article(n, after=f"<p>{n} views</p>") for n in range(5)] + [article(0, after="<p>77 views</p>")]
    given = sampled(htmls)
    assert distinct(given) == given[:5]


def test_short_pages_with_one_title_are_not_duplicates():
    given = sampled(article(0, after=f"<p>Lot {n}</p>") for n in range(6))
    assert distinct(given) == given

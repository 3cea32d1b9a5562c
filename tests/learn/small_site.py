"""Small pages for testing one step of the method at a time."""

import random

from induction.learn.sampling import SampledPage
from induction.learn.tree.site_tree import SiteTree
from induction.learn.tree.vocabulary import Vocabulary
from induction.page.model import Page
from induction.page.parse import parse_html

WORDS = "ferry quay tide harbour council bridge market winter repair vote crane pier road school mill".split()


def prose(seed, count=3):
    rng = random.Random(str(seed))
    return [f"The {' '.join(rng.choices(WORDS, k=18))}, they said." for _ in range(count)]


def paragraphs(seed, count=3):
    return "".join(f"<p>{line}</p>" for line in prose(seed, count))


def framed(number, main):
    return (
        f"<title>Story number {number} of the year | Post</title>"
        '<div id="menu"><a href="/">Home</a><br><a href="/about">About</a></div>'
        f'<div id="page"><h1 class="head">Story number {number} of the year</h1>{main}</div>'
        '<div id="foot">Printed on the quay since the bridge was built, and never late.</div>'
    )


def article(number, inside="", after=""):
    return framed(number, f'<div class="body">{paragraphs(number)}{inside}</div>{after}')


def gallery(number):
    cells = "".join(f'<td class="shot">{line}</td>' for line in prose(number))
    return f'<div id="menu"><a href="/">Home</a></div><table id="shots"><tr>{cells}</tr></table>'


def pages(htmls):
    return [Page(html.encode(), f"{number}.html") for number, html in enumerate(htmls)]


def sampled(htmls):
    return [SampledPage.of(parse_html(html)) for html in htmls]


def tree_of(htmls):
    sample = sampled(htmls)
    return SiteTree(sample, Vocabulary([page.document for page in sample]))


def node(tree, label):
    return next(found for found in tree.nodes if found.label == label)

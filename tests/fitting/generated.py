"""Generated sites, with their right answers. They add layouts that a few dozen real sites may lack."""

from dataclasses import replace

from tests.fitting.sites import Site
from tests.learn.catalogue import page
from tests.learn.fields import layouts as details
from tests.learn.records import boards, layouts
from tests.learn.records.home_made import home_made
from tests.sites import bookshop, forum, news

_HOME_MADE_BOARDS = 76


def generated_sites():
    return [*_threads(), *_others()]


def _threads():
    for name, board in {**boards.BOARDS, **boards.ODD_BOARDS}.items():
        for sizes in ((6, 5), (3, 2), (9, 1, 4)):
            threads = [boards.thread(board, 20 + seed, size) for seed, size in enumerate(sizes)]
            yield _site(name, "posts", [(document.page, posts) for document, posts in threads])
    for number in range(_HOME_MADE_BOARDS):
        threads = [boards.thread(home_made(number), 20 + n, 3 + (number + 5 * n) % 8) for n in range(2)]
        yield _site(f"home-made-{number}", "posts", [(document.page, posts) for document, posts in threads])


def _others():
    article = replace(
        boards.BOARDS["drupal"],
        first='<article><p class="byline">By {name}, {date}</p><div class="story">{essay}</div></article>',
        title="The Workshop Times",
    )
    yield _site(
        "comments", "text", [(boards.thread(article, 20 + seed, 5 + seed)[0].page, "") for seed in range(3)]
    )
    for name in ("phpbb3", "bbpress", "woltlab", "hashed_classes", "flat", "one_line_byline", "threaded"):
        own = replace(article, post=boards.BOARDS[name].post, closing=boards.BOARDS[name].closing)
        yield _site(
            f"comments-{name}",
            "text",
            [(boards.thread(own, 20 + n, 4 + 3 * n)[0].page, "") for n in range(3)],
        )
    for count in (3, 8):
        yield _site(
            f"sections-{count}", "text", [(layouts.sections(20 + seed, count).page, "") for seed in range(3)]
        )
    for width in (4, 12, 40):
        for has_headings in (False, True):
            tables = [layouts.figures(20 + seed, width, has_headings) for seed in range(2)]
            yield _site(f"figures-{width}", "records", [(document.page, rows) for document, rows in tables])
    for name, (row, around, names) in layouts.LAYOUTS.items():
        lists = [layouts.items(seed, 4 + seed % 9) for seed in (20, 23, 25)]
        labels = [[{key: thing[key] for key in names.values()} for thing in things] for things in lists]
        pages = [layouts.listing(row, things, around).page for things in lists]
        yield _site(name, "records", zip(pages, labels, strict=True))
    for name in layouts.GRIDS:
        for width in (2, 3, 4):
            lists = [layouts.items(seed, 5 + seed % 11) for seed in (20, 23, 25)]
            labels = [
                [{key: thing[key] for key in ("title", "price")} for thing in things] for things in lists
            ]
            pages = [layouts.grid(name, things, width).page for things in lists]
            yield _site(f"grid-{name}", "records", zip(pages, labels, strict=True))
    numbers = range(40, 64)
    for name in details.CAPTIONED:
        yield _site(
            name,
            "fields",
            [(page(n, details.laid_out(name, n)), {"Colour": None} | details.details(n)) for n in numbers],
        )
    for name, (parts, keys) in details.UNCAPTIONED.items():
        labels = [{key: details.values(n)[key] for key in keys} for n in numbers]
        yield _site(
            name,
            "fields",
            [(page(n, details.body(parts, n)), label) for n, label in zip(numbers, labels, strict=True)],
        )
    yield _site("news", "fields", [(own.page, own.fields) for own in news.pages() if own.kind == "article"])
    yield _site(
        "bookshop", "fields", [(own.page, own.fields) for own in bookshop.pages() if own.kind == "book"]
    )
    yield _site("forum", "posts", [(own.page, own.records) for own in forum.pages() if own.kind == "thread"])


def _site(name, kind, pairs):
    return Site(f"generated-{name}", kind, made=tuple(pairs))

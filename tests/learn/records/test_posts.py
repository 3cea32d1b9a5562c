from dataclasses import replace

import pytest
from lxml import etree

from induction.learn.columns.column import Cell, Column
from induction.learn.columns.nodes import Node
from induction.learn.columns.types import date_span
from induction.learn.columns.units import PageSet
from induction.learn.lists.features import _is_box_of, ranked_regions
from induction.learn.lists.post_features import post_candidates
from induction.learn.lists.post_text import passage_of
from induction.learn.lists.posts import find_byline
from induction.learn.lists.regions import Region, regions
from induction.learn.records import needed_chance, records_of
from induction.page.parse import parse, parse_html
from tests.learn.catalogue import word
from tests.learn.records.boards import BOARDS, Board, thread
from tests.learn.records.decoys import with_decoy
from tests.learn.records.helpers import learn, read
from tests.learn.records.home_made import home_made
from tests.sites import forum


def learn_board(board, sizes=(6, 5)):
    return learn([thread(board, seed, size)[0] for seed, size in enumerate(sizes)])


def edited(document, old, new):
    html = etree.tostring(document.root, encoding="unicode", method="html")
    assert old in html
    return parse_html(html.replace(old, new, 1))


@pytest.mark.parametrize("sizes", [(6, 5), (3, 2), (9, 1, 4)])
@pytest.mark.parametrize("name", BOARDS)
def test_each_layout_is_read_exactly_on_unseen_threads(name, sizes):
    board = BOARDS[name]
    layouts = learn_board(board, sizes)
    for seed, size in ((70, 9), (71, 2), (72, 1)):
        page, posts = thread(board, seed, size)
        assert read(layouts, page) == (posts, [])


@pytest.mark.parametrize("decoy", ["other threads", "other threads first", "offers"])
@pytest.mark.parametrize("name", ["phpbb3", "hashed_classes", "two_rows"])
def test_a_side_box_is_not_taken_for_a_short_thread(name, decoy):
    threads = [thread(BOARDS[name], seed, size) for seed, size in enumerate((2, 4, 3, 5))]
    pages = [with_decoy(page, decoy, seed) for seed, (page, _) in enumerate(threads)]
    assert read(learn(pages[:3]), pages[3]) == (threads[3][1], [])


def test_the_bundled_forum():
    threads = [sample for sample in forum.pages() if sample.kind == "thread"]
    layouts = learn([parse(sample.page) for sample in threads[:10]])
    for sample in threads[10:]:
        assert read(layouts, parse(sample.page)) == (sample.records, [])


def test_a_post_that_lacks_its_first_row_does_not_borrow_one():
    board = BOARDS["definition_list"]
    page, posts = thread(board, 70, 3)
    second = page.root.xpath("//dt")[1]
    second.getparent().remove(second)
    assert read(learn_board(board), page)[0] == [posts[0], posts[2]]


def test_a_quoted_author_and_date_stay_in_the_text():
    board = BOARDS["woltlab"]
    page, posts = thread(board, 70, 2)
    quote = '<blockquote><a class="username">someone</a> <time>1. Mai 2001</time></blockquote>'
    records, _ = read(
        learn_board(board), edited(page, '<div class="messageText">', f'<div class="messageText">{quote}')
    )
    assert records[0] == posts[0] | {"text": f"someone 1. Mai 2001\n{posts[0]['text']}"}


def test_replies_nested_in_the_text_are_not_part_of_it():
    board = Board(
        '<div class="msg"><div class="top"><b class="nick">{name}</b> <i>{date}</i></div>{text}',
        closing="</div>",
        paragraphs=True,
    )
    page, posts = thread(board, 70, 7)
    assert read(learn_board(board), page) == (posts, [])


def test_a_date_that_a_script_writes_in_comes_from_the_markup():
    board = Board(
        '<div class="post"><div class="by">{who} <time datetime="{date}"></time></div>'
        '<div class="body">{text}</div></div>',
        date="{year}-{mm}-{dd}T09:00:00Z",
    )
    page, posts = thread(board, 70, 3)
    assert read(learn_board(board), page) == (posts, [])


def test_with_only_join_dates_the_date_is_null():
    board = Board(
        '<div class="post"><div class="user"><b class="username">{name}</b><p>Joined: {joined}</p></div>'
        '<div class="body">{text}</div></div>'
    )
    page, posts = thread(board, 70, 3)
    assert read(learn_board(board), page) == ([post | {"date": None} for post in posts], [])


def test_a_heading_that_repeats_the_first_byline_is_not_a_post():
    board = BOARDS["woltlab"]
    pages = []
    for seed in range(3):
        page, posts = thread(board, seed, 5)
        byline = f'<a class="username" href="/u">{posts[0]["author"]}</a> <time>{posts[0]["date"]}</time>'
        heading = f'<header class="thread"><div>{byline}</div><p>Tagged as kind number {seed}</p></header>'
        pages.append(edited(page, "</h1>", f"</h1>{heading}"))
    assert read(learn(pages[:2]), pages[2]) == (posts, [])


def test_a_thread_with_no_posts_is_reported():
    board = BOARDS["phpbb3"]
    assert read(learn_board(board), thread(board, 70, 0)[0]) == (
        [],
        ["records: none found, though every sampled page had some"],
    )


def test_members_on_a_site_that_does_not_call_itself_a_forum_make_a_thread():
    board = replace(
        BOARDS["drupal"],
        first='<div class="lead"><div class="top">{who} <i>{date}</i></div>'
        '<div class="story">{essay}</div></div>',
        title="Workshop",
    )
    page, posts = thread(board, 70, 4)
    records, _ = read(learn_board(board), page)
    assert [record["author"] for record in records] == [post["author"] for post in posts]


def test_comments_under_an_article_are_not_records():
    board = replace(
        BOARDS["drupal"],
        first='<article><p class="byline">By {name}, {date}</p><div class="story">{essay}</div></article>',
        title="The Workshop Times",
    )
    assert learn_board(board) == ()


FLAT = {
    "heading and date": Board('<h4>{name}</h4><p class="when">{date}</p>{text}<hr>', paragraphs=True),
    "date and name": Board('<h4>{date}</h4><div class="user">{name}</div>{text}', paragraphs=True),
    "one line and a pager": Board(
        '<div class="head">{who} wrote on {date}</div>{text}',
        '{posts}<div class="pager"><a href="?p=2">Next</a></div>',
        paragraphs=True,
    ),
    "bare text and a notice": Board(
        '<div class="head">{who} on {date}</div>{text}', "{posts}<p>Be kind.</p>"
    ),
}


@pytest.mark.parametrize("name", FLAT)
def test_posts_with_no_element_around_each_run_up_to_the_next_byline(name):
    layouts = learn_board(FLAT[name])
    for seed, size in ((70, 9), (72, 1)):
        page, posts = thread(FLAT[name], seed, size)
        assert read(layouts, page) == (posts, [])


def test_an_age_in_short_form_is_a_date():
    board = Board(
        '<div class="c"><a href="/u/{uid}">{name}</a><i>{date}</i><div class="b">{text}</div></div>',
        date="{day}d",
    )
    page, posts = thread(board, 70, 3)
    assert read(learn_board(board), page) == (posts, [])


def test_a_name_that_a_few_posts_open_with_is_no_caption():
    board = Board(
        '<table class="m"><tr><td class="h">{who} <i>{date}</i></td></tr>'
        '<tr><td><div class="t">{text}</div></td></tr><tr><td>Reply</td></tr></table>'
    )
    pages = [thread(board, seed, 8)[0] for seed in range(3)]
    for page in pages:
        page.root.xpath('//div[@class="t"]')[0][:] = []
        page.root.xpath('//div[@class="t"]')[0].text = "Zinnia: look at the valve again"
    records, problems = read(learn(pages), pages[0])
    assert (records[0]["text"], problems) == ("Zinnia: look at the valve again", [])


def test_a_button_in_a_drupal_field_is_no_author():
    board = Board(
        '<div class="node"><time>{date}</time><div class="body">{text}</div>'
        '<div class="field field-name-buttons">Share</div></div>'
    )
    records, _ = read(learn_board(board), thread(board, 70, 3)[0])
    assert [record.get("author") for record in records] == [None] * 3


def test_a_box_of_latest_posts_is_not_the_thread():
    def with_box(document, seed):
        names = ("Ada", "Bo", "Ada")
        box = "".join(
            f'<div class="by">{name} on May {seed + n + 1}, 2020</div>Hello' for n, name in enumerate(names)
        )
        return edited(document, "</body>", f'<div class="latest">{box}</div></body>')

    board = BOARDS["phpbb3"]
    layouts = learn([with_box(thread(board, seed, 6)[0], seed) for seed in range(2)])
    page, posts = thread(board, 70, 4)
    assert read(layouts, with_box(page, 5)) == (posts, [])


def test_the_person_who_is_replied_to_is_not_the_author():
    board = Board(
        '<div class="post"><div class="body"><i>{date}</i> '
        '<a class="in-reply-to" href="/user/{id}">Ada {id}</a>'
        '<div class="text">{text}</div></div></div>'
    )
    page, posts = thread(board, 70, 3)
    assert read(learn_board(board), page) == ([post | {"author": None} for post in posts], [])


def test_what_stands_ahead_of_a_books_reviews_is_no_opening_post():
    first = '<div class="about"><p class="byline">{who}, {date}</p><div class="blurb">{essay}</div></div>'
    declared = '<script type="application/ld+json">{{"@type": "Book", "name": "Tides"}}</script>'
    board = replace(BOARDS["drupal"], first=first)
    assert len(learn_board(board)) == 2
    assert len(learn_board(replace(board, around=declared + board.around))) == 1


def test_a_docket_under_headings_is_a_table_and_no_thread():
    row = "<tr><td>{date}</td><td>{name}</td><td>{text}</td></tr>"
    around = "<table><tr><th>Filed</th><th>Party</th><th>Event</th></tr>{posts}</table>"
    [layout] = learn_board(Board(row, around, title="Court of Appeals"), (9, 7, 8))
    assert layout.text is None
    assert {field.name for field in layout.fields} >= {"filed", "party", "event"}


def threads_of(board):
    return PageSet.of([thread(board, seed, size)[0] for seed, size in enumerate((6, 5))])


def assert_read_exactly(board, change=lambda page: page):
    layouts = learn([change(thread(board, seed, size)[0]) for seed, size in enumerate((9, 8))])
    page, posts = thread(board, 70, 5)
    assert read(layouts, change(page)) == (posts, [])


def test_ids_made_of_letters_anchor_nothing_in_a_post():
    def with_ids(page):
        for element in page.body.xpath('//div[@class="post"]/descendant::*[self::div or self::a]'):
            element.set("id", word(etree.tostring(element.getparent()) + element.tag.encode()).lower() + "x")
        return page

    post = '<div class="post">{who}<i>{date}</i><div><div><div><div>{text}</div></div></div></div></div>'
    assert_read_exactly(Board(post), with_ids)


def test_a_class_that_one_text_has_besides_does_not_drop_them_all():
    board = Board('<div class="post">{who}<i>{date}</i><div><div class="words">{text}</div></div></div>')
    page = edited(thread(board, 1, 9)[0], 'class="words"', 'class="words edited"')
    records = records_of(learn_board(board)[0], PageSet.of([page]))
    cells = {at: Cell([Node(unit.root.find("div"))], ("text",)) for at, unit in enumerate(records.units)}
    assert not any("words" in xpath for xpath in passage_of(Column(records, cells), []).drop)


def test_paragraphs_that_all_have_a_class_are_one_text():
    def with_classes(page):
        for paragraph in page.body.xpath('//div[@class="post"]//p'):
            paragraph.set("class", "para")
        return page

    board = Board('<div class="post">{who}<i>{date}</i><div>{text}</div></div>', paragraphs=True)
    records = records_of(learn_board(board)[0], PageSet.of([with_classes(thread(board, 1, 9)[0])]))
    assert {column.node.holder.tag for column in post_candidates(records, "body")[0]} == {"div"}


def test_posts_may_be_sections_on_a_site_that_does_not_call_itself_a_forum():
    post = "<section><b>{name}</b> <i>{date}</i><div>{text}</div></section>"
    [(_, features), *_] = ranked_regions(threads_of(Board(post, title="Help desk")))
    assert features["is_prose"]
    assert needed_chance(features) == needed_chance(features | {"is_prose": False})


def test_an_opening_posts_author_may_stand_outside_the_box_of_its_text_and_date():
    first = (
        '<div class="question"><div class="asker">{who}</div>'
        '<div class="asked"><div class="words">{text}</div><i>{date}</i></div></div>'
    )
    post = '<li class="answer"><b>{who}</b><i>{date}</i><div class="words">{text}</div></li>'
    assert_read_exactly(Board(post, "{first}<ul>{posts}</ul>", first))


def test_threads_of_a_long_question_and_one_short_answer():
    post = '<div class="post"><b class="who">{name}</b><i>{date}</i><u>{rank}</u><div>{}</div></div>'
    board = Board(post.replace("{}", "{text}"), first=post.replace("{}", "{essay}"))
    page, posts = thread(board, 70, 2)
    assert read(learn_board(board, (2, 2)), page) == (posts, [])


def test_a_list_whose_first_rows_are_out_of_order_is_no_error():
    def nested(number):
        inner = "".join(f"<i>{word((number, n))}</i><b class='v'>{word((n, -number))}</b>" for n in range(8))
        return parse_html(f"<p><span><u>{word(number)}</u>{inner}</span><b class='v'>{word(-number)}</b></p>")

    found = regions(PageSet.of([nested(1), nested(2)]))
    assert min(mass for region in found for masses in region.masses.values() for mass in masses) >= 0


def test_the_box_around_the_replies_is_not_a_second_post():
    parts = '<div class="meta">{who}<i>{date}</i></div><div class="words">{text}</div>'
    around = '<div>{first}<div class="replies"><ul>{posts}</ul></div></div>'
    pages = threads_of(Board(f'<li class="reply">{parts}</li>', around, f"<div>{parts}</div>"))

    def region(xpath):
        return Region(pages, {at: unit.scope.elements(xpath) for at, unit in enumerate(pages.units)})

    replies = region('//li[@class="reply"]')
    assert _is_box_of(region('//div[@id="main"]/div/div'), replies)
    assert not _is_box_of(region('//li[@class="reply"][position() < 3]'), replies)


def test_a_date_that_is_only_in_a_tooltip_needs_no_other_sign(monkeypatch):
    post = '<li class="post"><b>{who}</b><a href="#p{id}"><u title="{date}"></u></a><div>{text}</div></li>'
    board = Board(post, "<ul>{posts}</ul>", date="{year}-{mm}-{dd}T0{number}:15:00Z")
    records = records_of(learn_board(board)[0], threads_of(board))
    monkeypatch.setattr("induction.learn.lists.posts._MIN_CHANCE", 1.0)
    assert find_byline(records)[0]["date"].node.place == "@title"


def test_the_card_of_an_editor_gives_neither_author_nor_date():
    card = '<div class="card"><div>{} <span class="time">{}</span></div><div class="who">{}</div></div>'
    edit = card.format("edited", "{later}", '<a href="/member.php?u=99">Tidy {number}</a>')
    cards = "{edit}" + card.format("answered", "{date}", "{who}")
    post = f'<div class="post"><div class="words">{{text}}</div><div class="cards">{cards}</div></div>'
    assert_read_exactly(Board(post, edit=edit))


def test_a_guest_is_named_though_the_sample_had_none():
    post = '<div class="post"><div class="user">{who}</div><i>{date}</i><div class="words">{text}</div></div>'
    member = '<div class="menu"><a class="username" href="/member.php?u={uid}">{name}</a></div><p>Member</p>'
    board = Board(post, member=member)
    page, posts = thread(replace(board, guest='<span class="username guest">{name}</span>'), 70, 5)
    assert read(learn_board(board), page) == (posts, [])


def test_an_advert_in_a_posts_markup_is_no_post():
    post = '<table class="box"{}><tr><td>{}</td></tr><tr><td>{}</td><td><div{}>{}</div></td></tr></table>'
    own = post.format(' id="post{id}"', "{date}", "{who}", ' id="words{id}"', "{text}")
    advert = post.format("", "Today", "Our sponsor", "", "Sign up, and you will see no more of these.")
    assert_read_exactly(Board(own, first=own + advert))


def test_an_age_of_two_units_is_one_date():
    assert date_span("Jo, il y a 3 mois 2 semaines") == (4, 28)


@pytest.mark.parametrize("seed", range(1000, 1019))
def test_the_author_on_home_made_boards_that_were_not_in_the_fit(seed):
    board = home_made(seed)
    page, posts = thread(board, 70, 7)
    records, _ = read(learn_board(board, (9, 8)), page)
    # With no markup and no word between a name and a date, nothing says where the name ends.
    is_bare = board.member == "{name}" and "{who} {date}" in board.post
    assert [own.get("author") for own in records] == [None if is_bare else post["author"] for post in posts]


@pytest.mark.parametrize(
    "inside",
    [
        '{text}<a href="/like/{id}">Like ({number})</a>',
        "{text}<div>{count} people found this of use</div>",
        "<b>{gist}</b><br>{text}",
        "{text}{edit}",
        "{text}{signature}",
    ],
)
def test_nameless_parts_of_the_board_are_no_part_of_a_text(inside):
    post = (
        f'<div class="post"><p class="by">{{who}} <i>{{date}}</i></p><div class="words">{inside}</div></div>'
    )
    edit = "<font><i>Отредактировано {later}</i></font>"
    assert_read_exactly(Board(post, edit=edit, signature="<br>--<br>{}"))


def test_ids_that_count_the_posts_in_their_middle():
    cell = '<span id="ctl00_posts_ctl0{{number}}_Label{}">{}</span>'
    side = f"{cell.format(1, '{name}')}<br>{cell.format(2, '{rank}')}"
    main = f"{cell.format(3, '{date}')}<hr>{cell.format(4, '{text}')}"
    assert_read_exactly(Board(f"<tr><td>{side}</td><td>{main}</td></tr>", "<table>{posts}</table>"))


def test_an_author_who_is_named_only_by_a_picture():
    post = '<div class="post"><img src="/{uid}.png" alt="{name}"><div>{text}</div><i>{date}</i></div>'
    assert_read_exactly(Board(post))


def test_a_posters_own_update_stays_in_the_text():
    post = (
        '<div class="post"><p class="by">{who} <i>{date}</i></p><div class="words">{text}{edit}</div></div>'
    )
    board = Board(post, edit="<p>Update {later}: mended</p>", paragraphs=True)
    records, _ = read(learn_board(board, (9, 8)), thread(board, 70, 5)[0])
    assert records[1]["text"].endswith(": mended")


def test_a_date_whose_class_says_that_the_author_joined_is_not_the_posts():
    post = (
        '<div class="msg"><div class="top">{who} <span class="msg-joined">{date}</span></div>'
        '<div class="msg-text">{text}</div></div>'
    )
    board = replace(BOARDS["drupal"], post=post, first="")
    records, _ = read(learn_board(board), thread(board, 70, 4)[0])
    assert [record["date"] for record in records] == [None] * 4


def test_an_editor_who_signs_before_the_author_is_not_the_author():
    sign = (
        '<td class="sign"><div class="info"><div class="when">{} <span class="time">{}</span></div>'
        '<div class="user-details">{}</div></div></td>'
    )
    editor = sign.format("edited", "{later}", '<a href="/member.php?u=99">Tidy Ted</a>')
    signs = f"<table><tr>{{edit}}{sign.format('answered', '{date}', '{who}')}</tr></table>"
    assert_read_exactly(
        Board(f'<div class="answer"><div class="words">{{text}}</div>{signs}</div>', edit=editor)
    )


def test_a_mails_author_is_neither_a_part_of_the_address_nor_a_caption():
    post = (
        '<ul><li><em>From</em>: {name} &lt;<a href="mailto:x">u{uid}@example.org</a>&gt;</li>{edit}'
        "<li><em>Subject</em>: {subject}</li><li><em>Date</em>: {date}</li></ul><pre>{text}</pre><hr>"
    )
    board = Board(post, edit="<li><em>Cc</em>: list@example.org</li>")
    page, posts = thread(board, 70, 5)
    records, _ = read(learn_board(board, (9, 8, 7)), page)
    assert [own["author"] for own in records] == [own["author"] for own in posts]


def test_a_text_that_a_quotation_parts_in_two_is_whole():
    def with_quotations(page):
        for number, body in enumerate(page.body.xpath('//span[@class="postbody"]')):
            if number % 3 == 1:
                body.addprevious(etree.fromstring(f'<span class="postbody">As {word(number)} says</span>'))
                body.addprevious(
                    etree.fromstring(f'<table><tr><td class="quote">{word(body.text)}</td></tr></table>')
                )
        return page

    board = BOARDS["phpbb2"]
    layouts = learn([with_quotations(thread(board, seed, size)[0]) for seed, size in enumerate((9, 8))])
    page, posts = thread(board, 70, 5)
    text = read(layouts, with_quotations(page))[0][1]["text"]
    assert text.startswith(f"As {word(1)} says\n")
    assert text.endswith(posts[1]["text"])

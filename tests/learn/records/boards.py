"""Small threads in the layouts of common forum engines, with the right posts for each."""

import random
from dataclasses import dataclass

from induction.page.parse import parse_html

WORDS = (
    "boiler valve garden kettle ladder router cable pump filter window roof gutter socket timer fuse paint "
    "leaks rattles works stopped needs runs fits broke hums froze after before under beside without slowly "
    "again today's morning winter spare second copper plastic cheap older quiet the my a that our"
).split()
MEMBERS = ["ferret42", "Old Copper", "zinnia", "mk_ultra", "Tin Whistle", "b0iler", "quill", "Nine Lives"]
RANKS = ["Member", "Senior Member", "Newbie"]
TOWNS = ["Hull", "Castle Cary", "Reno, NV", "Ghent", "Oslo"]
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


@dataclass(frozen=True)
class Board:
    """Format strings. `first` is the opening post where it differs; `signature` wraps a member's."""

    post: str
    around: str = "{posts}"
    first: str = ""
    date: str = "{month} {day}, {year} {clock}"
    member: str = '<a href="/member.php?u={uid}">{name}</a>'
    guest: str = ""
    signature: str = ""
    edit: str = ""
    paragraphs: bool = False
    closing: str = ""
    """What ends a post after the replies that are nested in it."""
    title: str = "Workshop Forum"
    members: tuple = tuple(MEMBERS)


BOARDS = {
    "phpbb2": Board(
        '<tr><td width="150" valign="top" class="row{stripe}"><span class="name"><a name="{id}"></a>'
        '<b>{name}</b></span><br><span class="postdetails">{rank}<br>'
        '<br>Joined: {joined}<br>Posts: {count}</span></td><td class="row{stripe}" valign="top">'
        '<table width="100%"><tr><td width="100%"><span class="postdetails">'
        'Posted: {date}<span class="gen">&nbsp;</span>&nbsp; Post subject: {subject}</span></td><td></td>'
        '</tr><tr><td colspan="2"><hr></td></tr><tr><td colspan="2">'
        '<span class="postbody">{text}{signature}</span><span class="gensmall">{edit}</span></td></tr>'
        '</table></td></tr><tr><td class="row{stripe}"><a href="#top" class="nav">Back to top</a></td>'
        '<td class="row{stripe}"></td></tr><tr><td class="spaceRow" colspan="2"></td></tr>',
        '<table class="forumline"><tr><th>Author</th><th>Message</th></tr>{posts}</table>',
        signature="<br>_________________<br>{}",
        edit="<br><br>Last edited by {name} on {later}; edited 1 time in total",
    ),
    "phpbb3": Board(
        '<div id="p{id}" class="post bg{stripe}"><div class="inner"><div class="postbody"><h3>'
        '<a href="#p{id}">{subject}</a></h3><p class="author">by <strong>{who}</strong> » {date}</p>'
        '<div class="content">{text}</div>{edit}{signature}</div><dl class="postprofile"><dt>{who}</dt>'
        "<dd>{rank}</dd><dd><strong>Posts:</strong> {count}</dd><dd>"
        '<strong>Joined:</strong> {joined} 9:15 am</dd></dl></div></div><hr class="divider">',
        guest="{name}",
        signature='<div id="sig{id}" class="signature">{}</div>',
        edit='<div class="notice">Last edited by {who} on {later}, edited 1 time in total.</div>',
    ),
    "vbulletin3": Board(
        '<div align="center"><table id="post{id}" class="tborder"><tr><td class="thead">{date}</td>'
        '<td class="thead">#<a href="showpost.php?p={id}"><strong>{number}</strong></a></td></tr>'
        '<tr><td class="alt2"><div id="postmenu_{id}">{who}</div><div class="smallfont">{rank}</div>'
        '<div class="smallfont"><div>Join Date: {joined}</div><div>Posts: {count}</div></div></td>'
        '<td class="alt1" id="td_post_{id}"><div class="smallfont"><strong>{subject}</strong></div><hr>'
        '<div id="post_message_{id}">{text}</div>{signature}{edit}</td></tr></table></div>',
        '<div id="posts">{posts}</div>',
        date="{mm}-{dd}-{year}, {clock} PM",
        member='<a class="bigusername" href="member.php?u={uid}">{name}</a>',
        guest="{name}",
        signature="<div>__________________<br>{}</div>",
        edit='<div class="smallfont"><hr><em>Last edited by {name}; {later}.</em></div>',
    ),
    "vbulletin5": Board(
        '<li class="b-post js-post"><div class="l-row"><div class="b-userinfo">'
        '<div class="author h-text-size--14"><strong>{who}</strong></div>'
        '<div class="usertitle">{rank}</div><ul class="b-userinfo__additional-info"><li>'
        "<label>Join Date:</label> <span>{joined}</span></li><li>"
        '<label>Posts:</label> <span>{count}</span></li></ul></div><div class="b-post__body">'
        '<a class="b-post__count" href="#post{id}">#{number}</a><div class="b-post__timestamp">'
        "<time>{date}</time></div>"
        '<div class="js-post__content-text restore">{text}</div>{edit}{signature}</div></div></li>',
        '<ul class="conversation-list">{posts}</ul>',
        guest="{name}",
        signature='<div class="post-signature restore">{}</div>',
        edit='<div class="b-post__edit">Last edited by {who}; <time>{later}</time>.</div>',
    ),
    "smf": Board(
        '<div class="windowbg{blank_stripe}"><div class="post_wrapper"><div class="poster"><h4>{who}</h4>'
        '<ul><li class="postgroup">{rank}</li><li class="postcount">Posts: {count}</li></ul></div>'
        '<div class="postarea"><div class="keyinfo"><h5 id="subject_{id}">'
        '<a href="?topic=1.msg{id}#msg{id}">{subject}</a></h5>'
        '<div class="smalltext">« <strong>Reply #{number} on:</strong> {date} »</div></div>'
        '<div class="post"><div class="inner" id="msg_{id}">{text}</div></div></div>'
        '<div class="moderatorbar">{edit}<div class="smalltext">Logged</div>{signature}</div></div></div>'
        "<hr>",
        '<form id="quickModForm">{posts}</form>',
        guest="{name}",
        signature='<div class="signature">{}</div>',
        edit='<div class="smalltext modified">« <em>Last Edit: {later} by {name}</em> »</div>',
    ),
    "mybb": Board(
        '<a name="pid{id}"></a><div class="post" id="post_{id}"><div class="post_author">'
        '<div class="author_information"><strong><span class="largetext">{who}</span></strong><br>'
        '<span class="smalltext">{rank}</span></div>'
        '<div class="author_statistics">Posts: {count}<br>Joined: {joined}</div></div>'
        '<div class="post_content"><div class="post_head"><div class="float_right">'
        '<a href="#pid{id}">#{number}</a></div>'
        '<span class="post_date">{date} <span class="post_edit">{edit}</span></span></div>'
        '<div class="post_body scaleimages" id="pid_{id}">{text}</div>{signature}</div></div>',
        guest="{name}",
        signature='<div class="signature scaleimages">{}</div>',
        edit='<span class="edited_post">(This post was last modified: {later} by {who}.)</span>',
    ),
    "invision": Board(
        '<article id="elComment_{id}" class="cPost ipsBox ipsComment">'
        '<aside class="ipsComment_author cAuthorPane"><h3 class="cAuthorPane_author">'
        "<strong>{who}</strong></h3><ul><li>{rank}</li><li>{count} posts</li></ul></aside>"
        '<div class="ipsColumn"><div class="ipsComment_meta">'
        '<a href="?do=findComment&comment={id}">Posted <time>{date}</time></a></div>'
        '<div class="cPost_contentWrap">'
        '<div data-role="commentContent" class="ipsType_richText">{text}{edit}</div>'
        '<ul class="ipsComment_controls"><li><a href="#">Quote</a></li></ul>{signature}</div></div>'
        "</article>",
        paragraphs=True,
        guest="{name}",
        signature='<div data-role="memberSignature"><hr><div class="ipsType_richText"><p>{}</p></div></div>',
        edit='<span class="ipsType_light" data-excludequote>'
        "<strong>Edited <time>{later}</time> by {name}</strong></span>",
    ),
    "bbpress": Board(
        '<div id="post-{id}" class="bbp-reply-header"><div class="bbp-meta">'
        '<span class="bbp-reply-post-date">{date}</span>'
        '<a href="#post-{id}" class="bbp-reply-permalink">#{id}</a></div></div>'
        '<div class="loop-item-{number} post-{id} reply type-reply hentry">'
        '<div class="bbp-reply-author">{who}<div class="bbp-author-role">{rank}</div></div>'
        '<div class="bbp-reply-content">{text}{edit}{signature}</div></div>',
        '<ul><li class="bbp-header"><div class="bbp-reply-author">Author</div>'
        '<div class="bbp-reply-content">Posts</div></li><li class="bbp-body">{posts}</li></ul>',
        first='<div id="post-{id}" class="bbp-reply-header"><div class="bbp-meta">'
        '<span class="bbp-reply-post-date">{date}</span>'
        '<a href="#post-{id}" class="bbp-reply-permalink">#{id}</a></div></div>'
        '<div class="loop-item-0 post-{id} topic type-topic hentry">'
        '<div class="bbp-reply-author">{who}<div class="bbp-author-role">{rank}</div></div>'
        '<div class="bbp-reply-content">{text}</div></div>',
        date="{month} {day}, {year} at {clock} pm",
        member='<a href="/users/{uid}/" class="bbp-author-name">{name}</a>',
        paragraphs=True,
        signature='<div class="bbp-signature">{}</div>',
        edit='<ul class="bbp-reply-revision-log"><li>This reply was modified {later} by {name}.</li></ul>',
    ),
    "woltlab": Board(
        '<li id="post{id}"><article class="wbbPost message"><aside class="messageSidebar">'
        '<div class="messageAuthor"><div class="messageAuthorContainer">{who}</div>'
        '<div class="userTitle">{rank}</div></div><dl><dt>Beiträge</dt><dd>{count}</dd>'
        '<dt>Dabei seit</dt><dd>{joined}</dd></dl></aside><div class="messageContent"><header>'
        '<a href="?postID={id}#post{id}" class="permalink"><time>{date}</time></a></header>'
        '<div class="messageBody"><div class="messageText">{text}</div></div>'
        "<footer>{signature}{edit}</footer></div></article></li>",
        '<ul class="wbbThreadPostList">{posts}</ul>',
        date="{day}. März {year}",
        member='<a href="/user/{uid}/" class="username"><span itemprop="name">{name}</span></a>',
        guest='<span class="username" itemprop="name">{name}</span>',
        paragraphs=True,
        signature='<div class="messageSignature"><p>{}</p></div>',
        edit='<p class="wbbPostEditNote">Einmal editiert, zuletzt von {who} (<time>{later}</time>)</p>',
    ),
    "discuz": Board(
        '<div id="post_{id}"><table id="pid{id}" class="plhin"><tr><td class="pls" rowspan="2">'
        '<div class="pi"><div class="authi">{who}</div></div><p><em><a href="?gid=1">{rank}</a></em></p>'
        '<dl class="pil"><dt>积分</dt><dd>{count}</dd><dt>注册时间</dt><dd>{joined}</dd></dl></td>'
        '<td class="plc"><div class="pi"><strong><a href="?pid={id}"><em>{number}</em><sup>#</sup></a>'
        '</strong><div class="authi"><em id="authorposton{id}">发表于 {date}</em><span class="pipe">|</span>'
        '<a href="?authorid={uid}">只看该作者</a></div></div><div class="pct"><div class="t_fsz"><table><tr>'
        '<td class="t_f" id="postmessage_{id}">{edit}{text}</td></tr></table></div></div></td></tr><tr>'
        '<td class="plc plm">{signature}</td></tr></table></div>',
        date="{year}-{mm}-{dd} {clock}:07",
        member='<a href="space-uid-{uid}.html" class="xw1">{name}</a>',
        signature='<div class="sign">{}</div>',
        edit='<i class="pstatus">本帖最后由 {name} 于 {later} 编辑</i><br>',
        title="工坊论坛",
    ),
    "drupal": Board(
        '<a id="comment-{id}"></a><div class="comment"><h3>'
        '<a href="/comment/{id}#comment-{id}">{gist}</a></h3>'
        '<div class="submitted">Submitted by {who} on {date}</div><div class="content">{text}</div>'
        '<ul class="links"><li><a href="/login">Log in</a> to post comments</li></ul></div>',
        '{first}<div id="comments"><h2>Comments</h2>{posts}</div>',
        first='<div class="node node-forum"><div class="meta">Submitted by {who} on {date}</div>'
        '<div class="field-body">{text}</div></div>',
        date="Tue, {mm}/{dd}/{year} - {clock}",
        guest="{name}",
        paragraphs=True,
    ),
    "questions": Board(
        '<div id="answer-{id}" class="answer"><div class="votes">{count}</div><div class="cell">'
        '<div class="prose">{text}</div><div class="post-menu"><a href="/a/{id}">Share</a></div>'
        '<div class="post-signature">'
        '<div class="user-action-time">answered <span class="relativetime">{date}</span></div>'
        '<div class="user-details">{who}<span class="reputation">{count}</span></div></div></div></div>',
        '{first}<div id="answers"><h2>Answers</h2>{posts}</div>',
        first='<div id="question" class="question"><div class="votes">{count}</div><div class="cell">'
        '<div class="prose">{text}</div><div class="post-signature owner">'
        '<div class="user-action-time">asked <span class="relativetime">{date}</span></div>'
        '<div class="user-details">{who}<span class="reputation">{count}</span></div></div></div></div>',
        paragraphs=True,
        title="Workshop Questions and Answers",
    ),
    "discourse": Board(
        '<div itemscope class="topic-body crawler-post"><div class="crawler-post-meta">'
        '<span class="creator" itemprop="author">{who}</span> <time class="post-time">{date}</time>'
        ' <span itemprop="position">{number}</span></div><div class="post" itemprop="text">{text}</div>'
        "</div>",
        '<noscript><div id="main-outlet">{posts}</div></noscript>',
        paragraphs=True,
        title="Workshop",
    ),
    "threaded": Board(
        '<li class="c"><div class="head">{who} <span>{date}</span></div><div class="words">{text}</div><ul>',
        '<ul class="tree">{posts}</ul>',
        date="{day} hours ago",
        closing="</ul></li>",
        paragraphs=True,
        title="Workshop",
    ),
    "hashed_classes": Board(
        '<div class="sc-bdVaJa kTqmz"><div class="sc-htpNat fXoPw"><div class="sc-bxivhb hGt">{who}</div>'
        '<div class="sc-ifAKCX jRw">{date}</div></div><div class="sc-EHOje pQz">{text}</div>'
        '<div class="sc-bZQynM uYt"><button>Reply</button><button>Like ({count})</button></div></div>',
        date="il y a {day} jours",
        member='<a href="/p/{uid}">{name}</a>',
        paragraphs=True,
        title="Atelier",
    ),
    "bare_table": Board(
        '<tr><td><font size="2"><b>{name}</b></font><br><font size="1">{rank}<br>Posts: {count}</font></td>'
        '<td><font size="1">posted {date}</font><hr><font size="2">{text}</font></td></tr>',
        "<table><tr><td>Author</td><td>Topic</td></tr>{posts}</table>",
        date="{dd}.{mm}.{year} {clock}",
        title="Workshop",
    ),
    "two_rows": Board(
        '<tr><td class="bold l"><a href="/t/1#{id}">{subject}</a> by {who}: <span class="s">'
        "<b>{clock}pm</b> On <b>{month} {day}</b>, <b>{year}</b></span></td></tr><tr>"
        '<td id="pb{id}" class="l w"><div class="narrow">{text}</div><p class="s"><b>{count} Likes</b>'
        "</p></td></tr>",
        "<table>{posts}</table>",
        date="{clock}pm On {month} {day}, {year}",
        member='<a href="/{uid}" class="user">{name}</a>',
    ),
    "definition_list": Board(
        '<dt>{number} ：<font color="green"><b>{name}</b></font>：{date} ID:x{id}</dt><dd>{text}<br><br>'
        "</dd>",
        '<dl class="thread">{posts}</dl>',
        date="{year}/{mm}/{dd}(火) {clock}:33",
        title="工房掲示板",
    ),
    "flat": Board(
        '<h4>{name}</h4><p class="when">{date}</p><blockquote>{text}</blockquote><hr>',
        date="{day} июня {year}, {clock}",
        title="Мастерская",
    ),
    "one_line_byline": Board(
        '<div class="msg"><div class="top">Posted by {name} on {date}</div>{text}</div>',
        paragraphs=True,
        title="Workshop",
    ),
}


ODD_BOARDS = {
    "nested": Board(
        '<div class="note"><div class="top"><b class="nick">{name}</b> <i>{date}</i></div>{text}',
        closing="</div>",
        paragraphs=True,
    ),
    "scripted": Board(
        '<div class="entry"><div class="from">{who} <time datetime="{date}"></time></div>'
        '<div class="words">{text}</div></div>',
        date="{year}-{mm}-{dd}T{clock}:00Z",
    ),
    "said": Board("<li><cite>On {date}, {name} said:</cite><div>{text}</div></li>", "<ol>{posts}</ol>"),
    "mail": Board(
        '<div class="email"><div class="head"><b>From:</b> {name}<br><b>Date:</b> {date}</div>'
        '<div class="body">{text}</div></div>',
        date="Tue, {day} {month} {year} {clock}:00 +0100",
    ),
    "ages": Board(
        '<div class="k"><a href="/u/{uid}">{name}</a><span>{date}</span><div class="w">{text}</div></div>',
        date="{day}h",
    ),
    "own_opening": Board(
        BOARDS["drupal"].post,
        BOARDS["drupal"].around,
        first='<div class="start"><div class="by">{who} <i>{date}</i></div>'
        '<div class="tale">{essay}</div></div>',
        paragraphs=True,
        title="Workshop",
    ),
}


def sentence(rng, words=9):
    return " ".join(rng.choices(WORDS, k=rng.randint(words // 2, words * 2))).capitalize() + "."


def thread(board, seed, count):
    """A parsed page of `count` posts, and the records that it should give."""
    rng = random.Random(seed)
    subject = sentence(rng, 4)
    made = [_post(board, rng, seed, number, subject) for number in range(count)]
    first = made[0][0] if "{first}" in board.around else ""
    posts = "".join(
        html + (board.closing * 3 if number % 3 == 2 else "")
        for number, (html, _) in enumerate(made)
        if number or not first
    )
    posts += board.closing * (count % 3)
    latest = "".join(
        f'<li><a href="/t/{n}">{sentence(rng, 4)}</a> <span>{n} replies</span></li>' for n in range(4)
    )
    menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in ("Home", "Search", "Help"))
    html = (
        f'<html><head><title>{subject} - {board.title}</title></head><body><ul class="menu">{menu}</ul>'
        f'<div id="main"><h1>{subject}</h1>{board.around.format(posts=posts, first=first)}</div>'
        f'<div id="side"><h2>Latest</h2><ul>{latest}</ul></div><p>All times are UTC.</p></body></html>'
    )
    return parse_html(html), [record for _, record in made]


def _post(board, rng, seed, number, subject):
    uid = rng.randrange(len(board.members))
    is_guest = bool(board.guest) and number % 5 == 3
    name = "Passer By" if is_guest else board.members[uid]
    day, month = 2 + number, seed % 12
    values = {
        "id": 1000 * seed + number + 1000,
        "number": number + 1,
        "stripe": number % 2 + 1,
        "blank_stripe": "2" * (number % 2),
        "name": name,
        "uid": uid,
        "initials": "".join(word[0] for word in name.split()).upper()[:2],
        "kind": "reply" if number else "topic",
        "town": TOWNS[uid % len(TOWNS)],
        "verb": "replied to" if number % 3 else "quoted",
        "rank": RANKS[uid % 3],
        "count": 17 + 131 * uid,
        "joined": f"{MONTHS[uid]} {uid + 3}, {2001 + uid}",
        "subject": f"Re: {subject}" if number else subject,
        "day": day,
        "dd": f"{day:02}",
        "month": MONTHS[month],
        "mm": f"{month + 1:02}",
        "year": 2012 + seed % 9,
        "clock": f"{rng.randint(1, 11)}:{rng.randint(10, 59)}",
    }
    values["date"] = board.date.format(**values)
    values["later"] = board.date.format(**values | {"day": 28, "dd": "28"})
    values["who"] = (board.guest if is_guest else board.member).format(**values)
    other = (uid + 1 + number % 2) % len(board.members)
    values["addressee"] = board.member.format(**values | {"name": board.members[other], "uid": other})
    lines = [sentence(rng) for _ in range(rng.choice((1, 1, 2, 3)))]
    values["essay"] = "".join(f"<p>{sentence(random.Random(seed * 9 + n), 20)}</p>" for n in range(5))
    values["gist"] = lines[0][:28]
    values["text"] = (
        "".join(f"<p>{line}</p>" for line in lines) if board.paragraphs else "<br><br>".join(lines)
    )
    signature = sentence(random.Random(uid), 12)
    values["signature"] = board.signature.format(signature, **values) if uid % 2 else ""
    values["edit"] = board.edit.format(**values) if number % 4 == 1 else ""
    html = (board.first if board.first and not number else board.post).format(**values)
    if "{essay}" in board.first and not number:
        lines = values["essay"].removeprefix("<p>").removesuffix("</p>").split("</p><p>")
    return html, {"author": name, "date": values["date"], "text": "\n".join(lines)}

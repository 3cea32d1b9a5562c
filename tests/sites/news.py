"""A local paper: articles among teasers, share boxes and reader comments, and two index pages."""

from dataclasses import dataclass
from datetime import date, timedelta
from html import escape
from random import Random

from tests.sites.prose import fill, long_date, paragraphs, person
from tests.sites.sample import Sample, head, link, wrap

HOST = "https://harbourpost.example"
ARTICLES = 30
STOCK_SENTENCE = "Local news depends on local people."
"""In every page's footer, and a paragraph of every fifth article, where it is content."""

_SUBJECTS = """ferry pier|public library|tidal pool|night bus|fish market|cycle bridge|lighthouse|sea wall|\
allotment site|bandstand|sailing school|rain gauge network|cinema|orchard|lifeboat shed|clock tower|\
skate park""".split("|")
_NEWS = """{town} {thing} to reopen in {month} after repairs
Volunteers step in to save the {thing} at {town}
Row over the cost of {town}'s new {thing}
{town} votes to keep its {thing} for {few} more years
What the {season} storms did to the {town} {thing}
Grant brings {town}'s {thing} a step closer
{number} sign petition over {town} {thing}"""
_SENTENCES = """
Councillors in {town} {agreed|voted|met} on {day} to spend £{number},000 on the {thing}.
The {thing} has been {shut|fenced off|short of money} since {month}, when {few} faults were found.
“We have waited {few} years for a proper {thing},” said {person}, who lives in {place}.
A survey of {number} households in {town} put the {thing} {first|second|third} among local worries.
{person}, an engineer from {place}, {warned|said|wrote} that the work could run into {month}.
About {number} people came to a {noisy|packed|good-humoured} meeting in {town} on {day} evening.
Traders near the {thing} say that takings have {fallen|risen} by a {third|fifth|tenth} since {month}.
A similar scheme in {place} took {few} months and cost £{number},000 {more|less} than planned.
Not everyone in {town} is {convinced|pleased|hopeful}, and {number} objections have been lodged.
“Nobody asked us about the {thing} until {month},” {person} told the {committee|meeting|inquiry}.
Pupils from {place} school have collected {number} {photographs|letters|drawings} of the old {thing}.
The county has offered {few} staff for the {season}, provided that {town} pays for {tools|insurance}.
Records kept by {person} show that the {thing} was last {rebuilt|painted|surveyed} {number} months ago.
If the {weather|funding|timetable} holds, the first visitors to the {thing} should arrive in {month}.
{person} has run the {café|kiosk|workshop} beside it for {few} years and {doubts|welcomes} the plan.
Drivers from {place} will be sent round by {place} on {day}s while the {crane|scaffolding} is up.
A {trust|charity|co-operative} led by {person} would take over the {thing} on a {few}-year lease.
The plans go on show at {town} {hall|library|station} from {day}, with comments due by {month}.
Last {season} the {thing} drew {number} people a week, {twice|half} as many as the one in {place}.
“It is the {heart|pride|memory} of {town}, and it will outlast us all,” said {person}.
"""
_COMMENTS = """
I have lived in {place} for {few} years and have heard this promise every {season}.
Good news for {town}, but who pays for the {thing} after {month}?
My {aunt|father|neighbour} worked at the {thing} and would have been {delighted|furious}.
They should mend the road to {place} first, it has {number} holes in it.
Well done to {person} for {sticking with it|speaking up} on {day}.
"""


@dataclass(frozen=True)
class Story:
    name: str
    title: str
    author: str
    day: date
    words: dict


def story(number):
    rng = Random(f"story {number}")
    words = {"thing": _SUBJECTS[number % len(_SUBJECTS)], "town": fill(rng, "{place}", {})}
    title = fill(rng, rng.choice(_NEWS.splitlines()), words)
    author = person(Random(f"reporter {rng.randrange(7)}"))
    return Story(f"{number:04}.html", title, author, date(2024, 1, 8) + timedelta(days=3 * number), words)


def pages(count=ARTICLES):
    return [*map(article, range(1, count + 1)), index("index.html", 1), index("archive.html", 16)]


def article(number):
    rng, about = Random(f"article {number}"), story(number)
    parts = _body(rng, number, about.words)
    markup = [html for html, _ in parts]
    if number % 3 == 0:
        other = story(rng.randint(1, ARTICLES))
        markup.insert(2, f'<div class="read-more"><b>Read more:</b> {link(other.name, other.title)}</div>')
    if number % 4 == 1:
        markup.insert(
            3, '<div class="ad-slot"><small>Advertisement</small><script>ads.push(2)</script></div>'
        )
    photo = f"""<figure class="lead-photo"><img src="photo.svg?story={number}" alt="">
<figcaption>The {about.words["thing"]} at {about.words["town"]}.
Photo: {escape(person(rng))}</figcaption></figure>"""
    body = "\n".join(markup)
    main = f"""<div class="crumbs"><a href="index.html">Home</a> &rsaquo;
<a href="archive.html">News</a></div>
<div class="story post-{7000 + number}" id="story-{7000 + number}">
<h1 class="headline">{escape(about.title)}</h1>
<div class="byline">By <span class="author">{escape(about.author)}</span> &middot;
<time datetime="{about.day}">{long_date(about.day)}</time></div>
{photo if number % 4 else ""}
<div class="story-body">
{body}
<div class="share">Share this story:
<a href="mailto:?body={about.name}">Email</a> <a href="#print">Print</a></div>
</div>
</div>
{_comments(rng, about)}"""
    meta = f'\n<meta property="og:title" content="{escape(about.title)}">'
    text = "\n".join(text for _, text in parts)
    fields = {"author": about.author, "date": long_date(about.day)}
    html = _frame(rng, about.name, about.title, main, meta)
    return Sample(about.name, f"{HOST}/{about.name}", "article", html, about.title, text, fields)


def index(name, first):
    rng = Random(name)
    title = "Latest news" if first == 1 else "From the archive"
    records, cards = [], []
    for about in map(story, range(first, first + 15)):
        [summary] = paragraphs(rng, _SENTENCES, about.words, 1, (1, 1))
        records.append({"title": about.title, "date": long_date(about.day), "summary": summary})
        cards.append(f"""<li class="card"><h2>{link(about.name, about.title)}</h2>
<span class="when">{long_date(about.day)}</span><p>{escape(summary)}</p></li>\n""")
    main = f'<h1 class="section-name">{title}</h1>\n<ul class="cards">\n{"".join(cards)}</ul>'
    return Sample(name, f"{HOST}/{name}", "index", _frame(rng, name, title, main), title, records=records)


def _body(rng, number, words):
    """The article's parts, each as markup and as text."""
    texts = paragraphs(rng, _SENTENCES, words, rng.randint(4, 7))
    parts = [(f"<p>{escape(text, quote=False)}</p>", text) for text in texts]
    town = words["town"]
    parts[1] = (parts[1][0].replace(town, link("archive.html", town), 1), texts[1])
    if number % 5 == 0:
        parts.insert(2, (f"<p>{STOCK_SENTENCE}</p>", STOCK_SENTENCE))
    if number % 6 == 2:
        heading = f"What happens next in {town}"
        steps = [fill(rng, "{month}: " + step, words) for step in ("survey of the {thing}", "vote in {town}")]
        parts[3:3] = [(f"<h2>{heading}</h2>", heading), (f"<ul>{wrap('li', steps)}</ul>", "\n".join(steps))]
    if number % 7 == 3:
        rows = [
            ("Year", "Visitors"),
            *((str(year), str(rng.randint(900, 9000))) for year in (2021, 2022, 2023)),
        ]
        table = wrap("tr", [wrap("th", rows[0]), *(wrap("td", row) for row in rows[1:])])
        parts.insert(3, (f'<table class="figures">{table}</table>', "\n".join(map("\t".join, rows))))
    if number % 13 == 4:
        code = f"for reading in gauge({number}):\n    print(reading.height)"
        parts.insert(3, (f"<pre><code>{code}</code></pre>", code))
    if number % 8 == 6:
        parts[-1] = (f"<blockquote>{parts[-1][0]}</blockquote>", parts[-1][1])
    return parts


def _comments(rng, about):
    texts = paragraphs(rng, _COMMENTS, about.words, rng.choice((0, 0, 1, 2, 4)), (1, 2))
    comments = "".join(
        f'<li class="comment"><b>{escape(person(rng))}</b> wrote:<p>{escape(text)}</p></li>\n'
        for text in texts
    )
    return f"""<div id="comments"><h3>Comments ({len(texts)})</h3>
<ol>{comments}</ol>
<form action="#comment"><label>Have your say <textarea name=text></textarea></label>
<button>Post</button></form>
</div>"""


def _frame(rng, name, title, main, meta=""):
    popular = [story(number) for number in rng.sample(range(1, ARTICLES + 1), 5)]
    pick = popular.pop()
    [teaser] = paragraphs(Random(pick.name), _SENTENCES, pick.words, 1)
    alert = '<div class="alert">Flood warning: high tides are expected along the coast tonight.</div>'
    return f"""{head(f"{title} | The Harbour Post", f"{HOST}/{name}", meta)}
<body class="news">
<script>var ads = [], served = {rng.randrange(10**8)};</script>
{alert if rng.random() < 0.2 else ""}
<div id="masthead"><a class="logo" href="index.html">The Harbour Post</a>
<span class="weather">Today: {rng.randint(3, 21)}&deg;C,
{rng.choice(("showers", "bright", "fog"))}</span></div>
<ul class="menu"><li><a href="index.html">Latest</a><li><a href="archive.html">Archive</a>
<li><a href="index.html#sport">Sport</a><li><a href="index.html#tides">Tide times</a></ul>
<div class="wrap clearfix">
<div class="col-main">
{main}
</div>
<div class="col-side">
<div class="box"><h3>Most read</h3><ol>{wrap("li", (link(s.name, s.title) for s in popular))}</ol></div>
<div class="box"><h3>Editor's pick</h3>{link(pick.name, pick.title)}<p>{escape(teaser)}</p></div>
<div class="box"><h3>Morning briefing</h3><p>Get the day's stories from along the coast in your inbox before
breakfast. It is free, and you can leave whenever you like.</div>
</div>
</div>
<!-- footer v2 -->
<div id="footer"><p>{STOCK_SENTENCE}</p>
<p>&copy; 2024 The Harbour Post. An invented paper: its people and places do not exist.</p></div>
</body>
</html>
"""

"""A gardening forum: threads of posts with user boxes, quotes and signatures, and the board's index."""

from datetime import datetime, timedelta
from html import escape
from random import Random

from tests.sites.prose import fill, paragraphs
from tests.sites.sample import Sample, head, link

HOST = "https://plotholders.example"
THREADS = 24
_MEMBERS = {
    "muddyboots": "Forty years on clay and still digging.",
    "Fern_87": None,
    "old_spade": "Plot 14, by the water butt. Spare seedlings most weekends, just ask.",
    "beanpole": None,
    "Rhubarb Rita": "The best time to sow was last week.",
    "slugwatch": "Two greenhouses, one shed, no patience.",
    "K. Trowel": None,
    "compostella": None,
    "nettle_tea": "No dig since the big frost, and never going back.",
}
_CROPS = (
    "leeks tomatoes onions raspberries potatoes courgettes peas carrots cabbages strawberries beans".split()
)
_TITLES = """Why are my {crop} turning yellow?
Best time to move {crop}?
Something is eating my {crop}
Growing {crop} in pots
Too late to start {crop}?"""
_QUESTIONS = """
I put in {number} {crop} in {month} and about half of them look {sick|stunted|chewed}.
The plot is in {place}, on {clay|sand|chalk}, and gets {few} hours of sun in {season}.
So far I have tried {netting|seaweed feed|mulch} on the {crop} for {few} weeks with no luck.
This is only my {first|second|third} year with {crop}, so {be gentle|any advice is welcome}.
"""
_ANSWERS = """
My {crop} did the same last {season}, and came right after {few} weeks of {rain|feeding|neglect}.
Try {wood ash|fleece|comfrey tea} on the {crop} every {day}, but keep it off the {leaves|stems|roots}.
Here in {place} nobody plants {crop} before {month}, because the ground is too {cold|wet|dry}.
I lost {number} {crop} to {pigeons|slugs|mice} before I bought a decent {net|cage|cloche}.
Lift {few} of the {crop} and look at the roots: if they are {brown|soft|knotted}, start again.
A neighbour in {place} swears by {coffee grounds|eggshells|wool}, though it did little for my {crop}.
Give the {crop} {few} inches more room than the packet says, and water {early|late|from below}.
Thanks, I will try that on {day} and report back in {month}.
"""


def pages(count=THREADS):
    threads = [thread(number) for number in range(1, count + 1)]
    return [*threads, board(threads[:THREADS])]


def thread(number, *, posts=None):
    """Every eleventh thread, from the seventh, has one post. A quote is part of its post's text."""
    rng = Random(f"thread {number}")
    words = {"crop": _CROPS[number % len(_CROPS)]}
    titles = _TITLES.splitlines()
    name, title = f"{number:04}.html", fill(rng, titles[number % len(titles)], words)
    when = datetime(2024, 2, 1) + timedelta(days=4 * number)
    records, markup = [], []
    for place in range(posts or (1 if number % 11 == 7 else rng.randint(2, 7))):
        when += timedelta(minutes=rng.randint(20, 900))
        lines = paragraphs(rng, _ANSWERS if place else _QUESTIONS, words, rng.randint(1, 2), (1, 3))
        body = "<br><br>\n".join(map(escape, lines))
        if place and rng.random() < 0.25:
            quoted = [f"{records[-1]['author']} wrote:", records[-1]["text"].splitlines()[-1]]
            body = f"<blockquote><cite>{quoted[0]}</cite><div>{escape(quoted[1])}</div></blockquote>{body}"
            lines = quoted + lines
        author = rng.choice(list(_MEMBERS))
        records.append({"author": author, "date": f"{when:%d %b %Y, %H:%M}", "text": "\n".join(lines)})
        markup.append(_post(number * 100 + place, place, records[-1], body))
    main = f"""<h1 class="topic">{title}</h1>
<div class="tools"><a href="#reply">Post a reply</a> <span>Page 1 of 1</span></div>
<div id="posts">
{"".join(markup)}</div>"""
    text = "\n".join(record["text"] for record in records)
    return Sample(name, f"{HOST}/{name}", "thread", _frame(rng, name, title, main), title, text, {}, records)


def board(threads):
    name, title = "index.html", "Fruit and vegetables"
    records = [
        {"title": t.title, "author": t.records[0]["author"], "replies": str(len(t.records) - 1)}
        for t in threads
    ]
    rows = "".join(
        f"<tr><td>{link(t.name, t.title)}</td><td>{record['author']}</td><td>{record['replies']}</td></tr>\n"
        for t, record in zip(threads, records, strict=True)
    )
    main = f"""<h1>{title}</h1>
<table class="topics"><tr><th>Topic</th><th>Started by</th><th>Replies</th></tr>
{rows}</table>"""
    return Sample(
        name, f"{HOST}/{name}", "board", _frame(Random(name), name, title, main), title, records=records
    )


def _post(identifier, place, record, body):
    author = record["author"]
    member = Random(author)
    signature = f'<div class="signature">{_MEMBERS[author]}</div>' if _MEMBERS[author] else ""
    return f"""<div class="post bg{place % 2 + 1}" id="p{identifier}">
<dl class="profile"><dt><a class="username" href="index.html?member={member.randrange(900)}">{author}</a></dt>
<dd>{member.choice(("Seedling", "Regular", "Old hand"))}<dd><b>Posts:</b> {member.randint(3, 4000)}
<dd><b>Joined:</b> {member.randint(1, 28):02} Mar {member.randint(2011, 2022)}</dl>
<div class="postbody">
<div class="posthead"><a href="#p{identifier}">#{place + 1}</a>
Posted <span class="stamp">{record["date"]}</span></div>
<div class="message">{body}</div>
{signature}
<div class="actions"><a href="#quote">Quote</a> <a href="#report">Report</a></div>
</div>
</div>
"""


def _frame(rng, name, title, main):
    online = ", ".join(link("index.html#members", member) for member in rng.sample(list(_MEMBERS), 3))
    return f"""{head(f"{title} - Plotholders Forum", f"{HOST}/{name}")}
<body id="forum">
<div class="banner"><a href="index.html">Plotholders Forum</a><p>Advice over the fence, in all weathers</div>
<div class="navbar"><a href="index.html">Board index</a> &raquo; <a href="index.html">Fruit and vegetables</a>
<span class="right"><a href="#register">Register</a> <a href="#login">Log in</a></span></div>
<div class="rules">Please search before you ask, and keep sales to the swap shed. Be kind to beginners.</div>
<div id="page-body">
{main}
</div>
<div class="online"><h3>Who is online</h3>Browsing this forum: {online} and {rng.randint(2, 40)} guests</div>
<div class="copyright">An invented forum. Page made in 0.{rng.randint(11, 99)} seconds.</div>
</body>
</html>
"""

"""A generated library of articles on three subjects, to crawl by topic."""

import random

from tests.crawl.web import name_of

ENGLISH = {
    "sailing": "sail boat mast keel rudder harbour wind deck",
    "baking": "bread oven flour yeast dough crust loaf knead",
    "mining": "coal shaft ore drill seam tunnel lamp quarry",
}
CHINESE = {
    "sailing": "帆船 航海 桅杆 龙骨 船舵 港口 风向 甲板",
    "baking": "面包 烤箱 面粉 酵母 面团 外皮 烘焙 发酵",
    "mining": "煤炭 矿井 矿石 钻机 煤层 隧道 矿灯 采石",
}


def library(subjects=ENGLISH, size=150):
    """A route. A link's anchor is a name and one word of its subject; the address gives nothing away."""
    vocabularies = [words.split() for words in subjects.values()]
    space = " " if vocabularies[0][0].isascii() else ""

    def title(number):
        return f"{name_of(number)} {random.Random(number).choice(vocabularies[number % 3])}"

    def article(request):
        if not request.path[1:].isdigit():
            return None
        number = int(request.path[1:])
        chance = random.Random(number)
        sentences = (space.join(chance.choices(vocabularies[number % 3], k=12)) for _ in range(4))
        text = "".join(f"<p>{sentence}{'.' if space else '。'}</p>" for sentence in sentences)
        links = "".join(f'<li><a href="/{n}">{title(n)}</a></li>' for n in chance.sample(range(size), 12))
        return (
            f'<meta charset="utf-8"><title>{title(number)}</title>'
            '<div id="menu"><a href="/terms">Terms</a> <a href="/help">Help</a></div>'
            f'<div id="article"><h1>{title(number)}</h1>{text}</div><ul id="see">{links}</ul>'
        )

    return article


def sailing_share(paths):
    return sum(path[1:].isdigit() and int(path[1:]) % 3 == 0 for path in paths) / len(paths)

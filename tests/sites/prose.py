"""Readable filler text: sentence patterns whose {slots} are filled at random."""

import re

_FIRST = """Ada Bram Carmen Dov Elin Farid Greta Hugo Imke Jonas Kezia Léon Mirela Noor Osric Priya Quentin
Renée Soren Tamsin Ulla Viktor Wren Yusuf Zofia""".split()
_LAST = """Ashgrove Bellwether Corrigall Dunmarsh Everleigh Fenwright Galloran Hollybrook Iverstone Jessamy
Kestrell Larkfield Møllerup Northcote O'Farrin Pellow Quillfeather Rookwood Stavely Thornquist""".split()

_COMMON = {
    "place": "Saltby|Wrenford|Upper Marlow|Cinder Quay|Eastwold|Netherby|Gull Point|Thornmere|Old Kiln",
    "day": "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday",
    "month": "January|February|March|April|May|June|July|September|October|November",
    "season": "spring|summer|autumn|winter",
    "few": "two|three|four|five|six|seven|eight|nine|ten|twelve",
}
_SLOT = re.compile(r"\{([^{}]+)\}")


def person(rng):
    return f"{rng.choice(_FIRST)} {rng.choice(_LAST)}"


def fill(rng, pattern, words):
    """A slot is `{a|b|c}`, `{person}`, `{number}`, or a key of `words` or of the common words."""

    def choose(slot):
        if slot[1] == "person":
            return person(rng)
        if slot[1] == "number":
            return str(rng.randint(14, 480))
        return rng.choice((words.get(slot[1]) or _COMMON.get(slot[1]) or slot[1]).split("|"))

    text = _SLOT.sub(choose, pattern)
    return text[0].upper() + text[1:]


def paragraphs(rng, patterns, words, count, sentences=(2, 3)):
    """Up to `count` paragraphs that use no line of `patterns` twice."""
    unused = patterns.strip().splitlines()
    rng.shuffle(unused)
    groups = []
    while unused and len(groups) < count:
        size = rng.randint(*sentences)
        groups.append(unused[:size])
        del unused[:size]
    return [" ".join(fill(rng, pattern, words) for pattern in group) for group in groups]


def long_date(day):
    return f"{day.day} {day:%B %Y}"

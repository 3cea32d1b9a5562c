"""Repair after seeded redesigns: python -m tests.benchmarks.repair FOLDER [--peer] [--seen SHARE].

Each labelled site is taught from three examples. Pages of it are then redesigned, of which a share
were in the sample. A night is run on them, and the current version reads them.

Counted are the fields that the first wrapper got right on
those pages before the change. A field is recovered if it is right on at least 90% as many pages as it
was; a value is wrong if it shares nothing with the label.

`removed` takes one field's values out of the pages, as well as renaming classes. `replaced` puts a
look-alike with another meaning in their place. That field is recovered if it is null, or is read from a copy
of the true value that is right on 80% of the pages.
"""

import argparse
import re
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from random import Random

from lxml import etree

from induction.jobs.pool import ordered_map
from induction.learn.columns.spots import finder
from induction.learn.columns.units import PageSet
from induction.maintain.night import run_night
from induction.page.parse import parse
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import rule_values
from induction.wrapper.routing import route
from induction.wrapper.values.sameness import keys_of
from tests.benchmarks.labelled import Labelled, read_site, split, taught_wrapper, value_set
from tests.sites.redesigns import KINDS, Redesign, redated, replaced

CHANGES = {
    "none": (),
    **{kind: (kind,) for kind in KINDS},
    "all": KINDS,
    "removed": ("classes",),
    "replaced": (),
}
LOSSES = ("removed", "replaced")
MAX_PAGES = 16
# Scrapling compares every element of a page with the saved one, which takes up to seconds a field.
PEER_PAGES = 5
WORKING_SHARE = 0.8
RECOVERED_SHARE = 0.9


def measure(folder, options):
    """The counts for each change and each tool, and a line for each field that was not recovered."""
    learned, unseen = split(read_site(folder))
    wrapper = taught_wrapper(learned, lists="swde" not in folder.name)
    count = min(len(unseen), PEER_PAGES if options.peer else MAX_PAGES)
    seen = Random(options.seed).sample(learned, ceil(options.seen * count))
    pages = [*unseen[: count - len(seen)], *seen]
    before = extracted(wrapper, pages)
    selected = [_selected(wrapper, item.page) for item in pages]
    right_before = {name: right for name, (right, _) in score(before, pages).items()}
    names = [n for n, right in right_before.items() if right >= WORKING_SHARE * labelled(pages, n) > 0]
    values = {value.strip() for item in pages for own in item.fields.values() for value in own}
    redesign = Redesign.of([item.page for item in pages], values, options.seed)
    counts, notes = {}, []
    for change, gone in trials(options, names):
        changed = [
            redesigned(item, redesign, CHANGES[change]) for item in lacking(pages, change, gone, options.seed)
        ]
        if gone and any(_shows(new, old.fields[gone]) for new, old in zip(changed, pages, strict=True)):
            continue
        if options.peer:
            found, verdict = scrapling_values(learned, changed, names), "scrapling"
        else:
            night = run_night(wrapper, [item.page for item in changed])
            verdict = night.verdict.verdict
            found = extracted(night.candidate if verdict == "repaired" else wrapper, changed)
        # A copy of the true value may be left, as in a hidden input.
        scores = score(_new_values(found, before, selected), pages) if gone else score(found, changed)
        for name in [gone] if gone else [name for name in names if _is_left(name, changed)]:
            right, wrong = scores[name]
            is_recovered = right >= RECOVERED_SHARE * right_before[name]
            if gone:
                # The page's metadata may still have the true value, which is no other column.
                filled = sum(bool(row.get(name)) for row in found)
                is_recovered = wrong <= (1 - WORKING_SHARE) * filled
            counts.setdefault(change, Counter()).update(
                fields=1, recovered=is_recovered, cells=len(pages), wrong=wrong
            )
            if wrong or not is_recovered:
                notes.append(
                    f"{folder.name} {change} {name}: {right} right, {wrong} wrong of {len(pages)} ({verdict})"
                )
    return counts, notes


def trials(options, names):
    """Pairs of a change and the field that it takes away, if it takes one."""
    for change in options.changes if names else ():
        if change in LOSSES:
            for name in Random(f"{options.seed} {change}").sample(names, min(len(names), options.losses)):
                yield change, name
        else:
            yield change, None


def lacking(pages, change, gone, seed):
    """The pages without the field. Its look-alike is its value on the next page that has another."""
    for place, item in enumerate(pages):
        if gone is None:
            yield item
            continue
        values = item.fields[gone]
        others = (other.fields[gone] for other in (*pages[place:], *pages[:place]))
        other = next((own for own in others if own and not value_set(own) & value_set(values)), None)
        page = replaced(item.page, values, other, seed) if change == "replaced" and other else item.page
        yield Labelled(without(page, values), item.fields | {gone: []})


def redesigned(item, redesign, kinds):
    fields = {name: list(map(redated, own)) if "dates" in kinds else own for name, own in item.fields.items()}
    return Labelled(redesign.apply(item.page, kinds), fields)


def without(page, values):
    """The page with these values taken out of its texts and attributes."""
    root = parse(page).root
    for value in filter(None, (value.strip(":| ") for value in values)):
        pattern = re.compile(r"\s+".join(map(re.escape, value.split())))
        for element in root.iter():
            element.text, element.tail = (t and pattern.sub("", t) for t in (element.text, element.tail))
            for name in ("content", "title", "alt", "href"):
                if value in element.get(name, ""):
                    del element.attrib[name]
    body = etree.tostring(root, method="html", encoding="utf-8")
    return replace(page, body=body, content_type="text/html; charset=utf-8")


def _shows(item, values):
    """Whether a text of the page has one of the values. A removal leaves one that spans several elements."""
    text = "".join(value_set("".join(parse(item.page).root.itertext())))
    return any(value in text for value in value_set(values))


def _is_left(name, pages):
    """Whether the change has left the values on the pages. A new theme takes away those in scripts."""
    return 2 * sum(_shows(item, item.fields[name]) for item in pages) >= labelled(pages, name)


def _selected(wrapper, page):
    """All that each field's rules read on the page, even where that is too much to be its value."""
    root = parse(page).root
    found = route(wrapper.templates, root)
    fields = found.template.fields if found else ()
    return {f.name: [text for rule in f.rules for text in rule_values(rule, root)] for f in fields}


def _new_values(found, before, selected):
    """A value that the field's rules read before the change is from no other column, whatever its label."""
    return [
        {name: value for name, value in row.items() if value not in (old.get(name), *texts.get(name, ()))}
        for row, old, texts in zip(found, before, selected, strict=True)
    ]


def extracted(wrapper, pages):
    return [Extractor(wrapper)(item.page).fields for item in pages]


def labelled(pages, name):
    return sum(bool(value_set(item.fields[name])) for item in pages)


def score(found, pages):
    """For each field, on how many pages it is right, and on how many it has a wrong value."""
    scores = {}
    for name in pages[0].fields:
        cells = [
            (value_set(row.get(name)), value_set(item.fields[name]))
            for row, item in zip(found, pages, strict=True)
        ]
        wrong = sum(
            bool(a) and not (a & b or _is_respelt(row.get(name), item.fields[name]))
            for (a, b), row, item in zip(cells, found, pages, strict=True)
        )
        scores[name] = sum(bool(a & b) for a, b in cells), wrong
    return scores


def _is_respelt(value, labels):
    """Whether it is the label's date, amount or phone in another form, which is neither right nor wrong."""
    keys = {key for label in labels for key in (*keys_of(label), re.sub(r"[-() ]", "", label))}
    return any(keys.intersection(keys_of(text)) for text in (value if isinstance(value, list) else [value]))


def scrapling_values(learned, changed, names):
    """Scrapling's own selector for each value's element on an example page, with adaptive=True.

    It finds elements and cuts nothing from them, so it is given the label wherever the element holds that.
    """
    from scrapling.parser import Selector

    with tempfile.TemporaryDirectory() as folder:

        def load(page):
            html = etree.tostring(parse(page).root, method="html", encoding="unicode")
            storage = {"storage_file": f"{folder}/elements.db", "url": ""}
            return Selector(html, adaptive=True, storage_args=storage)

        selectors = {}
        for name in names:
            example = next(item for item in learned if item.fields[name])
            document = parse(example.page)
            spot = finder(PageSet.of([document]), 0).find(example.fields[name][0].lstrip(": "))[0]
            page = load(example.page)
            for element in page.xpath(document.root.getroottree().getpath(spot.node.holder))[:1]:
                selectors[name] = element.generate_xpath_selector
                page.save(element, name)
        rows = []
        for item in changed:
            page, row = load(item.page), {}
            for name, selector in selectors.items():
                for element in page.xpath(selector, identifier=name, adaptive=True)[:1]:
                    row[name] = _generously(str(element.get_all_text()), item.fields[name])
            rows.append(row)
        return rows


def _generously(text, labels):
    whole = "".join(value_set(text))
    held = (
        label for label in labels for key in value_set(label) if key in whole and len(whole) < len(key) + 200
    )
    return next(held, text)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sites", default="*", help="a glob of the sites to use")
    parser.add_argument("--changes", nargs="+", choices=CHANGES, default=list(CHANGES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seen", type=float, default=0.25, help="the share of pages that were in the sample")
    parser.add_argument(
        "--losses", type=int, default=3, help="how many fields of a site are taken away in turn"
    )
    parser.add_argument("--peer", action="store_true", help="measure Scrapling's adaptive mode instead")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    totals = {change: Counter() for change in options.changes}
    from tests.benchmarks import repair  # Workers cannot import a function of __main__.

    folders = sorted(options.folder.glob(options.sites))
    for counts, notes in ordered_map(partial(repair.measure, options=options), folders, options.jobs):
        print(*notes, sep="\n", end="\n" * bool(notes), flush=True)
        for change, count in counts.items():
            totals[change].update(count)
    totals["total"] = sum(
        (count for change, count in totals.items() if change not in ("none", *LOSSES)), Counter()
    )
    for change, c in totals.items():
        recovered, wrong = c["recovered"] / max(1, c["fields"]), c["wrong"] / max(1, c["cells"])
        print(
            f"{change:10} {c['recovered']:4}/{c['fields']:<4} recovered {recovered:6.1%}   wrong {wrong:6.2%}"
        )


if __name__ == "__main__":
    main()

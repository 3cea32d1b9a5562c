"""The models of lists: which repeated node is the main one, whether it is a thread, and a post's parts."""

import random
from collections import Counter

from induction.learn.columns.column import match_key
from induction.learn.columns.units import PageSet, thinned
from induction.learn.lists.features import region_features
from induction.learn.lists.post_features import post_candidates
from induction.learn.lists.posts import opening_records
from induction.learn.lists.regions import regions
from induction.learn.shares import MOST
from induction.page.tokens import tokens
from tests.benchmarks.labelled import value_set
from tests.fitting.columns import column_choice
from tests.fitting.disguises import with_hashed_classes, without_classes
from tests.fitting.trees import Choice, near_best
from tests.learn.records.decoys import DECOYS, with_decoy


def list_choices(site, *, with_columns=True):
    """Pairs of a model's name and a choice: from a sample, and from small ones in disguise or with decoys."""
    pairs = site.read(16)
    yield from _sample_choices(site, thinned(pairs, 6), with_columns)
    if not site.is_heavy:
        for disguise, sample in ((with_hashed_classes, pairs[-2:]), (without_classes, thinned(pairs, 3))):
            disguised = [(disguise(document), label) for document, label in sample]
            yield from _sample_choices(site, disguised, with_columns)
    if not (site.is_heavy or with_columns):
        for decoy in _decoys_for(site, pairs):
            sample = enumerate(thinned(pairs, 3))
            beset = [(with_decoy(document, decoy, seed), label) for seed, (document, label) in sample]
            for name, choice in _sample_choices(site, beset, with_columns):
                if name not in ("list", "main", "thread"):
                    break
                yield name, choice


def _decoys_for(site, pairs):
    """Generated sites are quick to read, and get several. Prose ahead of a thread would be a post."""
    names = [name for name in DECOYS if name != "introduction" or site.kind == "records"]
    rng = random.Random(f"{site.name} {len(pairs[0][0].page.body)}")
    return rng.sample(names, 1 if site.folder else 4 if site.kind == "records" else 2)


def _sample_choices(site, sample, with_columns):
    documents, labels = zip(*sample, strict=True)
    pages = PageSet.of(documents)
    found = regions(pages)
    if not found:
        return
    rows = region_features(found)
    if site.kind in ("fields", "text"):
        # Pages of products and articles have no main list, but a page of details may be mostly one table.
        if not any(row["headed"] and row["own_text"] > MOST for row in rows):
            yield "main", Choice.of(site, "main", rows, [0] * len(found), [0] * len(found))
        return
    merits = [_region_merit(region, labels) for region in found]
    marks = near_best(merits, 0.6)
    yield "list", Choice.of(site, "list", rows, merits, marks)
    if 1 not in marks:
        return
    right = [row for row, mark in zip(rows, marks, strict=True) if mark == 1]
    yield "main", Choice.of(site, "main", right, [1] * len(right), [1] * len(right))
    is_thread = [int(site.kind == "posts")] * len(right)
    yield "thread", Choice.of(site, "thread", right, is_thread, is_thread)
    best = found[merits.index(max(merits))]
    records = pages.records([best.elements.get(page, []) for page in range(len(pages))])
    if site.kind == "records":
        if with_columns:
            yield "column", column_choice(site, records, _unit_labels(records, labels))
        return
    body = yield from _post_choices(site, records, labels)
    if body and (opening := next(opening_records(body), None)):
        yield from _post_choices(site, opening[1], labels)


def labelled_records(sample):
    """The records of the list that fits the labels best, and each one's label."""
    documents, labels = zip(*sample, strict=True)
    pages = PageSet.of(documents)
    best = max(regions(pages), key=lambda region: _region_merit(region, labels), default=None)
    records = pages.records([best.elements.get(page, []) if best else [] for page in range(len(pages))])
    return records, _unit_labels(records, labels)


def _post_choices(site, records, labels):
    posts, body = _unit_labels(records, labels), None
    for role in ("body", "author", "date") if sum(map(bool, posts)) > len(posts) / 2 else ():
        columns, rows = post_candidates(records, role)
        if columns:
            judge = _text_merit if role == "body" else _nearly_same
            key = "text" if role == "body" else role
            wanted = {unit: post[key] for unit, post in enumerate(posts) if post.get(key)}
            merits = [
                sum(judge(column, unit, text) for unit, text in wanted.items() if unit in column.cells)
                / max(1, len(wanted))
                for column in columns
            ]
            body = columns[merits.index(max(merits))] if role == "body" else body
            yield role, Choice.of(site, f"{role} {len(records)}", rows, merits, near_best(merits, 0.5, 0.015))
    return body


def _text_merit(column, unit, text):
    start, end = column.spans[unit][0]
    found = Counter(word for leaf in column.pages.units[unit].leaves[start:end] for word in tokens(leaf.text))
    wanted = Counter(tokens(text))
    return 2 * (found & wanted).total() / max(1, found.total() + wanted.total())


def _nearly_same(column, unit, text):
    """Labels differ on whether a date has its time, so a longer or shorter form earns most of the credit."""
    short, long = sorted(
        ("".join(value_set(column.cells[unit].values[0])), "".join(value_set(text))), key=len
    )
    return 1.0 if short == long else 0.9 * (bool(short) and short in long and len(long) <= 2 * len(short))


def _keys(record):
    """The start of each of a labelled record's values."""
    values = [v for value in record.values() for v in (value if isinstance(value, list) else [value]) if v]
    return [match_key(value.split("\n")[0])[:40].strip(":;,.") for value in values]


def _held(text, keys):
    return sum(len(key) for key in keys if key in text) / max(1, sum(map(len, keys)))


def _match(texts, records):
    """For each text in order, the labelled record that it holds most of, and that share; each record once."""
    keys, free, matches = [_keys(record) for record in records], list(range(len(records))), []
    for text in texts:
        shares = {at: _held(text, keys[at]) for at in free[:30]}
        best = max(shares, key=shares.get, default=None)
        is_held = best is not None and shares[best] > 0.6
        matches.append((best, shares[best]) if is_held else (None, 0))
        if is_held:
            free.remove(best)
    return matches


def _text(leaves):
    return "".join(match_key(leaf.text) for leaf in leaves)


def _region_merit(region, labels):
    """F1 of its records against the labelled ones, each weighed by how much of its values it holds."""
    right = found = 0
    for page, spans in region.spans.items():
        leaves = region.pages.units[page].leaves
        matches = _match([_text(leaves[start:end]) for start, end in spans], labels[page])
        right += sum(share**2 for _, share in matches)
        found += len(spans)
    return 2 * right / (found + sum(map(len, labels)))


def _unit_labels(records, labels):
    found = []
    for page, own in zip(records.outer.units, labels, strict=True):
        texts = [_text(unit.leaves) for unit in records.units if unit.document is page.document]
        for start in range(len(texts)):
            shares = [_held(texts[start], _keys(record)) for record in own]
            found.append(own[shares.index(max(shares))] if max(shares, default=0) > 0.6 else {})
    return found

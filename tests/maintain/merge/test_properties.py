"""Random edits to random wrappers, over several generations, with no pages."""

from random import Random

import pytest
from msgspec.structs import replace

from induction.maintain.merge.parts import Merger
from induction.store.edits import with_edits_recorded
from induction.wrapper.fields import Field, Rule
from induction.wrapper.file import dump_wrapper, load_wrapper
from induction.wrapper.model import ContentRule, Provenance, Template, Wrapper
from induction.wrapper.records import Records


def xpath(rng):
    return f"//x{rng.randrange(10**9)}"


def new_field(rng, members=()):
    return Field(f"f{rng.randrange(10**9)}", (Rule(xpath(rng)),), members=members)


def new_fields(rng):
    return tuple(new_field(rng) for _ in range(3))


def new_template(rng):
    return Template(
        "page",
        (xpath(rng), xpath(rng)),
        title=(Rule(xpath(rng)),),
        content=ContentRule((xpath(rng),), 3, drop=(xpath(rng), xpath(rng))),
        fields=(*new_fields(rng), new_field(rng, new_fields(rng))),
        records=(Records(xpath(rng), new_fields(rng)),),
    )


def edited_list(rng, items):
    return items[1:] if rng.random() < 0.5 else (*items, xpath(rng))


def edited_fields(rng, fields):
    if not fields:
        return (new_field(rng),)
    place = rng.randrange(len(fields))
    old = fields[place]
    replacements = [
        (),
        (old, new_field(rng)),
        (replace(old, name=new_field(rng).name),),
        (replace(old, rules=(Rule(xpath(rng)),)),),
        (replace(old, many=not old.many),),
        (replace(old, members=edited_fields(rng, old.members)),),
    ]
    fields = (*fields[:place], *rng.choice(replacements), *fields[place + 1 :])
    return fields[::-1] if rng.random() < 0.1 else fields


def edited(rng, template):
    content = template.content or ContentRule((xpath(rng),))
    layout = template.records[0] if template.records else Records(xpath(rng))
    changes = [
        {"marks": edited_list(rng, template.marks)},
        {"unless": edited_list(rng, template.unless)},
        {"title": (Rule(xpath(rng)),)},
        {"content": replace(content, drop=edited_list(rng, content.drop))},
        {"content": rng.choice([None, replace(content, most=rng.randrange(5))])},
        {"records": rng.choice([(), (replace(layout, each=xpath(rng)),)])},
        {"records": (replace(layout, fields=edited_fields(rng, layout.fields)),)},
        *({"fields": edited_fields(rng, template.fields)} for _ in range(6)),
    ]
    return replace(template, **rng.choice(changes))


def wrapped(template):
    return Wrapper(site="s", templates=(template,), provenance=Provenance("induced"))


def recorded(written, now):
    return with_edits_recorded(wrapped(written), wrapped(now)).templates[0]


@pytest.mark.parametrize("seed", range(4))
def test_edits_come_back_whether_or_not_the_learner_carries_them(seed, tmp_path):
    rng = Random(seed)
    for _ in range(50):
        first = current = new_template(rng)
        for _ in range(8):
            current = recorded(current, edited(rng, current))
            for made in (first, current):
                merged = Merger(current.edits).template(current, made)
                assert replace(merged, edits=current.edits) == current
    (tmp_path / "w.yaml").write_text(dump_wrapper(wrapped(current)), "utf-8")
    assert load_wrapper(tmp_path / "w.yaml") == wrapped(current)


def test_an_edit_that_is_undone_leaves_the_template_to_the_learner():
    rng = Random(0)
    for _ in range(300):
        first = new_template(rng)
        second = recorded(first, edited(rng, first))
        third = recorded(second, replace(first, edits=second.edits))
        assert [edit for edit in third.edits if edit.action != "reordered"] == []

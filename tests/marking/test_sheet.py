from random import Random

from induction.learn.teach.examples import dump_teaching, read_teaching
from induction.marking.sheet import Sheet
from induction.wrapper.teaching import Example, Spec, Teaching


def random_schema(random, depth=0):
    return {
        name: Spec(
            many=random.random() < 0.5,
            fields=random_schema(random, depth + 1) if depth < 2 and random.random() < 0.3 else {},
        )
        for name in random.sample("abcd", random.randint(1, 3))
    }


def random_values(random, schema, pins, prefix=""):
    def item(spec, place):
        if spec.fields:
            return random_values(random, spec.fields, pins, f"{place}.")
        if random.random() < 0.7:
            pins[place] = f"/*[{random.randint(1, 9)}]"
        return random.choice(["null", "007", "a: b", "no", "£1", "价格"])

    def value(name, spec):
        if random.random() < 0.2:
            return None
        if spec.many:
            return [item(spec, f"{prefix}{name}.{n}") for n in range(random.randint(1, 3))]
        return item(spec, prefix + name)

    return {name: value(name, spec) for name, spec in schema.items()}


def test_any_teaching_comes_back_from_a_sheet_and_from_its_file(tmp_path):
    for seed in range(100):
        random, pins = Random(seed), {}
        schema = random_schema(random)
        teaching = Teaching(schema, (Example("1.html", random_values(random, schema, pins), pins),))
        (tmp_path / "examples.yaml").write_text(dump_teaching(Sheet(teaching).teaching()), "utf-8")
        assert read_teaching(tmp_path / "examples.yaml") == teaching, seed


def test_changing_a_sheet_leaves_its_teaching_alone():
    def teaching():
        return Teaching({"g": Spec(fields={"a": Spec(), "b": Spec()})}, (Example("1", {"g": {"a": "x"}}),))

    original = teaching()
    sheet = Sheet(original)
    sheet.rename(("g", "a"), "c")
    sheet.remove(("g", "b"))
    assert sheet.teaching().examples[0].fields == {"g": {"c": "x"}}
    assert original == teaching()

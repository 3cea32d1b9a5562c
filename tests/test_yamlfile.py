import random

import pytest

from induction import yamlfile
from induction.errors import InductionError
from induction.files import replacing


def read(tmp_path, content, name="f.yaml"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return yamlfile.read_data(path)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_are_text_as_typed(tmp_path, codec):
    text = "a: no\r\nb: 0306406152\r\nc: 12:30\r\nd: null\r\ne: 'null'\r\nf: é\r\n"
    expected = {"a": "no", "b": "0306406152", "c": "12:30", "d": None, "e": "null", "f": "é"}
    assert read(tmp_path, text.encode(codec)) == expected


def test_json_numbers_are_text_too(tmp_path):
    assert read(tmp_path, '{\n\t"a": [1.50, null]}', "f.JSON") == {"a": ["1.50", None]}


def test_tags_construct_nothing(tmp_path):
    assert read(tmp_path, "a: !!python/object/apply:os.getcwd [x]") == {"a": ["x"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a: &x [1]\nb: *x", "line 2: aliases"),
        ("a: 1\na: 2", "'a' is given twice"),
        ("a: b: c", "line 1"),
        ("a:\n\tb: c", "line 2.*not tabs"),
        ("a:\u00a01\nb: 2", "no-break space"),
        ("```yaml\na: 1\n```", "Remove the ```"),
        ("[" * 1000, "nested deeper"),
        ("a: 1\n---\nb: 2", "several documents"),
        ("a: café".encode("cp1252") + b" x", "Save it as UTF-8"),
        (b"#" * (yamlfile.MAX_FILE_BYTES + 1), "limit of 16 MB"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InductionError, match=f"f.yaml.*{cause}"):
        read(tmp_path, content)


def test_any_text_survives_a_round_trip(tmp_path):
    rng = random.Random(3)
    pieces = [
        "",
        " ",
        "null",
        "~",
        "no",
        "1",
        ":",
        "#",
        "'",
        '"',
        "\n",
        "\t",
        "\x85",
        "\u2028",
        "港",
        "*",
        "-",
        ",",
        "?",
        "😀",
    ]
    for _ in range(500):
        texts = ["".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(3)]
        data = {"one": texts[0], "many": texts, f"k{texts[1]}": None}
        assert read(tmp_path, yamlfile.dump(data)) == data


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "f"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("f", "old")]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "f"
    path.touch(mode=0o600)
    with replacing(path) as stream:
        stream.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)

import contextlib
import random

import pytest

from induction.errors import InductionError
from induction.store.workspace import SiteFile, read_site_file
from induction.wrapper.model import Settings

CLEAN = (
    "hosts: [a.example]\nsettings:\n  sample_size: 10\ncrawl:\n  seeds: [https://a.example/]\n  delay: 2\n"
)


def read(tmp_path, text):
    (tmp_path / "site.yaml").write_text(text, "utf-8")
    return read_site_file(tmp_path / "site.yaml")


def test_a_file_as_people_type_it(tmp_path):
    typed = "\ufeffHosts: a.example\r\nsources:\r\n\r\nsettings:\r\n  Sample-Size: '10'\r\n  seed:\r\n"
    assert read(tmp_path, typed) == SiteFile(hosts=("a.example",), settings=Settings(sample_size=10))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("host: a", "unknown field `host`"),
        ("settings: {sample_size: 1}", ">= 2"),
        ("settings: {encoding: x}", "not an encoding"),
    ],
)
def test_mistakes_are_named(tmp_path, text, cause):
    with pytest.raises(InductionError, match=f"site.yaml.*{cause}"):
        read(tmp_path, text)


def test_a_mutated_file_is_read_or_refused(tmp_path):
    rng, accepted = random.Random(7), 0
    for _ in range(400):
        at = rng.randrange(len(CLEAN))
        mutant = CLEAN[:at] + rng.choice(["", *"[]{}:-&*!?|>'\"\n\t\0 9"]) + CLEAN[at + rng.randint(0, 3) :]
        with contextlib.suppress(InductionError):
            accepted += isinstance(read(tmp_path, mutant), SiteFile)
    assert 20 < accepted < 380

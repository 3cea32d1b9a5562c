"""What a shell asks of the command: completion, and help that is instant."""

import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from induction.cli.main import main
from induction.cli.options import FORMATS
from induction.output import formats


def shell(request, **variables):
    environment = {"_INDUCTION_COMPLETE": request, **variables}
    return CliRunner().invoke(main, prog_name="induction", env=environment).stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("cl", ["plain,clean", "plain,classify"]),
        ("classify tr", ["plain,train"]),
        ("apply book", ["plain,bookshop", "plain,bookshop-redesign"]),
        ("apply news cor", ["file,cor"]),
        ("apply --all cor", ["file,cor"]),
        ("apply news --format c", ["plain,csv", "plain,csv.gz"]),
        ("apply news -o ro", ["file,ro"]),
        ("crawl n", ["plain,news"]),
        ("mark f", ["plain,forum"]),
        ("wrappers pin f", ["plain,forum"]),
        ("classify predict cor", ["file,cor"]),
    ],
)
def test_completion(workspace, typed, offered):
    words = {"COMP_WORDS": f"induction {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert shell("bash_complete", **words).split() == offered


@pytest.mark.parametrize("name", ["zsh", "fish"])
def test_a_shell_gets_its_script(name):
    assert f"_INDUCTION_COMPLETE={name}_complete" in shell(f"{name}_source")


def test_help_imports_no_library_but_click():
    def imported(*arguments):
        command = [sys.executable, "-X", "importtime", *arguments]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        return set(re.findall(r"\| +([a-z]\w*)\S*$", log, re.MULTILINE))

    beyond_click = imported("-m", "induction", "--help") - imported("-c", "import click")
    assert beyond_click - sys.stdlib_module_names == {"induction"}


def test_the_formats_on_offer_are_those_that_can_be_written():
    assert FORMATS == formats.FORMATS

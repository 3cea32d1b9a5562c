"""Fixtures for tests that use the product as a user does."""

import json
import shutil
import sys
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from induction.cli.main import main
from tests import loopback
from tests.sites.bundled import CORPORA, SITES

sys.addaudithook(loopback.refuse_other_hosts)


@dataclass(frozen=True)
class Outcome:
    stdout: str
    stderr: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture(autouse=True)
def only_loopback():
    yield
    tried, loopback.refused[:] = list(loopback.refused), []
    assert not tried


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The current folder: an empty workspace but for a copy of the bundled sites."""
    for site in SITES:
        shutil.copytree(CORPORA / site, tmp_path / "corpora" / site)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(workspace):
    """`run("apply", "news", status=0)` runs the command in the workspace and checks its exit status."""

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code in (status if isinstance(status, tuple) else (status,)), result.stderr
        return Outcome(result.stdout, result.stderr)

    return invoke

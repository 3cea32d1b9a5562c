"""The cron recipe in the docs, run as cron runs it."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs" / "nightly.md"


def night(workspace):
    """What cron would mail."""
    [command] = re.findall(r"^\d+ \d+ \* \* \* (.*)", DOCS.read_text(), re.MULTILINE)
    command = command.replace("/srv/scrape", shlex.quote(str(workspace)))
    command = command.replace(".venv/bin/induction", f"{shlex.quote(sys.executable)} -m induction")
    shutil.rmtree(workspace / "reports", ignore_errors=True)
    done = subprocess.run(["sh", "-c", command], capture_output=True, text=True)
    return done.stdout + done.stderr


def test_with_no_reports_folder_it_checks_and_mails_only_trouble(run, workspace):
    run("induce", "news")
    assert night(workspace) == ""
    assert "healthy" in (workspace / "reports" / "nightly.log").read_text()
    (workspace / "corpora" / "news" / "cut.warc").write_bytes(b"WARC/1.1\r\n")
    assert "cut.warc" in night(workspace)

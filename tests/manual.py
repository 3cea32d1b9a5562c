"""A page of the manual, followed as a reader would: its files written and its commands typed, in order."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
PROGRAMS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def follow(page, workspace):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, name, body in FENCE.findall(page.read_text()):
        if name:
            (workspace / name).parent.mkdir(parents=True, exist_ok=True)
            (workspace / name).write_text(body)
        elif language in PROGRAMS:
            command = [*PROGRAMS[language], body]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment)
            assert done.returncode == 0, f"{body}\n{done.stderr}"

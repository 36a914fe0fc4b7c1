"""Three ways to give a command: in this process, in a process of its own, and at a pseudo-terminal."""

import contextlib
import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pexpect
import pytest

from core_architecture.cli import execute

ROOT = Path(__file__).resolve().parents[2]
RUN_PY = str(ROOT / "run.py")
PION = "Calculate the pion two-point correlator"
PATIENCE = 600


class Ended(NamedTuple):
    code: int
    out: str
    err: str


def lqcd(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as ended:
        execute(list(map(str, arguments)))
    return Ended(ended.value.code, out.getvalue(), err.getvalue())


def succeed(*arguments):
    ended = lqcd(*arguments)
    assert ended.code == 0, ended.out + ended.err
    return ended.out


def spawn(*arguments, python=(sys.executable, RUN_PY), **options):
    command = [*map(str, python), *map(str, arguments)]
    options = options if "input" in options else {"stdin": subprocess.DEVNULL, **options}
    done = subprocess.run(command, capture_output=True, text=True, **options)
    return Ended(done.returncode, done.stdout, done.stderr)


class Dialogue(pexpect.spawn):
    def __init__(self, *arguments, **variables):
        # A worker of xdist inherits COLUMNS from readline, and that would rule over the terminal's width.
        env = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", "COLUMNS": "200", **variables}
        command = [RUN_PY, *map(str, arguments)]
        super().__init__(sys.executable, command, env=env, encoding="utf-8", timeout=PATIENCE, dimensions=(50, 200))

    def reply(self, words):
        """Returns what was shown before the prompt. Bracketed paste is on for as long as a prompt waits."""
        self.expect_exact("\x1b[?2004h")
        shown = _plain(self.before)
        self.send(words + "\r")
        self.expect_exact("\x1b[?2004l")
        return shown

    def end(self):
        self.expect(pexpect.EOF)
        self.close()
        return Ended(self.exitstatus, _plain(self.before), "")


def editor(*edits):
    """An $EDITOR that makes the next (old, new) replacement each time it is opened."""
    Path("edits.json").write_text(json.dumps(edits))
    Path("my editor.py").write_text(
        "import json, pathlib, sys\n"
        "edits, path = pathlib.Path('edits.json'), pathlib.Path(sys.argv[1])\n"
        "(old, new), *rest = json.loads(edits.read_text())\n"
        "edits.write_text(json.dumps(rest))\n"
        "path.write_text(path.read_text().replace(old, new))\n"
    )
    return shlex.join([sys.executable, "my editor.py"])


def _plain(text):
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", text)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}

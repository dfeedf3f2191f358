"""Reads and runs the code blocks of a page of the manual: today's, or that of an earlier release.

The blocks of a page run in order in one folder. A comment just above a block can change that:
`save: NAME` writes it to a file, `from: PATH` says that it is an excerpt of a file that other tests
build, `needs: MODULE` runs it only where that is installed, and `not run: REASON` leaves it out.
"""

import importlib.util
import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

BLOCK = re.compile(r"^(?:<!-- ([a-z ]+): (.*?) -->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)

# Each block has a shell of its own, so that one failure hides no later block. The variables and the
# working directory carry over.
CARRY_OVER = """
source {state}
trap '{{ export -p; printf "cd %q\\n" "$PWD"; }} >{state}' EXIT
set -a -e -o pipefail
"""


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    mark: str
    value: str
    language: str
    body: str

    @property
    def name(self):
        return f"{self.page}:{self.line}"

    @property
    def is_program(self):
        return self.mark not in ("save", "from") and self.language != "text"

    @property
    def pytest_marks(self):
        return [pytest.mark.peers] if self.mark == "needs" else []

    @property
    def reason_to_skip(self):
        if self.mark == "not run":
            return f"not run: {self.value}"
        if self.mark == "needs" and not importlib.util.find_spec(self.value):
            return f"{self.value} is not installed"
        return None


@dataclass
class Outcome:
    status: int
    printed: str
    errors: str
    written: dict  # the bytes of each .npy and .json file that the block made or changed


def is_page(name):
    """reference.md holds declarations, which a test compares with the headers."""
    return bool(re.fullmatch(r"README\.md|docs/.*\.md", name)) and name != "docs/reference.md"


def blocks_of(page, text):
    return tuple(
        Block(page, text.count("\n", 0, match.start(3)) + 1, *match.groups(""))
        for match in BLOCK.finditer(text)
    )


def variables_of_a_user(prefix):
    """Those of somebody who has installed Tenon there."""
    folders = [prefix / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    return {
        "PATH": os.pathsep.join(map(str, folders)),
        "PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig",
    }


def data_files(folder):
    paths = [*folder.glob("*.npy"), *folder.glob("*.json")]
    return {(path.name, path.read_bytes()) for path in paths}


def run_page(run, blocks, folder, variables, prelude=""):
    """The outcome of each block that can run here."""
    state, program = folder / ".state", folder / ".block.py"
    state.touch()
    outcomes = {}
    for block in blocks:
        if block.mark == "save":
            (folder / block.value).parent.mkdir(parents=True, exist_ok=True)
            (folder / block.value).write_text(block.body)
        if not block.is_program or block.reason_to_skip:
            continue
        assert block.language in ("sh", "python"), f"nothing builds or runs {block.name}"
        script = block.body
        if block.language == "python":
            program.write_text(block.body)
            script = shlex.join(["python", str(program)])
        script = CARRY_OVER.format(state=state) + prelude + script
        before = data_files(folder)
        result = run("bash", "-c", script, env=variables, cwd=folder, status=None)
        written = dict(data_files(folder) - before)
        outcomes[block] = Outcome(result.returncode, result.stdout, result.stderr, written)
    return outcomes

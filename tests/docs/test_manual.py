"""Builds and runs every code block of the README and the manual.

The blocks of a page run in order in one folder. A comment just above a block can change that:
`save: NAME` writes it to a file, `from: PATH` says that it is an excerpt of a file that other tests
build, `needs: MODULE` runs it only where that is installed, and `not run: REASON` leaves it out.
"""

import importlib.util
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- ([a-z ]+): (.*?) -->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)


def name_of(page):
    return str(page.relative_to(ROOT))


def unindented(text):
    return "\n".join(line.strip() for line in text.splitlines())


def script_of(page, folder):
    """One shell script for the whole page, so that variables and the folder carry over."""
    lines = ["set -e -o pipefail"]
    for number, (mark, value, language, body) in enumerate(BLOCK.findall(page.read_text())):
        block = folder / f".block-{number}"
        block.write_text(body)
        if mark == "from":
            source = (ROOT / value).read_text()
            assert unindented(body) in unindented(source), f"this is not in {value}:\n{body}"
        elif mark == "save":
            lines.append(shlex.join(["install", "-D", "-m", "644", str(block), value]))
        elif mark == "not run" or language == "text":
            continue
        elif mark == "needs" and not importlib.util.find_spec(value):
            print(f"skipped a block that needs {value}")
        elif language == "python":
            lines.append(shlex.join(["python", str(block)]))
        else:
            assert language == "sh", f"nothing builds or runs this block:\n{body}"
            lines.append(body)
    return "\n".join(lines)


def has_blocks_for_peers(page):
    return "<!-- needs:" in page.read_text()


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=name_of(page), marks=[pytest.mark.peers] * has_blocks_for_peers(page))
        for page in PAGES
        if page.name != "reference.md"  # declarations, which a test compares with the headers
    ],
)
def test_the_code_of_a_page_runs(page, prefix, run, tmp_path):
    if "examples" in page.relative_to(ROOT).parts:  # an example's page is read in its folder
        shutil.copytree(page.parent, tmp_path, dirs_exist_ok=True)
    environment = {
        "PATH": os.pathsep.join(
            [f"{prefix}/bin", str(Path(sys.executable).parent), os.environ["PATH"]]
        ),
        "PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig",
    }
    run("bash", "-xc", script_of(page, tmp_path), env=environment, cwd=tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_of_a_page_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_the_demo_agrees_with_libm(prefix, run, tmp_path):
    source = shlex.quote(str(ROOT / "docs" / "examples" / "demo.c"))
    command = f"gcc {source} $(pkg-config --cflags --libs tenon) -lm -o demo && ./demo"
    environment = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
    assert "backend cpu" in run("bash", "-c", command, env=environment, cwd=tmp_path).stdout

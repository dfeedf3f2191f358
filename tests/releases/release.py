"""An earlier release of Tenon, read and built from Git history."""

import fcntl
import functools
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import manual

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# The gate is about interfaces, so one instruction set and little optimization will do.
BUILD = """
git -C "$ROOT" archive "$COMMIT" | tar -x
ln -s "$ROOT/.cache" .cache
autoreconf --install
mkdir -p build/default
cd build/default
../../configure --prefix="$STAGE" --with-cuda=no --with-cpu-isas=baseline \
    --disable-dependency-tracking CC="$(command -v ccache || true) gcc" CFLAGS=-O1
make -s -j"${JOBS:-$(nproc)}" install
"""


def git(*arguments):
    return subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, text=True)


@dataclass(frozen=True, eq=False)
class Release:
    version: str
    commit: str
    differences: dict

    @property
    def tree(self):
        return ROOT / "build" / "releases" / self.commit

    @property
    def prefix(self):
        return self.tree / "build" / "stage"

    @property
    def package(self):
        return self.tree / "build" / "python"

    @functools.cached_property
    def why_absent(self):
        if not (ROOT / ".git").exists():
            return "this tree has no Git history, so it cannot be held to earlier releases"
        if git("cat-file", "-e", self.commit).returncode != 0:
            return f"this clone lacks release {self.version}; try git fetch --unshallow"
        return None

    @functools.cached_property
    def pages(self):
        """The blocks of each page of its manual, and of the page that uses its examples."""
        if self.why_absent:
            return {}
        names = git("ls-tree", "-r", "--name-only", self.commit).stdout.splitlines()
        texts = {
            name: git("show", f"{self.commit}:{name}").stdout
            for name in filter(manual.is_page, names)
        }
        texts["examples.md"] = (HERE / "examples.md").read_text()
        return {name: manual.blocks_of(name, text) for name, text in texts.items()}

    def build(self, run):
        """Builds it, and its package for this Python, unless an earlier run has."""
        self.tree.parent.mkdir(parents=True, exist_ok=True)
        with open(self.tree.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            built = self.tree / "built"
            if not built.exists() or built.read_text() != BUILD:
                shutil.rmtree(self.tree, ignore_errors=True)
                self.tree.mkdir()
                variables = {"ROOT": ROOT, "COMMIT": self.commit, "STAGE": self.prefix}
                script = ["bash", "-e", "-o", "pipefail", "-c", BUILD]
                run(*script, env=variables, cwd=self.tree, timeout=1800)
                built.write_text(BUILD)
            packaged = self.tree / f"built-for-{sys.implementation.cache_tag}{sys.abiflags}"
            if not packaged.exists():
                task = [self.tree / "tools" / "dev", "python", sys.executable]
                run(*task, env={"CFLAGS": "-O0 -Wno-error"}, timeout=1800)
                packaged.touch()

    def variables(self, setting, today):
        """Those of its user in one of three settings. `today` is today's installed tree."""
        if setting == "original":
            variables = {**manual.variables_of_a_user(self.prefix), "PYTHONPATH": self.package}
        elif setting == "rebuilt":
            variables = manual.variables_of_a_user(today)
        else:
            assert setting == "as built"
            # Programs are compiled and linked against the release, and then meet today's library.
            libraries = [str(today / "lib"), os.environ.get("LD_LIBRARY_PATH")]
            variables = {
                **manual.variables_of_a_user(today),
                "PKG_CONFIG_PATH": self.prefix / "lib" / "pkgconfig",
                "LD_LIBRARY_PATH": os.pathsep.join(filter(None, libraries)),
            }
        return {**variables, "RELEASE": self.tree}


def listed_releases():
    listed = tomllib.loads((HERE / "releases.toml").read_text())
    differences = listed.get("differences", {})
    assert set(differences) <= set(listed["commits"])
    return [
        Release(version, commit, differences.get(version, {}))
        for version, commit in listed["commits"].items()
    ]

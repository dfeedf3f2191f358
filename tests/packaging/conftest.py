import shlex
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def moved(prefix, tmp_path_factory):
    """A copy of the installed tree, in a place that the build never heard of."""
    return Path(shutil.copytree(prefix, tmp_path_factory.mktemp("moved") / "tree", symlinks=True))


@pytest.fixture(scope="session")
def pkg_config(run):
    def pkg_config(tree, *flags):
        env = {"PKG_CONFIG_PATH": tree / "lib" / "pkgconfig"}
        return shlex.split(run("pkg-config", *flags, "tenon", env=env).stdout)

    return pkg_config


@pytest.fixture(scope="session")
def build_host(run, pkg_config, tmp_path_factory):
    """Builds host.c with nothing but the flags that a tree's tenon.pc gives."""

    def build_host(tree, language="c"):
        program = tmp_path_factory.mktemp("host") / "host"
        flags = pkg_config(tree, "--cflags", "--libs")
        compiler = {"c": "cc", "c++": "c++"}[language]
        run(compiler, "-x", language, HERE / "host.c", *flags, "-o", program)
        return program

    return build_host


@pytest.fixture(scope="session")
def build_plugin(run, tmp_path_factory):
    """Builds mine.c, and returns the folder that holds it."""

    def build_plugin(*flags):
        folder = tmp_path_factory.mktemp("plugin")
        linking = ["-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-z,defs"]
        run("cc", *flags, *linking, HERE / "mine.c", "-o", folder / "tenon-mine.so")
        return folder

    return build_plugin

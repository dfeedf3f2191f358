"""A C++ host's static releases tensors and ops at exit, after a plugin's statics are gone."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def folder(run, pkg_config, prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exit")
    plugin = ["c++", "-shared", "-fPIC", *pkg_config(prefix, "--cflags"), HERE / "exit_plugin.cc"]
    run(*plugin, "-o", folder / "tenon-own.so")
    run(*plugin, "-DLIBRARY", "-o", folder / "libpool.so")
    run(*plugin, "-DIN_LIBRARY", folder / "libpool.so", "-o", folder / "tenon-leaning.so")
    flags = pkg_config(prefix, "--cflags", "--libs")
    run("c++", HERE / "exit_host.cc", *flags, "-o", folder / "host")
    return folder


@pytest.mark.parametrize("plugin", ["own", "leaning"])
@pytest.mark.parametrize("moment", ["small", "large", "prepared"])
def test_a_plugins_late_statics_are_not_used_after_their_end(run, folder, plugin, moment):
    run(folder / "host", moment, env={"TENON_PLUGIN_PATH": folder / f"tenon-{plugin}.so"})

import json
import os
import shlex
from pathlib import Path

import pytest

FAULTY = Path(__file__).parent / "faulty"


@pytest.fixture(scope="session")
def installed(prefix):
    """The variables of a user who has installed Tenon."""
    return {
        "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig",
    }


@pytest.fixture(scope="session")
def compile_c(run, installed):
    """Compiles with the flags that pkg-config gives for `wants`."""

    def compile_c(*arguments, wants=("--cflags",)):
        flags = shlex.split(run("pkg-config", *wants, "tenon", env=installed).stdout)
        run("cc", "-D_GNU_SOURCE", "-O1", "-pthread", *arguments, *flags, "-lm")

    return compile_c


@pytest.fixture(scope="session")
def check(tenon_command):
    """The report of `tenon check`, which must end with `status`."""

    def check(*arguments, **options):
        result = tenon_command("check", *arguments, "--json", **options)
        return json.loads(result.stdout)

    return check


@pytest.fixture(scope="session")
def faulty(compile_c, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")

    def build(source, fault):
        plugin = folder / f"tenon-{source}-{fault}.so"
        if not plugin.exists():
            flags = ["-shared", "-fPIC", "-ffp-contract=off", f'-DFAULT="{fault}"']
            compile_c(*flags, FAULTY / f"{source}.c", "-o", plugin)
        return plugin

    return build

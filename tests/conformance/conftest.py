import json
import os
import shlex

import pytest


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

"""The names under which the openblas plugin finds a library."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "build"), [("libopenblasp.so.0", "pthread"), ("libopenblaso.so.0", "openmp")]
)
def test_fedoras_threaded_builds_are_found(tenon_command, tmp_path, name, build):
    libraries = list(Path("/usr/lib").glob(f"*/openblas-{build}/libopenblas.so.0"))
    if not libraries:
        pytest.skip(f"Debian's libopenblas0-{build} is not installed")
    (tmp_path / name).symlink_to(libraries[0])
    variables = {"TENON_BACKEND": "openblas", "LD_LIBRARY_PATH": tmp_path, "LD_DEBUG": "libs"}
    assert f"calling init: {tmp_path / name}" in tenon_command("info", env=variables).stderr

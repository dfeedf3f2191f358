"""<tenon/tenon.hpp>, as it is installed. The cases are in cpp_host.cc."""

import re
import shutil
from pathlib import Path

import pytest

HOST = Path(__file__).with_name("cpp_host.cc")
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]


@pytest.fixture(scope="module")
def compile_host(run, prefix, tmp_path_factory):
    def compile_host(compiler, *options, status=0):
        if not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        variables = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
        flags = run("pkg-config", "--cflags", "--libs", "tenon", env=variables).stdout.split()
        program = tmp_path_factory.mktemp("cpp") / "host"
        result = run(compiler, *options, HOST, *flags, "-pthread", "-o", program, status=status)
        return result.stderr if status else program

    return compile_host


@pytest.fixture(scope="module", params=["g++ -std=c++17", "clang++-14 -std=c++20"])
def host(request, compile_host):
    return compile_host(*request.param.split(), *STRICT)


@pytest.mark.parametrize("case", re.findall(r"^ +CASE\((\w+)\)", HOST.read_text(), re.MULTILINE))
def test_in_cpp(run, host, case):
    run(host, case)


@pytest.mark.parametrize("allocator", ["", "system", "guard"])
def test_globals_work_and_release_at_exit(run, host, allocator):
    assert run(host, "globals", env={"TENON_ALLOCATOR": allocator}).stdout == "ran at exit\n"


def test_an_older_standard_is_told_what_it_needs(compile_host):
    assert "-std=c++17" in compile_host("g++", "-std=c++14", "-Wfatal-errors", status=1)

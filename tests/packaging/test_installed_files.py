"""What the installed binaries export and link to, and how they are hardened."""

import re

import pytest


@pytest.fixture(scope="module")
def plugins(prefix):
    found = sorted((prefix / "lib" / "tenon").iterdir())
    assert "tenon-cpu.so" in [path.name for path in found]
    return found


@pytest.fixture(scope="module")
def library(prefix):
    return prefix / "lib" / "libtenon.so"


@pytest.fixture(scope="module")
def binaries(prefix, library, plugins):
    return [prefix / "bin" / "tenon", library, *plugins]


def dynamic_entries(run, path, tag):
    return re.findall(rf"\((?:{tag})\).*\[(.*)\]", run("readelf", "-dW", path).stdout)


def test_every_binary_is_hardened(run, binaries):
    for path in binaries:
        elf = run("readelf", "-hldW", "--dyn-syms", path).stdout
        assert re.search(r"Type:\s+DYN", elf), path
        assert "GNU_RELRO" in elf and "BIND_NOW" in elf, path
        assert re.search(r"GNU_STACK.* RW ", elf), path
        assert "TEXTREL" not in elf and not re.search(r"LOAD.* RWE ", elf), path
        assert "__stack_chk_fail" in elf, path


def test_the_library_and_the_command_call_fortified_functions(run, binaries):
    for path in binaries[:2]:
        assert re.search(r"__\w*printf_chk", run("nm", "-Du", path).stdout), path


def test_no_binary_looks_for_libraries_in_a_fixed_folder(run, binaries):
    search_paths = [dynamic_entries(run, path, "RPATH|RUNPATH") for path in binaries]
    assert search_paths == [["$ORIGIN/../lib"]] + [[]] * (len(binaries) - 1)


def test_a_plugin_exports_only_its_entry_and_does_not_link_the_library(run, plugins):
    for path in plugins:
        assert run("nm", "-D", "--defined-only", path).stdout.split()[2::3] == ["tenon_plugin"]
        assert "tenon_" not in run("nm", "-Du", path).stdout
        assert not [name for name in dynamic_entries(run, path, "NEEDED") if "tenon" in name]


def test_the_library_needs_only_the_c_library(run, library):
    for name in dynamic_entries(run, library, "NEEDED"):
        assert re.match(r"(libc|libm|libdl|libpthread|ld-linux[-\w]*)\.so", name)


def test_the_stripped_library_is_at_most_450_kb(run, library, tmp_path):
    run("strip", library, "-o", tmp_path / "stripped")
    assert (tmp_path / "stripped").stat().st_size <= 450_000


def test_dlpack_comes_with_its_licence_and_off_the_default_path(prefix):
    folder = prefix / "include" / "tenon" / "third-party" / "dlpack"
    assert (folder / "dlpack.h").exists() and "Apache License" in (folder / "LICENSE").read_text()
    assert not (prefix / "include" / "dlpack").exists()

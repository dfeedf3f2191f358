"""libtenon-io, as it is installed."""

import re

import numpy as np

PROGRAM = """
#include <tenon/io.h>
int main(int count, char **words) {
    tenon_file *file;
    return count != 2 || tenon_file_open(words[1], &file) || !tenon_file_has(file, "a");
}
"""


def test_it_exports_what_its_headers_declare_and_the_reference_lists(run, source, prefix):
    symbols = run("nm", "-D", "--defined-only", prefix / "lib" / "libtenon-io.so").stdout
    headers = "".join((prefix / "include/tenon" / name).read_text() for name in ("io.h", "json.h"))
    declared = set(re.findall(r"^TENON_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    assert set(re.findall(r" [A-Z] (\w+)@@", symbols)) == declared
    page = (source / "docs" / "reference.md").read_text()
    assert declared <= set(re.findall(r"^### `(\w+)`", page, re.MULTILINE))


def test_it_is_hardened_and_needs_only_its_neighbour_and_the_c_library(run, prefix):
    elf = run("readelf", "-ldW", prefix / "lib" / "libtenon-io.so").stdout
    assert "GNU_RELRO" in elf and "BIND_NOW" in elf
    assert re.findall(r"\(R\w*PATH\).*\[(.*)\]", elf) == ["$ORIGIN"]
    needed = set(re.findall(r"Shared library: \[(lib\w+)", elf))
    assert needed - {"libdl", "libpthread"} == {"libtenon", "libc"}


def test_pkg_config_and_cmake_build_a_host_against_a_moved_tree(run, moved, tmp_path):
    np.savez_compressed(tmp_path / "x.npz", a=1)
    (tmp_path / "host.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16)
        project(user C)
        find_package(Tenon REQUIRED)
        add_executable(host host.c)
        target_link_libraries(host PRIVATE Tenon::io)
    """)
    script = """
        cc host.c $(pkg-config --cflags --libs tenon-io) -o host; ./host x.npz
        cmake -B build -DCMAKE_PREFIX_PATH="$0"; cmake --build build; build/host x.npz"""
    run("sh", "-ec", script, moved, cwd=tmp_path, env={"PKG_CONFIG_PATH": moved / "lib/pkgconfig"})

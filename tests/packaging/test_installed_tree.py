"""Programs and plugins that are built against an installed Tenon, wherever it has been moved."""

import json
import re
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PLAIN = "11 22 33\n10 40 90\n"
TAKEN_OVER = "111 122 133\n10 40 90\n"


@pytest.fixture(scope="module")
def host(build_host, moved):
    return build_host(moved)


@pytest.fixture(scope="module")
def mine(build_plugin, pkg_config, moved):
    return {"TENON_PLUGIN_PATH": build_plugin(*pkg_config(moved, "--cflags"))}


def loaded_library(run, program):
    return Path(re.search(r"libtenon\S* => (\S+)", run("ldd", program).stdout)[1]).resolve()


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize("place", ["prefix", "moved"])
def test_pkg_config_alone_gives_a_program_that_runs(request, run, build_host, place, language):
    tree = request.getfixturevalue(place)
    program = build_host(tree, language)
    assert run(program).stdout == PLAIN
    assert loaded_library(run, program).parent == (tree / "lib").resolve()


def test_a_program_runs_once_the_files_for_building_are_gone(run, build_host, prefix, tmp_path):
    tree = shutil.copytree(prefix, tmp_path / "tree", symlinks=True)
    program = build_host(tree)
    for folder in ("lib/pkgconfig", "lib/cmake", "include"):
        shutil.rmtree(tree / folder)
    assert run(program).stdout == PLAIN
    assert loaded_library(run, program).parent == tree / "lib"


def test_a_moved_command_uses_the_library_and_plugins_beside_it(run, moved, tmp_path):
    link = tmp_path / "tenon"
    link.symlink_to(moved / "bin" / "tenon")
    plugins = json.loads(run(link, "info", "--json").stdout)["plugins"]
    folders = {Path(plugin["path"]).resolve().parent for plugin in plugins}
    assert folders == {moved / "lib" / "tenon"}


def test_pkg_config_names_the_plugin_folder_and_the_version(run, pkg_config, moved):
    assert (Path(*pkg_config(moved, "--variable=plugindir")) / "tenon-cpu.so").exists()
    assert Path(*pkg_config(moved, "--variable=prefix")).resolve() == moved
    version = run(moved / "bin" / "tenon", "--version").stdout.split()[1]
    assert pkg_config(moved, "--modversion") == [version]


def test_without_the_cpu_plugin_the_error_lists_the_folders(run, build_host, prefix, tmp_path):
    tree = shutil.copytree(prefix, tmp_path / "tree", symlinks=True)
    (tree / "lib" / "tenon" / "tenon-cpu.so").unlink()
    (tmp_path / "extra").mkdir()
    error = run(build_host(tree), env={"TENON_PLUGIN_PATH": tmp_path / "extra"}, status=1).stderr
    named = {Path(path).resolve() for path in re.findall(r"/[^\s,;:)\"]+", error)}
    assert {tmp_path / "extra", tree / "lib" / "tenon"} <= named


def test_a_plugin_that_nobody_chose_changes_nothing(run, host, mine):
    result = run(host, env=mine)
    assert (result.stdout, result.stderr) == (PLAIN, "")


def test_a_plugin_takes_over_add_and_allocation_and_leaves_the_rest(run, host, mine):
    result = run(host, env={**mine, "TENON_BACKEND": "mine", "TENON_ALLOCATOR": "mine"})
    assert result.stdout == TAKEN_OVER
    assert result.stderr == "mine: 12 bytes\n" * 2


def test_under_strict_the_ops_that_a_plugin_lacks_fail(run, host, mine):
    result = run(host, env={**mine, "TENON_BACKEND": "mine", "TENON_STRICT": 1}, status=1)
    assert result.stdout == "111 122 133\n"
    assert "mul" in result.stderr and "TENON_STRICT" in result.stderr


def test_cmake_builds_a_host_and_a_plugin(run, moved, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.19)
        project(user C)
        foreach(unsuitable 99 0.0.1...<0.1.0)
          find_package(Tenon ${{unsuitable}} QUIET)
          if(Tenon_FOUND)
            message(FATAL_ERROR "found as version ${{unsuitable}}")
          endif()
        endforeach()
        find_package(Tenon 0.1 REQUIRED)
        find_package(Tenon 0.1...99 REQUIRED)
        message(STATUS "plugins: ${{Tenon_PLUGIN_DIR}}")
        add_executable(host {HERE / "host.c"})
        target_link_libraries(host PRIVATE Tenon::tenon)
        add_library(tenon-mine MODULE {HERE / "mine.c"})
        set_target_properties(tenon-mine PROPERTIES PREFIX "")
        target_link_libraries(tenon-mine PRIVATE Tenon::headers)
    """)
    build = tmp_path / "build"
    log = run("cmake", "-S", tmp_path, "-B", build, f"-DCMAKE_PREFIX_PATH={moved}").stdout
    assert f"plugins: {moved / 'lib' / 'tenon'}\n" in log
    run("cmake", "--build", build)
    env = {"TENON_PLUGIN_PATH": build, "TENON_BACKEND": "mine"}
    assert run(build / "host", env=env).stdout == TAKEN_OVER
    assert loaded_library(run, build / "host").parent == moved / "lib"
    assert "libtenon" not in run("readelf", "-d", build / "tenon-mine.so").stdout


def test_meson_finds_tenon_through_pkg_config(run, moved, tmp_path):
    shutil.copy(HERE / "host.c", tmp_path)
    (tmp_path / "meson.build").write_text(
        "project('user', 'c')\n"
        "executable('host', 'host.c', dependencies: dependency('tenon', version: '>=0.1'))\n"
    )
    build = tmp_path / "build"
    run("meson", "setup", build, tmp_path, env={"PKG_CONFIG_PATH": moved / "lib" / "pkgconfig"})
    run("ninja", "-C", build)
    assert run(build / "host").stdout == PLAIN


@pytest.mark.parametrize(
    ("compiler", "language", "standard"), [("cc", "c", "c11"), ("c++", "c++", "c++11")]
)
def test_each_header_compiles_alone(run, pkg_config, source, moved, compiler, language, standard):
    headers = sorted((moved / "include" / "tenon").glob("*.h"))
    assert [path.name for path in headers] == sorted(
        path.name for path in (source / "include" / "tenon").glob("*.h")
    )
    flags = [f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    run(compiler, *flags, *pkg_config(moved, "--cflags"), "-x", language, *headers)


def test_uninstall_removes_all_that_was_installed_and_no_more(run, build_tree, prefix, tmp_path):
    def contents():
        return {path for path in tmp_path.rglob("*") if path.is_symlink() or path.is_file()}

    tree = tmp_path / prefix.relative_to("/")
    run("make", "-C", build_tree, "install", f"DESTDIR={tmp_path}")
    assert tree / "lib" / "tenon" / "tenon-cpu.so" in contents()
    assert not list(tmp_path.rglob("*.la"))
    theirs = tree / "lib" / "tenon" / "tenon-theirs.so"
    theirs.touch()
    run("make", "-C", build_tree, "uninstall", f"DESTDIR={tmp_path}")
    assert contents() == {theirs}
    assert {path for path in tree.rglob("[Tt]enon*")} == {theirs.parent, theirs}

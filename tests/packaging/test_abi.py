"""The binary interface only grows, the check of that works, and old plugins still load."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

ABI = Path(__file__).parent.parent / "abi"


@pytest.fixture
def check_abi(run, source, prefix, tmp_path):
    """Checks a copy of the headers after some edits, with a library that exports what they say."""
    include = shutil.copytree(source / "include", tmp_path / "include")

    def check_abi(*edits, add=(), remove=(), status, env=None):
        for name, old, new in edits:
            header = include / "tenon" / name
            assert old in header.read_text()
            header.write_text(header.read_text().replace(old, new, 1))
        library = prefix / "lib" / "libtenon.so"
        if add or remove:
            library = imitate(run, library, add, remove, tmp_path)
        return run(
            *(sys.executable, "-m", "generate.abi"),
            *("--library", library, prefix / "lib" / "libtenon-io.so"),
            *("--include", include, "--baseline", ABI / "baseline.xml"),
            *("--dlpack", prefix / "include" / "tenon" / "third-party"),
            status=status,
            env={"PYTHONPATH": source / "tools" / "develop", **(env or {})},
        ).stderr

    return check_abi


def imitate(run, library, add, remove, folder):
    symbols = run("nm", "-D", "--defined-only", library).stdout.split()
    versions = {"TENON_NEXT": list(add)}
    for name, _, version in (symbol.partition("@@") for symbol in symbols):
        if name.startswith("tenon_") and name not in remove:
            versions.setdefault(version, []).append(name)
    versions = {version: names for version, names in versions.items() if names}
    (folder / "stub.c").write_text(
        "".join(f"void {name}(void) {{}}\n" for names in versions.values() for name in names)
    )
    (folder / "stub.map").write_text(
        "".join(f"{version} {{ {'; '.join(names)}; }};\n" for version, names in versions.items())
    )
    flags = ["-shared", "-nostdlib", "-Wl,--version-script=stub.map"]
    run("cc", *flags, "stub.c", "-o", "stub.so", cwd=folder)
    return folder / "stub.so"


@pytest.mark.parametrize("compiler", ["x86_64-linux-gnu-gcc", "aarch64-linux-gnu-gcc"])
def test_the_interface_matches_its_baseline(check_abi, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    assert check_abi(status=0, env={"ABI_CC": compiler}) == ""


def append(header, table):
    return (header, f"}} {table};", f"    void (*appended)(void);\n}} {table};")


def test_growth_passes(check_abi):
    report = check_abi(
        append("host.h", "tenon_host"),
        append("backend.h", "tenon_backend_def"),
        append("backend.h", "tenon_kernel_args"),
        append("memory.h", "tenon_memory_stats"),
        ("call.h", "    TENON_ATTR_TEXT,\n", "    TENON_ATTR_TEXT,\n    TENON_ATTR_NEW,\n"),
        ("status.h", "TENON_API const", "TENON_API void tenon_new(void);\nTENON_API const"),
        add=["tenon_new"],
        status=0,
    )
    assert report == ""


def test_removing_a_function_fails(check_abi):
    gone = ("memory.h", "TENON_API void tenon_trim(const tenon_allocator *allocator);", "")
    assert "tenon_trim" in check_abi(gone, remove=["tenon_trim"], status=1)


def test_a_declared_function_that_is_not_exported_fails(check_abi):
    assert "tenon_trim is declared but not" in check_abi(remove=["tenon_trim"], status=1)


def test_an_export_that_no_header_declares_fails(check_abi):
    assert "tenon_secret is exported but not" in check_abi(add=["tenon_secret"], status=1)


BREAKS = {
    "a field in the middle of a table": (
        "tenon_host",
        [
            (
                "host.h",
                "    const char *(*last_error)",
                "    void *new;\n    const char *(*last_error)",
            )
        ],
    ),
    "a field in a table's padding": (
        "tenon_device_def",
        [("driver.h", "    void *ctx;", "    int32_t flags;\n    void *ctx;")],
    ),
    "a changed callback behind growth": (
        "rest_pool",
        [append("host.h", "tenon_host"), ("host.h", "(*rest_pool)(void)", "(*rest_pool)(int)")],
    ),
    "swapped fields behind growth": (
        "tenon_op_def",
        [
            append("descriptor.h", "tenon_op_def"),
            ("descriptor.h", "int32_t min_inputs;", "int32_t swapped;"),
            ("descriptor.h", "int32_t max_inputs;", "int32_t min_inputs;"),
            ("descriptor.h", "int32_t swapped;", "int32_t max_inputs;"),
        ],
    ),
    "growth of a struct with no size": ("tenon_node", [append("backend.h", "tenon_node")]),
    "a renumbered constant": (
        "TENON_NO_MEMORY",
        [("status.h", "    TENON_INVALID,", "    TENON_NEW,\n    TENON_INVALID,")],
    ),
    "a changed macro": ("TENON_NAME_SIZE", [("runtime.h", "NAME_SIZE 48", "NAME_SIZE 64")]),
    "a changed parameter": ("tenon_scalar", [("tensor.h", "double value", "float value")]),
}


@pytest.mark.parametrize("case", BREAKS)
def test_a_break_fails_and_is_named(check_abi, case):
    name, edits = BREAKS[case]
    report = check_abi(*edits, status=1)
    assert name in report and "would break" in report


@pytest.mark.parametrize("release", sorted(path.name for path in ABI.glob("[0-9]*")))
def test_a_plugin_of_a_release_still_works(build_plugin, prefix, tenon_command, tmp_path, release):
    dlpack = prefix / "include" / "tenon" / "third-party"
    env = {"TENON_PLUGIN_PATH": build_plugin(f"-I{ABI / release}", f"-I{dlpack}")}
    info = json.loads(tenon_command("info", "--json", env=env).stdout)
    assert ("mine", "1.2.3") in [(plugin["name"], plugin["version"]) for plugin in info["plugins"]]

    values = np.arange(100, dtype=np.float32)
    a, out = tmp_path / "a.npy", tmp_path / "out.npy"
    np.save(a, values)
    chosen = {**env, "TENON_BACKEND": "mine", "TENON_ALLOCATOR": "mine", "TENON_MINE_BIAS": 7}
    assert tenon_command("run", "add", a, a, "-o", out, env=chosen).stderr == "mine: 400 bytes\n"
    assert np.array_equal(np.load(out), 2 * values + 7)

    tenon_command("run", "mine.add", a, a, "--bias", -3, "-o", out, env=env)
    assert np.array_equal(np.load(out), 2 * values - 3)

    result = tenon_command("run", "copy", a, "--device", "minedev", "-o", out, env=env)
    assert result.stderr == "minedev: 400 bytes\n"
    assert np.array_equal(np.load(out), values)

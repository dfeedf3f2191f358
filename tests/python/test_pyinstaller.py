"""Bundles by PyInstaller, which is told nothing of Tenon. One analysis serves both kinds."""

import json
import os
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

PROGRAM = """
import json, pickle, sys, tenon

x = tenon.exp(tenon.asarray([0.0, 0.0], "float32"))
tenon.save("x.npy", x)
shown = repr(pickle.loads(pickle.dumps(tenon.load("x.npy"))))
print(json.dumps({"shown": shown, "bundle": sys._MEIPASS, **tenon.info()}))
"""

SPEC = """
found = Analysis(["program.py"])
start = [PYZ(found.pure), found.scripts]
EXE(*start, found.binaries, found.datas, name="file")
bare = EXE(*start, exclude_binaries=True, name="start")
COLLECT(bare, found.binaries, found.datas, name="folder")
"""

PLUGIN = """
#include <tenon/plugin.h>
int answer(void);
static tenon_status init(const tenon_host *host) { (void)host; return answer() - 42; }
const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def def = {.struct_size = sizeof def, .abi_major = TENON_ABI_MAJOR,
                                         .name = NAME, .version = "1", .init = init};
    return &def;
}
"""

# A plugin's name: its entry point, its folder from site-packages, and that module's file and code.
OTHERS = {
    "plain": ("plain", "plain", "plain/__init__.py", ""),
    "nested": ("space.nested", "space/nested", "space/nested/__init__.py", ""),
    "named": ("named:FOLDER", "named_files", "named.py", "FOLDER = 'named_files'"),
    "outside": ("outside:FOLDER", "../share", "outside/__init__.py", "FOLDER = '../../share'"),
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def declare(site, name, group, entries):
    write(site / f"{name}-1.dist-info" / "METADATA", f"Name: {name}\nVersion: 1\n")
    lines = [f"[{group}]", *(f"{key} = {value}" for key, value in entries.items())]
    write(site / f"{name}-1.dist-info" / "entry_points.txt", "\n".join(lines))


@pytest.fixture(scope="module")
def built(run, source, compile_library, tmp_path_factory):
    """The folder of both bundles, once the other distributions are gone, and PyInstaller's log."""
    pytest.importorskip("PyInstaller", reason="PyInstaller is not installed")
    work = tmp_path_factory.mktemp("bundle")
    site = work / "environment" / "site"
    project = tomllib.loads((source / "pyproject.toml").read_text())["project"]
    declare(site, "tenon_runtime", "pyinstaller40", project["entry-points"]["pyinstaller40"])
    declare(site, "broken", "tenon.plugins", {"broken": "absent"})

    needed = compile_library("libanswer.so", write(work / "a.c", "int answer(void) { return 42; }"))
    shutil.move(needed, site)
    link = [f"-L{site}", f"-Wl,-rpath,{site}", "-lanswer"]
    for name, (value, folder, module, code) in OTHERS.items():
        declare(site, name, "tenon.plugins", {name: value})
        write(site / module, code)
        (site / folder).mkdir(exist_ok=True)
        options = [write(work / "plugin.c", PLUGIN), f'-DNAME="{name}"', *link]
        shutil.move(compile_library(f"tenon-{name}.so", *options), site / folder)

    write(work / "program.py", PROGRAM)
    variables = {
        "PYTHONPATH": os.pathsep.join([os.environ["PYTHONPATH"], str(site)]),
        "PYINSTALLER_CONFIG_DIR": work / "cache",
    }
    spec = write(work / "both.spec", SPEC)
    log = run(sys.executable, "-m", "PyInstaller", spec, env=variables, cwd=work).stderr
    shutil.rmtree(site.parent)
    return (work / "dist").rename(work / "moved"), log


@pytest.fixture(scope="module", params=["folder/start", "file"])
def report(request, run, built):
    folder, _ = built
    return json.loads(run(folder / request.param, env={"PYTHONPATH": ""}, cwd=folder).stdout)


def test_a_bundle_computes_and_reads_and_writes_files(report):
    assert report["shown"] == "Tensor([1.0, 1.0], dtype='float32')"


def test_a_bundle_has_its_own_copy_of_every_plugin(report, prefix):
    found = [Path(plugin["path"]).relative_to(report["bundle"]) for plugin in report["plugins"]]
    assert sorted(map(str, found)) == sorted(
        [
            *(f"tenon/lib/tenon/{path.name}" for path in prefix.glob("lib/tenon/*.so")),
            "plain/tenon-plain.so",
            "space/nested/tenon-nested.so",
            "named_files/tenon-named.so",
            "tenon/lib/tenon/tenon-outside.so",
        ]
    )


def test_a_broken_entry_point_is_a_warning_of_the_build(built):
    assert "left out of the bundle" in built[1] and "No module named 'absent'" in built[1]


def test_numpy_is_not_bundled_for_tenons_sake(built):
    assert not list(built[0].glob("folder/**/numpy*"))

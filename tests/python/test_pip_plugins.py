"""Plugins that a distribution names in the entry-point group tenon.plugins."""

import json
import shutil
import sys

import pytest

INFO = "import json, tenon; print(json.dumps(tenon.info()))"


@pytest.fixture
def install(tmp_path, sample_plugin):
    """Lays out a distribution as pip does, and gives the folder for sys.path."""

    def install(value, code="", folder="."):
        package = tmp_path / "acme"
        (package / folder).mkdir(parents=True, exist_ok=True)
        (package / "__init__.py").write_text(code)
        shutil.copy(sample_plugin, package / folder)
        metadata = tmp_path / "acme-1.0.dist-info"
        metadata.mkdir()
        (metadata / "entry_points.txt").write_text(
            f"[console_scripts]\nx = y:z\n\n[tenon.plugins]\nsample = {value}\n[other]\nx = y\n"
        )
        return tmp_path

    return install


@pytest.mark.parametrize(
    "layout",
    [
        ("acme", "raise SystemExit('a package without an attribute is not run')"),
        ("acme:sample", ""),
        ("acme.native", "", "native"),
        ("acme:FOLDER", "import tenon; FOLDER = __path__[0] + '/lib'", "lib"),
        ("acme:FILE", "import pathlib; FILE = pathlib.Path('lib/tenon-sample.so')", "lib"),
    ],
    ids=lambda layout: layout[0],
)
def test_an_entry_point_is_loaded(python, install, layout):
    info = json.loads(python(INFO, install(*layout)))
    assert "sample" in [plugin["name"] for plugin in info["plugins"]]
    assert info["skipped"] == []


def test_the_environment_can_choose_an_installed_plugin(python, install):
    script = "import tenon; print(tenon.get_backend(), tenon.add(1, 2).item())"
    assert python(script, install("acme"), env={"TENON_BACKEND": "sample"}) == "sample 3\n"


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        (("absent",), "No module named 'absent'"),
        (("acme:X", "1 / 0"), "ZeroDivisionError"),
        (("acme", "", "elsewhere"), "no tenon-*.so"),
        (("acme:X", "X = __file__"), "__init__.py"),
    ],
)
def test_a_broken_entry_point_is_skipped_with_its_cause(python, install, layout, cause):
    (skipped,) = json.loads(python(INFO, install(*layout)))["skipped"]
    assert cause in skipped["reason"] + skipped["path"]


def test_the_working_directory_is_not_searched(run, install):
    info = json.loads(run(sys.executable, "-c", INFO, cwd=install("acme")).stdout)
    assert "sample" not in [plugin["name"] for plugin in info["plugins"]]


def test_the_command_sees_installed_plugins(python, install):
    script = (
        "import runpy, sys; sys.argv[1:] = ['info']; runpy.run_module('tenon', run_name='__main__')"
    )
    assert "tenon-sample.so" in python(script, install("acme"))


def test_another_distributions_damaged_entry_points_stop_nothing(python, install):
    folder = install("acme")
    (folder / "broken-1.0.dist-info").mkdir()
    (folder / "broken-1.0.dist-info" / "entry_points.txt").write_bytes(b"[x]\n\xff no value\n")
    info = json.loads(python(INFO, folder))
    assert "sample" in [plugin["name"] for plugin in info["plugins"]]
    assert ["damaged" in record["reason"] for record in info["skipped"]] == [True]


def test_import_and_a_first_op_load_only_the_standard_library(python, install):
    script = """
        import sys
        before = set(sys.modules)
        import tenon
        tenon.add(1, 2).dtype == float
        packages = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(sorted(packages - sys.stdlib_module_names))
    """
    assert python(script, install("acme")) == "['_tenon_start', 'tenon']\n"


def test_importlib_metadata_is_loaded_only_if_there_is_a_plugin(python, install):
    script = "import sys, tenon; print('importlib.metadata' in sys.modules)"
    assert (python(script), python(script, install("acme"))) == ("False\n", "True\n")

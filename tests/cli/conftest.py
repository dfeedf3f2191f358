from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared_object(run, prefix, tmp_path_factory):
    def shared_object(source, name):
        path = tmp_path_factory.mktemp("built") / name
        includes = [f"-I{prefix}/include", f"-I{prefix}/include/tenon/third-party"]
        run("cc", "-D_GNU_SOURCE", *includes, "-shared", "-fPIC", HERE / source, "-o", path)
        return path

    return shared_object


@pytest.fixture(scope="session")
def probe(shared_object):
    """The variables that load probe.c."""
    return {"TENON_PLUGIN_PATH": shared_object("probe.c", "tenon-probe.so")}


@pytest.fixture(scope="session")
def faults(shared_object):
    """The variables that preload faults.c."""
    return {"LD_PRELOAD": shared_object("faults.c", "faults.so")}


@pytest.fixture(scope="session")
def testdev(run, build_tree):
    """The variables that load the test device."""
    run("make", "-C", build_tree, "tests/plugins/tenon-testdev.la")
    return {"TENON_PLUGIN_PATH": build_tree / "tests" / "plugins" / ".libs" / "tenon-testdev.so"}


@pytest.fixture
def compute(tenon_command):
    """Runs the command, with each array among its arguments as a file, and loads the result."""

    def compute(*arguments, **options):
        words = []
        for position, argument in enumerate(arguments):
            name, value = argument if isinstance(argument, tuple) else (None, argument)
            if isinstance(value, np.ndarray):
                np.save(f"{position}.npy", value)
                value = f"{position}.npy"
            words.append(f"{name}={value}" if name else value)
        assert tenon_command(*words, "-o", "out.npy", **options).stdout == ""
        return np.load("out.npy")

    return compute


@pytest.fixture
def refusal(tenon_command):
    """Runs a command that must fail with one line, and change no file. Returns the line."""

    def listing():
        return {path: path.lstat().st_mtime_ns for path in Path().iterdir()}

    def refusal(*arguments, status=1, **options):
        before = listing()
        error = tenon_command(*arguments, status=status, **options).stderr
        assert error.startswith("tenon: ") and error.count("\n") == 1, error
        assert listing() == before
        return error

    return refusal

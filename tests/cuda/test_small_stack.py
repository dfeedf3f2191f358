"""Every call fits in a thread's stack of 64 KiB, on the host and on the stand-in driver."""

import pytest

DTYPES = ["bool", "int8", "int64", "float16", "bfloat16", "float32", "float64", "complex128"]
SPARE = 4096  # for the host's own frames, and for what varies between C libraries


@pytest.fixture(scope="module")
def check_depth(source, prefix, run, tmp_path_factory):
    program = tmp_path_factory.mktemp("stack") / "host"
    includes = [f"-I{source / 'include'}", f"-I{source / '.cache/dlpack/include'}"]
    link = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-ltenon", "-pthread"]
    run("cc", *includes, source / "tests/core/stack_host.c", *link, "-o", program)

    def check(env, dtypes):
        records = run(program, *dtypes, env=env).stdout
        assert int(records.splitlines()[-1].split()[0]) <= (64 << 10) - SPARE, records

    return check


@pytest.mark.parametrize(
    "env",
    [
        {},
        {"TENON_BACKEND": "cpu", "TENON_THREADS": 1},
        {"TENON_BACKEND": "cpu", "TENON_CPU_ISA": "baseline", "TENON_LOG": "trace"},
    ],
    ids=["default", "cpu alone", "baseline and tracing"],
)
def test_every_call_fits_on_the_host(check_depth, env):
    check_depth(env, DTYPES)


def test_every_call_fits_on_cuda(check_depth, either_standin):
    check_depth({**either_standin, "TENON_DEVICE": "cuda"}, ["int64", "float32"])

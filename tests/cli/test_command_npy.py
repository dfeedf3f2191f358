"""Reading and writing .npy files."""

import contextlib
import gzip
import io
import pickle
import resource
import string
import struct
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

A = np.arange(24, dtype=np.float64).reshape(2, 3, 4)
CODES = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def crafted(header, data=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


def with_shape(shape, data=b""):
    return crafted(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}\n", data)


def misaligned():
    header = "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3, 4)}".ljust(70) + "\n"
    return crafted(header, A.tobytes())


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", CODES)
def test_each_dtype_and_byte_order_is_read_and_saved_as_numpy_would(compute, code, order):
    values = (A * (1 + 2j) if code[0] == "c" else A).astype(code)
    assert_array_equal(compute("run", "copy", values.astype(order + code)), values, strict=True)
    assert Path("out.npy").read_bytes() == saved(values)


def spellings():
    """Each descr that NumPy reads as one of Tenon's dtypes, with that dtype."""
    codes = [*string.ascii_letters, "?", *CODES, "f04", "()f4"]
    names = [name for name in np.sctypeDict if isinstance(name, str)]
    marked = [order + code for order in ["", *"<>=|"] for code in codes]
    for descr in [*names, *marked, "()>f4", (">f4", ())]:
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(TypeError):
            dtype = np.lib.format.descr_to_dtype(descr)
            if dtype.str[1:] in CODES:
                yield descr, dtype


@pytest.mark.parametrize("code", CODES)
def test_every_spelling_of_a_dtype_is_read_as_numpy_reads_it(compute, code):
    names = []
    for descr, dtype in spellings():
        if dtype.str[1:] == code:
            names.append(f"spelling{len(names)}.npy")
            header = repr({"descr": descr, "fortran_order": False, "shape": (3,)}) + "\n"
            Path(names[-1]).write_bytes(crafted(header, np.arange(3).astype(dtype).tobytes()))
    assert len(names) > 10
    expected = np.concatenate([np.load(name) for name in names], dtype=code)
    assert_array_equal(compute("run", "concat", *names), expected, strict=True)


@pytest.mark.parametrize(
    "descr", ["", "<", "d8", "<float64", "f4 ", "f4,i4", "int8 byte", "g", "c"]
)
def test_a_descr_that_is_none_of_tenons_dtypes_is_refused(refusal, descr):
    header = repr({"descr": descr, "fortran_order": False, "shape": ()})
    Path("a.npy").write_bytes(crafted(header, bytes(32)))
    assert " holds " in refusal("run", "copy", "a.npy")


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (1,) * 64])
def test_shapes_at_the_limits_survive(compute, shape):
    assert_array_equal(compute("run", "neg", np.ones(shape)), -np.ones(shape), strict=True)


FORMS = {
    "format 2.0": saved(A, (2, 0)),
    "format 3.0": saved(A, (3, 0)),
    "Fortran order": saved(np.asfortranarray(A)),
    "big-endian Fortran order": saved(np.asfortranarray(A).astype(">f8")),
    "misaligned data": misaligned(),
    "another array after it": saved(A) + saved(-A),
    "Python 2": crafted(
        "{u'descr': u'<f8', u'fortran_order': False, u'shape': (2L, 3L, 4L)}\n", A.tobytes()
    ),
    "another writer": crafted(
        '{"shape":( 2,3,4, ),\t"fortran_order" :False,"descr":"=f8"}', A.tobytes()
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_values_from_a_file_and_from_a_pipe(prefix, compute, form):
    Path("a.npy").write_bytes(FORMS[form])
    assert_array_equal(compute("run", "copy", "a.npy"), A, strict=True)
    command = [prefix / "bin" / "tenon", "run", "copy", "/dev/stdin", "-o", "-"]
    assert subprocess.check_output(command, input=FORMS[form]) == saved(A)


@pytest.mark.parametrize("feed", ['cat both | "$@"', '"$@" <both'])
def test_arrays_follow_each_other_on_standard_input(run, prefix, feed):
    big = np.arange(50_000.0)
    Path("both").write_bytes(saved(big) + saved(np.array(2.0)))
    run("bash", "-c", feed, "-", prefix / "bin" / "tenon", "run", "sub", "-", "-", "-o", "out.npy")
    assert_array_equal(np.load("out.npy"), big - 2)


@pytest.mark.parametrize(
    ("content", "mapped"),
    [(saved(A), True), (FORMS["Fortran order"], True), (misaligned(), False)],
    ids=["C order", "Fortran order", "misaligned"],
)
def test_a_file_is_mapped_where_its_layout_allows(tenon_command, probe, content, mapped):
    Path("a.npy").write_bytes(content)
    mapping = tenon_command("run", "probe.mapping", "a.npy", env=probe).stderr
    assert mapping and mapping.endswith("/a.npy\n") == mapped


def test_a_column_major_result_is_written_as_it_is(compute):
    matrix = np.asfortranarray(A)
    compute("run", "neg", matrix)
    assert Path("out.npy").read_bytes() == saved(-matrix)
    compute("run", "permute", A, "--axes", "2,1,0")
    assert Path("out.npy").read_bytes() == saved(A.T)


def test_a_result_in_neither_order_is_written_row_major(compute):
    compute("run", "permute", A, "--axes", "1,0,2")
    assert Path("out.npy").read_bytes() == saved(A.transpose(1, 0, 2).copy())


FAULTS = {
    "empty": (b"", "empty"),
    "text": (b"1,2,3\n", "not a .npy file"),
    "gzip": (gzip.compress(saved(A)), "gzip"),
    "pickle": (pickle.dumps(A), "pickle"),
    "objects": (saved(np.array([{}, 1], object)), "pickled"),
    "structured": (saved(np.zeros(2, "i4,f4")), "structured"),
    "strings": (saved(np.array(["a"])), "strings"),
    "dates": (saved(np.zeros(1, "M8[ns]")), "dates"),
    "void": (saved(np.zeros(1, "V2")), "bfloat16"),
    "long double": (saved(np.zeros(1, np.longdouble)), "'<f16'"),
    "CRLF": (saved(A).replace(b"\n", b"\r\n"), "line endings"),
    "recoded": (saved(A).decode("latin-1").encode(), "UTF-8"),
    "cut in the magic": (saved(A)[:4], "truncated"),
    "cut in the header": (saved(A)[:60], "truncated"),
    "cut in the data": (saved(A)[:-1], "needs 192 bytes of data, and it has 191"),
    "claims 8 TB": (with_shape("(1000000000000,)", b"12345678"), "8000000000000 bytes"),
    "4 GB header": (b"\x93NUMPY\2\0\xff\xff\xff\xff", "header of 4294967295 bytes"),
    "no header": (b"\x93NUMPY\1\0\0\0{}", "its length is 0"),
    "future format": (b"\x93NUMPY\4\0" + saved(A)[8:], "format is 4.0"),
    "product wraps": (with_shape("(4294967296, 4294967296)"), "overflows"),
    "strides wrap": (with_shape("(0, 4294967296, 4294967296)"), "overflows"),
    "size wraps": (with_shape("(18446744073709551617,)", b"12345678"), "overflows"),
    "negative size": (with_shape("(-1,)"), "negative"),
    "65 dimensions": (with_shape((1,) * 65, b"12345678"), "over 64"),
    "thousands": (with_shape("(1,002, 3)", bytes(48)), "leading zero at byte 63"),
    "a round thousand": (with_shape("(1,000,)"), "leading zero"),
    "fraction": (with_shape("(1.5,)"), "expected ',' or ')' at byte 62"),
    "missing key": (crafted("{'descr': '<f8', 'shape': ()}"), "lacks 'fortran_order'"),
    "repeated key": (with_shape("(), 'shape': ()"), "'shape' is repeated"),
    "unknown key": (with_shape("(), 'offset': 8"), "'offset' is unknown"),
    "open quote": (crafted("{'descr"), "quoted string"),
    "text after": (with_shape("()} 1 {"), "only spaces"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_file_is_refused_with_its_cause_in_little_memory(refusal, fault):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))

    content, cause = FAULTS[fault]
    Path("bad.npy").write_bytes(content)
    error = refusal("run", "neg", "bad.npy", "-o", "out.npy", preexec_fn=limit_memory)
    assert error.startswith("tenon: bad.npy: ") and cause in error


def test_a_pipe_that_ends_early_is_refused(run, prefix):
    Path("a.npy").write_bytes(saved(A)[:-8])
    script = 'cat a.npy | "$0" run neg -'
    error = run("bash", "-c", script, prefix / "bin" / "tenon", status=1).stderr
    assert error.startswith("tenon: standard input: truncated")


def test_a_file_that_shrinks_during_the_op_gets_a_message(tenon_command, probe):
    np.save("a.npy", A)
    words = ["run", "probe.shrink", "a.npy", "--label", "a.npy", "-o", "out.npy"]
    assert "a.npy: it shrank" in tenon_command(*words, env=probe, status=1).stderr
    assert list(Path().iterdir()) == [Path("a.npy")]

"""Tensor files made and read by their formats' documents, with no help from Tenon."""

import io
import json
import struct
import zipfile

import ml_dtypes
import numpy as np

CODES = {
    "BOOL": np.bool_,
    **{f"I{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"U{bits}": np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64)},
    **{f"F{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)},
    "C64": np.complex64,
    "BF16": ml_dtypes.bfloat16,
}


def framed(header, data=b"", misalignment=0):
    """A safetensors file around a header, which is an object or its text."""
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    text += b" " * ((misalignment - len(text)) % 8)
    return struct.pack("<Q", len(text)) + text + data


def entry(code="F32", shape=(2,), offsets=(0, 8)):
    return {"dtype": code, "shape": shape, "data_offsets": offsets}


def safetensors(arrays, misalignment=0, **more):
    header, data = dict(more), b""
    for name, array in arrays.items():
        code = next(code for code, dtype in CODES.items() if array.dtype == dtype)
        header[name] = entry(code, array.shape, (len(data), len(data) + array.nbytes))
        data += array.tobytes()
    return framed(header, data, misalignment)


def parse_safetensors(content):
    """Each member's array, which has to be aligned in the file."""
    start = 8 + struct.unpack_from("<Q", content)[0]
    arrays = {}
    for name, item in json.loads(content[8:start]).items():
        begin, end = (start + offset for offset in item["data_offsets"])
        arrays[name] = np.frombuffer(content[begin:end], CODES[item["dtype"]]).reshape(
            item["shape"]
        )
        assert begin % arrays[name].itemsize == 0
    assert start + sum(array.nbytes for array in arrays.values()) == len(content)
    return arrays


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def archive(members, method=zipfile.ZIP_STORED, comment=b""):
    """A zip archive of (name, bytes) pairs."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as writer:
        writer.comment = comment
        for name, content in members:
            writer.writestr(name, content)
    return file.getvalue()


def patched(content, record, offset, code, value):
    """Changes one field in the last zip record of a kind."""
    changed = bytearray(content)
    struct.pack_into(f"<{code}", changed, content.rindex(record) + offset, value)
    return bytes(changed)

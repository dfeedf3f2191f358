"""Tensor.dtype is a str that also equals other libraries' dtypes."""

import copy
import json
import pickle

import numpy as np
import pytest
import tenon
from dtypes import ALL


def assert_equal_only_to_its_own(dtypes):
    for name in dtypes:
        own = tenon.empty(0, name).dtype
        for other, dtype in dtypes.items():
            same = name == other
            answers = (own == dtype, dtype == own, own != dtype, dtype != own)
            assert answers == (same, same, not same, not same), (name, dtype)


def test_it_equals_numpys_dtypes_and_scalar_types_from_either_side():
    assert_equal_only_to_its_own({dtype.name: dtype for dtype in ALL})
    assert_equal_only_to_its_own({dtype.name: dtype.type for dtype in ALL})
    assert_equal_only_to_its_own({"int64": np.longlong, "int32": np.intc, "float64": np.double})


def test_it_equals_the_python_types_that_stand_for_it():
    types = {"bool": bool, "int64": int, "float64": float, "complex128": complex}
    assert_equal_only_to_its_own(types)


def test_it_equals_pytorchs_dtypes_from_either_side(torch):
    names = [dtype.name for dtype in ALL] + ["float8_e4m3fn"]
    dtypes = {name: getattr(torch, name) for name in names}
    assert_equal_only_to_its_own(dtypes | {"float4_e2m1fnx2": torch.float4_e2m1fn_x2})


def test_it_equals_jaxs_scalar_types_from_either_side(jax):
    assert_equal_only_to_its_own({dtype.name: getattr(jax.numpy, dtype.name) for dtype in ALL})


@pytest.mark.parametrize(
    "other", [None, 8, "f8", np.dtype(">f8"), np.floating, dict, type("float64", (), {}), []]
)
def test_it_differs_from_what_is_not_that_dtype(other):
    dtype = tenon.empty(0, "float64").dtype
    assert (dtype == other, dtype != other) == (False, True)


def test_it_stays_a_str():
    dtype = tenon.empty(0).dtype
    assert isinstance(dtype, str)
    assert (repr(dtype), f"{dtype}", {"float32": 1}[dtype]) == ("'float32'", "float32", 1)
    assert json.dumps({dtype: dtype}) == '{"float32": "float32"}'
    assert np.zeros(1, dtype).dtype == np.float32


def test_copies_and_pickles_of_it_compare_as_it_does():
    dtype = tenon.empty(0).dtype
    for same in [copy.deepcopy(dtype), *(pickle.loads(pickle.dumps(dtype, n)) for n in range(6))]:
        assert same == np.float32

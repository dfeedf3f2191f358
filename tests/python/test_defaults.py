"""Where NumPy and PyTorch agree on what a call means, Tenon gives that or raises."""

import numpy as np
import pytest
import tenon

MATRIX = np.array([[1, 8, 3], [6, 2, 4]])


@pytest.mark.parametrize("matrix", [MATRIX, tenon.asarray(MATRIX)], ids=["NumPy's", "Tenon's"])
@pytest.mark.parametrize("indices", [[1], 1, tenon.asarray([1])], ids=str)
def test_take_needs_an_axis_above_rank_1(matrix, indices):
    for options in [{}, {"axis": None}, {"out": tenon.empty((1, 3), "int64")}]:
        with pytest.raises(ValueError, match="rank 2 needs `axis`"):
            tenon.take(matrix, indices, **options)
    expected = np.take(MATRIX, np.asarray(indices), 0).tolist()
    assert tenon.take(matrix, indices, 0).tolist() == expected


def test_take_from_a_vector_needs_no_axis():
    for options in [{}, {"axis": None}, {"axis": -1}]:
        assert tenon.take(MATRIX[0], [2, 1], **options).tolist() == [3, 8]


def test_a_bool_does_not_pass_for_an_axis():
    with pytest.raises(TypeError, match="axis: expected an integer, not bool"):
        tenon.sum(MATRIX, True)


@pytest.mark.parametrize(
    "name", ["sum", "prod", "mean", "max", "amin", "argmax", "argmin", "transpose", "concatenate"]
)
def test_the_default_axes_are_numpys(name):
    cube = np.stack([MATRIX, 5 - MATRIX])
    assert getattr(tenon, name)(cube).tolist() == getattr(np, name)(cube).tolist()


def test_an_empty_list_of_axes_reduces_nothing():
    assert tenon.sum(MATRIX, axis=()).tolist() == np.sum(MATRIX, axis=()).tolist()

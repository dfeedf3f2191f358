"""Tensors to and from the real NumPy, tvm-ffi, PyTorch and JAX."""

import gc
import io
import types

import ml_dtypes
import numpy as np
import pytest
import tenon
import tvm_ffi
from dtypes import NUMPY_NAMES

FP8 = ["float8_e4m3fn", "float8_e5m2"]
LAYOUTS = {
    "compact": lambda x: x,
    "rank 0": lambda x: x[0, 0, ...],
    "empty": lambda x: x[:0],
    "transposed": lambda x: x.T,
    "sliced": lambda x: x[1:, ::2],
}


def numpy_values(dtype):
    return (np.arange(24).reshape(4, 6) % 7).astype(getattr(ml_dtypes, dtype, dtype))


def bits_of(tensor):
    """A Tenon tensor's elements as bytes, read without any peer's DLPack."""
    size = np.dtype(getattr(ml_dtypes, tensor.dtype, tensor.dtype)).itemsize
    return memoryview(tensor if size == 16 else tensor.view(f"uint{8 * size}")).tobytes()


def tenon_values(dtype):
    values = numpy_values(dtype)
    tensor = tenon.empty(values.shape, dtype)
    memory = tensor if values.itemsize == 16 else tensor.view(f"uint{8 * values.itemsize}")
    io.BytesIO(values.tobytes()).readinto(memory)
    return tensor


def describe(**functions):
    """A peer: `make` builds its tensor in a layout, `take` imports, `address` and `bits` read."""
    return types.SimpleNamespace(**{"refusals": (), "shares": lambda _: True, **functions})


def numpy_peer(_):
    return describe(
        dtypes=NUMPY_NAMES,
        make=lambda dtype, layout: layout(numpy_values(dtype)),
        take=np.from_dlpack,
        address=lambda x: x.ctypes.data,
        bits=lambda x: x.tobytes(),
    )


def tvm_ffi_peer(_):
    # It can neither make nor read a tensor, so NumPy's or Tenon's pass through it.
    def make(dtype, layout):
        return tvm_ffi.from_dlpack(
            layout((numpy_values if dtype in NUMPY_NAMES else tenon_values)(dtype))
        )

    def bits(x):
        if str(x.dtype) in NUMPY_NAMES:
            return np.from_dlpack(x).tobytes()
        return bits_of(tenon.from_dlpack(x.__dlpack__()))

    return describe(
        dtypes=[*(name for name in NUMPY_NAMES if "complex" not in name), "bfloat16", *FP8],
        make=make,
        take=tvm_ffi.from_dlpack,
        address=lambda x: x.data_ptr(),
        bits=bits,
    )


def torch_peer(request):
    torch = request.getfixturevalue("torch")

    def make(dtype, layout):
        memory = torch.frombuffer(
            bytearray(numpy_values(dtype).tobytes()), dtype=getattr(torch, dtype)
        )
        return layout(memory.clone().reshape(4, 6))

    return describe(
        dtypes=[*NUMPY_NAMES, "bfloat16", *FP8],
        make=make,
        take=torch.from_dlpack,
        address=lambda x: x.data_ptr(),
        bits=lambda x: bytes(
            x.flatten().contiguous().view(torch.uint8).tolist() if x.numel() else []
        ),
    )


def jax_peer(request):
    jax = request.getfixturevalue("jax")
    return describe(
        dtypes=[*NUMPY_NAMES, "bfloat16", *FP8],
        make=lambda dtype, layout: jax.device_put(layout(numpy_values(dtype))),
        take=jax.dlpack.from_dlpack,
        address=lambda x: x.unsafe_buffer_pointer(),
        bits=lambda x: np.asarray(x).tobytes(),
        refusals=("sliced",),
        shares=lambda layout: layout != "transposed",
    )


HEAVY = [pytest.param(peer, marks=pytest.mark.peers) for peer in (torch_peer, jax_peer)]


@pytest.fixture(params=[numpy_peer, tvm_ffi_peer, *HEAVY])
def peer(request):
    return request.param(request)


def overwrite_freed_memory():
    junk = [tenon.fill(255, size, dtype="uint8") for size in (24, 48, 96, 192, 384)]
    return junk, [np.full(size, 255, "u1") for size in (24, 48, 96, 192, 384)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_dtype_comes_in_without_a_copy_and_outlives_its_source(peer, layout):
    for dtype in peer.dtypes:
        expected = LAYOUTS[layout](numpy_values(dtype))
        source = peer.make(dtype, LAYOUTS[layout])
        tensor = tenon.from_dlpack(source)
        assert (tensor.dtype, tensor.shape) == (dtype, expected.shape)
        assert expected.size == 0 or tensor.data_ptr() == peer.address(source)
        del source
        _ = overwrite_freed_memory()
        assert bits_of(tensor) == expected.tobytes(), dtype


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_dtype_goes_out_without_a_copy_and_outlives_its_source(peer, layout):
    for dtype in peer.dtypes:
        expected = LAYOUTS[layout](numpy_values(dtype))
        source = LAYOUTS[layout](tenon_values(dtype))
        if layout in peer.refusals:
            with pytest.raises(Exception, match="compact") as refusal:
                peer.take(source)
            assert "jax" in refusal.type.__module__
            continue
        taken = peer.take(source)
        assert (str(taken.dtype).removeprefix("torch."), tuple(taken.shape)) == (
            dtype,
            expected.shape,
        )
        if expected.size > 0 and peer.shares(layout):
            assert peer.address(taken) == source.data_ptr()
        del source
        _ = overwrite_freed_memory()
        assert peer.bits(taken) == expected.tobytes(), dtype


def test_an_op_takes_the_tensors_of_each_peer(peer):
    x = peer.make("float32", LAYOUTS["transposed"])
    assert tenon.from_dlpack(tenon.add(x, x)).tolist() == (2 * numpy_values("float32").T).tolist()


def test_a_tvm_ffi_function_allocates_from_tenon_and_returns_its_type(compile_library, source):
    folders = tvm_ffi.libinfo.find_include_path(), tvm_ffi.libinfo.find_libtvm_ffi()
    path = compile_library(
        "twice.so", f"-isystem{folders[0]}", source / "tests/python/tvm_ffi_function.c", folders[1]
    )
    twice = tvm_ffi.load_module(str(path)).twice
    x = tenon.asarray([1, 2, 3], "float32")
    before = tenon.memory_stats("system")["live_bytes"]
    with tenon.use(allocator="system"):
        result = twice(x)
    assert (type(result), result.tolist()) == (tenon.Tensor, [2, 4, 6])
    assert tenon.memory_stats("system")["live_bytes"] == before + 12
    del result
    gc.collect()
    assert tenon.memory_stats("system")["live_bytes"] == before


def test_pytorch_allocates_the_result_of_its_tensors(torch, probe):
    a = torch.arange(6.0).reshape(2, 3).T
    before = tenon.memory_stats()["allocations"]
    with torch.profiler.profile() as profile:
        result = tenon.add(a, 1)
    assert "aten::empty" in [event.name for event in profile.events()]
    assert tenon.memory_stats()["allocations"] == before
    assert (type(result), result.stride()) == (torch.Tensor, (1, 3))
    assert torch.equal(result, a + 1)
    with pytest.raises(ValueError, match="broadcast"):
        tenon.add(a, a.T)
    assert probe.own_slots()[0] is None


def test_pytorch_tensors_work_in_every_kind_of_call(torch):
    a, out = torch.arange(4.0), torch.empty(4)
    assert tenon.eval("a*a", a=a, out=out) is out
    assert torch.equal(out, a * a)
    assert torch.equal(tenon.cast(a, torch.bfloat16), a.bfloat16())
    assert torch.equal(tenon.sum(a), a.sum())
    assert torch.equal(tenon.concat([a, a[:0]]), a)
    assert tenon.reshape(a, (2, 2)).data_ptr() == a.data_ptr()
    assert tenon.slice(a, 0, step=-1).tolist() == [3, 2, 1, 0]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda z: z.conj(), "resolve_conj"),
        (lambda z: z.conj().imag, "resolve_neg"),
        (lambda z: z.real.requires_grad_(), "requires grad"),
    ],
)
def test_a_pytorch_tensor_that_is_more_than_its_memory_is_refused(torch, make, cause):
    x = make(torch.tensor([1 + 2j]))
    plain = torch.zeros(1, dtype=x.dtype)
    for call in (tenon.from_dlpack, tenon.neg, lambda out: tenon.neg(plain, out=out)):
        with pytest.raises(BufferError, match=cause):
            call(x)


def test_a_pytorch_parameter_is_refused_until_it_is_detached(torch):
    weight = torch.nn.Parameter(torch.ones(2))
    with pytest.raises(BufferError, match="detach"):
        tenon.neg(weight)
    assert tenon.neg(weight.detach()).tolist() == [-1, -1]


def test_a_pytorch_tensor_without_plain_memory_raises(torch):
    for x in (
        torch.ones(2, device="meta"),
        torch.ones(2).to_sparse(),
        torch._efficientzerotensor(2),
    ):
        with pytest.raises((BufferError, RuntimeError)):
            tenon.neg(x)


def test_a_jax_array_stays_immutable(jax):
    x = jax.numpy.ones(2)
    with pytest.raises(ValueError, match="read-only"):
        tenon.neg(x, out=x)
    assert jax.dlpack.from_dlpack(tenon.from_dlpack(x)).tolist() == [1, 1]

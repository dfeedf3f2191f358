"""What the extension asks of PyTorch. It imports this at the first PyTorch tensor that it meets."""

import contextlib
import ctypes
import importlib
import sys
import weakref
from typing import Any

torch: Any = importlib.import_module("torch")

# Read on every call, so these are PyTorch's own objects, with no Python frame in between.
is_jit_tracing = torch._C._is_tracing
count_dispatch_modes = torch._C._len_torch_dispatch_stack
count_function_modes = torch._C._len_torch_function_stack
is_grad_enabled = torch.is_grad_enabled
forward_ad_state = vars(torch.autograd.forward_ad)
increment_versions = (
    torch._C._increment_version
    if torch.__version__ >= (2, 5)
    else lambda tensors: torch._C._increment_version(*tensors)
)


def _find_word(address: int, size: int, value: int) -> int:
    return next(
        offset
        for offset in range(0, size, 8)
        if ctypes.c_uint64.from_address(address + offset).value == value
    )


def locate_keys(tensor: Any) -> tuple[int, int, int, int]:
    """Where a tensor object points to its TensorImpl, where that has its dispatch keys, the keys of
    a pending sign, and the key of a tensor that has a version counter; or zeros.

    Tensor.is_neg() gives up the GIL, which for three operands takes longer than a small op. No
    layout is assumed: each place is found by the value that PyTorch itself reports for it.
    """
    try:
        key, key_set = torch._C.DispatchKey, torch._C.DispatchKeySet
        return (
            _find_word(id(tensor), torch._C.TensorBase.__basicsize__, tensor._cdata),
            _find_word(tensor._cdata, 256, torch._C._dispatch_keys(tensor).raw_repr()),
            (key_set(key.Negative) | key_set(key.Conjugate)).raw_repr(),
            key_set(key.ADInplaceOrView).raw_repr(),
        )
    except (AttributeError, StopIteration):
        return 0, 0, 0, 0


def refuse_tracers() -> None:
    """Other modes, such as a default device or a counter of operations, lose nothing to Tenon."""
    keys = torch._C._TorchDispatchModeKey
    if (
        is_jit_tracing()
        or any(torch._C._get_dispatch_mode(key) is not None for key in keys.__members__.values())
        or torch._ops._len_torch_dispatch_stack_pre_dispatch()
    ):
        raise BufferError(
            "PyTorch is tracing, and would record Tenon's result as a constant; "
            "call Tenon inside a torch.library.custom_op"
        )


def refuse_dual(tensor: Any) -> None:
    if torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None:
        raise BufferError(
            "the tensor has a forward-mode tangent, which Tenon does not track; "
            "pass tensor.detach()"
        )


class _Window(ctypes.c_char * sys.maxsize):  # type: ignore[misc]
    """A buffer at a storage's address, and the storage that has taken over that memory."""

    owner: object


_windows: weakref.WeakValueDictionary[tuple[int, int], _Window] = weakref.WeakValueDictionary()


def _share_ownership(storage: Any) -> _Window:
    """Leaves the memory where it is, but owned by an object that the storage only refers to.

    A storage frees its own memory when it grows or moves to shared memory, whoever else holds the
    storage. One that was made from a buffer cannot grow, and only drops its reference.
    """
    key = storage._cdata, storage.data_ptr()
    window = _windows.get(key)
    if window is None:
        window = _Window.from_address(storage.data_ptr())
        other = torch.frombuffer(window, dtype=torch.uint8, count=storage.nbytes())
        window.owner = other.untyped_storage()
        storage._swap_data_ptr_(window.owner)
        _windows[key] = window
    return window


def keep_memory(tensor: Any) -> object:
    """What keeps the tensor's present memory alive, whatever becomes of the tensor."""
    storage = tensor.untyped_storage()
    # A resize that was refused has changed the tensor's shape all the same.
    last = sum((size - 1) * step for size, step in zip(tensor.shape, tensor.stride(), strict=True))
    if (tensor.storage_offset() + last + 1) * tensor.element_size() > storage.nbytes():
        raise BufferError(f"the tensor reaches past the {storage.nbytes()} bytes of its storage")
    if not tensor.is_cpu:
        return storage
    # PyTorch knows pinned and shared memory by its owner, which must therefore stay.
    if hasattr(storage, "_swap_data_ptr_") and not (storage.is_shared() or tensor.is_pinned()):
        return _share_ownership(storage)
    with contextlib.suppress(RuntimeError):  # PyTorch may be without NumPy.
        torch.empty(0, dtype=torch.uint8, device="cpu").set_(storage).numpy()  # Ends resizing.
    return storage


def owns_memory(tensor: Any) -> bool:
    storage = tensor.untyped_storage()
    return storage.resizable() or (storage._cdata, storage.data_ptr()) in _windows


_streams: dict[tuple[int, int], object] = {}


def record_use(tensor: Any, index: int, handle: int) -> bool:
    """Whether PyTorch will now keep a CUDA tensor's memory for the work on its current stream."""
    if not tensor.untyped_storage().resizable():
        return False  # It is not from PyTorch's allocator.
    if (index, handle) not in _streams:
        _streams[index, handle] = torch.cuda.current_stream(index)
    tensor.record_stream(_streams[index, handle])
    return True

"""Where PyTorch keeps a few fields that it offers too slowly, or not at all.

Asking a tensor for its sign and its storage's size takes longer than a small op. No layout is
assumed: each field is found by the value that PyTorch itself reports for it. Where one is not
found, Tenon asks PyTorch's methods.
"""

import ctypes
import functools
import importlib
from typing import Any

torch: Any = importlib.import_module("torch")

_TENSOR_BYTES, _STORAGE_BYTES = 192, 80  # No more than a TensorImpl and a StorageImpl have.


def _find_word(address: int, size: int, value: int) -> int:
    return list((ctypes.c_uint64 * (size // 8)).from_address(address)).index(value) * 8


def _sample_storages() -> tuple[Any, Any]:
    """The second cannot be resized, and its data is not the pointer that its deleter gets."""
    whole = torch.UntypedStorage(4321, device="cpu")
    return whole, whole[24:]


def locate_fields(tensor: Any) -> tuple[int, ...] | None:
    """The members of pytorch_layout in pytorch.c, in their order."""
    try:
        key, key_set = torch._C.DispatchKey, torch._C.DispatchKeySet
        _, part = _sample_storages()
        return (
            _find_word(id(tensor), torch._C.TensorBase.__basicsize__, tensor._cdata),
            _find_word(tensor._cdata, _TENSOR_BYTES, torch._C._dispatch_keys(tensor).raw_repr()),
            _find_word(tensor._cdata, _TENSOR_BYTES, tensor.untyped_storage()._cdata),
            _find_word(part._cdata, _STORAGE_BYTES, part.data_ptr()),
            _find_word(part._cdata, _STORAGE_BYTES, part.nbytes()),
            (key_set(key.Negative) | key_set(key.Conjugate)).raw_repr(),
            key_set(key.ADInplaceOrView).raw_repr(),
        )
    except (AttributeError, RuntimeError, TypeError, ValueError):
        return None


@functools.cache
def _locate_resizable() -> int | None:
    """It is among the flags that follow the size. A trial on a sample proves which."""
    whole, part = _sample_storages()
    try:
        start = _find_word(whole._cdata, _STORAGE_BYTES - 16, whole.nbytes()) + 8
    except ValueError:
        return None
    flags, others = (
        (ctypes.c_uint8 * _STORAGE_BYTES).from_address(storage._cdata) for storage in (whole, part)
    )
    for offset in range(start, start + 8):
        if (flags[offset], others[offset]) == (1, 0):
            flags[offset] = 0
            is_found = not whole.resizable()
            flags[offset] = 1
            if is_found:
                return offset
    return None


def set_resizable(storage: Any, is_resizable: bool) -> None:
    """PyTorch's own way to clear this flag is Tensor.numpy(), which is for the host alone."""
    offset = _locate_resizable()
    if offset is not None:
        ctypes.c_bool.from_address(storage._cdata + offset).value = is_resizable

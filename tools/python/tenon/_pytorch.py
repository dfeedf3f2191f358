"""What the extension asks of PyTorch. It imports this at the first PyTorch tensor that it meets."""

import contextlib
import ctypes
import importlib
import sys
import threading
import weakref
from typing import Any, NoReturn

from ._pytorch_layout import set_resizable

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


def refuse_transforms() -> None:
    if torch._C._functorch.is_functorch_wrapped_tensor(torch.empty(0, device="cpu")):
        raise BufferError(
            "under this transform of torch.func, PyTorch allocates no plain memory for a result; "
            "call Tenon outside it, or pass out="
        )


def refuse_missing_memory(tensor: Any) -> None:
    """A storage may be freed or shrunk under its tensors, and a refused resize_ still reshapes."""
    if tensor.numel() == 0:
        return
    storage = tensor.untyped_storage()
    if torch._is_functional_tensor(tensor) or tensor._is_zerotensor() or storage.data_ptr() == 0:
        raise BufferError(
            "the tensor has no memory: it is functional, a lazy zero, or its storage has been freed"
        )
    last = sum((size - 1) * step for size, step in zip(tensor.shape, tensor.stride(), strict=True))
    if (tensor.storage_offset() + last + 1) * tensor.element_size() > storage.nbytes():
        raise BufferError(
            f"the tensor reaches past the {storage.nbytes()} bytes of its storage's memory"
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


def _refuse_move() -> NoReturn:
    raise RuntimeError(
        "a tenon.Tensor uses this storage, which therefore cannot move to shared memory; "
        "drop that tensor first, or share a clone()"
    )


_MOVES = ("_share_fd_cpu_", "_share_filename_cpu_")  # Every way to shared memory calls one.
_anchoring = threading.RLock()


class _Anchor:
    """While one lives, a storage keeps its memory where it is, under the same owner."""

    def __init__(self, tensor: Any) -> None:
        self.storage = storage = tensor.untyped_storage()
        with _anchoring:
            storage._tenon_anchors = getattr(storage, "_tenon_anchors", 0) + 1
            if tensor.is_cpu:
                with contextlib.suppress(RuntimeError):  # PyTorch may be without NumPy.
                    # This ends resizing for good.
                    torch.empty(0, dtype=torch.uint8, device="cpu").set_(storage).numpy()
                if not storage.is_shared():
                    vars(storage).update(dict.fromkeys(_MOVES, _refuse_move))
            if storage.resizable():
                storage._tenon_was_resizable = True
                set_resizable(storage, False)

    def __del__(self) -> None:
        with _anchoring:
            marks = vars(self.storage)
            marks["_tenon_anchors"] -= 1
            if marks["_tenon_anchors"] == 0:
                for name in _MOVES:
                    marks.pop(name, None)
                if marks.pop("_tenon_was_resizable", False):
                    set_resizable(self.storage, True)


def keep_memory(tensor: Any) -> object:
    """What keeps the tensor's present memory alive, whatever becomes of the tensor."""
    storage = tensor.untyped_storage()
    # PyTorch knows a device's, pinned and shared memory by its owner, which must therefore stay.
    is_ordinary = tensor.is_cpu and not (storage.is_shared() or tensor.is_pinned())
    if is_ordinary and hasattr(storage, "_swap_data_ptr_"):
        return _share_ownership(storage)
    return _Anchor(tensor)


def owns_memory(tensor: Any) -> bool:
    storage = tensor.untyped_storage()
    return storage.resizable() or (storage._cdata, storage.data_ptr()) in _windows


_streams: dict[tuple[int, int], object] = {}


def record_use(tensor: Any, index: int, handle: int) -> bool:
    """Whether PyTorch will now keep a CUDA tensor's memory for the work on its current stream."""
    if not tensor.untyped_storage().resizable():
        return False  # It may not be from PyTorch's allocator.
    if (index, handle) not in _streams:
        _streams[index, handle] = torch.cuda.current_stream(index)
    tensor.record_stream(_streams[index, handle])
    return True

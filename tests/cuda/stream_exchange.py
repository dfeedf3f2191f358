"""One case of exchanging CUDA tensors from Python, named by the argument, on the stand-in driver.

The stand-in runs only the work that a wait covers, so a missing order reads old values."""

import ctypes
import sys

import tenon

driver = ctypes.CDLL("libcuda.so.1")
LEGACY, PER_THREAD = 1, 2


def call(name, *arguments):
    assert getattr(driver, name)(*arguments) == 0, name


def become_another_library():
    card, context = ctypes.c_int(), ctypes.c_void_p()
    call("cuInit", 0)
    call("cuDeviceGet", ctypes.byref(card), 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), card)
    call("cuCtxPushCurrent_v2", context)


def new_stream():
    stream = ctypes.c_void_p()
    call("cuStreamCreate", ctypes.byref(stream), 1)
    return stream.value


def read_on(stream, tensor):
    value = ctypes.c_float()
    address, handle = ctypes.c_uint64(tensor.data_ptr()), ctypes.c_void_p(stream)
    call("cuMemcpyDtoHAsync_v2", ctypes.byref(value), address, ctypes.c_size_t(4), handle)
    call("cuStreamSynchronize", handle)
    return value.value


def zero():
    tensor = tenon.fill(0, 1, "cuda", "float32")
    tenon.synchronize("cuda")
    return tensor


def an_export_orders_the_consumers_stream_unless_told_not_to():
    own, other = new_stream(), new_stream()
    for asked, reader in [
        (other, other),
        (None, LEGACY),
        (1, LEGACY),
        (2, PER_THREAD),
        (-1, other),
    ]:
        x = zero()
        with tenon.use(stream=("cuda", own)):
            x += 1
            x.__dlpack__(stream=asked)
        assert read_on(reader, x) == (asked != -1), asked


def stream_zero_is_refused():
    try:
        zero().__dlpack__(stream=0)
    except (BufferError, ValueError):
        return
    raise AssertionError("stream 0 was taken")


class Producer:
    """Has work queued on a stream of its own, as another framework's tensor would."""

    def __init__(self):
        self.stream, self.tensor = new_stream(), zero()
        with tenon.use(stream=("cuda", self.stream)):
            self.tensor += 1

    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()

    def __dlpack__(self, **options):
        with tenon.use(stream=("cuda", self.stream)):
            return self.tensor.__dlpack__(**options)


def an_import_comes_after_the_producers_work():
    assert tenon.add(Producer(), 1).item() == 2
    with tenon.use(stream=("cuda", new_stream())):
        assert tenon.add(Producer(), 1).item() == 2


def the_exchange_table_tells_the_current_stream():
    ask = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_int32, ctypes.c_void_p)
    # The header takes two words, and current_work_stream is the fifth function.
    table = (ctypes.c_void_p * 7).from_address(tenon.Tensor.__c_dlpack_exchange_api__)
    stream, told = new_stream(), ctypes.c_void_p()
    with tenon.use(stream=("cuda", stream)):
        assert (ask(table[6])(2, 0, ctypes.byref(told)), told.value) == (0, stream)
        assert (ask(table[6])(2, 1, ctypes.byref(told)), told.value) == (0, None)


become_another_library()
globals()[sys.argv[1]]()
tenon.synchronize("cuda")

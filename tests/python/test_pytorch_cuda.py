"""Exchange with PyTorch on a real NVIDIA card."""

import pytest
import tenon

pytestmark = pytest.mark.gpu

CYCLES = 200_000_000  # Keeps a stream busy for long enough that a missing wait reads old values.


def late_ones(torch):
    """Zeros that become ones after a while, on the current stream."""
    x = torch.zeros(1 << 16, device="cuda")
    torch.cuda.synchronize()
    torch.cuda._sleep(CYCLES)
    return x.fill_(1)


@pytest.mark.parametrize("dtype", ["bool", "int32", "float16", "bfloat16", "float32", "complex64"])
def test_memory_is_shared_both_ways(torch, cuda, dtype):
    source = torch.arange(24, device="cuda").to(getattr(torch, dtype)).reshape(4, 6)[1:, ::2].T
    tensor = tenon.from_dlpack(source)
    back = torch.from_dlpack(tensor)
    assert (tensor.device, tensor.tolist()) == ("cuda:0", source.tolist())
    assert (back.data_ptr(), back.stride()) == (source.data_ptr(), source.stride())


def test_pytorch_allocates_the_result(torch, cuda):
    a = torch.rand(1 << 20, device="cuda")
    before = cuda.memory_allocated()
    result = tenon.add(a, a)
    assert cuda.memory_allocated() == before + a.nbytes
    assert torch.equal(result, a + a)


def test_an_op_runs_on_pytorchs_current_stream(torch, cuda):
    with cuda.stream(cuda.Stream()):
        assert tenon.add(late_ones(torch), 1).min().item() == 2


def test_an_import_waits_for_pytorchs_stream(torch, cuda):
    with cuda.stream(cuda.Stream()):
        tensor = tenon.from_dlpack(late_ones(torch))
    assert (tensor + 1)[-1].item() == 2


def test_an_export_makes_pytorchs_stream_wait(torch, cuda):
    stream = cuda.Stream()
    tensor = tenon.fill(0, 1 << 16, "cuda", "float32")
    tenon.synchronize("cuda")
    with cuda.stream(stream):
        cuda._sleep(CYCLES)
    with tenon.use(stream=stream):
        tensor += 1
        assert torch.from_dlpack(tensor).min().item() == 1
    tenon.synchronize("cuda")


def test_a_dropped_operand_is_not_reused_before_the_op_has_read_it(torch, cuda):
    stream = cuda.Stream()
    tensor = tenon.from_dlpack(torch.ones(1 << 16, device="cuda"))
    cuda.synchronize()
    with cuda.stream(stream):
        cuda._sleep(CYCLES)
    with tenon.use(stream=stream):
        result = tensor + 1
        del tensor
        _ = torch.zeros(1 << 16, device="cuda")
        assert result[-1].item() == 2


def test_an_operand_from_another_stream_is_not_reused_before_the_op_has_read_it(torch, cuda):
    operand, stream = torch.ones(1 << 16, device="cuda"), cuda.Stream()
    cuda.synchronize()
    with cuda.stream(stream):
        cuda._sleep(CYCLES)
        result = tenon.add(operand, 1)
    del operand
    _ = torch.zeros(1 << 16, device="cuda")
    cuda.synchronize()
    assert result.min().item() == 2


def test_a_storage_cannot_be_resized_while_tenon_keeps_it(torch, cuda):
    x = torch.ones(4, device="cuda")
    tensor = tenon.from_dlpack(x)
    with pytest.raises(RuntimeError, match="resiz"):
        x.untyped_storage().resize_(0)
    assert tensor.tolist() == [1] * 4

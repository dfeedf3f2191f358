"""What the operator's variables do to a Python program."""

import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("env", "meant"), [({"TENON_THREAD": 1}, "TENON_THREADS"), ({"TENON_BACKEND": "^cpuu"}, "cpu")]
)
def test_the_import_warns_of_a_misspelt_setting(run, env, meant):
    result = run(sys.executable, "-c", "import tenon; print(tenon.info()['warnings'])", env=env)
    assert "<string>:1: RuntimeWarning" in result.stderr
    assert f'did you mean "{meant}"' in result.stderr and meant in result.stdout


@pytest.mark.peers
def test_the_allocator_of_the_environment_outranks_pytorchs(python):
    pytest.importorskip("torch")
    script = """
        import tenon, torch
        result = tenon.neg(torch.ones(3))
        print(type(result).__name__, result.tolist(), tenon.memory_stats("guard")["live_bytes"])
    """
    assert python(script, env={"TENON_ALLOCATOR": "guard"}) == "Tensor [-1.0, -1.0, -1.0] 12\n"


def test_guard_names_the_limit_on_mappings(python):
    limit = int(Path("/proc/sys/vm/max_map_count").read_text())
    if limit > 70_000:
        pytest.skip("the kernel allows too many mappings to use them up")
    script = f"""
        import tenon
        tensors = [None] * {limit // 2 + 100}
        try:
            for i in range(len(tensors)):
                tensors[i] = tenon.empty(1)
        except MemoryError as error:
            del tensors
            print(error)
    """
    message = python(script, env={"TENON_ALLOCATOR": "guard"})
    if not message:
        pytest.skip("the kernel does not enforce its limit on mappings")
    assert f"{limit} that vm.max_map_count allows" in message

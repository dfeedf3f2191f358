"""The kernels' PTX, through NVIDIA's own assembler."""

import re
from pathlib import Path

import pytest

MODULES = sorted(path.stem for path in Path(__file__).parents[2].glob("plugins/cuda/kernels/*.cu"))


@pytest.fixture
def ptx_file(build_tree, cuda_settings):
    def ptx_file(module, architecture="sm_75"):
        """The one that a card of that architecture gets."""
        newer = build_tree / f"plugins/cuda/kernels/{module}.80.ptx"
        is_newer = architecture != "sm_75" and newer.exists()
        return newer if is_newer else newer.with_name(f"{module}.ptx")

    return ptx_file


@pytest.mark.parametrize("architecture", ["sm_75", "sm_90"])
@pytest.mark.parametrize("module", MODULES)
def test_every_kernel_assembles_with_no_spills(
    module, architecture, ptx_file, cuda_settings, run, tmp_path
):
    ptx = ptx_file(module, architecture)
    ptxas = Path(cuda_settings["CUDA_BIN"]) / "ptxas"
    report = run(
        ptxas, "-v", "--warning-as-error", f"-arch={architecture}", ptx, cwd=tmp_path
    ).stderr
    spills = re.findall(r"for (\w+)\s+\d+ bytes stack frame, (\d+) bytes spill stores", report)
    assert len(spills) >= ptx.read_text().count(".entry ") > 0
    assert [name for name, size in spills if int(size)] == []


@pytest.mark.parametrize("module", MODULES)
def test_the_driver_is_left_no_multiply_and_add_to_fuse(module, ptx_file):
    """Only those with no rounding mode in their name may be fused."""
    assert not re.search(r"\b(add|sub|mul)\.f(32|64)\b", ptx_file(module).read_text())


def test_compact_operands_are_read_and_written_128_bits_at_a_time(ptx_file):
    kernels = [
        kernel
        for module in ("flat", "move")
        for kernel in ptx_file(module).read_text().split(".entry ")[1:]
        if not kernel.startswith(("transpose", "upload", "to_f32", "from_f32"))
    ]
    assert len(kernels) > 50
    for kernel in kernels:
        for access in ("ld", "st"):
            assert re.search(rf"{access}\.global\.(v4\..32|v2\..64)", kernel), kernel[:30]


def test_a_claimed_op_with_no_formula_does_not_compile(
    build_tree, cuda_settings, source, run, tmp_path
):
    (tmp_path / "common").mkdir()
    ops = (source / "plugins/common/op_lists.h").read_text()
    (tmp_path / "common/op_lists.h").write_text(
        re.sub(r"X\(CONJ,(.*?)\)", r"X(NOVEL,\1) \g<0>", ops).replace("NOVEL, conj", "NOVEL, novel")
    )
    folders = [tmp_path, source / "include", source / "plugins"]
    flags = [f"-I{folder}" for folder in folders] + cuda_settings["DLPACK_CPPFLAGS"].split()
    module = source / "plugins/cuda/kernels/program.cu"
    flags += ["-std=c++17", "--ptx", "-o", tmp_path / "program.ptx"]
    result = run(cuda_settings["NVCC"], *flags, module, cwd=build_tree, status=None)
    assert result.returncode != 0
    assert re.findall(r"(\w+) lacks a formula", result.stderr) == ["novel"]

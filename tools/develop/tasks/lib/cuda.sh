# shellcheck shell=bash
# Getting NVIDIA's compiler and headers. No GPU or driver is needed to build or to test.

# Prints the folder of the toolkit that configure would find, or fails if there is none.
cuda_toolkit() {
    local nvcc
    nvcc=$(PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin:${cache:?}/cuda/bin \
        command -v "${NVCC:-nvcc}") && dirname "$(dirname "$(readlink -f "$nvcc")")"
}

# unpack_nvidia FOLDER REQUIREMENT...: NVIDIA's wheels all unpack into one toolkit, nvidia/cu13.
unpack_nvidia() {
    local folder=$1
    shift
    need_venv
    rm -rf "$folder"
    quietly "${venv:?}/bin/pip" install --no-deps --only-binary :all: --target "$folder" "$@"
}

need_cuda() {
    need_packages "for nvcc, which builds the cuda plugin's kernels" g++
    ! cuda_toolkit >/dev/null || return 0
    say "fetching NVIDIA's CUDA 13.0 compiler into .cache/cuda (for the cuda plugin; 100 MB)"
    unpack_nvidia "$cache/cuda.part" nvidia-cuda-nvcc==13.0.88 nvidia-nvvm==13.0.88 \
        nvidia-cuda-crt==13.0.88 nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85
    rm -rf "$cache/cuda"
    mv "$cache/cuda.part/nvidia/cu13" "$cache/cuda"
    rm -rf "$cache/cuda.part"
}

# Only the tests need this. conda-forge has the headers by themselves; the wheel has 400 MB besides.
need_cublas_header() {
    local work=$cache/cublas.part
    [[ ! -f $(cuda_toolkit)/include/cublas_api.h && ! -f $cache/cublas/cublas_api.h ]] || return 0
    say "fetching the cuBLAS header into .cache/cublas (the tests' stand-in is built against it)"
    rm -rf "$work"
    { conda_client && conda_create "$work" --no-deps libcublas-dev=13.1.0.3; } >/dev/null 2>&1 ||
        unpack_nvidia "$work" nvidia-cublas==13.1.0.3
    mkdir -p "$cache/cublas"
    find "$work" \( -name cublas_api.h -o -name cublas_v2.h \) -exec cp {} "$cache/cublas" \;
    rm -rf "$work"
}

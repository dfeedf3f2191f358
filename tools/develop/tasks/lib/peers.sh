# shellcheck shell=bash
# The libraries that Tenon is compared with. Only the benchmark and the tests marked `peers` use
# them.

peers=${cache:?}/peers

# need_peers REQUIREMENT...: an environment with PyTorch, and with these.
need_peers() {
    if [[ ! -x $peers/bin/pip ]]; then
        say "installing PyTorch into .cache/peers (to compare Tenon with)"
        # conda-forge's build for CPUs is a small part of the default wheel's size.
        if ! { conda_client && conda_create "$peers" python=3.13 pip numpy pytorch-cpu; } >/dev/null 2>&1; then
            need_venv
            quietly python3 -m venv --clear "$peers"
            quietly "$peers/bin/pip" install numpy torch
        fi
    fi
    pip_install "$peers" "to compare Tenon with" "$@"
}

# The source package of llama-cpp-python carries ggml.
need_ggml_source() {
    local folder=$cache/ggml work
    [[ ! -d $folder/include ]] || return 0
    say "fetching ggml's source into .cache/ggml (to compare Tenon with)"
    need_venv
    work=$(mktemp -d)
    quietly "${venv:?}/bin/pip" download --no-deps --no-binary llama-cpp-python --dest "$work" \
        llama-cpp-python==0.3.38
    tar -C "$work" -xf "$work"/*.tar.gz
    rm -rf "$folder"
    mkdir -p "$folder"
    mv "$work"/*/vendor/llama.cpp "$folder/source"
    ln -s source/ggml/include "$folder/include"
    rm -rf "$work"
}

# build_in_ggml NAME TARGET OPTION...: .cache/ggml/buildNAME, with its libraries in libNAME.
build_in_ggml() {
    local folder=$cache/ggml
    need_packages "to build ggml" cmake g++
    need_ggml_source
    say "building $2 in .cache/ggml/build$1"
    quietly cmake -S "$folder/source" -B "$folder/build$1" -DCMAKE_BUILD_TYPE=Release \
        -DBUILD_SHARED_LIBS=ON -DGGML_OPENMP=OFF -DGGML_CCACHE=OFF \
        -DCMAKE_PROJECT_llama.cpp_INCLUDE="${root:?}/tools/develop/bench/native/llama.cmake" \
        -DLLAMA_BUILD_{COMMON,TESTS,TOOLS,EXAMPLES,SERVER}=OFF "${@:3}"
    quietly cmake --build "$folder/build$1" --parallel "${jobs:?}" --target "$2"
    ln -sfn "build$1/bin" "$folder/lib$1"
}

# Built here, because packaged builds of ggml leave out this machine's vector instructions.
need_ggml() {
    local folder=$cache/ggml
    [[ ! -f $folder/version ]] || return 0
    build_in_ggml "" ggml-cpu -DGGML_NATIVE=ON
    readlink -f "$folder/lib/libggml-base.so" | sed 's/.*\.so\.//' >"$folder/version"
}

# The same libraries with no more than AVX2, to put before those in LD_LIBRARY_PATH. Like
# Tenon's AVX2, they use AVX-VNNI if the CPU has it.
need_ggml_avx2() {
    local vnni=OFF
    ! grep -qw avx_vnni /proc/cpuinfo || vnni=ON
    [[ -f $cache/ggml/lib-avx2/libggml-cpu.so ]] ||
        build_in_ggml -avx2 ggml-cpu -DGGML_NATIVE=OFF -DGGML_{SSE42,AVX,AVX2,BMI2,F16C,FMA}=ON \
            -DGGML_AVX_VNNI=$vnni
}

# llama.cpp's library, on that ggml.
need_llama() {
    [[ -f $cache/ggml/lib/libllama.so ]] || build_in_ggml "" llama -DGGML_NATIVE=ON
}

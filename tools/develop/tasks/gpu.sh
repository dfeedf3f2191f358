# shellcheck shell=bash
# gpu [FLAG...]    test and time the cuda plugin on a real card, with no network; prints a report
# The flags go to `tenon check`. PYTHON names the interpreter, best one whose PyTorch has CUDA.
command=${stage:?}/bin/tenon
[[ -f $stage/lib/tenon/tenon-cuda.so ]] ||
    die "build/stage has no cuda plugin. Run tools/dev build first; that needs no GPU."
failures=()

# section TITLE COMMAND...
section() {
    printf '\n== %s\n' "$1"
    "${@:2}" 2>&1 || failures+=("$1")
}

has_module() {
    "$1" -c "$2" 2>/dev/null
}

choose_python() {
    local candidate candidates=(python3 "${venv:?}/bin/python")
    for candidate in "${candidates[@]}"; do
        if has_module "$candidate" 'import torch; assert torch.cuda.is_available()'; then
            echo "$candidate"
            return
        fi
    done
    if [[ -x $venv/bin/python ]]; then echo "$venv/bin/python"; else echo python3; fi
}

tests_with_pytorch() {
    if has_module "$python" 'import numpy, pytest, torch; assert torch.cuda.is_available()'; then
        "$python" -m pytest -q -s -rs -p no:cacheprovider \
            "${root:?}"/tests/python/test_{pytorch_cuda,real_card}.py
    else
        echo "Not run: $python lacks pytest, NumPy, or a PyTorch that finds a GPU."
    fi
}

echo "Tenon's GPU report, $(date -u +%F), $(uname -srm)"
section "Tenon" "$command" info
TENON_DEVICE=cuda "$command" run add 1 2 --dtype int32 >/dev/null || die "the GPU cannot be used"
if command -v nvidia-smi >/dev/null; then
    section "Driver" nvidia-smi --query-gpu=name,driver_version,power.limit --format=csv
fi
# A first call includes the driver's compilation of a module, which must not count as a hang.
check=("$command" check cuda --size 1000000 --timeout 300 "$@")
section "Conformance" env TENON_STRICT=1 "${check[@]}"
for op in matmul widening_matmul linear; do
    section "Conformance of $op without cuBLAS" \
        env TENON_STRICT=1 TENON_CUDA_CUBLAS=off "${check[@]}" --op "$op"
done

python=${PYTHON:-$(choose_python)}
export PYTHONPATH=${root:?}/build/python
has_module "$python" 'import tenon' ||
    section "Python package" "$python" "$root/tools/python/build_extension.py" "$stage" "$PYTHONPATH"
section "Tests against PyTorch" tests_with_pytorch
section "Speed" env PYTHONPATH="$PYTHONPATH:$root/tools/develop" "$python" -m bench.gpu

echo
if [[ ${#failures[@]} -gt 0 ]]; then
    printf 'FAILED: %s\n' "${failures[@]}"
    exit 1
fi
echo "All that could run has passed."

# shellcheck shell=bash
# cuda             fetch NVIDIA's compiler into .cache if there is none, where ./configure finds it
need_cuda

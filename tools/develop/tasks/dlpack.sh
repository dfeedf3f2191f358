# shellcheck shell=bash
# dlpack           fetch the DLPack header into .cache, where ./configure finds it
need_dlpack

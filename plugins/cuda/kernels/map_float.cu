/* Elementwise ops on the dtypes that are computed as float. */
#include "map.cuh"

MAP_KERNEL(f16)
MAP_KERNEL(bf16)
MAP_KERNEL(f32)

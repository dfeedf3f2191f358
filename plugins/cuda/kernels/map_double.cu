/* Elementwise ops that are computed as double. */
#include "map.cuh"

MAP_KERNEL(f64)
MAP_KERNEL(c64)
MAP_KERNEL(c128)

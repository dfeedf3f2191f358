/* Elementwise ops on bool and the integers. */
#include "map.cuh"

MAP_KERNEL(b8)
MAP_KERNEL(i8)
MAP_KERNEL(i16)
MAP_KERNEL(i32)
MAP_KERNEL(i64)
MAP_KERNEL(u8)
MAP_KERNEL(u16)
MAP_KERNEL(u32)
MAP_KERNEL(u64)

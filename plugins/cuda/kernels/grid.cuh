/* A thread's point of a grid. */
#ifndef CUDA_GRID_CUH
#define CUDA_GRID_CUH

#include "grid_parameters.h"
#include "packs.cuh"

using point = uint64_t[GRID_OPERANDS];

/* Where each operand is for this thread. False for a thread past the last point. */
DEVICE bool find_point(const grid &all, point &at) {
    locate(all.points, all.axes, thread_number(), all.operands, at);
    return thread_number() < all.points.pack_count;
}

template <class Type> DEVICE typename Type::value load_value(uint64_t address) {
    return Type::widen(global<const typename Type::stored>(address));
}

template <class Type> DEVICE void store_value(uint64_t address, typename Type::value x) {
    global<typename Type::stored>(address) = Type::narrow(x);
}

/* Defines the kernel that is the function template `name` for one dtype. */
#define GRID_KERNEL(name, Parameters, Type)                                                        \
    BOUNDED_KERNEL(name##_##Type, Parameters, BLOCK_THREADS, 4) {                                  \
        name<Type>(p);                                                                             \
    }

#endif

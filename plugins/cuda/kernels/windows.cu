/* The pools and pad. A thread makes one element of the result. */
#include "common/real.h"
#include "grid.cuh"
#include "teams.cuh"

/* How many taps of a window that begins at `start` lie before `limit`. */
DEVICE int64_t taps_before(const pool_axis &axis, int64_t start, int64_t limit) {
    return limit <= start ? 0 : lesser(divide(limit - start - 1, axis.dilation) + 1, axis.taps);
}

/* Calls `visit(address)` for each tap that meets x, and returns how many an average counts. */
template <class Real, class Visit>
DEVICE Real for_each_tap(const pool_parameters &p, const point &at, Visit visit) {
    uint64_t corner = at[WINDOW_X];
    uint64_t steps[WINDOW_AXES];
    uint32_t counts[WINDOW_AXES];
    Real counted = 1;
    UNROLL
    for (int i = 0; i < WINDOW_AXES; i++) {
        const pool_axis &axis = p.axes[i];
        int64_t start = (int64_t)at[WINDOW_COORDINATES + i] * axis.stride - axis.before;
        int64_t skipped = taps_before(axis, start, 0);
        counts[i] = taps_before(axis, start, axis.size) - skipped;
        counted *= (Real)(p.counts_padding ? taps_before(axis, start, axis.counted) : counts[i]);
        steps[i] = axis.dilation.size * axis.step;
        corner += (uint64_t)start * axis.step + skipped * steps[i];
    }
    static_assert(WINDOW_AXES == 3);
    ROLLED
    for (uint32_t plane = 0; plane < counts[0]; plane++) {
        ROLLED
        for (uint32_t row = 0; row < counts[1]; row++) {
            ROLLED
            for (uint32_t column = 0; column < counts[2]; column++) {
                visit(corner + plane * steps[0] + row * steps[1] + column * steps[2]);
            }
        }
    }
    return counted;
}

template <class T> DEVICE T greater(T a, T b) {
    if constexpr (__is_same(T, float)) {
        return scalar_maximum_f32(a, b);
    } else if constexpr (__is_same(T, double)) {
        return scalar_maximum_f64(a, b);
    } else {
        return a > b ? a : b;
    }
}

template <class Type> DEVICE typename Type::value lowest() {
    using value = typename Type::value;
    if constexpr (__is_same(value, float) || __is_same(value, double)) {
        return -INFINITY;
    } else if constexpr (__is_same(value, int32_t) || __is_same(value, int64_t)) {
        return (value)(~0ULL << (8 * sizeof(typename Type::stored) - 1));
    } else {
        return 0;
    }
}

template <class Type> DEVICE void max_pool(const pool_parameters &p) {
    point at;
    if (find_point(p.windows, at)) {
        auto top = lowest<Type>();
        for_each_tap<float>(p, at,
                            [&](uint64_t tap) { top = greater(top, load_value<Type>(tap)); });
        store_value<Type>(at[0], top);
    }
}

template <class Type> DEVICE void avg_pool(const pool_parameters &p) {
    using value = typename Type::value;
    point at;
    if (find_point(p.windows, at)) {
        careful_sum<value> sum = {0, 0};
        value count = for_each_tap<value>(p, at, [&](uint64_t tap) {
            sum = sum.plus({load_value<Type>(tap), 0});
        });
        store_value<Type>(at[0], sum.total() / (count > 0 ? count : 1));
    }
}

#define POOL_KERNELS(Signed, Unsigned, Float)                                                      \
    GRID_KERNEL(max_pool, pool_parameters, Signed)                                                 \
    GRID_KERNEL(max_pool, pool_parameters, Unsigned)                                               \
    GRID_KERNEL(max_pool, pool_parameters, Float)                                                  \
    GRID_KERNEL(avg_pool, pool_parameters, Float)

POOL_KERNELS(i8, u8, f16)
POOL_KERNELS(i16, u16, bf16)
POOL_KERNELS(i32, u32, f32)
POOL_KERNELS(i64, u64, f64)

/* The entry of x that stands for one beyond its ends. No mode reaches farther than once round. */
DEVICE int64_t brought_inside(int mode, int64_t index, int64_t size) {
    int64_t edge = index < 0 ? 0 : size - 1;
    return mode == PAD_REPLICATE ? edge
           : mode == PAD_REFLECT ? edge - (index - edge)
           : index < 0           ? index + size
                                 : index - size;
}

template <class Type> DEVICE void pad(const pad_parameters &p) {
    using stored = typename Type::stored;
    point at;
    if (!find_point(p.elements, at)) {
        return;
    }
    bool is_inside = true;
    UNROLL
    for (int i = 0; i < WINDOW_AXES; i++) {
        const pad_axis &axis = p.axes[i];
        int64_t index = (int64_t)at[WINDOW_COORDINATES + i] - axis.before;
        if (index < 0 || index >= axis.size) {
            is_inside = false;
            index = brought_inside(p.mode, index, axis.size);
        }
        at[WINDOW_X] += (uint64_t)index * axis.step;
    }
    global<stored>(at[0]) = is_inside || p.mode != PAD_CONSTANT
                                ? global<const stored>(at[WINDOW_X])
                                : same_bits<stored>(two_words{p.value[0], p.value[1]});
}

GRID_KERNEL(pad, pad_parameters, u8)
GRID_KERNEL(pad, pad_parameters, u16)
GRID_KERNEL(pad, pad_parameters, u32)
GRID_KERNEL(pad, pad_parameters, u64)
GRID_KERNEL(pad, pad_parameters, c64)
GRID_KERNEL(pad, pad_parameters, c128)

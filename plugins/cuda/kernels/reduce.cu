/* Reductions. A reducer has a `state`, and says how to start one, to add a pack, to merge two and
 * to store the result. Bool and the integers share kernels, which widen them to 64 bits. */
#include "common/scaled.h"
#include "teams.cuh"

struct any_integer {
    using value = uint64_t;
    using stored = uint64_t;
    static constexpr int lanes = INTEGER_LANES;
    static DEVICE stored narrow(value x) {
        return x;
    }
};

/* Where a pack's elements are in the row-major order of the reduced axes. */
struct pack_indices {
    uint64_t first;
    uint64_t step;
    int count;
};

/* A sum that overflows only if its result does: huge terms are scaled down, and summed apart. */
template <class Real> struct wide_sum {
    static constexpr Real shrinkage = 0x1p-64;
    static constexpr Real huge = sizeof(Real) == sizeof(float) ? 0x1p64 : 0x1p960;
    careful_sum<Real> usual, shrunk;

    /* Adds `part(lane)` of the first `count` lanes. */
    template <class Pack, class Part>
    DEVICE wide_sum plus(const Pack &x, int count, Part part) const {
        Real terms = add_lanes(x, count, part);
        if (fabs(terms) < huge) {
            return {usual.plus({terms, 0}), shrunk};
        }
        terms = add_lanes(x, count, [&](auto lane) { return part(lane) * shrinkage; });
        return {usual, shrunk.plus({terms, 0})};
    }

    DEVICE wide_sum plus(wide_sum other) const {
        return {usual.plus(other.usual), shrunk.plus(other.shrunk)};
    }

    DEVICE Real sum_or_mean(const reduce_parameters &p) const {
        Real divisor = p.op == REDUCE_MEAN ? (Real)p.element_count : 1;
        Real large = shrunk.total();
        return large == 0 ? usual.total() / divisor
                          : (large + usual.total() * shrinkage) / (divisor * shrinkage);
    }
};

/* With `any_integer` as the source, this is the mean of integers. */
template <class Source, class Result = Source> struct real_sum {
    using source = Source;
    using real = typename Result::value;
    using state = wide_sum<real>;

    static DEVICE state start() {
        return {};
    }
    template <class Pack>
    static DEVICE state add(const reduce_parameters &p, state sum, const Pack &x, pack_indices at) {
        return sum.plus(x, at.count, [&](typename Source::value lane) {
            if constexpr (__is_same(Source, any_integer)) {
                return p.type == DTYPE_U64 ? (real)lane : (real)(int64_t)lane;
            } else {
                return lane;
            }
        });
    }
    static DEVICE state merge(state a, state b) {
        return a.plus(b);
    }
    static DEVICE void finish(const reduce_parameters &p, state sum, const team &mine) {
        global<typename Result::stored>(mine.addresses[0]) = Result::narrow(sum.sum_or_mean(p));
    }
};

template <class Type> struct complex_sum {
    using source = Type;
    using value = typename Type::value;
    struct state {
        wide_sum<decltype(value::real)> real, imag;
    };

    static DEVICE state start() {
        return {};
    }
    template <class Pack>
    static DEVICE state add(const reduce_parameters &, state sum, const Pack &x, pack_indices at) {
        return {sum.real.plus(x, at.count, [](value lane) { return lane.real; }),
                sum.imag.plus(x, at.count, [](value lane) { return lane.imag; })};
    }
    static DEVICE state merge(state a, state b) {
        return {a.real.plus(b.real), a.imag.plus(b.imag)};
    }
    static DEVICE void finish(const reduce_parameters &p, state sum, const team &mine) {
        global<value>(mine.addresses[0]) = {sum.real.sum_or_mean(p), sum.imag.sum_or_mean(p)};
    }
};

OUT_OF_LINE scaled_number careful_product(scaled_number all, double real, double imag) {
    return scaled_product(all, scaled_of(real, imag, 0));
}

template <class Type> struct float_product {
    using source = Type;
    using value = typename Type::value;
    using state = scaled_number;

    static DEVICE state start() {
        return {1, 0, 0};
    }
    /* A plain product that is of moderate size has lost nothing. */
    static DEVICE state times(state all, value x) {
        if constexpr (__is_class(value)) {
            state next = {all.real * x.real - all.imag * x.imag,
                          all.real * x.imag + all.imag * x.real, all.exponent};
            return is_moderate_size(fabs(next.real) + fabs(next.imag))
                       ? next
                       : careful_product(all, x.real, x.imag);
        } else {
            state next = {all.real * x, 0, all.exponent};
            return is_moderate_size(fabs(next.real)) ? next : careful_product(all, x, 0);
        }
    }
    template <class Pack>
    static DEVICE state add(const reduce_parameters &, state all, const Pack &x, pack_indices at) {
        UNROLL
        for (int i = 0; i < Type::lanes; i++) {
            all = i < at.count ? times(all, x.lane[i]) : all;
        }
        return all;
    }
    static DEVICE state merge(state a, state b) {
        return scaled_product(a, b);
    }
    static DEVICE void finish(const reduce_parameters &, state all, const team &mine) {
        value result;
        if constexpr (__is_class(value)) {
            result.real = unscaled(all.real, all.exponent);
            result.imag = unscaled(all.imag, all.exponent);
        } else {
            result = unscaled(all.real, all.exponent);
        }
        global<typename Type::stored>(mine.addresses[0]) = Type::narrow(result);
    }
};

/* The sum or the product of integers, which is exact in any order. */
template <bool Adds> struct integer_fold {
    using source = any_integer;
    using state = uint64_t;

    static DEVICE state start() {
        return Adds ? 0 : 1;
    }
    template <class Pack>
    static DEVICE state add(const reduce_parameters &, state all, const Pack &x, pack_indices at) {
        UNROLL
        for (int i = 0; i < source::lanes; i++) {
            all = i < at.count ? merge(all, x.lane[i]) : all;
        }
        return all;
    }
    static DEVICE state merge(state a, state b) {
        return Adds ? a + b : a * b;
    }
    static DEVICE void finish(const reduce_parameters &, state all, const team &mine) {
        global<uint64_t>(mine.addresses[0]) = all;
    }
};

DEVICE bool wants_least(const reduce_parameters &p) {
    return p.op == REDUCE_MIN || p.op == REDUCE_ARGMIN;
}

/* An unsigned number that is greatest for the element that is wanted. */
template <class Key, class Real> DEVICE Key float_key(const reduce_parameters &p, Real x) {
    constexpr Key sign = (Key)1 << (8 * sizeof(Key) - 1);
    /* For an index, -0 equals +0, as in NumPy. */
    Key bits = x == 0 && p.op >= REDUCE_ARGMAX ? 0 : same_bits<Key>(x);
    Key key = bits & sign ? ~bits : bits | sign;
    return x != x ? ~(Key)0 : wants_least(p) ? ~key : key;
}

DEVICE uint32_t key_of(const reduce_parameters &p, float x) {
    return float_key<uint32_t>(p, x);
}

DEVICE uint64_t key_of(const reduce_parameters &p, double x) {
    return float_key<uint64_t>(p, x);
}

DEVICE uint64_t key_of(const reduce_parameters &p, uint64_t x) {
    uint64_t key = p.type == DTYPE_U64 ? x : x ^ (uint64_t)1 << 63;
    return wants_least(p) ? ~key : key;
}

/* max, min, argmax and argmin all find the first element with the greatest key. */
template <class Type> struct extreme {
    using source = Type;
    struct state {
        uint64_t key, index;
    };

    static DEVICE state start() {
        return {0, UINT64_MAX};
    }
    template <class Pack>
    static DEVICE state add(const reduce_parameters &p, state best, const Pack &x,
                            pack_indices at) {
        auto top = key_of(p, x.lane[0]);
        unsigned top_lane = 0;
        UNROLL
        for (int i = 1; i < Type::lanes; i++) {
            auto key =
                key_of(p, x.lane[i]); /* lanes past the row repeat an earlier one, and lose */
            top_lane = key > top ? i : top_lane;
            top = key > top ? key : top;
        }
        return merge(best, {top, at.first + top_lane * at.step});
    }
    static DEVICE state merge(state a, state b) {
        return a.key > b.key || (a.key == b.key && a.index < b.index) ? a : b;
    }
    static DEVICE void finish(const reduce_parameters &p, state best, const team &mine) {
        uint64_t to = mine.addresses[0];
        if (p.op >= REDUCE_ARGMAX) {
            global<uint64_t>(to) = best.index;
        } else if constexpr (__is_same(Type, any_integer)) {
            store_integer(p.type, to, wants_least(p) ? ~best.key : best.key);
        } else {
            using key = decltype(key_of(p, typename Type::value()));
            constexpr key sign = (key)1 << (8 * sizeof(key) - 1);
            key bits = wants_least(p) ? ~best.key : best.key; /* the key of NaN gives a NaN */
            global<typename Type::stored>(to) =
                Type::narrow(same_bits<typename Type::value>(bits & sign ? bits ^ sign : ~bits));
        }
    }
    static DEVICE void store_integer(int type, uint64_t to, uint64_t key) {
        if (type == DTYPE_I64 || type == DTYPE_U64) {
            global<uint64_t>(to) = type == DTYPE_U64 ? key : key ^ (uint64_t)1 << 63;
        } else if (type == DTYPE_I32 || type == DTYPE_U32) {
            global<uint32_t>(to) = key;
        } else if (type == DTYPE_I16 || type == DTYPE_U16) {
            global<uint16_t>(to) = key;
        } else {
            global<uint8_t>(to) = key;
        }
    }
};

/* Adds whole packs of the first row, several at a time so that their loads overlap, and moves
 * `number` past them. */
template <class Reducer, class Type>
DEVICE void sweep(const reduce_parameters &p, const team &mine, uint64_t end, uint64_t &number,
                  typename Reducer::state &state) {
    using source = typename Reducer::source;
    constexpr int lanes = source::lanes;
    uint64_t apart = mine.size * p.packs.pack_step;
    ROLLED
    for (; number + (SWEEP_PACKS - 1) * mine.size < end; number += SWEEP_PACKS * mine.size) {
        uint64_t first = number * p.packs.pack_step;
        pack<typename Type::stored, lanes> loaded[SWEEP_PACKS];
        UNROLL
        for (int i = 0; i < SWEEP_PACKS; i++) {
            loaded[i] = load<typename Type::stored, lanes>(
                {mine.addresses[1] + (first + i * apart) * p.strides[0], 0,
                 p.packs.lane_step * p.strides[0], p.access, lanes});
        }
        UNROLL
        for (int i = 0; i < SWEEP_PACKS; i++) {
            auto x = each<typename source::value>(
                loaded[i], [](typename Type::stored lane) { return Type::widen(lane); });
            state = Reducer::add(p, state, x, {first + i * apart, p.packs.lane_step, lanes});
        }
    }
}

template <class Reducer>
DEVICE typename Reducer::state reduce_part(const reduce_parameters &p, const team &mine) {
    using source = typename Reducer::source;
    constexpr bool is_integer = __is_same(source, any_integer);
    auto state = Reducer::start();
    uint64_t begin = blockIdx.y * p.part_packs;
    uint64_t end = lesser(begin + p.part_packs, p.packs.pack_count);
    uint64_t number = begin + mine.member;
    auto sweep_as = [&](auto type) {
        sweep<Reducer, decltype(type)>(p, mine, lesser(end, p.whole_packs), number, state);
    };
    if constexpr (is_integer) {
        for_integer_type(p.type, sweep_as);
    } else {
        sweep_as(source());
    }
    ROLLED
    for (; number < end; number += mine.size) {
        place from = {mine.addresses[1], 0, p.packs.lane_step * p.strides[0], p.access, 0};
        position at = locate(p.packs, p.axes, number, [&](int axis, uint64_t coordinate) {
            from.address += coordinate * p.strides[axis];
        });
        from.count = lanes_inside<source::lanes>(p.packs, at);
        pack_indices indices = {at.row * p.packs.row_length + at.first, p.packs.lane_step,
                                from.count};
        if constexpr (is_integer) {
            state = Reducer::add(p, state, load_integers<source::lanes>(p.type, from), indices);
        } else {
            state = Reducer::add(p, state, load_values<source, source::lanes>(from), indices);
        }
    }
    return state;
}

template <class Reducer> DEVICE void reduce(const reduce_parameters &p) {
    using state = typename Reducer::state;
    static_assert(sizeof(state) <= PARTIAL_BYTES);
    team mine = join_team(p.teams);
    auto partial = [&](uint32_t part) -> state & {
        return global<state>(p.partials + (mine.row * p.part_count + part) * PARTIAL_BYTES);
    };
    state all = Reducer::start();
    if (mine.has_row && p.merges) {
        ROLLED
        for (uint32_t part = mine.member; part < p.part_count; part += mine.size) {
            all = Reducer::merge(all, partial(part));
        }
    } else if (mine.has_row) {
        all = reduce_part<Reducer>(p, mine);
    }
    all = combine(p.teams, all, [](state a, state b) { return Reducer::merge(a, b); });
    if (!mine.has_row || mine.member != 0) {
        return;
    }
    if (p.part_count > 1 && !p.merges) {
        partial(blockIdx.y) = all;
    } else {
        Reducer::finish(p, all, mine);
    }
}

#define REDUCE_KERNEL(name, blocks, ...)                                                           \
    BOUNDED_KERNEL(name, reduce_parameters, BLOCK_THREADS, blocks) {                               \
        reduce<__VA_ARGS__>(p);                                                                    \
    }

#define REAL_KERNELS(Type)                                                                         \
    REDUCE_KERNEL(sum_##Type, 4, real_sum<Type>)                                                   \
    REDUCE_KERNEL(prod_##Type, 4, float_product<Type>)                                             \
    REDUCE_KERNEL(extreme_##Type, 3, extreme<Type>)

REAL_KERNELS(f16)
REAL_KERNELS(bf16)
REAL_KERNELS(f32)
REAL_KERNELS(f64)
REDUCE_KERNEL(sum_c64, 4, complex_sum<c64>)
REDUCE_KERNEL(sum_c128, 4, complex_sum<c128>)
REDUCE_KERNEL(prod_c64, 4, float_product<c64>)
REDUCE_KERNEL(prod_c128, 4, float_product<c128>)
REDUCE_KERNEL(sum_u64, 4, integer_fold<true>)
REDUCE_KERNEL(prod_u64, 4, integer_fold<false>)
REDUCE_KERNEL(mean_u64, 4, real_sum<any_integer, f64>)
REDUCE_KERNEL(extreme_u64, 3, extreme<any_integer>)

/* Any elementwise op that has a formula, on any strides. There is one kernel for each dtype. */
#ifndef CUDA_MAP_CUH
#define CUDA_MAP_CUH

#include "formulas.cuh"

template <class T> DEVICE T real_part(T x) {
    return x;
}

DEVICE float real_part(scalar_c64 x) {
    return x.real;
}

DEVICE double real_part(scalar_c128 x) {
    return x.real;
}

template <class Type> DEVICE void map(const map_parameters &p) {
    using value = typename Type::value;
    using real = decltype(real_part(value()));
    constexpr int lanes = Type::lanes;
    if (thread_number() >= p.packs.pack_count) {
        return;
    }
    map_places<lanes> place_in(p);

    /* Widening waits for a load, so both are under way before it. */
    auto first = load<typename Type::stored, lanes>(place_in(1));
    decltype(first) second = {};
    if (input_count(p.op) > 1) {
        second = load<typename Type::stored, lanes>(place_in(2));
    }
    pack<value, lanes> x = widen_all<Type>(first);
    pack<value, lanes> y = widen_all<Type>(second);
    /* As a maximum and then a minimum, clamp needs no registers for a third pack. */
    int op = p.op;
    if constexpr (sizeof(real) == sizeof(value)) {
        if (op == OP_CLAMP) {
            apply(OP_MAXIMUM, x, y, y);
            y = load_values<Type, lanes>(place_in(3));
            op = OP_MINIMUM;
        }
    }
    apply(op, x, y, y);

    if (is_comparison(op)) {
        store(place_in(0), each<scalar_b8>(x, [](value v) { return real_part(v) != 0; }));
    } else if (sizeof(real) < sizeof(value) && op == OP_ABS) {
        store(place_in(0), each<real>(x, [](value v) { return real_part(v); }));
    } else {
        store_values<Type>(place_in(0), x);
    }
}

#define MAP_KERNEL(Type)                                                                           \
    KERNEL(map_##Type, map_parameters) {                                                           \
        map<Type>(p);                                                                              \
    }

#endif

/* softmax and the norms, each in one kernel. A row is taken in packs where all operands allow
 * that, and else in packs of one. */
#include "teams.cuh"

/* One member's share of a row. The first ROW_REGISTERS elements stay in registers, so that a row of
 * up to that many times the team's size is read once; the rest is read again in each pass. */
template <class Type, int Lanes> struct row_share {
    using value = typename Type::value;
    using values = pack<value, Lanes>;
    using stored = pack<typename Type::stored, Lanes>;
    static constexpr unsigned kept_count = ROW_REGISTERS / Lanes;

    const row_parameters &p;
    team mine;
    uint64_t pack_count;
    values kept[kept_count];

    DEVICE stored read(uint64_t address, int operand, uint64_t index) const {
        return global<const stored>(address + index * p.steps[operand]);
    }

    DEVICE void write(uint64_t index, const values &x) const {
        global<stored>(mine.addresses[0] + index * p.steps[0]) =
            each<typename Type::stored>(x, [](value lane) { return Type::narrow(lane); });
    }

    /* Calls `visit(index in the row, index in kept)`. */
    template <class Visit> DEVICE void for_kept_places(Visit visit) const {
        UNROLL
        for (unsigned i = 0; i < kept_count; i++) {
            unsigned index = mine.member + i * mine.size;
            if (index < pack_count) {
                visit(index, i);
            }
        }
    }

    template <class Visit> DEVICE void for_kept(Visit visit) {
        for_kept_places([&](unsigned index, unsigned i) { visit(index, kept[i]); });
    }

    /* Two loads at a time, or too few would be in flight. */
    template <class Visit> DEVICE void for_rest(Visit visit) const {
        ROLLED
        for (uint64_t index = mine.member + kept_count * mine.size; index < pack_count;
             index += 2 * mine.size) {
            uint64_t second = index + mine.size < pack_count ? index + mine.size : index;
            stored x = read(mine.addresses[1], 1, index);
            stored y = read(mine.addresses[1], 1, second);
            visit(index, widen_all<Type>(x));
            if (second != index) {
                visit(second, widen_all<Type>(y));
            }
        }
    }

    DEVICE explicit row_share(const row_parameters &parameters)
        : p(parameters), mine(join_team(p.teams)), pack_count(mine.has_row ? p.length / Lanes : 0) {
        stored raw[kept_count] = {};
        for_kept_places(
            [&](unsigned index, unsigned i) { raw[i] = read(mine.addresses[1], 1, index); });
        UNROLL
        for (unsigned i = 0; i < kept_count; i++) {
            kept[i] = widen_all<Type>(raw[i]);
        }
    }
};

DEVICE float exponential(float x) {
    return expf(x);
}

DEVICE double exponential(double x) {
    return exp(x);
}

/* A NaN is passed over by the maximum, and spreads through the sum. */
template <class Type, int Lanes> DEVICE void softmax(const row_parameters &p) {
    using value = typename Type::value;
    using values = pack<value, Lanes>;
    row_share<Type, Lanes> row(p);
    auto greater = [](value a, value b) { return fmax(a, b); };
    auto itself = [](value x) { return x; };
    value top = -INFINITY;
    auto raise_top = [&](uint64_t, const values &x) {
        each<value>(x, [&](value lane) { return top = greater(top, lane); });
    };
    auto shares = [&](const values &x, value scale) {
        return each<value>(x, [&](value lane) { return exponential(lane - top) * scale; });
    };
    row.for_kept(raise_top);

    /* The rest is summed in the same pass, relative to a `base` that follows the maximum. It does
     * so in leaps, since each move of it rounds the sum. */
    careful_sum<value> rest = {0, 0};
    value base = top;
    auto move_base = [&] {
        value factor = exponential(base - top);
        rest = {rest.sum * factor, rest.error * factor};
        base = top;
    };
    row.for_rest([&](uint64_t index, const values &x) {
        raise_top(index, x);
        if (top - base > 2) {
            move_base();
        }
        auto share = [&](value lane) { return lane == -INFINITY ? 0 : exponential(lane - base); };
        rest = rest.plus({add_lanes(x, Lanes, share), 0});
    });
    top = combine(p.teams, top, greater);
    move_base();

    value sum = rest.total();
    row.for_kept([&](uint64_t, values &x) { sum += add_lanes(x = shares(x, 1), Lanes, itself); });
    value scale = 1 / combine(p.teams, sum, [](value a, value b) { return a + b; });

    row.for_kept([&](uint64_t index, const values &x) {
        row.write(index, each<value>(x, [&](value lane) { return lane * scale; }));
    });
    row.for_rest([&](uint64_t index, const values &x) { row.write(index, shares(x, scale)); });
}

/* The averages of `Count` terms over the row. `term(x, k)` is the kth of an element. */
template <int Count, class Type, int Lanes, class Term>
DEVICE auto averages(row_share<Type, Lanes> &row, Term term) {
    using value = typename Type::value;
    using values = pack<value, Lanes>;
    using sums = pack<value, Count>;
    pack<careful_sum<value>, Count> own = {};
    auto add_pack = [&](const values &x, bool is_careful) {
        UNROLL
        for (int k = 0; k < Count; k++) {
            value part = add_lanes(x, Lanes, [&](value lane) { return term(lane, k); });
            careful_sum<value> &all = own.lane[k];
            all = is_careful ? all.plus({part, 0}) : careful_sum<value>{all.sum + part, 0};
        }
    };
    row.for_kept([&](uint64_t, const values &x) { add_pack(x, false); });
    row.for_rest([&](uint64_t, const values &x) { add_pack(x, true); });
    sums totals = each<value>(own, [](careful_sum<value> sum) { return sum.total(); });
    totals = combine(row.p.teams, totals, [](sums a, sums b) {
        UNROLL
        for (int k = 0; k < Count; k++) {
            a.lane[k] += b.lane[k];
        }
        return a;
    });
    return each<value>(totals, [&](value sum) { return sum / (value)row.p.length; });
}

/* An element becomes ((x * factor - mean) - rest) * scale. */
template <class Real> struct row_mapping { Real factor, mean, rest, scale; };

/* The second pass also finds what rounding left of the mean, which matters far from zero. If the
 * squares of a row overflow or vanish, its block starts again, with a factor that prevents that.
 * Those of f16 never do. Without `Centres` the mean is taken to be 0. */
template <bool Centres, class Type, int Lanes> DEVICE auto measure(row_share<Type, Lanes> &row) {
    using value = typename Type::value;
    constexpr bool is_single = sizeof(value) == sizeof(float);
    constexpr value leap = is_single ? 0x1p96 : 0x1p600;
    constexpr value least_safe = is_single ? 0x1p-100 : 0x1p-960;
    constexpr value least_normal = is_single ? 0x1p-126 : 0x1p-1022;
    value factor = 1;
    ROLLED
    for (bool is_last = __is_same(Type, f16);; is_last = true) {
        value mean = 0;
        if constexpr (Centres) {
            mean = averages<1>(row, [&](value x, int) { return x * factor; }).lane[0];
        }
        auto moments = averages<1 + Centres>(row, [&](value x, int k) {
            value difference = fma(x, factor, -mean);
            return k == Centres ? difference * difference : difference;
        });
        value rest = Centres ? moments.lane[0] : 0;
        value variance = moments.lane[Centres] - rest * rest;
        value spread = (variance < 0 ? 0 : variance) + (value)row.p.eps * factor * factor;
        bool vanishes = spread < least_safe && fabs(mean) < (value)0x1p-10;
        bool strays = row.mine.has_row && (vanishes || !isfinite(spread));
        if (is_last || !__syncthreads_or(strays)) {
            /* Equal values give zeros, however small eps has become. */
            spread = spread == 0 && row.p.eps > 0 ? least_normal : spread;
            return row_mapping<value>{factor, mean, rest, 1 / sqrt(spread)};
        }
        factor = !strays ? 1 : vanishes ? leap : 1 / leap;
    }
}

template <class Type, int Lanes> DEVICE void layer_norm(const row_parameters &p) {
    using value = typename Type::value;
    using values = pack<value, Lanes>;
    row_share<Type, Lanes> row(p);
    row_mapping<value> mapping = measure<true>(row);
    auto finish = [&](uint64_t index, values x) {
        /* Adding -0 changes nothing, not even the sign of a zero. */
        values weight = each<value>(x, [](value) { return 1; });
        values bias = each<value>(x, [](value) { return -0.0F; });
        weight = p.weight ? widen_all<Type>(row.read(p.weight, 2, index)) : weight;
        bias = p.bias ? widen_all<Type>(row.read(p.bias, 3, index)) : bias;
        UNROLL
        for (int i = 0; i < Lanes; i++) {
            value difference = fma(x.lane[i], mapping.factor, -mapping.mean) - mapping.rest;
            x.lane[i] = fma(difference * mapping.scale, weight.lane[i], bias.lane[i]);
        }
        row.write(index, x);
    };
    row.for_kept(finish);
    row.for_rest(finish);
}

template <class Type, int Lanes> DEVICE void rms_norm(const row_parameters &p) {
    using value = typename Type::value;
    using values = pack<value, Lanes>;
    row_share<Type, Lanes> row(p);
    row_mapping<value> mapping = measure<false>(row);
    auto finish = [&](uint64_t index, values x) {
        values weight = each<value>(x, [](value) { return 1; });
        if (p.weight && Lanes > 1) {
            weight = widen_all<Type>(row.read(p.weight, 2, index));
        } else if (p.weight) {
            weight.lane[0] = load_real<value>(p.weight_type, p.weight + index * p.steps[2]);
        }
        UNROLL
        for (int i = 0; i < Lanes; i++) {
            x.lane[i] = x.lane[i] * mapping.factor * mapping.scale * weight.lane[i];
        }
        row.write(index, x);
    };
    row.for_kept(finish);
    row.for_rest(finish);
}

/* A processor of compute capability 7.5 holds only four. */
#define MOST_BLOCKS (__CUDA_ARCH__ >= 800 ? 5 : 4)

#define ROW_KERNELS(name, Type, blocks)                                                            \
    BOUNDED_KERNEL(name##_##Type, row_parameters, BLOCK_THREADS, blocks - 1) {                     \
        name<Type, 1>(p);                                                                          \
    }                                                                                              \
    BOUNDED_KERNEL(packed_##name##_##Type, row_parameters, BLOCK_THREADS, blocks) {                \
        name<Type, Type::lanes>(p);                                                                \
    }

ROW_KERNELS(softmax, f16, 4)
ROW_KERNELS(softmax, bf16, 4)
ROW_KERNELS(softmax, f32, MOST_BLOCKS)
ROW_KERNELS(softmax, f64, 3)
ROW_KERNELS(layer_norm, f16, MOST_BLOCKS)
ROW_KERNELS(layer_norm, bf16, 4)
ROW_KERNELS(layer_norm, f32, MOST_BLOCKS)
ROW_KERNELS(layer_norm, f64, 3)
ROW_KERNELS(rms_norm, f16, 4)
ROW_KERNELS(rms_norm, bf16, 4)
ROW_KERNELS(rms_norm, f32, 4)
ROW_KERNELS(rms_norm, f64, 3)

/* softmax and layer_norm, each in one kernel. */
#include "teams.cuh"

/* One member's share of a row. The first elements stay in registers, so that a row of up to
 * ROW_REGISTERS times the team's size is read once; the rest is read again in each pass. */
template <class Type> struct row_share {
    using value = typename Type::value;

    const row_parameters &p;
    team mine;
    uint64_t length;
    value kept[ROW_REGISTERS];

    DEVICE value read(uint64_t address, int operand, uint64_t index) const {
        return Type::widen(global<const typename Type::stored>(address + index * p.steps[operand]));
    }

    DEVICE void write(uint64_t index, value result) const {
        global<typename Type::stored>(mine.addresses[0] + index * p.steps[0]) =
            Type::narrow(result);
    }

    template <class Visit> DEVICE void for_kept(Visit visit) {
        UNROLL
        for (unsigned i = 0; i < ROW_REGISTERS; i++) {
            unsigned index = mine.member + i * mine.size;
            if (index < length) {
                visit(index, kept[i]);
            }
        }
    }

    template <class Visit> DEVICE void for_rest(Visit visit) const {
        ROLLED
        for (uint64_t index = mine.member + ROW_REGISTERS * mine.size; index < length;
             index += mine.size) {
            visit(index, read(mine.addresses[1], 1, index));
        }
    }

    template <class Visit> DEVICE void for_all(Visit visit) {
        for_kept(visit);
        for_rest(visit);
    }

    DEVICE explicit row_share(const row_parameters &parameters)
        : p(parameters), mine(join_team(p.teams)), length(mine.has_row ? p.length : 0), kept() {
        for_kept([&](uint64_t index, value &x) { x = read(mine.addresses[1], 1, index); });
    }

    DEVICE value team_sum(careful_sum<value> sum) const {
        return combine(p.teams, sum.total(), [](value a, value b) { return a + b; });
    }
};

DEVICE float exponential(float x) {
    return expf(x);
}

DEVICE double exponential(double x) {
    return exp(x);
}

/* A NaN is passed over by the maximum, and spreads through the sum. */
template <class Type> DEVICE void softmax(const row_parameters &p) {
    using value = typename Type::value;
    row_share<Type> row(p);
    auto greater = [](value a, value b) { return b > a ? b : a; };
    value top = -INFINITY;
    row.for_all([&](uint64_t, value x) { top = greater(top, x); });
    top = combine(p.teams, top, greater);

    careful_sum<value> sum = {0, 0};
    row.for_kept([&](uint64_t, value &x) { sum.sum += x = exponential(x - top); });
    row.for_rest([&](uint64_t, value x) { sum = sum.plus({exponential(x - top), 0}); });
    value scale = 1 / row.team_sum(sum);

    row.for_kept([&](uint64_t index, value x) { row.write(index, x * scale); });
    row.for_rest([&](uint64_t index, value x) { row.write(index, exponential(x - top) * scale); });
}

/* The second pass also finds what rounding left of the mean, which matters far from zero. */
template <class Type> DEVICE void layer_norm(const row_parameters &p) {
    using value = typename Type::value;
    row_share<Type> row(p);
    auto average = [&](auto term) {
        careful_sum<value> sum = {0, 0};
        row.for_kept([&](uint64_t, value x) { sum.sum += term(x); });
        row.for_rest([&](uint64_t, value x) { sum = sum.plus({term(x), 0}); });
        return row.team_sum(sum) / (value)p.length;
    };
    value mean = average([](value x) { return x; });
    value rest = average([&](value x) { return x - mean; });
    auto centred = [&](value x) { return (x - mean) - rest; };
    value variance = average([&](value x) { return centred(x) * centred(x); });
    value scale = 1 / sqrt(variance + (value)p.eps);

    row.for_all([&](uint64_t index, value x) {
        x = centred(x) * scale;
        x = p.weight ? x * row.read(p.weight, 2, index) : x;
        row.write(index, p.bias ? x + row.read(p.bias, 3, index) : x);
    });
}

#define ROW_KERNELS(Type)                                                                          \
    KERNEL(softmax_##Type, row_parameters) {                                                       \
        softmax<Type>(p);                                                                          \
    }                                                                                              \
    KERNEL(layer_norm_##Type, row_parameters) {                                                    \
        layer_norm<Type>(p);                                                                       \
    }

ROW_KERNELS(f16)
ROW_KERNELS(bf16)
ROW_KERNELS(f32)
ROW_KERNELS(f64)

/* rope, dequantize and topk. */
#include "casts.cuh"
#include "grid.cuh"

/* A thread reads both members of its pair before it writes either, so x may be the result. */
template <class Type> DEVICE void rope(const rope_parameters &p) {
    point at;
    if (find_point(p.pairs, at)) {
        auto a = load_value<Type>(at[1]);
        auto b = load_value<Type>(at[1] + p.partners[1]);
        auto cosine = load_value<Type>(at[2]);
        auto sine = load_value<Type>(at[3]);
        store_value<Type>(at[0], a * cosine - b * sine);
        store_value<Type>(at[0] + p.partners[0], b * cosine + a * sine);
    }
}

GRID_KERNEL(rope, rope_parameters, f16)
GRID_KERNEL(rope, rope_parameters, bf16)
GRID_KERNEL(rope, rope_parameters, f32)
GRID_KERNEL(rope, rope_parameters, f64)

template <class Real> DEVICE void store_real(int type, uint64_t address, Real x) {
    if (type == DTYPE_F16 || type == DTYPE_BF16) {
        global<uint16_t>(address) = type == DTYPE_F16 ? cast_to(f16(), x) : cast_to(bf16(), x);
    } else if (type == DTYPE_F32) {
        global<float>(address) = (float)x;
    } else {
        global<double>(address) = x;
    }
}

/* The dtype is the one that it computes in. */
template <class Type> DEVICE void dequantize(const dequantize_parameters &p) {
    using value = typename Type::value;
    point at;
    if (!find_point(p.values, at)) {
        return;
    }
    uint64_t column = at[DEQUANTIZE_COLUMN];
    uint64_t group = divide(column, p.group);
    auto of_group = [&](int which) {
        return load_real<value>(p.scale_type, at[which] + group * p.steps[which]);
    };
    uint8_t byte =
        global<const uint8_t>(at[DEQUANTIZE_Q] + (column >> p.is_packed) * p.steps[DEQUANTIZE_Q]);
    int whole = p.is_packed ? (byte >> (column % 2 * 4) & 15) - 8 : (int8_t)byte;
    value zero = p.has_zeros ? of_group(DEQUANTIZE_ZEROS) : 0;
    store_real(p.result_type, at[0], ((value)whole - zero) * of_group(DEQUANTIZE_SCALES));
}

GRID_KERNEL(dequantize, dequantize_parameters, f32)
GRID_KERNEL(dequantize, dequantize_parameters, f64)

/* All NaNs have the greatest key, and the two zeros have the same one. */
DEVICE uint64_t key_of(const topk_parameters &p, uint64_t address) {
    constexpr uint64_t middle = 1ULL << 63;
    uint64_t bits = load_integers<1>(p.integer_type, {address, 0, 0, ACCESS_GATHERED, 1}).lane[0];
    if (!p.infinity) {
        return dtype_is_signed((dtype_id)p.integer_type) ? bits ^ middle : bits;
    }
    uint64_t magnitude = bits & (p.infinity | (p.infinity - 1));
    return magnitude > p.infinity ? ~0ULL : bits & middle ? middle - magnitude : middle + magnitude;
}

DEVICE uint64_t entry_address(const topk_runs &runs, const point &at, uint64_t place) {
    return runs.address + (at[TOPK_ROW] * runs.row_length + place) * sizeof(topk_entry);
}

DEVICE topk_entry read_entry(const topk_parameters &p, const point &at, uint64_t place) {
    return p.from.address ? global<const topk_entry>(entry_address(p.from, at, place))
                          : topk_entry{key_of(p, at[TOPK_X] + place * p.steps[TOPK_X]), place};
}

/* How many entries of the run at `start` go before `own`: those that are greater, or equal and
 * earlier. */
DEVICE uint64_t count_ahead(const topk_parameters &p, const point &at, uint64_t start,
                            const topk_entry &own) {
    uint64_t low = start;
    uint64_t high = lesser(start + p.from.run_length.size, p.from.row_length);
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        topk_entry other = read_entry(p, at, middle);
        if (other.key > own.key || (other.key == own.key && other.index < own.index)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low - start;
}

/* An entry's rank in the merged run is the number that go before it in all that are merged. */
KERNEL(topk, topk_parameters) {
    point at;
    if (!find_point(p.entries, at)) {
        return;
    }
    topk_entry own = read_entry(p, at, at[TOPK_PLACE]);
    uint64_t run = divide(at[TOPK_PLACE], p.from.run_length);
    uint64_t length = p.from.run_length.size;
    uint64_t kept = p.to.run_length.size;
    uint64_t rank = at[TOPK_PLACE] - run * length;
    uint64_t first = run - run % TOPK_FAN;
    ROLLED
    for (uint64_t other = first; other < first + TOPK_FAN && rank < kept; other++) {
        rank += other == run ? 0 : count_ahead(p, at, other * length, own);
    }
    if (rank >= kept) {
        return;
    }
    if (p.to.address) {
        global<topk_entry>(entry_address(p.to, at, run / TOPK_FAN * kept + rank)) = own;
        return;
    }
    global<uint64_t>(at[TOPK_INDICES] + rank * p.steps[TOPK_INDICES]) = own.index;
    for_integer_type(p.integer_type, [&](auto tag) {
        using stored = typename decltype(tag)::stored;
        global<stored>(at[TOPK_VALUES] + rank * p.steps[TOPK_VALUES]) =
            global<const stored>(at[TOPK_X] + own.index * p.steps[TOPK_X]);
    });
}

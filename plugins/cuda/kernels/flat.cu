/* The commonest ops on compact, aligned operands. With no index arithmetic and no other op's code,
 * these use few registers, so the GPU keeps the most loads in flight. */
#include "formulas.cuh"

template <class Type, int Lanes>
DEVICE pack<typename Type::stored, Lanes> load_flat(const flat_parameters &p, int operand,
                                                    uint64_t first) {
    using stored = typename Type::stored;
    if (p.constants >> operand & 1) {
        return each<stored>(pack<stored, Lanes>{},
                            [&](stored) { return same_bits<stored>(p.addresses[operand]); });
    }
    return global<const pack<stored, Lanes>>(p.addresses[operand] + first * sizeof(stored));
}

template <class From, class To, int Inputs, int Lanes, class Formula>
DEVICE void flat_pack(const flat_parameters &p, uint64_t first, Formula formula) {
    auto x = load_flat<From, Lanes>(p, 1, first);
    auto y = Inputs > 1 ? load_flat<From, Lanes>(p, 2, first) : x;
    pack<typename To::stored, Lanes> result;
    UNROLL
    for (int i = 0; i < Lanes; i++) {
        result.lane[i] = To::narrow(formula(From::widen(x.lane[i]), From::widen(y.lane[i])));
    }
    global<decltype(result)>(p.addresses[0] + first * sizeof(typename To::stored)) = result;
}

/* The threads after those with whole packs take one element each of what is left. */
template <class From, class To, int Inputs, int Lanes, class Formula>
DEVICE void flat(const flat_parameters &p, Formula formula) {
    uint64_t packs = p.count / Lanes;
    if (thread_number() < packs) {
        flat_pack<From, To, Inputs, Lanes>(p, thread_number() * Lanes, formula);
    } else if (thread_number() - packs < p.count % Lanes) {
        flat_pack<From, To, Inputs, 1>(p, packs * (Lanes - 1) + thread_number(), formula);
    }
}

#define FLAT_KERNEL(ID, name, inputs, Type)                                                        \
    KERNEL(name##_##Type, flat_parameters) {                                                       \
        flat<Type, Type, inputs, Type::lanes>(                                                     \
            p, [](float a, float b) { return formula(op_tag<OP_##ID>(), a, b); });                 \
    }

#define FLAT_KERNELS(ID, name, inputs)                                                             \
    FLAT_KERNEL(ID, name, inputs, f16)                                                             \
    FLAT_KERNEL(ID, name, inputs, bf16)                                                            \
    FLAT_KERNEL(ID, name, inputs, f32)

FLAT_OPS(FLAT_KERNELS)

#define FLAT_CAST(name, From, To)                                                                  \
    KERNEL(name, flat_parameters) {                                                                \
        flat<From, To, 1, FLAT_CAST_LANES>(p, [](float a, float) { return a; });                   \
    }

FLAT_CAST(widen_to_f32_f16, f16, f32)
FLAT_CAST(widen_to_f32_bf16, bf16, f32)
FLAT_CAST(narrow_f32_to_f16, f32, f16)
FLAT_CAST(narrow_f32_to_bf16, f32, bf16)

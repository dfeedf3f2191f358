/* The commonest ops on compact, aligned operands. With no index arithmetic and no other op's code,
 * these use few registers, so the GPU keeps the most loads in flight. */
#include "casts.cuh"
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
        result.lane[i] = formula(From::widen(x.lane[i]), From::widen(y.lane[i]));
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

#define FLAT_KERNEL(name, Type)                                                                    \
    KERNEL(name##_##Type, flat_parameters) {                                                       \
        flat<Type, Type, INPUTS_OF_##name, Type::lanes>(p, [](float a, float b) {                  \
            return Type::narrow(formula(op_tag<OP_NAMED_##name>(), a, b));                         \
        });                                                                                        \
    }

#define FLAT_KERNELS(name) FLAT_KERNEL(name, f16) FLAT_KERNEL(name, bf16) FLAT_KERNEL(name, f32)

FLAT_OPS(FLAT_KERNELS)

/* These wrap, so the kernels of the unsigned dtypes serve the signed ones too. */
#define WRAPPING_KERNEL(name, operator, Type)                                                      \
    KERNEL(name##_##Type, flat_parameters) {                                                       \
        flat<Type, Type, 2, Type::lanes>(                                                          \
            p, [](Type::value a, Type::value b) { return Type::narrow(a operator b); });           \
    }

#define WRAPPING_KERNELS(Type)                                                                     \
    WRAPPING_KERNEL(add, +, Type)                                                                  \
    WRAPPING_KERNEL(sub, -, Type)                                                                  \
    WRAPPING_KERNEL(mul, *, Type)

WRAPPING_KERNELS(u8)
WRAPPING_KERNELS(u16)
WRAPPING_KERNELS(u32)
WRAPPING_KERNELS(u64)

/* A cast of one of these to float is C's. */
#define FLAT_CASTS(Type)                                                                           \
    KERNEL(to_f32_from_##Type, flat_parameters) {                                                  \
        flat<Type, f32, 1, FLAT_CAST_LANES(sizeof(scalar_##Type), 4)>(                             \
            p, [](Type::value x, Type::value) { return (float)x; });                               \
    }                                                                                              \
    KERNEL(from_f32_to_##Type, flat_parameters) {                                                  \
        flat<f32, Type, 1, FLAT_CAST_LANES(4, sizeof(scalar_##Type))>(                             \
            p, [](float x, float) { return cast_to(Type(), x); });                                 \
    }

FLAT_CASTS(b8)
FLAT_CASTS(i8)
FLAT_CASTS(i16)
FLAT_CASTS(i32)
FLAT_CASTS(i64)
FLAT_CASTS(u8)
FLAT_CASTS(u16)
FLAT_CASTS(u32)
FLAT_CASTS(u64)
FLAT_CASTS(f16)
FLAT_CASTS(bf16)
FLAT_CASTS(f64)

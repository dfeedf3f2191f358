/* Dtypes as C++ types, and how a thread finds, loads and stores its pack of elements. */
#ifndef CUDA_PACKS_CUH
#define CUDA_PACKS_CUH

#include "common/half.h"
#include "hardware.cuh"

#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

/* A dtype is `stored` in memory and computed on as a `value`, which narrow dtypes share. */
#define DEFINE_TYPE(name, Value, widened, narrowed)                                                \
    struct name {                                                                                  \
        using stored = scalar_##name;                                                              \
        using value = Value;                                                                       \
        static constexpr int lanes = PACK_BYTES / sizeof(stored);                                  \
        static DEVICE value widen(stored x) {                                                      \
            return widened;                                                                        \
        }                                                                                          \
        static DEVICE stored narrow(value x) {                                                     \
            return narrowed;                                                                       \
        }                                                                                          \
    }

DEFINE_TYPE(b8, uint8_t, x != 0, x);
DEFINE_TYPE(i8, int32_t, x, x);
DEFINE_TYPE(i16, int32_t, x, x);
DEFINE_TYPE(i32, int32_t, x, x);
DEFINE_TYPE(i64, int64_t, x, x);
DEFINE_TYPE(u8, uint32_t, x, x);
DEFINE_TYPE(u16, uint32_t, x, x);
DEFINE_TYPE(u32, uint32_t, x, x);
DEFINE_TYPE(u64, uint64_t, x, x);
DEFINE_TYPE(f16, float, widen_f16(x), narrow_f16(x));
DEFINE_TYPE(bf16, float, bf16_to_f32(x), narrow_bf16(x));
DEFINE_TYPE(f32, float, x, x);
DEFINE_TYPE(f64, double, x, x);
DEFINE_TYPE(c64, scalar_c64, x, x);
DEFINE_TYPE(c128, scalar_c128, x, x);

template <class T, int Lanes>
struct alignas(sizeof(T) * Lanes < PACK_BYTES ? sizeof(T) * Lanes : size_t{PACK_BYTES}) pack {
    T lane[Lanes];
};

struct two_words {
    uint64_t low, high;
};

/* The low bytes of `from`, or all of them and then zeros. */
template <class To, class From> DEVICE To same_bits(From from) {
    To to{};
    memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

DEVICE uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

DEVICE uint64_t thread_number() {
    return (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

DEVICE uint64_t divide(uint64_t n, const divider &by) {
    return (__umul64hi(n, by.magic) + n) >> by.shift;
}

/* Where a pack is in its walk. */
struct position {
    uint64_t row;
    uint64_t first; /* the element of the row that is in lane 0 */
};

/* Calls `visit(axis, coordinate)` for each axis, with the coordinates of a pack's first element. */
template <class Visit>
DEVICE position locate(const walk &packs, const divider *axes, uint64_t number, Visit visit) {
    uint64_t rest = packs.rank > 1 ? divide(number, axes[0]) : 0;
    position at = {rest, (number - rest * axes[0].size) * packs.pack_step};
    visit(0, at.first);
    ROLLED
    for (int axis = 1; axis < packs.rank; axis++) {
        uint64_t above = axis + 1 < packs.rank ? divide(rest, axes[axis]) : 0;
        visit(axis, rest - above * axes[axis].size);
        rest = above;
    }
    return at;
}

/* The address of a pack in each operand. A constant's strides are 0, so its value is kept. */
template <int Count>
DEVICE position locate(const walk &packs, const divider *axes, uint64_t number,
                       const operand (&operands)[Count], uint64_t (&addresses)[Count]) {
    UNROLL
    for (int i = 0; i < Count; i++) {
        addresses[i] = operands[i].address;
    }
    return locate(packs, axes, number, [&](int axis, uint64_t coordinate) {
        UNROLL
        for (int i = 0; i < Count; i++) {
            addresses[i] += coordinate * operands[i].strides[axis];
        }
    });
}

/* How many of a pack's lanes are inside the row. */
template <int Lanes> DEVICE int lanes_inside(const walk &packs, position at) {
    int count = Lanes;
    ROLLED
    while (at.first + (count - 1) * packs.lane_step >= packs.row_length) {
        count--;
    }
    return count;
}

/* One operand's part of a pack. */
struct place {
    uint64_t address;
    uint64_t constant_high;
    uint64_t step;
    int access;
    int count;
};

/* This thread's pack in each operand of an elementwise op. */
template <int Lanes> struct map_places {
    const map_parameters &p;
    uint64_t addresses[4];
    int count;

    DEVICE explicit map_places(const map_parameters &parameters) : p(parameters) {
        position at = locate(p.packs, p.axes, thread_number(), p.operands, addresses);
        count = lanes_inside<Lanes>(p.packs, at);
    }

    DEVICE place operator()(int which) const {
        const operand &x = p.operands[which];
        return {addresses[which], x.constant_high, p.packs.lane_step * x.strides[0], x.access,
                count};
    }
};

/* Lanes past the end of the row repeat the last one inside it, so they need no branch: they get its
 * result, and store that in its place again. */
DEVICE uint64_t lane_address(const place &at, int lane) {
    return at.address + (lane < at.count ? lane : at.count - 1) * at.step;
}

template <class T, int Lanes> DEVICE pack<T, Lanes> load(const place &from) {
    if (from.access == ACCESS_PACKED && from.count == Lanes) {
        return global<const pack<T, Lanes>>(from.address);
    }
    pack<T, Lanes> values;
    if (from.access >= ACCESS_REPEATED) {
        T only = from.access == ACCESS_CONSTANT
                     ? same_bits<T>(two_words{from.address, from.constant_high})
                     : global<const T>(from.address);
        UNROLL
        for (int i = 0; i < Lanes; i++) {
            values.lane[i] = only;
        }
        return values;
    }
    UNROLL
    for (int i = 0; i < Lanes; i++) {
        values.lane[i] = global<const T>(lane_address(from, i));
    }
    return values;
}

template <class T, int Lanes> DEVICE void store(const place &to, const pack<T, Lanes> &values) {
    if (to.access == ACCESS_PACKED && to.count == Lanes) {
        global<pack<T, Lanes>>(to.address) = values;
        return;
    }
    UNROLL
    for (int i = 0; i < Lanes; i++) {
        global<T>(lane_address(to, i)) = values.lane[i];
    }
}

template <class To, class From, int Lanes, class Change>
DEVICE pack<To, Lanes> each(const pack<From, Lanes> &from, Change change) {
    pack<To, Lanes> to;
    UNROLL
    for (int i = 0; i < Lanes; i++) {
        to.lane[i] = change(from.lane[i]);
    }
    return to;
}

template <class Type, int Lanes>
DEVICE pack<typename Type::value, Lanes> widen_all(const pack<typename Type::stored, Lanes> &x) {
    return each<typename Type::value>(x, [](typename Type::stored v) { return Type::widen(v); });
}

template <class Type, int Lanes>
DEVICE pack<typename Type::value, Lanes> load_values(const place &from) {
    return widen_all<Type>(load<typename Type::stored, Lanes>(from));
}

template <class Type, int Lanes>
DEVICE void store_values(const place &to, const pack<typename Type::value, Lanes> &values) {
    store(to, each<typename Type::stored>(values,
                                          [](typename Type::value x) { return Type::narrow(x); }));
}

/* Calls `visit(Type())` for an integer or bool dtype that is known only at run time. */
template <class Visit> DEVICE auto for_integer_type(int type, Visit visit) {
    switch (type) {
    case DTYPE_BOOL:
        return visit(b8());
    case DTYPE_I8:
        return visit(i8());
    case DTYPE_I16:
        return visit(i16());
    case DTYPE_I32:
        return visit(i32());
    case DTYPE_U8:
        return visit(u8());
    case DTYPE_U16:
        return visit(u16());
    case DTYPE_U32:
        return visit(u32());
    default:
        return visit(u64());
    }
}

/* One element of a float dtype that is known only at run time. */
template <class Real> DEVICE Real load_real(int type, uint64_t address) {
    if (type == DTYPE_F16 || type == DTYPE_BF16) {
        uint16_t half = global<const uint16_t>(address);
        return type == DTYPE_F16 ? f16::widen(half) : bf16::widen(half);
    }
    return type == DTYPE_F32 ? (Real)global<const float>(address)
                             : (Real)global<const double>(address);
}

/* Signed integers are sign-extended. */
template <int Lanes> DEVICE pack<uint64_t, Lanes> load_integers(int type, const place &from) {
    return for_integer_type(type, [&](auto tag) {
        return each<uint64_t>(load_values<decltype(tag), Lanes>(from), [](auto x) { return x; });
    });
}

#endif

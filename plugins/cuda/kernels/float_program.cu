/* The usual expression: its values have one float dtype, or are bool and held as 0 or 1 of that.
 *
 * It is interpreted as in program.cuh, with a fraction of the work for each element: no step asks
 * for a dtype, a thread has twice the lanes, and a step's result stays in registers for the next. */
#ifndef MIN_BLOCKS
#define MIN_BLOCKS 6
#endif
#include "formulas.cuh"

/* Where one of a thread's packs is, in every operand. */
template <int Lanes> struct spot {
    uint64_t first;
    uint32_t outer[FLOAT_PROGRAM_AXES - 1];
    int count;

    DEVICE void find(const float_program_parameters &p, uint64_t number) {
        outer[0] = outer[1] = 0;
        position at = locate(p.packs, p.axes, number, [&](int axis, uint64_t coordinate) {
            outer[0] = axis == 1 ? coordinate : outer[0];
            outer[1] = axis == 2 ? coordinate : outer[1];
        });
        first = at.first;
        count = lanes_inside<Lanes>(p.packs, at);
    }

    DEVICE place in(const float_program_parameters &p, const float_operand &x) const {
        uint64_t offset = first * x.strides[0] + outer[0] * x.strides[1] + outer[1] * x.strides[2];
        return {x.address + offset, 0, p.packs.lane_step * x.strides[0], x.access, count};
    }
};

template <class Type> struct float_interpreter {
    using value = typename Type::value;
    static constexpr int lanes = FLOAT_SLOT_BYTES / sizeof(value);
    static constexpr int packs = lanes / Type::lanes;
    using values = pack<value, lanes>;
    using half_slot = pack<value, lanes / 2>;

    const float_program_parameters &p;
    spot<Type::lanes> spots[packs];
    values latest;

    /* A thread's packs lie a block apart, so that a warp's accesses are to one run. */
    DEVICE uint64_t pack_number(int which) const {
        return ((uint64_t)blockIdx.x * packs + which) * FLOAT_PROGRAM_THREADS + threadIdx.x;
    }

    DEVICE half_slot &slot(unsigned number, int half) const {
        return dynamic_shared<half_slot>()[(2 * number + half) * FLOAT_PROGRAM_THREADS + threadIdx.x];
    }

    DEVICE values fetch(unsigned number) const {
        if (number == NO_SLOT) {
            return latest;
        }
        return same_bits<values>(pack<half_slot, 2>{{slot(number, 0), slot(number, 1)}});
    }

    DEVICE void keep(unsigned number) const {
        auto halves = same_bits<pack<half_slot, 2>>(latest);
        slot(number, 0) = halves.lane[0];
        slot(number, 1) = halves.lane[1];
    }

    template <class Stored> DEVICE void read(const float_operand &x) {
        using stored = typename Stored::stored;
        pack<stored, Type::lanes> parts[packs];
        UNROLL
        for (int i = 0; i < packs; i++) {
            parts[i] = load<stored, Type::lanes>(spots[i].in(p, x));
        }
        UNROLL
        for (int i = 0; i < lanes; i++) {
            latest.lane[i] = Stored::widen(parts[i / Type::lanes].lane[i % Type::lanes]);
        }
    }

    template <class Stored> DEVICE void write(const float_operand &x) const {
        auto parts = same_bits<pack<pack<value, Type::lanes>, packs>>(latest);
        UNROLL
        for (int i = 0; i < packs; i++) {
            if (pack_number(i) < p.packs.pack_count) {
                store(spots[i].in(p, x), each<typename Stored::stored>(parts.lane[i], [](value v) {
                          return Stored::narrow(v);
                      }));
            }
        }
    }

    DEVICE void compute(const float_step &step) {
        values y = {};
        values z = {};
        if (input_count(step.op) > 1) {
            y = fetch(step.sources[1]);
        }
        if (input_count(step.op) > 2) {
            z = fetch(step.sources[2]);
        }
        latest = fetch(step.sources[0]);
        if (step.op == OP_SELECT) {
            UNROLL
            for (int i = 0; i < lanes; i++) {
                latest.lane[i] = latest.lane[i] != 0 ? y.lane[i] : z.lane[i];
            }
            return;
        }
        apply(step.op == OP_BITWISE_NOT ? (int)OP_EQUAL : step.op, latest, y, z);
        latest = each<value>(latest, [](value v) { return Type::widen(Type::narrow(v)); });
    }

    DEVICE void run(const float_step &step) {
        if (step.op < OP_LOAD) {
            compute(step);
        } else if (step.op == OP_CONSTANT) {
            value only = step.is_bool ? step.constant != 0
                                      : Type::widen(same_bits<typename Type::stored>(step.constant));
            latest = each<value>(latest, [&](value) { return only; });
        } else if (step.is_bool) {
            read<b8>(p.operands[step.sources[0]]);
        } else {
            read<Type>(p.operands[step.sources[0]]);
        }
        if (step.slot != NO_SLOT) {
            keep(step.slot);
        }
    }

    DEVICE explicit float_interpreter(const float_program_parameters &parameters)
        : p(parameters), latest() {
        if (pack_number(0) >= p.packs.pack_count) {
            return;
        }
        UNROLL
        for (int i = 0; i < packs; i++) {
            spots[i].find(p, pack_number(pack_number(i) < p.packs.pack_count ? i : 0));
        }
        /* Steps load in turn, so the later inputs are sent for now, or memory would idle. */
#ifndef NO_PREFETCH
        ROLLED
        for (uint32_t which = 2; which < p.operand_count; which++) {
            UNROLL
            for (int i = 0; i < packs; i++) {
                if (p.operands[which].access == ACCESS_PACKED) {
                    prefetch(spots[i].in(p, p.operands[which]).address);
                }
            }
        }
#endif
        ROLLED
        for (uint32_t next = 0; next < p.step_count; next++) {
            run(p.steps[next]);
        }
        if (p.gives_bool) {
            write<b8>(p.operands[0]);
        } else {
            write<Type>(p.operands[0]);
        }
    }
};

#define FLOAT_PROGRAM_KERNEL(Type)                                                                 \
    BOUNDED_KERNEL(float_program_##Type, float_program_parameters, FLOAT_PROGRAM_THREADS, MIN_BLOCKS) {                                       \
        float_interpreter<Type>{p};                                                                \
    }

FLOAT_PROGRAM_KERNEL(f16)
FLOAT_PROGRAM_KERNEL(bf16)
FLOAT_PROGRAM_KERNEL(f32)
FLOAT_PROGRAM_KERNEL(f64)

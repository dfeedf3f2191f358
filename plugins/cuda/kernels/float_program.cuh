/* The usual expression: its values have one float dtype, or are bool and held as 0 or 1 of that.
 *
 * It is interpreted as in program.cuh, but a card's memory leaves time for only about a hundred
 * instructions an element. So no step asks for a dtype, indices have 32 bits, a thread has many
 * lanes, and a step's result stays in registers for the next. Elements are numbered through all
 * axes, so a compact operand is read in packs whatever the length of its rows. */
#ifndef CUDA_FLOAT_PROGRAM_CUH
#define CUDA_FLOAT_PROGRAM_CUH

#include "formulas.cuh"

/* Blocks that one multiprocessor is to hold at once, which bounds the registers of a thread. */
enum { RESIDENT_BLOCKS = 5 };

/* The addresses of the elements whose numbers are `first`, and then each `distance` more. */
template <int Count>
DEVICE pack<uint64_t, Count> addresses_in(const float_program_parameters &p, const float_operand &x,
                                          uint32_t first, uint32_t distance) {
    pack<uint64_t, Count> addresses;
    uint32_t numbers[Count];
    UNROLL
    for (int i = 0; i < Count; i++) {
        addresses.lane[i] = x.address;
        numbers[i] = first + i * distance;
    }
    ROLLED
    for (int axis = 0; axis < p.last_axis; axis++) {
        const short_divider &by = p.axes[axis];
        UNROLL
        for (int i = 0; i < Count; i++) {
            uint32_t above = (__umulhi(numbers[i], by.magic) + numbers[i]) >> by.shift;
            addresses.lane[i] += (numbers[i] - above * by.size) * x.strides[axis];
            numbers[i] = above;
        }
    }
    UNROLL
    for (int i = 0; i < Count; i++) {
        addresses.lane[i] += numbers[i] * x.strides[p.last_axis];
    }
    return addresses;
}

template <class Type> struct float_interpreter {
    using value = typename Type::value;
    static constexpr int lanes = FLOAT_SLOT_BYTES / sizeof(value);
    static constexpr int packs = lanes / Type::lanes;
    static constexpr int slot_parts = FLOAT_SLOT_BYTES / PACK_BYTES;
    /* A thread's packs lie a warp apart, so that each access of a warp is to one run. */
    static constexpr uint32_t pack_distance = WARP_THREADS * Type::lanes;
    using values = pack<value, lanes>;
    using slot_part = pack<value, lanes / slot_parts>;
    template <class Stored> using stored_pack = pack<typename Stored::stored, Type::lanes>;

    const float_program_parameters &p;
    slot_part *slots;
    uint32_t first; /* the number of this thread's first element */
    bool is_whole;  /* none of its elements is past the end */
    values latest;  /* the result of the step before */
    values y;       /* a step's second operand */

    DEVICE void fetch(unsigned slot, values &to) const {
        if (slot == NO_SLOT) {
            to = latest;
            return;
        }
        pack<slot_part, slot_parts> parts;
        UNROLL
        for (int i = 0; i < slot_parts; i++) {
            parts.lane[i] = slots[(slot * slot_parts + i) * WARP_THREADS];
        }
        to = same_bits<values>(parts);
    }

    DEVICE void keep(unsigned slot) const {
        auto parts = same_bits<pack<slot_part, slot_parts>>(latest);
        UNROLL
        for (int i = 0; i < slot_parts; i++) {
            slots[(slot * slot_parts + i) * WARP_THREADS] = parts.lane[i];
        }
    }

    /* Calls `whole(i, pack in memory)` for each pack where the operand allows that, and else
     * `single(i, lane, element in memory)` for each element that exists. */
    template <class Stored, class Whole, class Single>
    DEVICE void reach(const float_operand &x, Whole whole, Single single) const {
        using stored = typename Stored::stored;
        if (is_whole && x.access == ACCESS_COMPACT) {
            uint64_t address = x.address + (uint64_t)first * sizeof(stored);
            UNROLL
            for (int i = 0; i < packs; i++) {
                whole(i, global<stored_pack<Stored>>(address, i * WARP_THREADS));
            }
        } else if (is_whole && x.access == ACCESS_PACKED) {
            auto starts = addresses_in<packs>(p, x, first, pack_distance);
            UNROLL
            for (int i = 0; i < packs; i++) {
                whole(i, global<stored_pack<Stored>>(starts.lane[i]));
            }
        } else if (is_whole && x.access != ACCESS_STRADDLING) {
            auto starts = addresses_in<packs>(p, x, first, pack_distance);
            UNROLL
            for (int i = 0; i < lanes; i++) {
                int part = i / Type::lanes, lane = i % Type::lanes;
                single(part, lane, global<stored>(starts.lane[part] + lane * x.strides[0]));
            }
        } else {
            UNROLL
            for (int i = 0; i < packs; i++) {
                uint32_t start = first + i * pack_distance;
                auto addresses = addresses_in<Type::lanes>(p, x, start, 1);
                UNROLL
                for (int lane = 0; lane < Type::lanes; lane++) {
                    if (start + lane < p.count) {
                        single(i, lane, global<stored>(addresses.lane[lane]));
                    }
                }
            }
        }
    }

    template <class Stored> DEVICE void read(const float_operand &x) {
        stored_pack<Stored> parts[packs] = {};
        reach<Stored>(
            x, [&](int i, const stored_pack<Stored> &from) { parts[i] = from; },
            [&](int i, int lane, typename Stored::stored from) { parts[i].lane[lane] = from; });
        UNROLL
        for (int i = 0; i < lanes; i++) {
            latest.lane[i] = Stored::widen(parts[i / Type::lanes].lane[i % Type::lanes]);
        }
    }

    template <class Stored> DEVICE void write(const float_operand &x) const {
        using stored = typename Stored::stored;
        auto parts = same_bits<pack<pack<value, Type::lanes>, packs>>(latest);
        auto narrow = [](value v) { return Stored::narrow(v); };
        reach<Stored>(
            x, [&](int i, stored_pack<Stored> &to) { to = each<stored>(parts.lane[i], narrow); },
            [&](int i, int lane, stored &to) { to = narrow(parts.lane[i].lane[lane]); });
    }

    DEVICE void select(const float_step &step) {
        values condition;
        fetch(step.sources[0], condition);
        fetch(step.sources[1], y);
        fetch(step.sources[2], latest);
        UNROLL
        for (int i = 0; i < lanes; i++) {
            latest.lane[i] = condition.lane[i] != 0 ? y.lane[i] : latest.lane[i];
        }
    }

    DEVICE void compute(const float_step &step) {
        if (input_count(step.op) > 1) {
            fetch(step.sources[1], y);
        }
        fetch(step.sources[0], latest);
        apply(step.op, latest, y, y);
        if (step.rounds) {
            latest = each<value>(latest, [](value v) { return Type::widen(Type::narrow(v)); });
        }
    }

    DEVICE void run(const float_step &step) {
        if (step.op == OP_SELECT) {
            select(step);
        } else if (step.op < OP_LOAD) {
            compute(step);
        } else if (step.op == OP_CONSTANT) {
            value only = step.is_bool
                             ? step.constant != 0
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

    /* Steps load in turn, so the later inputs are sent for at the start, or memory would idle. */
    DEVICE void send_for_inputs() const {
        ROLLED
        for (uint32_t rest = is_whole ? p.prefetched : 0; rest != 0; rest &= rest - 1) {
            uint64_t address = p.operands[__ffs(rest) - 1].address +
                               (uint64_t)first * sizeof(typename Type::stored);
            UNROLL
            for (int i = 0; i < packs; i++) {
                prefetch(address + i * WARP_THREADS * PACK_BYTES);
            }
        }
    }

    DEVICE explicit float_interpreter(const float_program_parameters &parameters)
        : p(parameters), latest(), y() {
        unsigned member = threadIdx.x % WARP_THREADS;
        unsigned warp_start = threadIdx.x - member;
        slots = dynamic_shared<slot_part>() + (warp_start * p.slot_count * slot_parts + member);
        first = (blockIdx.x * blockDim.x + warp_start) * lanes + member * Type::lanes;
        is_whole = first + (packs - 1) * pack_distance + Type::lanes <= p.count;
    }

    DEVICE void run() {
        if (first >= p.count) {
            return;
        }
        send_for_inputs();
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
    BOUNDED_KERNEL(Type##_program, float_program_parameters, FLOAT_PROGRAM_THREADS,                \
                   RESIDENT_BLOCKS) {                                                              \
        float_interpreter<Type>(p).run();                                                          \
    }

#endif

/* Converting a row of x to what the tiles read. Stores may run one vector past the values. */
#include "cpu/linear/bytes.h"
#include "cpu/linear/plan.h"
#include "cpu/simd/integers.h"

enum { LONGEST_RUN = 1024 };

static void widen(char *to, const char *from, dtype_id type, int64_t step, int64_t count) {
    for (int64_t i = 0; i < count; i += LANES) {
        const char *next = from + i * step * float_size(type);
        vf32 values = step == 1 && i + LANES <= count
                          ? vload_floats(next, type, LANES)
                          : vgather_floats(next, type, step, cpu_least(LANES, count - i));
        vstore_f32(to + 4 * i, values, LANES);
    }
}

static void round_to_pairs(char *to, const char *from, dtype_id type, int64_t step, int64_t count) {
    for (int64_t i = 0; i < count; i += LANES) {
        const char *next = from + i * step * float_size(type);
        vstore_bf16(to + 2 * i, vgather_floats(next, type, step, cpu_least(LANES, count - i)),
                    LANES);
    }
}

VEC_INLINE vu8 greater_of(vu8 a, vu8 b) {
    return (vu8)vmaximum_i32((vi32)a, (vi32)b);
}

VEC_INLINE vu8 sum_of(vu8 a, vu8 b) {
    return (vu8)((vu32)a + (vu32)b);
}

/* The greatest size becomes 127. Sizes are compared by their bits, which ranks NaN highest, so the
 * scale passes a NaN or an infinity on to the results. */
VEC_INLINE linear_run quantize_run(char *to, const float *from, int64_t count, int32_t bias) {
    const float smallest = 0x1p-119F; /* whose scale is still a normal number */
    vu8 sizes = (vu8)splat(smallest);
    for (int64_t i = 0; i < count; i += LANES) {
        sizes = greater_of(sizes, (vu8)magnitude(vload_f32(from + i, cpu_least(LANES, count - i))));
    }
    const float greatest = ((vf32)vfold(sizes, 4, greater_of))[0];
    const vf32 factor = splat(127 / greatest);
    vu8 sums = {0};
    for (int64_t i = 0; i < count; i += LANES) {
        vf32 scaled = vload_f32(from + i, cpu_least(LANES, count - i)) * factor;
        vi32 values = __builtin_convertvector(vround_f32(scaled), vi32);
        sums = sum_of(sums, (vu8)values);
        vstore_as_bytes(to + i, values);
    }
    const int32_t sum = ((vi32)vfold(sums, 4, sum_of))[0];
    return (linear_run){(int32_t)(0 - (uint32_t)bias * (uint32_t)sum),
                        greatest <= FLT_MAX ? greatest * (1.0F / 127) : NAN, (float)sum, 0};
}

/* Exchanges the bits of `mask` with those that are `shift` higher. */
VEC_INLINE vu64 exchange(vu64 x, uint64_t mask, int shift) {
    vu64 difference = (x ^ x >> shift) & mask;
    return x ^ difference ^ difference << shift;
}

static void put_even_before_odd(char *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i += VEC_BYTES) {
        vu64 eights = vload_u64(bytes + i, VEC_LANES_64);
        eights = exchange(exchange(eights, 0x0000ff000000ff00, 8), 0x00000000ffff0000, 16);
        vstore_u64(bytes + i, eights, VEC_LANES_64);
    }
}

static void quantize(char *to, const linear_inputs *inputs, const char *from, dtype_id type,
                     int64_t step, int64_t first, int64_t depth) {
    enum { USUAL_RUN = 32 };
    float widened[LONGEST_RUN];
    linear_run *run = (linear_run *)(to + linear_runs_offset(inputs, depth));
    int64_t group = first / inputs->group;
    for (int64_t done = 0; done < depth; done += inputs->run, run++) {
        const int64_t count = cpu_least(inputs->run, depth - done);
        const char *next = from + done * step * float_size(type);
        const float *values = (const float *)next;
        if (type != DTYPE_F32 || step != 1) {
            widen((char *)widened, next, type, step, count);
            values = widened;
        }
        *run = count == USUAL_RUN ? quantize_run(to + done, values, USUAL_RUN, inputs->bias)
                                  : quantize_run(to + done, values, count, inputs->bias);
        group += first + done - group * inputs->group >= inputs->group;
        run->group = (int32_t)group;
    }
    vstore_bytes(to + depth, (vu8){0}, VEC_BYTES);
    if (inputs->form == FORM_NIBBLES) {
        put_even_before_odd(to, depth);
    }
}

void linear_convert_row(char *to, const linear_inputs *inputs, const char *row, dtype_id type,
                        int64_t step, int64_t first, int64_t depth) {
    const char *from = row + first * step * float_size(type);
    if (inputs->form == FORM_F32) {
        widen(to, from, type, step, depth);
    } else if (inputs->form == FORM_PAIRS) {
        round_to_pairs(to, from, type, step, depth);
    } else {
        quantize(to, inputs, from, type, step, first, depth);
    }
}

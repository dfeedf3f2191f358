/* quantize and dequantize, row by row. */
#include "common/fail.h"
#include "cpu/linear/bytes.h"
#include "cpu/linear/plan.h"

enum { TASK_VALUES = 1 << 15 };

/* One row of an operand. */
typedef struct {
    char *data; /* NULL if the operand is absent */
    int64_t step;
    dtype_id type;
} line;

typedef struct {
    line floats, integers, scales, zeros;
    int64_t length, group;
    int32_t bits;
} quantized_row;

typedef struct {
    const DLTensor *floats, *integers, *scales, *zeros;
    void (*convert)(const quantized_row *row);
    int64_t rows, task_rows, group, bits;
} conversion;

VEC_INLINE vf32 load(line from, int64_t first, int64_t count) {
    const char *data = from.data + first * from.step * float_size(from.type);
    return from.step == 1 && count == LANES ? vload_floats(data, from.type, LANES)
                                            : vgather_floats(data, from.type, from.step, count);
}

static void store(line to, int64_t first, vf32 values, int64_t count) {
    vscatter_floats(to.data + first * to.step * float_size(to.type), to.type, to.step, values,
                    count);
}

/* Halves LANES bytes that are each below 16. */
VEC_INLINE void store_nibbles(char *to, const uint8_t *bytes) {
    typedef VEC_OF(uint8_t, LANES / 2) nibble_pairs;
    VEC_OF(uint16_t, LANES) pairs;
    memcpy(&pairs, bytes, sizeof pairs);
    const nibble_pairs packed = __builtin_convertvector(pairs | pairs >> 4, nibble_pairs);
    memcpy(to, &packed, sizeof packed);
}

VEC_INLINE void store_integers(const quantized_row *row, int64_t first, vi32 values,
                               int64_t count) {
    const line to = row->integers;
    const bool is_whole = to.step == 1 && count == LANES;
    uint8_t bytes[LANES];
    vstore_as_bytes(bytes, row->bits == 4 ? values + 8 : values);
    if (is_whole && row->bits == 8) {
        memcpy(to.data + first, bytes, LANES);
        return;
    }
    if (is_whole && first % 2 == 0) {
        store_nibbles(to.data + first / 2, bytes);
        return;
    }
    if (row->bits == 8) {
        for (int64_t i = 0; i < count; i++) {
            to.data[(first + i) * to.step] = (char)bytes[i];
        }
        return;
    }
    uint8_t *pair = (uint8_t *)to.data + first / 2 * to.step;
    int64_t i = first % 2;
    if (i) {
        *pair = (uint8_t)((*pair & 0x0f) | bytes[0] << 4);
    }
    for (; i < count; i += 2) {
        pair[(i + 1) / 2 * to.step] = (uint8_t)(bytes[i] | (i + 1 < count ? bytes[i + 1] : 8) << 4);
    }
}

static vf32 load_integers(const quantized_row *row, int64_t first, int64_t count) {
    const line from = row->integers;
    int32_t values[LANES] = {0};
    for (int64_t i = 0, at = first; i < count; i++, at++) {
        values[i] = row->bits == 8
                        ? (int8_t)from.data[at * from.step]
                        : ((uint8_t)from.data[at / 2 * from.step] >> at % 2 * 4 & 15) - 8;
    }
    return __builtin_convertvector(vload_i32(values, LANES), vf32);
}

/* The greatest size on each side of 0 is found by its bits, which ranks NaN highest. */
VEC_INLINE float scale_for(const quantized_row *row, int64_t first, int64_t end) {
    vu8 lows = {0};
    vu8 highs = {0};
    for (int64_t i = first; i < end; i += LANES) {
        const vu32 values = (vu32)load(row->floats, i, cpu_least(LANES, end - i));
        lows = vgreater_words(lows, (vu8)(values ^ 0x80000000U));
        highs = vgreater_words(highs, (vu8)values);
    }
    const float low = ((vf32)vfold(lows, 4, vgreater_words))[0];
    const float high = ((vf32)vfold(highs, 4, vgreater_words))[0];
    if (!isfinite(low) || !isfinite(high)) {
        return NAN;
    }
    const float greater = low >= high ? low : high;
    const float lesser = low >= high ? high : low;
    if (row->bits == 8) {
        return greater / 127;
    }
    const float size = greater / 8 >= lesser / 7.5F ? greater / 8 : lesser / 7.5F;
    return low >= high ? size : -size;
}

VEC_INLINE void quantize_group(const quantized_row *row, int64_t first, int64_t end, float scale) {
    const vf32 least = splat(row->bits == 8 ? -127 : -8);
    const vf32 greatest = splat(row->bits == 8 ? 127 : 7);
    for (int64_t i = first; i < end; i += LANES) {
        const int64_t count = cpu_least(LANES, end - i);
        vf32 values = splat(0);
        if (scale != 0 && !isnan(scale)) {
            values = vround_f32(load(row->floats, i, count) / scale);
            values = at_most(at_least(values, least), greatest);
        }
        store_integers(row, i, __builtin_convertvector(values, vi32), count);
    }
}

/* A vector's worth of groups at a time, so that none waits for its own scale. */
static void quantize_row(const quantized_row *row) {
    const int64_t groups = cpu_pieces(row->length, row->group);
    for (int64_t done = 0; done < groups; done += LANES) {
        const int64_t count = cpu_least(LANES, groups - done);
        float scales[LANES] = {0};
        for (int64_t i = 0, first = done * row->group; i < count; i++, first += row->group) {
            scales[i] = scale_for(row, first, cpu_least(first + row->group, row->length));
        }
        store(row->scales, done, vload_f32(scales, LANES), count);
        vstore_f32(scales, load(row->scales, done, count), LANES); /* as their dtype rounds them */
        for (int64_t i = 0, first = done * row->group; i < count; i++, first += row->group) {
            quantize_group(row, first, cpu_least(first + row->group, row->length), scales[i]);
        }
    }
}

static void dequantize_row(const quantized_row *row) {
    for (int64_t first = 0, group = 0; first < row->length; first += row->group, group++) {
        const int64_t end = cpu_least(first + row->group, row->length);
        const float scale = load(row->scales, group, 1)[0];
        const float zero = row->zeros.data ? load(row->zeros, group, 1)[0] : 0;
        for (int64_t i = first; i < end; i += LANES) {
            const int64_t count = cpu_least(LANES, end - i);
            store(row->floats, i, (load_integers(row, i, count) - zero) * scale, count);
        }
    }
}

static line line_of(const DLTensor *tensor, int64_t index) {
    return tensor ? (line){linear_row_of(tensor, index), linear_step_of(tensor),
                           dtype_id_of(tensor->dtype)}
                  : (line){0};
}

static void run_task(void *ctx, int64_t task, int32_t worker) {
    (void)worker;
    const conversion *job = ctx;
    for (int64_t i = task * job->task_rows; i < cpu_least(job->rows, (task + 1) * job->task_rows);
         i++) {
        job->convert(&(quantized_row){line_of(job->floats, i), line_of(job->integers, i),
                                      line_of(job->scales, i), line_of(job->zeros, i),
                                      job->floats->shape[job->floats->ndim - 1], job->group,
                                      (int32_t)job->bits});
    }
}

static tenon_status run(const tenon_kernel_args *args, conversion *job) {
    if (dtype_id_of(job->floats->dtype) == DTYPE_F64 ||
        dtype_id_of(job->scales->dtype) == DTYPE_F64) {
        return plugin_fail(cpu_host, TENON_UNSUPPORTED, "%s: no loop for float64", args->op);
    }
    cpu_host->attr_int(args->attrs, "bits", &job->bits);
    cpu_host->attr_int(args->attrs, "group", &job->group);
    job->rows = linear_rows_in(job->floats);
    job->task_rows = cpu_pieces(TASK_VALUES, job->floats->shape[job->floats->ndim - 1]);
    cpu_host->parallel_for(args->threads, cpu_pieces(job->rows, job->task_rows), run_task, job);
    return TENON_OK;
}

static tenon_status quantize(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    return run(args, &(conversion){args->inputs[0], args->outputs[0], args->outputs[1],
                                   .convert = quantize_row});
}

static tenon_status dequantize(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    return run(args, &(conversion){args->outputs[0], args->inputs[0], args->inputs[1],
                                   args->inputs[2], .convert = dequantize_row});
}

CPU_KERNEL_FINDER(cpu_quantization) {
    if (dtype_id_of(dtype) == DTYPE_F64) {
        return NULL;
    }
    return strcmp(op, "quantize") == 0     ? quantize
           : strcmp(op, "dequantize") == 0 ? dequantize
                                           : NULL;
}

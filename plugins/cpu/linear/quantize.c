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

static vf32 load(line from, int64_t first, int64_t count) {
    const char *data = from.data + first * from.step * float_size(from.type);
    return vgather_floats(data, from.type, from.step, count);
}

static void store(line to, int64_t first, vf32 values, int64_t count) {
    vscatter_floats(to.data + first * to.step * float_size(to.type), to.type, to.step, values,
                    count);
}

static void store_integers(const quantized_row *row, int64_t first, vi32 values, int64_t count) {
    const line to = row->integers;
    uint8_t bytes[LANES];
    vstore_as_bytes(bytes, row->bits == 4 ? values + 8 : values);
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

VEC_INLINE vu8 greater_of(vu8 a, vu8 b) {
    return (vu8)vmaximum_f32((vf32)a, (vf32)b);
}

static float scale_for(const quantized_row *row, int64_t first, int64_t end) {
    vf32 lows = splat(0);
    vf32 highs = splat(0);
    for (int64_t i = first; i < end; i += LANES) {
        vf32 values = load(row->floats, i, cpu_least(LANES, end - i));
        lows = vmaximum_f32(lows, -values);
        highs = vmaximum_f32(highs, values);
    }
    const float low = ((vf32)vfold((vu8)lows, 4, greater_of))[0];
    const float high = ((vf32)vfold((vu8)highs, 4, greater_of))[0];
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

static void quantize_row(const quantized_row *row) {
    const vf32 least = splat(row->bits == 8 ? -127 : -8);
    const vf32 greatest = splat(row->bits == 8 ? 127 : 7);
    for (int64_t first = 0, group = 0; first < row->length; first += row->group, group++) {
        const int64_t end = cpu_least(first + row->group, row->length);
        store(row->scales, group, splat(scale_for(row, first, end)), 1);
        const float scale = load(row->scales, group, 1)[0]; /* as its dtype has rounded it */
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

/* A float32 backend for add, maximum, exp, sum, take and expressions of add and mul. */
#include "faulty.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { BLOCK = 256, VECTOR = 8, MAX_NODES = 64 };

static float shared_block[BLOCK];
static pthread_mutex_t block_lock = PTHREAD_MUTEX_INITIALIZER;

static void add_in_blocks(const DLTensor *a, const DLTensor *b, const DLTensor *sum) {
    float own_block[BLOCK];
    float *block = planted("race") || planted("sound_lock") ? shared_block : own_block;
    int64_t count = count_of(sum);
    for (int64_t first = 0; first < count; first += BLOCK) {
        int64_t length = count - first < BLOCK ? count - first : BLOCK;
        for (int64_t i = 0; i < length; i++) {
            block[i] = planted("ignores_strides") ? ((float *)a->data)[first + i]
                                                  : *float_at(a, first + i);
        }
        for (int64_t i = 0; i < length; i++) {
            *float_at(sum, first + i) = block[i] + *float_at(b, first + i);
        }
    }
}

static void spoil_memory(const tenon_kernel_args *args, int64_t count) {
    float *a = args->inputs[0]->data, *sum = args->outputs[0]->data;
    bool has_tail = args->flat_count % VECTOR != 0;
    if (planted("tail") && has_tail && count > VECTOR) {
        sum[count - 1] = a[count - 1];
    } else if (planted("writes_past_end") && has_tail) {
        sum[count] = 0;
    } else if (planted("reads_past_end") && has_tail) {
        (void)((volatile float *)a)[count];
    } else if (planted("modifies_input") && count > 4) {
        *float_at(args->inputs[1], 4) = 0;
    } else if (planted("needs_alignment") && args->flat_count > 0 && (uintptr_t)a % 16 != 0) {
        *sum = a[-1];
    } else if (planted("threads") && args->threads > 1 && count > 5000) {
        *float_at(args->outputs[0], count / args->threads) += 1;
    }
}

static tenon_status misbehave(int64_t count) {
    if (planted("crash") && count == 17) {
        raise(SIGSEGV);
    }
    if (planted("rounds_down")) {
        fesetround(FE_DOWNWARD);
    }
    if (planted("exits")) {
        exit(0);
    }
    if (planted("sound_chatter") && count == 1) {
        puts("{ this is no JSON");
    }
    return planted("error") && count > 6 ? host->fail(TENON_DEVICE, "out of luck") : TENON_OK;
}

static tenon_status add(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *a = args->inputs[0], *b = args->inputs[1], *sum = args->outputs[0];
    int64_t count = count_of(sum);
    if (planted("writes_then_declines") && args->flat_count == 0) {
        *float_at(sum, 0) = 0;
        return TENON_UNSUPPORTED;
    }
    if (planted("always_declines")) {
        return host->fail(TENON_UNSUPPORTED, "not today");
    }
    for (int64_t i = 0; planted("in_place") && i < count; i++) {
        *float_at(sum, i) = *float_at(a, i);
        *float_at(sum, i) += *float_at(b, i);
    }
    if (planted("sound_lock")) {
        pthread_mutex_lock(&block_lock);
        add_in_blocks(a, b, sum);
        pthread_mutex_unlock(&block_lock);
    } else if (!planted("in_place")) {
        add_in_blocks(a, b, sum);
    }
    spoil_memory(args, count);
    return misbehave(count);
}

static tenon_status maximum(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    for (int64_t i = 0; i < count_of(args->outputs[0]); i++) {
        float a = *float_at(args->inputs[0], i), b = *float_at(args->inputs[1], i);
        bool is_nan = isnan(a) && !planted("loses_nan");
        bool is_greater_zero = a == b && !signbit(a) && !planted("signed_zero");
        *float_at(args->outputs[0], i) = a > b || is_nan || is_greater_zero ? a : b;
    }
    return TENON_OK;
}

static tenon_status exponential(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    for (int64_t i = 0; i < count_of(args->outputs[0]); i++) {
        double x = *float_at(args->inputs[0], i);
        /* 10 units or more, and 2 or fewer. */
        double error = planted("inaccurate") ? 1.2e-6 : planted("by_position") && i % 2 ? 1e-7 : 0;
        *float_at(args->outputs[0], i) = (float)(exp(x) * (1 + error));
    }
    return TENON_OK;
}

static tenon_status sum_all(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    if (count_of(args->outputs[0]) > 1) {
        return TENON_UNSUPPORTED;
    }
    double total = 0;
    for (int64_t i = 0; i < count_of(args->inputs[0]); i++) {
        total += *float_at(args->inputs[0], i);
        total = planted("serial_sum") ? (float)total : total;
    }
    *float_at(args->outputs[0], 0) = (float)total;
    return TENON_OK;
}

static tenon_status take(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *x = args->inputs[0], *indices = args->inputs[1], *picked = args->outputs[0];
    int64_t axis = 0;
    host->attr_int(args->attrs, "axis", &axis);
    if (x->ndim != 3 || axis != 1 || indices->ndim != 1 || indices->dtype.bits != 64) {
        return TENON_UNSUPPORTED;
    }
    int64_t size = x->shape[1], inner = x->shape[2], picks = indices->shape[0];
    for (int64_t i = 0; i < count_of(picked); i++) {
        int64_t index = ((int64_t *)indices->data)[i / inner % picks * indices->strides[0]];
        if ((index < -size || index >= size) && !planted("wraps_index")) {
            return host->fail(TENON_INVALID, "an index is out of range");
        }
        int64_t row = i / inner / picks * size + (index + 2 * size) % size;
        *float_at(picked, i) = *float_at(x, row * inner + i % inner);
    }
    return TENON_OK;
}

static tenon_status expression(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const tenon_node *nodes = args->program->nodes;
    int32_t count = args->program->node_count;
    for (int32_t k = 0; k < count; k++) {
        const char *op = nodes[k].op;
        if (k == MAX_NODES || (strcmp(op, "input") != 0 && strcmp(op, "add") != 0 &&
                               strcmp(op, "sub") != 0 && strcmp(op, "mul") != 0)) {
            return TENON_UNSUPPORTED;
        }
    }
    double values[MAX_NODES] = {0};
    for (int64_t i = 0; i < count_of(args->outputs[0]); i++) {
        for (int32_t k = 0; k < count; k++) {
            char letter = nodes[k].op[0];
            if (letter == 'i') {
                values[k] = *float_at(args->inputs[nodes[k].input], i);
                continue;
            }
            bool swaps = planted("swaps_operands");
            double a = values[nodes[k].operands[swaps]], b = values[nodes[k].operands[!swaps]];
            values[k] = letter == 'a' ? a + b : letter == 's' ? a - b : a * b;
            values[k] = planted("fuses") && letter == 'm' ? values[k] : (float)values[k];
        }
        *float_at(args->outputs[0], i) = (float)values[count - 1];
    }
    return TENON_OK;
}

static tenon_status hang(void *ctx, const tenon_kernel_args *args) {
    (void)ctx, (void)args;
    pause();
    return TENON_OK;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    if (planted("hang") && strcmp(op, "add") == 0) {
        return hang;
    }
    if (planted("crash_in_lookup") && strcmp(op, "mul") == 0) {
        abort();
    }
    static const struct {
        const char *op;
        tenon_kernel kernel;
    } kernels[] = {{"add", add},     {"maximum", maximum}, {"exp", exponential},
                   {"sum", sum_all}, {"take", take},       {"expression", expression}};
    bool is_claimed = is_float32(dtype) && !planted("claims_nothing");
    for (size_t i = 0; is_claimed && i < sizeof kernels / sizeof kernels[0]; i++) {
        if (strcmp(op, kernels[i].op) == 0) {
            return kernels[i].kernel;
        }
    }
    return NULL;
}

static void die(void) {
    abort();
}

static tenon_status register_all(void) {
    if (planted("crash_at_exit")) {
        atexit(die);
    }
    return register_kernels(kDLCPU, lookup);
}

/* The pools and pad. */
#include "grid.h"
#include "ops.h"

#include <sys/param.h>

static const int64_t *list_attr(const tenon_kernel_args *args, const char *name) {
    int32_t count = 0;
    const int64_t *values = NULL;
    host->attr_ints(args->attrs, name, &count, &values);
    return values;
}

/* Adds an axis along which the kernel moves through x by itself, as its axis `which`. */
static void add_window_axis(grid_plan *plan, const DLTensor *result, int32_t axis, int32_t which) {
    int64_t strides[GRID_OPERANDS] = {byte_stride(result, axis)};
    strides[WINDOW_COORDINATES + which] = 1;
    add_axis(plan->shape, result->shape[axis], strides);
}

tenon_status run_pool(const gpu_scope *scope, const tenon_kernel_args *args, kernel_id kernel) {
    enum { SPATIAL = 2 };
    const DLTensor *x = args->inputs[0];
    const DLTensor *tensors[GRID_OPERANDS] = {args->outputs[0], x};
    pool_parameters p = {.counts_padding = integer_attr(args, "count_include_pad") != 0};
    grid_plan plan = start_grid(scope, tensors);
    add_tensor_axes(plan.shape, tensors, 0, SPATIAL);
    for (int32_t which = 0; which < WINDOW_AXES; which++) {
        int32_t axis = x->ndim - WINDOW_AXES + which;
        if (axis < SPATIAL) {
            p.axes[which] =
                (pool_axis){.size = 1, .counted = 1, .taps = 1, .dilation = divider_for(1)};
            continue;
        }
        size_t spatial = axis - SPATIAL;
        const int64_t *ends = list_attr(args, "padding") + 2 * spatial;
        p.axes[which] = (pool_axis){
            .size = x->shape[axis],
            .counted = x->shape[axis] + ends[1],
            .step = byte_stride(x, axis),
            .before = ends[0],
            .stride = list_attr(args, "stride")[spatial],
            .taps = list_attr(args, "kernel")[spatial],
            .dilation = divider_for(list_attr(args, "dilation")[spatial]),
        };
        add_window_axis(&plan, tensors[0], axis, which);
    }
    return launch_grid(scope, &plan, 0, kernel, dtype_id_of(x->dtype), &p.windows, sizeof p);
}

static pad_mode mode_of(const char *name) {
    return strcmp(name, "reflect") == 0     ? PAD_REFLECT
           : strcmp(name, "replicate") == 0 ? PAD_REPLICATE
           : strcmp(name, "circular") == 0  ? PAD_CIRCULAR
                                            : PAD_CONSTANT;
}

tenon_status run_pad(const gpu_scope *scope, const tenon_kernel_args *args) {
    const DLTensor *x = args->inputs[0];
    const DLTensor *tensors[GRID_OPERANDS] = {args->outputs[0], x};
    dtype_id carrier = carrier_of(tensors, 2);
    if (carrier == DTYPE_OTHER) {
        return FAIL(TENON_UNSUPPORTED, "no kernel moves such elements whole");
    }
    pad_parameters p = {.axes = {{.size = 1}, {.size = 1}, {.size = 1}},
                        .mode = mode_of(text_attr(args, "mode"))};
    memcpy(p.value, (const void *)(uintptr_t)address_of(args->inputs[1]), dtype_size(x->dtype));
    bool is_empty = false; /* and then it may have any strides */
    for (int32_t axis = 0; axis < x->ndim; axis++) {
        is_empty |= x->shape[axis] == 0;
    }
    grid_plan plan = start_grid(scope, tensors);
    const int64_t *ends = list_attr(args, "padding");
    for (int32_t axis = 0, padded = 0; axis < x->ndim; axis++, ends += 2) {
        int64_t step = is_empty ? 0 : byte_stride(x, axis);
        plan.addresses[WINDOW_X] -= (uint64_t)MIN(ends[0], 0) * step;
        if (ends[0] <= 0 && ends[1] <= 0) {
            add_axis(plan.shape, tensors[0]->shape[axis],
                     (int64_t[GRID_OPERANDS]){byte_stride(tensors[0], axis), step});
        } else if (padded == WINDOW_AXES) {
            return FAIL(TENON_UNSUPPORTED, "over %d axes are padded", WINDOW_AXES);
        } else {
            int64_t size = x->shape[axis] + MIN(ends[0], 0) + MIN(ends[1], 0);
            p.axes[padded] = (pad_axis){size, step, MAX(ends[0], 0)};
            add_window_axis(&plan, tensors[0], axis, padded++);
        }
    }
    return launch_grid(scope, &plan, 0, KERNEL_PAD, carrier, &p.elements, sizeof p);
}

#include "bench/workload.h"

#include "common/records.h"

#include <stdlib.h>
#include <string.h>
#include <tenon/tenon.h>

DLDataType workload_dtype(const tenon_op *op) {
    bool on_bits = strncmp(tenon_op_describe(op)->name, "bitwise_", strlen("bitwise_")) == 0;
    return (DLDataType){on_bits ? kDLInt : kDLFloat, 32, 1};
}

/* Floats lie in [0.5, 1.5), where no op meets a special value. Integers are valid indices. */
static void fill(const DLTensor *view, int64_t side, int32_t seed) {
    unsigned short state[3] = {0x330E, (unsigned short)seed, 0};
    int64_t count = view->ndim == 0 ? 1 : view->ndim == 1 ? side : side * side;
    for (int64_t i = 0; i < count; i++) {
        double value = erand48(state);
        if (view->dtype.code == kDLFloat) {
            ((float *)view->data)[i] = (float)(value + 0.5);
        } else if (view->dtype.code == kDLInt) {
            ((int32_t *)view->data)[i] = (int32_t)(value * (double)side);
        } else {
            ((uint8_t *)view->data)[i] = value < 0.5;
        }
    }
}

static tenon_status make_input(workload *work, int32_t index, int64_t side) {
    const tenon_op_info *info = tenon_op_describe(work->op);
    bool indices = cli_input_is(info, index, "indices");
    bool scalar = strcmp(info->name, "fill") == 0;
    DLDataType dtype = cli_input_is(info, index, "cond") ? (DLDataType){kDLBool, 8, 1}
                       : indices                         ? (DLDataType){kDLInt, 32, 1}
                                                         : workload_dtype(work->op);
    int64_t shape[] = {side, side};
    tenon_tensor *values = NULL;
    tenon_status status =
        tenon_empty((DLDevice){kDLCPU, 0}, dtype, scalar ? 0 : 2 - indices, shape, &values);
    if (status != TENON_OK) {
        return status;
    }
    fill(tenon_dltensor(values), side, index);
    if (scalar || work->device.device_type == kDLCPU) {
        work->inputs[index] = values;
        return TENON_OK;
    }
    status = tenon_copy_to(values, work->device, &work->inputs[index]);
    tenon_release(values);
    return status;
}

/* The other built-in ops run with their defaults. What a plugin's op needs cannot be guessed, so
 * the library's message names the attribute. */
static tenon_status set_attributes(const workload *work, int64_t side) {
    const char *name = tenon_op_describe(work->op)->name;
    if (strcmp(name, "cast") == 0) {
        return tenon_attrs_set_dtype(work->attrs, "dtype", (DLDataType){kDLFloat, 16, 1});
    }
    if (strcmp(name, "fill") == 0) {
        tenon_status status =
            tenon_attrs_set_ints(work->attrs, "shape", 2, (int64_t[]){side, side});
        return status != TENON_OK ? status
                                  : tenon_attrs_set_device(work->attrs, "device", work->device);
    }
    return TENON_OK;
}

tenon_status workload_make(const tenon_op *op, int64_t side, DLDevice device, workload *out) {
    const tenon_op_info *info = tenon_op_describe(op);
    *out = (workload){
        .op = op,
        .device = device,
        .input_count = strcmp(info->name, "concat") == 0 ? 2 : info->min_inputs,
        .output_count = info->output_count,
    };
    tenon_status status = tenon_attrs_new(&out->attrs);
    for (int32_t i = 0; status == TENON_OK && i < out->input_count; i++) {
        status = make_input(out, i, side);
    }
    return status != TENON_OK ? status : set_attributes(out, side);
}

void workload_free(workload *work) {
    for (int32_t i = 0; i < work->input_count; i++) {
        tenon_release(work->inputs[i]);
    }
    for (int32_t i = 0; i < work->output_count; i++) {
        tenon_release(work->outputs[i]);
    }
    tenon_attrs_free(work->attrs);
}

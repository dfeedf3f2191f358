/* Plugins with one planted fault each. A source here is built once for each of its faults, with
 * -DFAULT='"name"', and is sound without that. */
#ifndef TESTS_FAULTY_H
#define TESTS_FAULTY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tenon/plugin.h>

#ifndef FAULT
#define FAULT "none"
#endif

static const tenon_host *host;

static tenon_status register_all(void);

static inline bool planted(const char *fault) {
    return strcmp(fault, FAULT) == 0;
}

static inline bool is_float32(DLDataType dtype) {
    return dtype.code == kDLFloat && dtype.bits == 32;
}

static inline int64_t count_of(const DLTensor *tensor) {
    int64_t count = 1;
    for (const int64_t *size = tensor->shape; size < tensor->shape + tensor->ndim; size++) {
        count *= *size;
    }
    return count;
}

/* The float32 that comes `index`th in row-major order. */
static inline float *float_at(const DLTensor *tensor, int64_t index) {
    float *element = tensor->data;
    for (int32_t axis = tensor->ndim; axis-- > 0; index /= tensor->shape[axis]) {
        element += index % tensor->shape[axis] * tensor->strides[axis];
    }
    return element;
}

static inline tenon_status
register_kernels(DLDeviceType device, tenon_kernel (*lookup)(void *, const char *, DLDataType)) {
    const tenon_backend_def def = {sizeof def, "faulty", device, 1, NULL, lookup, NULL, NULL};
    return host->register_backend(&def, NULL);
}

static tenon_status init(const tenon_host *services) {
    host = services;
    if (planted("crash_in_init")) {
        abort();
    }
    return planted("init_fails") ? host->fail(TENON_DEVICE, "no \"licence\" %s\xff")
                                 : register_all();
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def def = {sizeof def, TENON_ABI_MAJOR, "faulty", "1", init};
    return &def;
}

#endif

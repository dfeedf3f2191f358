/* Registered backends, and their kernels. */
#ifndef CORE_BACKEND_H
#define CORE_BACKEND_H

#include "registry/op.h"
#include "registry/registry.h"

struct tenon_backend {
    struct entry entry;
    tenon_backend_def def;
    atomic_bool started;
    atomic_bool passed_over; /* it could not start, and is not tried again unless it is chosen */
    /* Kernels that can be called with no further ado: the backend has started, and no trace is
     * being written. */
    _Atomic(tenon_kernel) ready[OP_PLUGIN][TYPE_OTHER + 1];
    _Atomic uint32_t lacks[OP_PLUGIN]; /* a set of types */
};

tenon_status backend_start(tenon_backend *backend);
/* NULL if the backend lacks the op. It does not start the backend. */
tenon_kernel backend_lookup(tenon_backend *backend, const tenon_op *op, DLDataType dtype);
/* The host table's `find_kernel`. */
tenon_kernel backend_find_kernel(const tenon_backend *backend, const char *op, DLDataType dtype,
                                 void **ctx);

#endif

/* Registered backends, and their kernels. */
#ifndef CORE_BACKEND_H
#define CORE_BACKEND_H

#include "registry/op.h"

/* What a backend has answered for one op. */
struct kernel_line {
    /* Kernels that can be called with no further ado: the backend has started, and no trace is
     * being written. */
    _Atomic(tenon_kernel) ready[TYPE_OTHER + 1];
    _Atomic uint32_t lacks; /* a set of types */
};

struct tenon_backend {
    struct entry entry;
    tenon_backend_def def;
    atomic_bool started;
    atomic_bool has_prepared;
    atomic_bool passed_over; /* it could not start, and is not tried again unless it is chosen */
    _Atomic(struct kernel_line *) pages[KERNEL_PAGES + 1]; /* made at first use, but the last */
};

/* NULL if nothing is remembered. */
static inline struct kernel_line *backend_line(const tenon_backend *backend, const tenon_op *op) {
    struct kernel_line *page = backend->pages[op->page];
    return page ? &page[op->line] : NULL;
}

tenon_status backend_start(tenon_backend *backend);
/* NULL if the backend lacks the op. It does not start the backend. */
tenon_kernel backend_lookup(tenon_backend *backend, const tenon_op *op, DLDataType dtype);
/* Remembers that a kernel is ready. */
void backend_remember(tenon_backend *backend, const tenon_op *op, DLDataType dtype,
                      tenon_kernel kernel);
/* Makes the next calls look their kernels up again: those of one backend, and of all. */
void backend_forget_kernels(const tenon_backend *backend);
void backends_forget_kernels(void);
/* The host table's `find_kernel`. */
tenon_kernel backend_find_kernel(const tenon_backend *backend, const char *op, DLDataType dtype,
                                 void **ctx);

#endif

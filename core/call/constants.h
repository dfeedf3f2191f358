/* The constants of a prepared call, and what each backend has made of them. */
#ifndef CORE_CONSTANTS_H
#define CORE_CONSTANTS_H

#include "call/blocks.h"

#include <sys/types.h>

/* What one backend's `prepare` gave, for one device and the kernel of one dtype. */
struct packing {
    struct packing *next;
    const tenon_backend *backend;
    int32_t device_id;
    DLDataType dtype;
    atomic_bool is_done;
    pid_t packer; /* the process of the thread that is in `prepare`, or 0; under the core's lock */
    void *state;
    struct block *blocks;
};

struct constants {
    tenon_tensor *tensors[MAX_INPUTS]; /* NULL for an input that each call gives */
    uint64_t bound;                    /* a bit for each of the others */
    /* In effect when the call was prepared. What is repacked outlives any later caller's arena. */
    const tenon_allocator *allocators[DEVICE_TYPES];
    _Atomic(struct packing *) packings;
};

/* Whether a kernel of a prepared call passes on other constants or attributes than it was given. */
bool constants_are_altered(const tenon_kernel_args *given, const tenon_kernel_args *passed);
/* The packing of the backend whose turn it is, which is made at its first call. NULL if the kernel
 * is to read the constants as they lie. */
tenon_status constants_packing(const tenon_kernel_args *args, const struct packing **out);
/* The host table's `keep`. */
tenon_status constants_keep(const tenon_kernel_args *args, size_t bytes, void **out);
void constants_free(struct constants *constants);

#endif

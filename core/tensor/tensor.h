/* Tensors, and the memory under them. */
#ifndef CORE_TENSOR_H
#define CORE_TENSOR_H

#include "tensor/queue.h"

/* A stream on which work that touches some memory has been queued. */
struct use {
    struct use *next;
    struct queue queue;
    _Atomic uint64_t epoch; /* of the latest such work */
    void *event;            /* after the last release: marks the end of that work */
    bool awaited;           /* `event` is recorded, and not yet reached */
};

/* Memory comes from an allocator, or is someone else's under a hold. A framework's allocator gives
 * both: the hold frees the memory, and the allocator counts it. */
struct storage {
    const tenon_allocator *allocator;
    size_t bytes;
    tenon_hold hold;
    /* Work on this stream needs no waiting for, since the memory is freed in its order. */
    void *stream;
    _Atomic(struct use *) uses;
    atomic_bool frees_in_order;
    atomic_bool first_use_taken;
    struct use first_use; /* so that a hold on one stream costs no allocation */
    tenon_tensor *next_pending;
};

struct tenon_tensor {
    /* What kernels see, with the home device. It comes first, so that an array of pointers to
     * tensors is also one of pointers to descriptions. */
    DLTensor dl;
    int64_t count;
    /* Not 0 for a tensor that the short path of an op can take: on the host, row-major, aligned,
     * not empty, of a known dtype. It then holds the rank and the type. */
    uint32_t plain;
    uint32_t element_bits;
    uint8_t type;  /* enum type */
    uint8_t flags; /* DLPack's */
    bool row_major;
    bool aligned;
    bool renamed; /* hosts see `as_given` in place of `dl` */
    _Atomic int64_t references;
    tenon_tensor *root; /* has the storage; a view holds a reference to it */
    struct storage storage;
    DLTensor as_given;
    DLManagedTensorVersioned sole_export; /* spares the usual, single export an allocation */
    int64_t sizes[];                      /* the shape, then the strides */
};

static inline uint32_t plain_code(int32_t ndim, enum type type) {
    return (uint32_t)(ndim + 1) << 8 | type;
}

static inline bool is_read_only(const tenon_tensor *tensor) {
    return tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY;
}

/* False for memory that is only borrowed. */
static inline bool owns_memory(const tenon_tensor *root) {
    return root->storage.allocator || root->storage.hold.release;
}

static inline bool is_on_host(const tenon_tensor *tensor) {
    return tensor->dl.device.device_type == kDLCPU;
}

static inline const DLTensor *as_hosts_see(const tenon_tensor *tensor) {
    return tensor->renamed ? &tensor->as_given : &tensor->dl;
}

/* The bytes of a compact tensor with these elements. */
static inline size_t compact_bytes(const tenon_tensor *tensor) {
    uint32_t bits = tensor->element_bits;
    return (size_t)(tensor->count / 8) * bits + ((size_t)(tensor->count % 8) * bits + 7) / 8;
}

/* The block for a tensor of a valid rank, or NULL. `thread` may be NULL. */
ALWAYS_INLINE tenon_tensor *tensor_malloc(struct thread *thread, int32_t ndim) {
    if (LIKELY(ndim <= SPARE_RANK && thread && thread->spares.count)) {
        return thread->spares.blocks[--thread->spares.count];
    }
    size_t rank = ndim < SPARE_RANK ? SPARE_RANK : (size_t)ndim;
    return malloc(sizeof(tenon_tensor) + 2 * sizeof(int64_t) * rank);
}

/* Gives up the block alone, from any thread. Of its contents only the rank has to be set. */
ALWAYS_INLINE void tensor_free(struct thread *thread, tenon_tensor *tensor) {
    if (LIKELY(tensor->dl.ndim <= SPARE_RANK && thread &&
               thread->spares.count < thread->spares.limit)) {
        thread->spares.blocks[thread->spares.count++] = tensor;
    } else {
        free(tensor);
    }
}

/* Makes a new tensor its own root, with one reference and no memory yet. */
static inline void tensor_start(tenon_tensor *tensor) {
    tensor->root = tensor;
    atomic_init(&tensor->references, 1);
    tensor->storage.allocator = NULL;
    tensor->storage.hold.release = NULL;
    atomic_init(&tensor->storage.uses, NULL);
    atomic_init(&tensor->storage.frees_in_order, false);
    atomic_init(&tensor->storage.first_use_taken, false);
}

/* The short way to a plain tensor, in a third of the instructions. Its data, which has to be
 * aligned, is yet to be set. NULL, with no error, leaves the case to tensor_describe(). */
ALWAYS_INLINE tenon_tensor *plain_describe(struct thread *thread, DLDataType dtype, int32_t ndim,
                                           const int64_t *shape, const int64_t *strides) {
    enum type type = type_of(dtype);
    if (UNLIKELY(type == TYPE_OTHER || (uint32_t)ndim > TENON_MAX_RANK || (ndim && !shape))) {
        return NULL;
    }
    tenon_tensor *tensor = tensor_malloc(thread, ndim);
    if (UNLIKELY(!tensor)) {
        return NULL;
    }
    int64_t *sizes = tensor->sizes;
    tensor->dl = (DLTensor){NULL, HOST, ndim, dtype, sizes, sizes + ndim, 0};
    int64_t count = 1;
    int64_t axis = ndim - 1;
    for (; axis >= 0; axis--) {
        int64_t size = shape[axis];
        sizes[axis] = size;
        sizes[ndim + axis] = count;
        if (UNLIKELY(size <= 0 || (strides && strides[axis] != count) ||
                     __builtin_mul_overflow(count, size, &count))) {
            break;
        }
    }
    if (UNLIKELY(axis >= 0 || count > INT64_MAX / UINT8_MAX)) {
        tensor_free(thread, tensor);
        return NULL;
    }
    tensor->count = count;
    tensor->plain = plain_code(ndim, type);
    tensor->element_bits = dtype.bits;
    tensor->type = (uint8_t)type;
    tensor->flags = 0;
    tensor->row_major = true;
    tensor->aligned = true;
    tensor->renamed = false;
    tensor_start(tensor);
    return tensor;
}

/* Checks a description, and makes a tensor of it that owns nothing yet. `who` starts messages. */
tenon_status tensor_describe(const char *who, const DLTensor *view, uint64_t flags,
                             tenon_tensor **out);
/* Points a described tensor at its data. */
void tensor_place(tenon_tensor *tensor, void *data, uint64_t byte_offset);

/* As tenon_wrap(). */
tenon_status tensor_wrap(const char *who, const DLTensor *view, uint64_t flags, tenon_hold hold,
                         tenon_tensor **out);

/* Another description of the memory of `base`, starting `offset` elements further on. */
tenon_status tensor_view(const char *who, const tenon_tensor *base, const DLTensor *view,
                         int64_t offset, tenon_tensor **out);

/* Frees the memory of a root that no work uses any longer, and the root. */
void tensor_destroy(tenon_tensor *root);

/* What follows the last release. */
void tensor_end(tenon_tensor *tensor);

/* The only holder cannot race with anyone, and is spared the atomic instruction. */
static inline void tensor_release(tenon_tensor *tensor) {
    if (atomic_load_explicit(&tensor->references, memory_order_acquire) == 1 ||
        atomic_fetch_sub_explicit(&tensor->references, 1, memory_order_acq_rel) == 1) {
        tensor_end(tensor);
    }
}

/* For clean-up after a failure: these leave the error message alone. */
COLD void release_quietly(tenon_tensor *tensor);
COLD void drop_hold_quietly(tenon_hold hold);

/* Releases a tensor that was a means to an end, and returns `status`. */
static inline tenon_status release_after(tenon_status status, tenon_tensor *tensor) {
    if (status == TENON_OK) {
        tenon_release(tensor);
    } else {
        release_quietly(tensor);
    }
    return status;
}

#endif

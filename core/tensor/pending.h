/* Keeps memory alive under work that is still queued on a device. */
#ifndef CORE_PENDING_H
#define CORE_PENDING_H

#include "tensor/tensor.h"

/* Before work that touches a tensor is queued: the only step that can fail. */
tenon_status pending_reserve(const tenon_tensor *tensor, struct queue queue);
/* After it is queued. */
void pending_stamp(const tenon_tensor *tensor, struct queue queue);

/* Destroys a root that has lost its last reference, now or when its work has ended. */
void pending_destroy(tenon_tensor *root);
/* Destroys every root whose work has ended, and waits for those that another thread has in hand. */
void pending_release_finished(void);

void pending_after_fork(void);

static inline void raise_to(_Atomic uint64_t *value, uint64_t floor) {
    uint64_t seen = *value;
    while (seen < floor && !atomic_compare_exchange_weak(value, &seen, floor)) {
    }
}

#endif

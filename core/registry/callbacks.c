#include "registry/callbacks.h"

#include "base/libraries.h"
#include "registry/allocator.h"
#include "registry/backend.h"
#include "registry/device.h"
#include "registry/op.h"

/* The fields of a table from `first` to its end, which have no padding between them. One that is
 * no address lies in no library. */
static void keep_fields(const void *first, const void *end) {
    for (const char *field = first; field < (const char *)end; field += sizeof(uintptr_t)) {
        uintptr_t address;
        memcpy(&address, field, sizeof address);
        library_keep(address);
    }
}

void callbacks_keep_loaded(const struct entry *entry) {
    if (entry->kind == ALLOCATORS) {
        const tenon_allocator_def *def = &((const tenon_allocator *)entry)->def;
        keep_fields(&def->allocate, def + 1);
    } else if (entry->kind == BACKENDS) {
        const tenon_backend_def *def = &((const tenon_backend *)entry)->def;
        keep_fields(&def->lookup, def + 1);
    } else if (entry->kind == DRIVERS) {
        const tenon_device_def *def = &((const struct driver *)entry)->def;
        keep_fields(&def->count, def + 1);
    } else if (entry->kind == OPS) {
        const tenon_op_def *def = ((const tenon_op *)entry)->def;
        library_keep((uintptr_t)def->infer);
        keep_fields(&def->arrange, def + 1);
    }
}

static void keep_block(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)ctx, (void)device, (void)data, (void)bytes, (void)alignment, (void)stream;
}

static void keep_state(void *ctx, void *state) {
    (void)ctx, (void)state;
}

static void keep_cache(void *ctx) {
    (void)ctx;
}

/* Other threads may still be running, so no callback becomes NULL. */
void callbacks_stop_freeing(struct entry *entry) {
    if (entry->kind == ALLOCATORS) {
        ((tenon_allocator *)entry)->def.deallocate = keep_block;
        ((tenon_allocator *)entry)->def.trim = keep_cache;
    } else if (entry->kind == BACKENDS) {
        ((tenon_backend *)entry)->def.unprepare = keep_state;
    }
}

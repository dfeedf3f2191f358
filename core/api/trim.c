/* tenon_trim(): has allocators and threads give up what they keep for reuse. */
#include "base/pool.h"
#include "registry/allocator.h"
#include "tensor/queue.h"

/* A trim may wait for the device, which would ruin a capture. */
static void trim(const tenon_allocator *allocator) {
    if (allocator->def.trim && !thread_is_capturing(allocator->entry.device_type)) {
        allocator->def.trim(allocator->def.ctx);
    }
}

static void trim_each(const struct entry *entry) {
    for (; entry; entry = entry->next) {
        if (entry->kind == ALLOCATORS) {
            trim((const tenon_allocator *)entry);
        }
    }
}

void tenon_trim(const tenon_allocator *allocator) {
    if (allocator) {
        trim(allocator);
        return;
    }
    trim_each(registry_first(ALLOCATORS));
    trim_each(registry_first_unlisted());
    thread_trim(thread_if_any());
    pool_trim();
}

#include "tensor/trim.h"

#include "base/pool.h"
#include "registry/wrapper.h"
#include "tensor/queue.h"

enum { EVERY_TYPE = 0 };

struct survey {
    DLDeviceType type;
    bool trims;
    uint64_t cached_bytes;
};

/* A trim may wait for the device, which would ruin a capture. */
static void trim(const tenon_allocator *allocator) {
    if (allocator->def.trim && !thread_is_capturing(allocator->entry.device_type)) {
        allocator->def.trim(allocator->def.ctx);
    }
}

static void visit(void *ctx, const tenon_allocator *allocator) {
    struct survey *survey = ctx;
    if (survey->type && survey->type != allocator->entry.device_type) {
        return;
    }
    if (survey->trims) {
        trim(allocator);
    } else if (allocator->started && allocator->def.cached_bytes) {
        survey->cached_bytes += allocator->def.cached_bytes(allocator->def.ctx);
    }
}

static uint64_t visit_all(struct survey survey) {
    allocators_visit(visit, &survey);
    return survey.cached_bytes;
}

uint64_t cached_bytes_of(DLDeviceType type) {
    return visit_all((struct survey){.type = type});
}

void trim_allocators_of(DLDeviceType type) {
    visit_all((struct survey){.type = type, .trims = true});
}

void tenon_trim(const tenon_allocator *allocator) {
    if (allocator) {
        trim(allocator);
        return;
    }
    trim_allocators_of((DLDeviceType)EVERY_TYPE);
    thread_trim(thread_if_any());
    pool_trim();
    wrapper_sweep();
}

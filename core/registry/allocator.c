#include "registry/allocator.h"

#include "base/lock.h"
#include "registry/device.h"
#include "registry/discovery.h"
#include "registry/wrapper.h"

#include <inttypes.h>

tenon_status tenon_register_allocator(const tenon_allocator_def *def, const tenon_allocator **out) {
    if (out) {
        *out = NULL;
    }
    tenon_allocator_def own;
    TRY(copy_table("tenon_allocator_def", &own, sizeof own, def,
                   offsetof(tenon_allocator_def, start)));
    if (!own.allocate || !own.deallocate) {
        return FAIL(TENON_INVALID, "an allocator needs both allocate and deallocate");
    }
    struct entry *entry;
    TRY(device_entry_new(ALLOCATORS, sizeof(struct wrapper), own.name, own.device_type, &entry));
    tenon_allocator *allocator = (tenon_allocator *)entry;
    entry->priority = own.priority;
    wrapper_install((struct wrapper *)entry, &own);
    TRY(registry_add(entry));
    if (out) {
        *out = allocator;
    }
    return TENON_OK;
}

tenon_status allocator_start(tenon_allocator *allocator) {
    return entry_start(&allocator->entry, &allocator->started, allocator->def.start,
                       allocator->def.ctx);
}

tenon_status tenon_find_allocator(const char *name, const tenon_allocator **out) {
    if (out) {
        *out = NULL;
    }
    if (!name || !out) {
        return fail_null("tenon_find_allocator", "an argument");
    }
    struct entry *entry;
    TRY(find_entry(ALLOCATORS, word_trim(word_of(name)), &entry));
    TRY(allocator_start((tenon_allocator *)entry));
    *out = (tenon_allocator *)entry;
    return TENON_OK;
}

const char *tenon_allocator_name(const tenon_allocator *allocator) {
    return allocator ? allocator->entry.name : "";
}

static const char *shown_name(const tenon_allocator *allocator) {
    return *allocator->entry.name ? allocator->entry.name
           : allocator->framework ? "(a framework's)"
                                  : "(unlisted)";
}

tenon_status check_misaligned(const tenon_allocator *allocator, DLDevice device, size_t bytes,
                              size_t alignment, void *stream, void **block) {
    if (!has_addresses(home_device(device))) {
        return TENON_OK;
    }
    size_t excess = (uintptr_t)*block % alignment;
    allocator->def.deallocate(allocator->def.ctx, device, *block, bytes, alignment, stream);
    *block = NULL;
    return FAIL(TENON_INVALID,
                "the allocator %s returned a misaligned block: it was asked for %zu bytes at a "
                "multiple of %zu, and the address is %zu past one",
                shown_name(allocator), bytes, alignment, excess);
}

void explain_failed_allocation(const tenon_allocator *allocator, DLDevice device, size_t bytes,
                               uint32_t mark) {
    tenon_memory_stats stats = {.struct_size = sizeof stats};
    tenon_allocator_stats(allocator, &stats);
    bool has_reason = error_mark() != mark;
    record_error("cannot allocate %zu bytes on %s from the allocator %s, which has %" PRIu64
                 " bytes live: %s",
                 bytes, device_text(device).text, shown_name(allocator), stats.live_bytes,
                 has_reason ? tenon_last_error() : "out of memory");
}

static tenon_memory_stats add_up(const tenon_allocator *allocator) {
    const struct counters *counters = &allocator->counters;
    tenon_memory_stats stats = {0};
    core_lock();
    int64_t live = counters->live;
    stats.allocations = counters->allocations;
    stats.frees = counters->frees;
    for (const struct thread *thread = all_threads; thread; thread = thread->next) {
        if (thread->tally.counters == counters) {
            live += thread->tally.bytes;
            stats.allocations += thread->tally.allocations;
            stats.frees += thread->tally.frees;
        }
    }
    core_unlock();
    int64_t peak = counters->peak;
    stats.live_bytes = live > 0 ? (uint64_t)live : 0;
    stats.peak_bytes = peak > live ? (uint64_t)peak : stats.live_bytes;
    return stats;
}

tenon_status tenon_allocator_stats(const tenon_allocator *allocator, tenon_memory_stats *stats) {
    if (!allocator || !stats) {
        return fail_null("tenon_allocator_stats", "an argument");
    }
    if (stats->struct_size <= sizeof stats->struct_size) {
        return FAIL(TENON_INVALID, "tenon_allocator_stats: set struct_size to sizeof *stats first");
    }
    tenon_memory_stats own = add_up(allocator);
    own.struct_size = stats->struct_size;
    if (allocator->def.cached_bytes) {
        own.cached_bytes = allocator->def.cached_bytes(allocator->def.ctx);
    }
    memcpy(stats, &own, own.struct_size < sizeof own ? own.struct_size : sizeof own);
    return TENON_OK;
}

void tenon_reset_peak(const tenon_allocator *allocator) {
    if (allocator) {
        ((tenon_allocator *)allocator)->counters.peak = (int64_t)add_up(allocator).live_bytes;
    }
}

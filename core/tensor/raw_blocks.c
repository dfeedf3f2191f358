/* tenon_allocate(): bytes with no tensor over them. */
#include "base/lock.h"
#include "registry/allocator.h"
#include "registry/device.h"
#include "tensor/charge.h"

#include <search.h>

/* A block that was taken while the meter was on. */
struct raw_block {
    uintptr_t key[2]; /* its address, and its allocator's */
    struct receipt *receipt;
};

static void *raw_blocks; /* a tree, under the core's lock */
static _Atomic int64_t raw_block_count;

static int compare_keys(const void *a, const void *b) {
    return memcmp(a, b, sizeof((struct raw_block){0}.key));
}

static bool remember(const tenon_allocator *allocator, void *data, struct receipt *receipt) {
    struct raw_block *block = malloc(sizeof *block);
    if (!block) {
        return false;
    }
    *block = (struct raw_block){{(uintptr_t)data, (uintptr_t)allocator}, receipt};
    core_lock();
    struct raw_block **node = tsearch(block, &raw_blocks, compare_keys);
    /* An arena that was emptied as a whole gives out the same address again. */
    struct raw_block *stale = node && *node != block ? *node : NULL;
    if (node) {
        *node = block;
        raw_block_count += !stale;
    }
    core_unlock();
    if (stale) {
        meter_redeem(stale->receipt);
    }
    free(node ? stale : block);
    return node;
}

static struct receipt *forget(const tenon_allocator *allocator, void *data) {
    struct raw_block wanted = {{(uintptr_t)data, (uintptr_t)allocator}, NULL};
    core_lock();
    struct raw_block **node = tfind(&wanted, &raw_blocks, compare_keys);
    struct raw_block *block = node ? *node : NULL;
    if (block) {
        tdelete(&wanted, &raw_blocks, compare_keys);
        raw_block_count--;
        wanted = *block;
    }
    core_unlock();
    free(block);
    return wanted.receipt;
}

__attribute__((noinline)) static tenon_status
allocate_metered(struct thread *thread, const tenon_allocator *allocator, DLDevice device,
                 size_t bytes, size_t alignment, void *stream, void **out) {
    struct receipt *receipt;
    TRY(receipt_make(thread, device, bytes, &receipt));
    thread->charged_allocations++;
    tenon_status status = allocate_block(thread, allocator, device, bytes, alignment, stream, out);
    thread->charged_allocations--;
    struct charge charge = receipt->charge;
    if (status == TENON_OK && !remember(allocator, *out, receipt)) {
        deallocate_block(thread, allocator, device, *out, bytes, alignment, stream);
        *out = NULL;
        status = fail_no_memory("the record of a block");
    }
    if (status == TENON_OK) {
        charge_settle(thread, device.device_type, charge);
    } else {
        meter_redeem(receipt);
    }
    return status;
}

tenon_status tenon_allocate(const tenon_allocator *allocator, DLDevice device, size_t bytes,
                            size_t alignment, void *stream, void **out) {
    if (out) {
        *out = NULL;
    }
    if (!allocator || !out) {
        return fail_null("tenon_allocate", "an argument");
    }
    if (allocator->framework) {
        return FAIL(TENON_UNSUPPORTED,
                    "tenon_allocate: a framework's allocator makes tensors, not bytes");
    }
    if (device.device_type != allocator->entry.device_type) {
        return FAIL(TENON_INVALID, "tenon_allocate: the allocator \"%s\" is for %s, not %s",
                    allocator->entry.name, device_type_text(allocator->entry.device_type).text,
                    device_text(device).text);
    }
    if (!alignment || (alignment & (alignment - 1))) {
        return FAIL(TENON_INVALID, "tenon_allocate: the alignment %zu is not a power of two",
                    alignment);
    }
    struct thread *thread;
    struct driver *driver;
    TRY(need_thread(&thread));
    TRY(device_open(device, &driver));
    if (bytes > PTRDIFF_MAX) {
        explain_failed_allocation(allocator, device, bytes, thread->failures);
        return TENON_NO_MEMORY;
    }
    if (!bytes) {
        return TENON_OK;
    }
    return UNLIKELY(meter_is_on()) && !thread->charged_allocations
               ? allocate_metered(thread, allocator, device, bytes, alignment, stream, out)
               : allocate_block(thread, allocator, device, bytes, alignment, stream, out);
}

void tenon_deallocate(const tenon_allocator *allocator, DLDevice device, void *data, size_t bytes,
                      size_t alignment, void *stream) {
    if (allocator && !allocator->framework && data && bytes) {
        struct receipt *receipt = UNLIKELY(raw_block_count) ? forget(allocator, data) : NULL;
        deallocate_block(thread_if_any(), allocator, device, data, bytes, alignment, stream);
        if (receipt) {
            meter_redeem(receipt);
        }
    }
}

/* tenon_allocate(): bytes with no tensor over them. */
#include "base/lock.h"
#include "registry/allocator.h"
#include "registry/device.h"
#include "tensor/charge.h"

/* A block that was taken while the meter was on. */
struct raw_block {
    struct raw_block *next;
    const tenon_allocator *allocator;
    void *data;
    struct receipt *receipt;
};

enum { BUCKET_BITS = 14 };

static struct raw_block *buckets[1 << BUCKET_BITS]; /* under the core's lock */
static _Atomic int64_t raw_block_count;

static struct raw_block **bucket_of(const void *data) {
    return &buckets[(uintptr_t)data * 0x9e3779b97f4a7c15U >> (64 - BUCKET_BITS)];
}

static bool remember(const tenon_allocator *allocator, void *data, struct receipt *receipt) {
    struct raw_block *block = malloc(sizeof *block);
    if (block) {
        core_lock();
        *block = (struct raw_block){*bucket_of(data), allocator, data, receipt};
        *bucket_of(data) = block;
        raw_block_count++;
        core_unlock();
    }
    return block;
}

/* NULL if the block has no receipt. */
static struct receipt *forget(const tenon_allocator *allocator, const void *data) {
    core_lock();
    struct raw_block **link = bucket_of(data);
    while (*link && ((*link)->data != data || (*link)->allocator != allocator)) {
        link = &(*link)->next;
    }
    struct raw_block *block = *link;
    if (block) {
        *link = block->next;
        raw_block_count--;
    }
    core_unlock();
    struct receipt *receipt = block ? block->receipt : NULL;
    free(block);
    return receipt;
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

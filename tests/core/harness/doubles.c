#include "doubles.h"

enum { MAX_SPIES = 64 };

/* Kept in front of each block. */
typedef struct {
    const spy_allocator *owner;
    size_t bytes;
    size_t alignment;
} receipt;

static size_t header_size(size_t alignment) {
    return alignment < 64 ? 64 : alignment;
}

static tenon_status spy_allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                                 void *stream, void **out) {
    (void)device, (void)stream;
    spy_allocator *spy = ctx;
    EXPECT(bytes > 0);
    void *block = NULL;
    size_t header = header_size(alignment);
    if (spy->is_full || bytes > INT32_MAX || posix_memalign(&block, header, header + bytes) != 0) {
        return tenon_fail(TENON_NO_MEMORY, "the spy is full");
    }
    *(receipt *)block = (receipt){spy, bytes, alignment};
    *out = (char *)block + header;
    spy->allocations++;
    spy->bytes += (int64_t)bytes;
    spy->latest_alignment = (int64_t)alignment;
    return TENON_OK;
}

static void spy_deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                           void *stream) {
    (void)device, (void)stream;
    receipt *block = (void *)((char *)data - header_size(alignment));
    EXPECT(block->owner == ctx && block->bytes == bytes && block->alignment == alignment);
    free(block);
    ((spy_allocator *)ctx)->frees++;
}

static tenon_status start_allocator(void *ctx) {
    spy_allocator *spy = ctx;
    spy->starts++;
    return spy->cannot_start ? tenon_fail(TENON_DEVICE, "the spy's driver is absent") : TENON_OK;
}

static void spy_trim(void *ctx) {
    ((spy_allocator *)ctx)->trims++;
}

tenon_allocator_def spy_allocator_def(spy_allocator *spy, const char *name, int32_t priority) {
    return (tenon_allocator_def){.struct_size = sizeof(tenon_allocator_def),
                                 .name = name,
                                 .device_type = kDLCPU,
                                 .priority = priority,
                                 .ctx = spy,
                                 .allocate = spy_allocate,
                                 .deallocate = spy_deallocate,
                                 .start = start_allocator,
                                 .trim = spy_trim};
}

spy_allocator *add_allocator(const char *name, int32_t priority) {
    static spy_allocator spies[MAX_SPIES];
    static atomic_int count;
    EXPECT(count < MAX_SPIES);
    spy_allocator *spy = &spies[count++];
    tenon_allocator_def def = spy_allocator_def(spy, name, priority);
    ASSERT_OK(tenon_register_allocator(&def, &spy->handle));
    return spy;
}

spy_allocator *use_allocator(void) {
    spy_allocator *spy = add_allocator(NULL, 0);
    ASSERT_OK(tenon_set_allocator(kDLCPU, TENON_THREAD, spy->handle, NULL));
    return spy;
}

static tenon_status spy_kernel(void *ctx, const tenon_kernel_args *args) {
    spy_backend *spy = ctx;
    spy->calls++;
    if (spy->kernel) {
        return spy->kernel(ctx, args);
    }
    return spy->answer == TENON_OK ? TENON_OK : tenon_fail(spy->answer, "the spy says no");
}

static tenon_kernel spy_lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)dtype;
    spy_backend *spy = ctx;
    spy->lookups++;
    return !spy->op || strcmp(spy->op, op) == 0 ? spy_kernel : NULL;
}

static tenon_status start_backend(void *ctx) {
    spy_backend *spy = ctx;
    spy->starts++;
    return spy->cannot_start ? tenon_fail(TENON_DEVICE, "the spy's library is absent") : TENON_OK;
}

tenon_backend_def spy_backend_def(spy_backend *spy, const char *name, int32_t priority) {
    return (tenon_backend_def){.struct_size = sizeof(tenon_backend_def),
                               .name = name,
                               .device_type = kDLCPU,
                               .priority = priority,
                               .ctx = spy,
                               .lookup = spy_lookup,
                               .start = start_backend};
}

spy_backend *add_backend(const char *name, int32_t priority, const char *op) {
    static spy_backend spies[MAX_SPIES];
    static atomic_int count;
    EXPECT(count < MAX_SPIES);
    spy_backend *spy = &spies[count++];
    spy->op = op;
    tenon_backend_def def = spy_backend_def(spy, name, priority);
    ASSERT_OK(tenon_register_backend(&def, &spy->handle));
    return spy;
}

spy_backend *use_kernel(const char *op, tenon_kernel kernel) {
    spy_backend *spy = add_backend(NULL, 0, op);
    spy->kernel = kernel;
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_THREAD, spy->handle, NULL));
    return spy;
}

static tenon_status count_abacuses(void *ctx, int32_t *out) {
    *out = ctx ? *(int32_t *)ctx : 1;
    return *out < 0 ? TENON_DEVICE : TENON_OK;
}

static tenon_status copy_at_once(void *ctx, tenon_span dst, tenon_span src, size_t bytes,
                                 void *stream) {
    (void)ctx, (void)stream;
    EXPECT(dst.device.device_type != kDLExtDev && src.device.device_type != kDLExtDev);
    memcpy((char *)dst.data + dst.offset, (char *)src.data + src.offset, bytes);
    return TENON_OK;
}

static tenon_status nothing_to_wait_for(void *ctx, int32_t id) {
    (void)ctx, (void)id;
    return TENON_OK;
}

tenon_device_def abacus_def(DLDeviceType type) {
    return (tenon_device_def){.struct_size = offsetof(tenon_device_def, stream_create),
                              .name = "abacus",
                              .device_type = type,
                              .count = count_abacuses,
                              .copy = copy_at_once,
                              .synchronize = nothing_to_wait_for};
}

spy_allocator *add_abacus(DLDeviceType type) {
    static spy_allocator spy;
    tenon_device_def device = abacus_def(type);
    tenon_allocator_def allocator = spy_allocator_def(&spy, "abacus", 1);
    allocator.device_type = type;
    ASSERT_OK(tenon_host_services()->register_device(&device));
    ASSERT_OK(tenon_register_allocator(&allocator, &spy.handle));
    return &spy;
}

static void count_release(void *counter) {
    ++*(atomic_int *)counter;
}

tenon_hold counted_hold(atomic_int *releases) {
    return (tenon_hold){count_release, releases};
}

static void delete_versioned(DLManagedTensorVersioned *self) {
    producer *source = self->manager_ctx;
    EXPECT(self == &source->versioned);
    source->deletions++;
}

static void delete_legacy(DLManagedTensor *self) {
    producer *source = self->manager_ctx;
    EXPECT(self == &source->legacy);
    source->deletions++;
}

void produce(producer *source) {
    DLTensor view = {source->data, CPU, 2, F32, source->shape, NULL, 0};
    *source = (producer){.versioned = {{1, 3}, source, delete_versioned, 0, view},
                         .legacy = {view, source, delete_legacy},
                         .data = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
                         .shape = {3, 4}};
}

const tenon_allocator *allocator_named(const char *name) {
    const tenon_allocator *allocator = NULL;
    ASSERT_OK(tenon_find_allocator(name, &allocator));
    return allocator;
}

const tenon_backend *backend_named(const char *name) {
    const tenon_backend *backend = NULL;
    ASSERT_OK(tenon_find_backend(name, &backend));
    return backend;
}

const tenon_op *op_named(const char *name) {
    const tenon_op *op = NULL;
    ASSERT_OK(tenon_find_op(name, &op));
    return op;
}

tenon_memory_stats stats_of(const tenon_allocator *allocator) {
    tenon_memory_stats stats = {.struct_size = sizeof stats};
    ASSERT_OK(tenon_allocator_stats(allocator, &stats));
    return stats;
}

typedef struct {
    const char *name;
    const char *key;
    const char *value;
} search;

static void match_record(void *ctx, const tenon_field *fields, int32_t field_count) {
    search *wanted = ctx;
    for (int32_t i = 0; i < field_count && !wanted->value; i++) {
        if (strcmp(fields[0].value, wanted->name) == 0 && strcmp(fields[i].key, wanted->key) == 0) {
            wanted->value = text_of("%s", fields[i].value);
        }
    }
}

const char *inspected(const char *topic, const char *name, const char *key) {
    search wanted = {name, key, NULL};
    ASSERT_OK(tenon_inspect(topic, match_record, &wanted));
    return wanted.value;
}

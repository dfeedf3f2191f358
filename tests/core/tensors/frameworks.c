/* A framework's allocator in a slot, and Tenon's offered to a framework. */
#include "core/harness/doubles.h"

typedef enum {
    HONEST,
    NO_STRIDES,
    WITH_OFFSET,
    FAILS,
    FAILS_SILENTLY,
    GIVES_NOTHING,
    WRONG_VERSION,
    WRONG_DTYPE,
    WRONG_DEVICE,
    WRONG_RANK,
    WRONG_SHAPE,
    OVERLAPPING,
    NO_DATA,
    MISALIGNED,
    READ_ONLY,
    BEHAVIOURS
} behaviour;

typedef struct {
    DLManagedTensorVersioned managed;
    int64_t shape[4];
    int64_t strides[4];
    double data[64];
} framework_tensor;

static behaviour conduct;
static int made, deleted;

static void delete_tensor(DLManagedTensorVersioned *self) {
    deleted++;
    free(self);
}

static void misbehave(framework_tensor *tensor) {
    DLTensor *view = &tensor->managed.dl_tensor;
    view->strides = conduct == NO_STRIDES ? NULL : view->strides;
    view->byte_offset = conduct == WITH_OFFSET ? 16 : conduct == MISALIGNED;
    view->dtype.bits += conduct == WRONG_DTYPE ? 32 : 0;
    view->device.device_type = conduct == WRONG_DEVICE ? kDLCUDA : kDLCPU;
    view->ndim -= conduct == WRONG_RANK;
    view->data = conduct == NO_DATA ? NULL : view->data;
    tensor->shape[0] -= conduct == WRONG_SHAPE;
    tensor->strides[0] *= conduct != OVERLAPPING;
    tensor->managed.version.major += conduct == WRONG_VERSION;
    tensor->managed.flags = conduct == READ_ONLY ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
}

/* Like PyTorch's, it ignores the prototype's strides and counts on `set_error`. */
static int framework_allocate(DLTensor *prototype, DLManagedTensorVersioned **out, void *error_ctx,
                              void (*set_error)(void *, const char *, const char *)) {
    if (conduct == FAILS) {
        set_error(error_ctx, "MemoryError", "the framework is 100%s full");
    }
    if (conduct >= FAILS && conduct <= GIVES_NOTHING) {
        return conduct == GIVES_NOTHING ? 0 : -1;
    }
    framework_tensor *tensor = calloc(1, sizeof *tensor);
    EXPECT(tensor != NULL);
    for (int64_t axis = prototype->ndim - 1, stride = 1; axis >= 0; axis--) {
        tensor->strides[axis] = stride;
        stride *= tensor->shape[axis] = prototype->shape[axis];
    }
    DLTensor view = {tensor->data,    CPU, prototype->ndim, prototype->dtype, tensor->shape,
                     tensor->strides, 0};
    tensor->managed = (DLManagedTensorVersioned){{1, 3}, NULL, delete_tensor, 0, view};
    misbehave(tensor);
    made++;
    *out = &tensor->managed;
    return 0;
}

static const tenon_allocator *use_framework(behaviour chosen) {
    const tenon_allocator *allocator = NULL;
    conduct = chosen;
    ASSERT_OK(tenon_allocator_from_dlpack(kDLCPU, framework_allocate, &allocator));
    ASSERT_OK(tenon_set_allocator(kDLCPU, TENON_THREAD, allocator, NULL));
    return allocator;
}

TEST_EACH(results_come_from_the_framework_and_go_back_to_it, FAILS) {
    const tenon_allocator *allocator = use_framework(_i);
    tenon_tensor *columns = TRANSPOSED(iota(F32, SHAPE(2, 3)));
    tenon_tensor *sum = MAKE(tenon_add, columns, columns);
    EXPECT_VALUES(sum, 0, 6, 2, 8, 4, 10);
    EXPECT_STRIDES(sum, 1, 3);
    EXPECT(made == 1 && deleted == 0 && stats_of(allocator).live_bytes == 24);
    tenon_release(sum);
    tenon_release(MAKE(tenon_empty, CPU, F32, SHAPE(0, 2)));
    tenon_release(MAKE(tenon_empty, CPU, F32, 0, NULL));
    EXPECT(made == deleted && stats_of(allocator).live_bytes == 0);
}

TEST_EACH(what_a_framework_returns_is_checked, BEHAVIOURS - FAILS) {
    const tenon_allocator *allocator = use_framework(FAILS + _i);
    tenon_tensor *out = (void *)&made;
    EXPECT(tenon_empty(CPU, F32, SHAPE(2, 3), &out) != TENON_OK && !out);
    EXPECT_CONTAINS(tenon_last_error(), conduct == FAILS ? "100%s full" : "allocator");
    EXPECT(made == deleted && stats_of(allocator).live_bytes == 0);
}

TEST(the_same_framework_gives_the_same_handle_which_has_no_bytes) {
    const tenon_allocator *allocator = use_framework(HONEST), *other = NULL;
    EXPECT(use_framework(HONEST) == allocator);
    ASSERT_OK(tenon_allocator_from_dlpack(kDLCUDA, framework_allocate, &other));
    EXPECT(other != allocator);
    tenon_trim(allocator);
    REFUSED(TENON_UNSUPPORTED, "framework", tenon_allocate, allocator, CPU, 8, 8, NULL);
    REFUSED(TENON_INVALID, "itself", tenon_allocator_from_dlpack, kDLCPU, tenon_dlpack_allocate);
    REFUSED(TENON_INVALID, "device", tenon_allocator_from_dlpack, 0, framework_allocate);
}

static int allocate_through_tenon(DLTensor *prototype, DLManagedTensorVersioned **out,
                                  void *error_ctx,
                                  void (*set_error)(void *, const char *, const char *)) {
    return tenon_dlpack_allocate(prototype, out, error_ctx, set_error);
}

TEST(a_framework_that_asks_tenon_in_turn_is_an_error_and_not_a_loop) {
    const tenon_allocator *allocator = use_framework(HONEST);
    ASSERT_OK(tenon_allocator_from_dlpack(kDLCPU, allocate_through_tenon, &allocator));
    ASSERT_OK(tenon_set_allocator(kDLCPU, TENON_THREAD, allocator, NULL));
    REFUSED(TENON_NO_MEMORY, "itself", tenon_empty, CPU, F32, SHAPE(1));
    ASSERT_FAILS(tenon_allocator_from_dlpack(kDLCPU, framework_allocate, NULL), TENON_INVALID,
                 "NULL");
}

static void record_error(void *ctx, const char *kind, const char *message) {
    const char **error = ctx;
    EXPECT(*error == NULL);
    *error = text_of("%s: %s", kind, message);
}

TEST(other_libraries_can_allocate_from_the_effective_allocator) {
    spy_allocator *spy = use_allocator();
    DLTensor prototype = {.device = CPU, .ndim = 2, .dtype = F64, .shape = (int64_t[]){2, 3}};
    DLManagedTensorVersioned *out = NULL;
    const char *error = NULL;
    EXPECT_EQ(tenon_dlpack_allocate(&prototype, &out, &error, record_error), 0);
    EXPECT(!error && spy->bytes == 48 && out->dl_tensor.strides[0] == 3 && out->flags == 0);
    out->deleter(out);
    EXPECT_EQ(spy->frees, 1);

    spy->is_full = true;
    EXPECT_EQ(tenon_dlpack_allocate(&prototype, &out, NULL, NULL), -1);
    EXPECT_EQ(tenon_dlpack_allocate(&prototype, &out, &error, record_error), -1);
    EXPECT(!out);
    EXPECT_CONTAINS(error, "MemoryError: ");
    error = NULL;
    EXPECT_EQ(tenon_dlpack_allocate(NULL, &out, &error, record_error), -1);
    EXPECT_CONTAINS(error, "NULL");
    error = NULL;
    prototype.device.device_type = kDLVulkan;
    EXPECT_EQ(tenon_dlpack_allocate(&prototype, &out, &error, record_error), -1);
    EXPECT_CONTAINS(error, "RuntimeError: ");
    EXPECT_EQ(tenon_dlpack_allocate(&prototype, NULL, NULL, NULL), -1);
}

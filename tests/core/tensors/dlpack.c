/* Import and export. */
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

#define READ_ONLY DLPACK_FLAG_BITMASK_READ_ONLY

enum { VERSIONED, LEGACY, WRAPPED, IMPORT_KINDS };

static producer source;
static DLTensor *const view = &source.versioned.dl_tensor;

static tenon_status import(int kind, tenon_tensor **out) {
    source.legacy.dl_tensor = *view;
    return kind == VERSIONED ? tenon_from_dlpack(&source.versioned, out)
           : kind == LEGACY  ? tenon_from_dlpack_legacy(&source.legacy, out)
                             : tenon_wrap(view, 0, counted_hold(&source.deletions), out);
}

static void describe(int32_t ndim, int64_t *shape, int64_t *strides, uint64_t byte_offset) {
    produce(&source);
    *view = (DLTensor){source.data, CPU, ndim, F32, shape, strides, byte_offset};
}

TEST_EACH(import_takes_every_layout_that_producers_give, IMPORT_KINDS) {
    describe(SHAPE(4), (int64_t[]){-1}, 12);
    EXPECT_VALUES(RESULT(tenon_copy, RESULT(import, _i)), 3, 2, 1, 0);
    describe(SHAPE(2, 2), NULL, 8);
    tenon_tensor *offset = RESULT(import, _i);
    EXPECT_VALUES(RESULT(tenon_neg, offset), -2, -3, -4, -5);
    EXPECT_STRIDES(offset, 2, 1);
    EXPECT(tenon_dltensor(offset)->data == &source.data[2] && !tenon_dltensor(offset)->byte_offset);
    describe(0, NULL, NULL, 28);
    EXPECT_VALUES(RESULT(tenon_neg, RESULT(import, _i)), -7);
    EXPECT(tenon_dltensor(RESULT(import, _i))->strides != NULL);
    describe(SHAPE(2, 2), (int64_t[]){0, 3}, 4);
    EXPECT_VALUES(RESULT(tenon_neg, RESULT(import, _i)), -1, -4, -1, -4);
    describe(SHAPE(1, 3, 1), (int64_t[]){INT64_MAX, 1, INT64_MIN}, 4);
    EXPECT_VALUES(RESULT(tenon_neg, RESULT(import, _i)), -1, -2, -3);
    EXPECT_VALUES(RESULT(tenon_sum, REVERSED(RESULT(import, _i), 2), 0, NULL, 0), 6);
}

TEST_EACH(a_tensor_with_no_elements_needs_no_data_and_may_have_any_strides, IMPORT_KINDS) {
    for (int wild = 0; wild < 2; wild++) {
        int64_t strides[] = {INT64_MAX, -1, INT64_MIN};
        describe(SHAPE(2, 0, 3), wild ? strides : NULL, 0);
        view->data = NULL;
        tenon_tensor *empty = RESULT(import, _i);
        EXPECT_SHAPE(RESULT(tenon_add, empty, empty), 2, 0, 3);
        EXPECT_SHAPE(REVERSED(REVERSED(empty, 2), 0), 2, 0, 3);
        EXPECT_VALUES(RESULT(tenon_sum, empty, AXES(1), 0), 0, 0, 0, 0, 0, 0);
    }
}

static void expect_refused(int kind, const char *cause) {
    REFUSED(TENON_INVALID, cause, import, kind);
    EXPECT_EQ(source.deletions, 1);
}

TEST_EACH(a_wrong_description_is_refused_and_still_deleted_once, IMPORT_KINDS) {
    describe(-1, NULL, NULL, 0);
    expect_refused(_i, "-1");
    describe(TENON_MAX_RANK + 1, source.shape, NULL, 0);
    expect_refused(_i, "64");
    describe(2, NULL, NULL, 0);
    expect_refused(_i, "shape");
    describe(SHAPE(0, -4), NULL, 0);
    expect_refused(_i, "-4");
    describe(SHAPE(INT64_C(1) << 32, INT64_C(1) << 32), NULL, 0);
    expect_refused(_i, "overflow");
    describe(SHAPE(INT64_C(1) << 62), NULL, 0);
    expect_refused(_i, "overflow");
    describe(SHAPE(3), (int64_t[]){INT64_MAX / 4}, 0);
    expect_refused(_i, "overflow");
    describe(SHAPE(2), (int64_t[]){INT64_MIN}, 0);
    expect_refused(_i, "overflow");
    describe(SHAPE(3), (int64_t[]){INT64_MAX}, 0);
    expect_refused(_i, "overflow");
    describe(SHAPE(2, 2), (int64_t[]){INT64_MAX - 1, 2}, 0);
    expect_refused(_i, "overflow");
    describe(SHAPE(2), NULL, 4096);
    view->data = (void *)(UINTPTR_MAX - 63);
    expect_refused(_i, "overflow");
    describe(SHAPE(2), NULL, UINT64_MAX);
    expect_refused(_i, "overflow");
    produce(&source);
    view->data = NULL;
    expect_refused(_i, "data");
    produce(&source);
    view->dtype.bits = 0;
    expect_refused(_i, "dtype");
    produce(&source);
    view->dtype.lanes = 0;
    expect_refused(_i, "dtype");
    produce(&source);
    ASSERT_FAILS(import(_i, NULL), TENON_INVALID, "NULL");
    EXPECT_EQ(source.deletions, 1);
}

TEST(another_major_version_is_deleted_unread) {
    size_t size = offsetof(DLManagedTensorVersioned, flags);
    DLManagedTensorVersioned head = {.version = {2, 0}};
    void (*deleter)(void *) = free;
    memcpy(&head.deleter, &deleter, sizeof deleter);
    void *future = malloc(size);
    EXPECT(future != NULL);
    REFUSED(TENON_VERSION, "2", tenon_from_dlpack, memcpy(future, &head, size));
    produce(&source);
    source.versioned.version.major = 0;
    ASSERT_FAILS(tenon_from_dlpack(&source.versioned, NULL), TENON_VERSION, "version 0");
    EXPECT_EQ(source.deletions, 1);
}

TEST_EACH(a_newer_minor_version_and_a_null_deleter_are_taken, 2) {
    produce(&source);
    source.versioned.version.minor = 99;
    source.versioned.deleter = NULL;
    source.legacy.deleter = NULL;
    EXPECT_SHAPE(RESULT(import, _i), 3, 4);
    view->ndim = -1;
    REFUSED(TENON_INVALID, "", import, _i);
}

TEST_EACH(the_memory_lives_until_the_last_view_and_export_have_gone, IMPORT_KINDS) {
    produce(&source);
    tenon_tensor *tensor = MAKE(import, _i);
    tenon_tensor *row = MAKE(tenon_slice, tensor, 0, 2, 3, 1);
    tenon_tensor *flat = MAKE(tenon_reshape, row, SHAPE(4));
    DLManagedTensorVersioned *versioned = NULL;
    DLManagedTensor *legacy = NULL;
    ASSERT_OK(tenon_to_dlpack(flat, &versioned));
    ASSERT_OK(tenon_to_dlpack_legacy(flat, &legacy));
    EXPECT(tenon_retain(flat) == flat && !tenon_retain(NULL));
    tenon_release(tensor);
    tenon_release(row);
    tenon_release(flat);
    EXPECT_VALUES(flat, 8, 9, 10, 11);
    tenon_release(flat);
    versioned->deleter(versioned);
    EXPECT(source.deletions == 0 && legacy->dl_tensor.shape[0] == 4);
    legacy->deleter(legacy);
    EXPECT_EQ(source.deletions, 1);
}

TEST(a_wrapped_tensor_outlives_its_description) {
    int64_t shape[] = {2, 2}, strides[] = {1, 4};
    describe(2, shape, strides, 0);
    tenon_tensor *tensor = RESULT(import, WRAPPED);
    memset(view, 0xff, sizeof *view);
    shape[0] = shape[1] = strides[0] = strides[1] = -1;
    EXPECT_VALUES(tensor, 0, 4, 1, 5);
}

TEST_EACH(a_hold_costs_no_allocation_beyond_the_tensors_own, IMPORT_KINDS) {
    enum { COUNT = 200 };
    produce(&source);
    RESULT(tenon_wrap, view, 0, BORROW);
    int64_t before = heap_so_far().requests;
    for (int i = 0; i < COUNT; i++) {
        RESULT(import, _i);
    }
    EXPECT(heap_so_far().requests - before <= COUNT);
}

TEST(any_dtype_on_any_device_is_held_viewed_and_exported) {
    const DLDataType dtypes[] = {
        BOOL, {kDLFloat8_e5m2, 8, 1}, {kDLFloat, 16, 2}, {kDLOpaqueHandle, 32, 1}, {200, 24, 1}};
    const DLDevice devices[] = {CPU, {kDLVulkan, 3}, {kDLCUDAHost, 0}, {(DLDeviceType)900, 1}};
    for (int i = 0; i < COUNT_OF(dtypes) * COUNT_OF(devices); i++) {
        produce(&source);
        view->dtype = dtypes[i / COUNT_OF(devices)];
        view->device = devices[i % COUNT_OF(devices)];
        tenon_tensor *tensor = MAKE(import, VERSIONED);
        tenon_tensor *rows = MAKE(tenon_slice, tensor, 0, 1, 3, 1);
        DLManagedTensorVersioned *exported = NULL;
        ASSERT_OK(tenon_to_dlpack(rows, &exported));
        const DLTensor *out = &exported->dl_tensor;
        EXPECT(same_dtype(out->dtype, view->dtype));
        EXPECT(memcmp(&out->device, &view->device, sizeof(DLDevice)) == 0);
        EXPECT_EQ((char *)out->data + out->byte_offset - (char *)source.data,
                  4 * view->dtype.bits * view->dtype.lanes / 8);
        EXPECT_EQ(out->data == source.data, i % COUNT_OF(devices) % 2);
        tenon_release(tensor);
        tenon_release(rows);
        tenon_release(MAKE(tenon_from_dlpack, exported));
        EXPECT_EQ(source.deletions, 1);
    }
}

TEST(a_view_that_starts_before_the_data_of_any_device_can_be_imported_again) {
    describe(SHAPE(4), (int64_t[]){-1}, 0);
    view->data = &source.data[3];
    view->device = (DLDevice){kDLExtDev, 0};
    DLManagedTensorVersioned *exported = NULL;
    ASSERT_OK(tenon_to_dlpack(REVERSED(RESULT(import, VERSIONED), 0), &exported));
    const DLTensor *again = tenon_dltensor(RESULT(tenon_from_dlpack, exported));
    EXPECT(again->data == source.data && again->byte_offset == 0 && again->strides[0] == 1);
}

TEST(packed_elements_are_viewed_only_from_a_whole_byte) {
    produce(&source);
    view->dtype = (DLDataType){kDLFloat4_e2m1fn, 4, 1};
    tenon_tensor *packed = RESULT(import, VERSIONED);
    EXPECT(tenon_dltensor(RESULT(tenon_slice, packed, 0, 1, 3, 1))->data ==
           (char *)source.data + 2);
    REFUSED(TENON_INVALID, "byte", tenon_slice, packed, 1, 1, 3, 1);
    REFUSED(TENON_UNSUPPORTED, "float4", tenon_add, packed, packed);

    source.versioned.flags = DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED;
    tenon_tensor *padded = RESULT(tenon_slice, RESULT(import, VERSIONED), 1, 1, 3, 1);
    EXPECT(tenon_dltensor(padded)->data == (char *)source.data + 1);
    EXPECT_EQ(tenon_flags(padded), DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED);
    REFUSED(TENON_INVALID, "padded", tenon_to_dlpack_legacy, padded);
}

TEST(opaque_handles_are_never_copied) {
    produce(&source);
    view->dtype = (DLDataType){kDLOpaqueHandle, 32, 1};
    tenon_tensor *handles = RESULT(import, VERSIONED);
    REFUSED(TENON_UNSUPPORTED, "opaque", tenon_copy, handles);
    REFUSED(TENON_UNSUPPORTED, "opaque", tenon_concat, TENSORS(handles, handles), 0);
    REFUSED(TENON_UNSUPPORTED, "opaque", tenon_take, handles, VECTOR(I32, 0), 0);
    REFUSED(TENON_UNSUPPORTED, "opaque", tenon_select, VECTOR(BOOL, 1), handles, handles);
    REFUSED(TENON_UNSUPPORTED, "opaque", tenon_cast, handles, F32);
    REFUSED(TENON_UNSUPPORTED, "opaque", tenon_cast, VECTOR(F32, 1), view->dtype);
    ASSERT_FAILS(tenon_to_host(handles, view), TENON_UNSUPPORTED, "opaque");
}

TEST(pinned_memory_counts_as_the_hosts) {
    produce(&source);
    view->device.device_type = kDLCUDAHost;
    tenon_tensor *pinned = RESULT(tenon_slice, RESULT(import, VERSIONED), 0, 1, 2, 1);
    tenon_tensor *sum = RESULT(tenon_add, pinned, VECTOR(F32, 1, 1, 1, 1));
    EXPECT_VALUES(sum, 5, 6, 7, 8);
    ASSERT_OK(tenon_neg_into(sum, pinned));
    EXPECT(source.data[4] == -5);
}

TEST(read_only_stays_read_only) {
    produce(&source);
    source.versioned.flags = READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED;
    tenon_tensor *tensor = TRANSPOSED(RESULT(import, VERSIONED));
    DLManagedTensorVersioned *exported = NULL;
    ASSERT_OK(tenon_to_dlpack(tensor, &exported));
    EXPECT_EQ(exported->flags, READ_ONLY);
    EXPECT(exported->version.major == 1 && exported->dl_tensor.strides[1] == 4);
    EXPECT_EQ(tenon_flags(RESULT(tenon_from_dlpack, exported)), READ_ONLY);
    REFUSED(TENON_INVALID, "read-only", tenon_to_dlpack_legacy, tensor);
    REFUSED(TENON_INVALID, "read-only", tenon_mutable_data, tensor, F32, 2, kDLCPU);
    ASSERT_FAILS(tenon_neg_into(tensor, tensor), TENON_INVALID, "read-only");
    EXPECT_EQ(tenon_flags(RESULT(tenon_copy, tensor)), 0);
}

TEST(ops_refuse_data_that_is_not_aligned_to_its_element) {
    describe(SHAPE(2), NULL, 1);
    tenon_tensor *odd = RESULT(import, VERSIONED);
    REFUSED(TENON_INVALID, "align", tenon_neg, odd);
    ASSERT_FAILS(tenon_neg_into(VECTOR(F32, 1, 2), odd), TENON_INVALID, "align");
    describe(SHAPE(2), NULL, 4);
    view->dtype = C64;
    EXPECT_VALUES(RESULT(tenon_neg, RESULT(import, VERSIONED)), -1, -3);
}

static void fail_inside_release(void *ctx) {
    REFUSED(TENON_NOT_FOUND, "", tenon_find_op, "absent");
    tenon_release(MAKE(tenon_empty, CPU, F32, SHAPE(1)));
    ++*(int *)ctx;
}

TEST(a_release_may_call_tenon_and_does_not_hide_why_an_import_failed) {
    int releases = 0;
    describe(-1, NULL, NULL, 0);
    REFUSED(TENON_INVALID, "-1", tenon_wrap, view, 0,
            ((tenon_hold){fail_inside_release, &releases}));
    produce(&source);
    tenon_tensor *tensor =
        MAKE(tenon_wrap, view, 0, ((tenon_hold){fail_inside_release, &releases}));
    tenon_release(tensor);
    EXPECT_EQ(releases, 2);
}

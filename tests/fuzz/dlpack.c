/* Any description is refused or imported, with one call of its deleter. One that is imported can be
 * viewed and exported, and is computed on if its elements lie in the arena. */
#include "fuzz.h"

enum { ARENA_BYTES = 4096, MAX_AXES = 6 };

static const uint8_t *rest, *end;
static char *arena;

static uint8_t next_byte(void) {
    return rest < end ? *rest++ : 0;
}

/* Mostly small, and otherwise near a power of two. */
static int64_t next_number(void) {
    uint8_t choice = next_byte();
    if (choice < 0xc0) {
        return choice % 16 < 12 ? choice % 16 : 11 - choice % 16;
    }
    return (int64_t)((UINT64_C(1) << (choice & 63)) + (uint64_t)(int8_t)next_byte());
}

static int is_small_and_in_arena(const DLTensor *view) {
    __int128 low = (intptr_t)view->data - (__int128)(intptr_t)arena, count = 1;
    __int128 size = (view->dtype.bits * view->dtype.lanes + 7) / 8, high = low + size;
    for (int32_t axis = 0; axis < view->ndim && count <= ARENA_BYTES; axis++) {
        __int128 steps = view->shape[axis] > 0 ? view->shape[axis] - 1 : 0;
        count *= steps + 1;
        *(view->strides[axis] < 0 ? &low : &high) += (int32_t)steps * size * view->strides[axis];
    }
    return view->device.device_type == kDLCPU && count <= ARENA_BYTES && low >= 0 &&
           high <= ARENA_BYTES;
}

static void compute(tenon_tensor *x) {
    tenon_tensor *results[5] = {NULL};
    int32_t axis = (int32_t)next_number();
    succeeded(tenon_copy(x, &results[0]));
    succeeded(tenon_sum(x, 1, &axis, 0, &results[1]));
    succeeded(tenon_concat((const tenon_tensor *[]){x, x}, 2, axis, &results[2]));
    succeeded(tenon_permute(x, 0, NULL, &results[3]));
    succeeded(tenon_softmax(x, axis, &results[4]));
    succeeded(tenon_add_into(x, results[3], x));
    for (int i = 0; i < 5; i++) {
        tenon_release(results[i]);
    }
}

static tenon_status take_view(tenon_tensor *x, tenon_tensor **out) {
    int64_t numbers[MAX_AXES] = {0};
    int32_t axes[MAX_AXES] = {0};
    uint8_t choice = next_byte();
    int32_t count = choice / 4 % (MAX_AXES + 1);
    for (int32_t i = 0; i < count; i++) {
        axes[i] = (int32_t)(numbers[i] = next_number());
    }
    return choice % 4 == 0   ? tenon_reshape(x, count, numbers, out)
           : choice % 4 == 1 ? tenon_permute(x, count, axes, out)
           : choice % 4 == 2 ? tenon_broadcast_to(x, count, numbers, out)
                             : tenon_slice(x, axes[0], numbers[1], numbers[2], numbers[3], out);
}

static void count_deletion(DLManagedTensorVersioned *self) {
    ++*(int *)self->manager_ctx;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rest = data;
    end = data + size;
    arena = calloc(ARENA_BYTES, 1);
    int deletions = 0;
    int64_t shape[MAX_AXES], strides[MAX_AXES];
    uint8_t choices = next_byte();
    DLManagedTensorVersioned managed = {{1, 3}, &deletions, count_deletion, choices % 8, {0}};
    DLTensor *view = &managed.dl_tensor;
    view->data = choices & 8 ? NULL : arena + ARENA_BYTES / 2;
    view->shape = choices & 16 ? NULL : shape;
    view->strides = choices & 32 ? NULL : strides;
    view->device.device_type = choices & 64 ? (DLDeviceType)next_number() : kDLCPU;
    view->dtype.code = next_byte();
    view->dtype.bits = next_byte();
    view->dtype.lanes = choices & 128 ? (uint16_t)next_number() : 1;
    view->byte_offset = (uint64_t)next_number();
    view->ndim = next_byte() % (MAX_AXES + 1);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        shape[axis] = next_number();
        strides[axis] = next_number();
    }
    tenon_tensor *x = NULL, *next = NULL;
    for (succeeded(tenon_from_dlpack(&managed, &x)); x; x = next) {
        DLManagedTensorVersioned *exported = NULL;
        if (is_small_and_in_arena(tenon_dltensor(x))) {
            compute(x);
        }
        REQUIRE(tenon_to_dlpack(x, &exported) == TENON_OK);
        exported->deleter(exported);
        next = NULL;
        succeeded(rest < end ? take_view(x, &next) : TENON_OK);
        REQUIRE(deletions == 0);
        tenon_release(x);
    }
    REQUIRE(deletions == 1);
    free(arena);
    return 0;
}

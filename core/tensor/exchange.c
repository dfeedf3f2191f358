#include "tensor/exchange.h"

static void delete_versioned(void *ctx) {
    DLManagedTensorVersioned *managed = ctx;
    managed->deleter(managed);
}

static void delete_legacy(void *ctx) {
    DLManagedTensor *managed = ctx;
    managed->deleter(managed);
}

tenon_status import_versioned(const char *who, DLManagedTensorVersioned *managed,
                              tenon_tensor **out) {
    if (UNLIKELY(!managed)) {
        return tensor_wrap(who, NULL, 0, (tenon_hold){NULL, NULL}, out);
    }
    tenon_hold hold = {managed->deleter ? delete_versioned : NULL, managed};
    if (UNLIKELY(managed->version.major != DLPACK_MAJOR_VERSION)) {
        /* Past the deleter, the struct of another major version may have any layout. */
        record_error("%s: the tensor is of DLPack major version %u, and this Tenon reads %u", who,
                     managed->version.major, DLPACK_MAJOR_VERSION);
        if (out) {
            *out = NULL;
        }
        drop_hold_quietly(hold);
        return TENON_VERSION;
    }
    return tensor_wrap(who, &managed->dl_tensor, managed->flags, hold, out);
}

static void free_versioned_export(DLManagedTensorVersioned *managed) {
    const tenon_tensor *tensor = managed->manager_ctx;
    const struct storage *storage = tensor->storage;
    if (!storage || managed != &storage->sole_export) {
        free(managed);
    }
}

static void end_versioned_export(DLManagedTensorVersioned *managed) {
    tenon_tensor *tensor = managed->manager_ctx;
    free_versioned_export(managed);
    tensor_release(tensor);
}

static void end_legacy_export(DLManagedTensor *managed) {
    tenon_tensor *tensor = managed->manager_ctx;
    free(managed);
    tenon_release(tensor);
}

/* Turns the import of one of Tenon's own exports into a view, so that round trips form no chain.
 * The export's reference to `exported` is taken over. */
static void become_view(tenon_tensor *imported, tenon_tensor *exported) {
    imported->storage->hold.release = NULL;
    imported->is_view = true;
    imported->root = root_of(exported);
    if (exported->is_view) {
        tenon_retain(exported->root);
        tensor_release(exported);
    }
}

/* Out of line, so that any other import is a jump. */
__attribute__((noinline)) static tenon_status import_own(DLManagedTensorVersioned *managed,
                                                         tenon_tensor **out) {
    TRY(import_versioned("tenon_from_dlpack", managed, out));
    tenon_tensor *exported = managed->manager_ctx;
    free_versioned_export(managed);
    become_view(*out, exported);
    return TENON_OK;
}

tenon_status tenon_from_dlpack(DLManagedTensorVersioned *managed, tenon_tensor **out) {
    return managed && managed->deleter == end_versioned_export
               ? import_own(managed, out)
               : import_versioned("tenon_from_dlpack", managed, out);
}

tenon_status tenon_from_dlpack_legacy(DLManagedTensor *managed, tenon_tensor **out) {
    const char *who = "tenon_from_dlpack_legacy";
    if (!managed) {
        return tensor_wrap(who, NULL, 0, (tenon_hold){NULL, NULL}, out);
    }
    tenon_hold hold = {managed->deleter ? delete_legacy : NULL, managed};
    TRY(tensor_wrap(who, &managed->dl_tensor, 0, hold, out));
    if (managed->deleter == end_legacy_export) {
        become_view(*out, managed->manager_ctx);
        free(managed);
    }
    return TENON_OK;
}

ALWAYS_INLINE tenon_status export_into(DLManagedTensorVersioned *managed, tenon_tensor *tensor,
                                       DLManagedTensorVersioned **out) {
    managed->version = (DLPackVersion){DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
    managed->manager_ctx = tensor;
    managed->deleter = end_versioned_export;
    managed->flags = tensor->flags;
    managed->dl_tensor = *as_hosts_see(tensor);
    *out = managed;
    return TENON_OK;
}

__attribute__((noinline)) static tenon_status
find_room_and_export(bool is_sole, tenon_tensor *tensor, DLManagedTensorVersioned **out) {
    DLManagedTensorVersioned *managed = !is_sole               ? malloc(sizeof *managed)
                                        : need_storage(tensor) ? &tensor->storage->sole_export
                                                               : NULL;
    if (!managed) {
        *out = NULL;
        tenon_release(tensor);
        return fail_no_memory("a DLPack export");
    }
    return export_into(managed, tensor, out);
}

tenon_status tenon_to_dlpack(tenon_tensor *tensor, DLManagedTensorVersioned **out) {
    if (UNLIKELY(!tensor || !out)) {
        if (out) {
            *out = NULL;
        }
        return fail_null("tenon_to_dlpack", "an argument");
    }
    /* Every export holds a reference, so if the caller's was the only one there is no export. */
    bool is_sole = atomic_fetch_add_explicit(&tensor->references, 1, memory_order_acquire) == 1;
    struct storage *storage = tensor->storage;
    return LIKELY(is_sole && storage) ? export_into(&storage->sole_export, tensor, out)
                                      : find_room_and_export(is_sole, tensor, out);
}

tenon_status tenon_to_dlpack_legacy(tenon_tensor *tensor, DLManagedTensor **out) {
    if (out) {
        *out = NULL;
    }
    if (!tensor || !out) {
        return fail_null("tenon_to_dlpack_legacy", "an argument");
    }
    if (tensor->flags) {
        return FAIL(
            TENON_INVALID,
            "tenon_to_dlpack_legacy: the tensor is %s, which only a versioned export can say",
            is_read_only(tensor) ? "read-only" : "of padded sub-byte elements");
    }
    *out = malloc(sizeof **out);
    if (!*out) {
        return fail_no_memory("a DLPack export");
    }
    **out = (DLManagedTensor){*tenon_dltensor(tensor), tenon_retain(tensor), end_legacy_export};
    return TENON_OK;
}

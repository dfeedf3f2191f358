#include "registry/backend.h"

#include "registry/device.h"
#include "registry/discovery.h"

tenon_status tenon_register_backend(const tenon_backend_def *def, const tenon_backend **out) {
    if (out) {
        *out = NULL;
    }
    tenon_backend_def own;
    TRY(copy_table("tenon_backend_def", &own, sizeof own, def, offsetof(tenon_backend_def, start)));
    if (!own.lookup) {
        return FAIL(TENON_INVALID, "a backend needs a lookup");
    }
    struct entry *entry;
    TRY(device_entry_new(BACKENDS, sizeof(tenon_backend), own.name, own.device_type, &entry));
    tenon_backend *backend = (tenon_backend *)entry;
    entry->priority = own.priority;
    backend->def = own;
    TRY(registry_add(entry));
    if (out) {
        *out = backend;
    }
    return TENON_OK;
}

tenon_status backend_start(tenon_backend *backend) {
    return entry_start(&backend->entry, &backend->started, backend->def.start, backend->def.ctx);
}

tenon_status tenon_find_backend(const char *name, const tenon_backend **out) {
    if (out) {
        *out = NULL;
    }
    if (!name || !out) {
        return fail_null("tenon_find_backend", "an argument");
    }
    struct entry *entry;
    TRY(find_entry(BACKENDS, word_trim(word_of(name)), &entry));
    TRY(backend_start((tenon_backend *)entry));
    *out = (tenon_backend *)entry;
    return TENON_OK;
}

const char *tenon_backend_name(const tenon_backend *backend) {
    return backend ? backend->entry.name : "";
}

tenon_kernel backend_lookup(tenon_backend *backend, const tenon_op *op, DLDataType dtype) {
    enum type type = type_of(dtype);
    bool cached = op->id != OP_PLUGIN && type != TYPE_OTHER;
    if (cached && type_in(type, backend->lacks[op->id])) {
        return NULL;
    }
    tenon_kernel kernel = cached ? backend->ready[op->id][type] : NULL;
    kernel = kernel ? kernel : backend->def.lookup(backend->def.ctx, op->info.name, dtype);
    if (cached && !kernel) {
        backend->lacks[op->id] |= 1U << type;
    }
    return kernel;
}

tenon_kernel backend_find_kernel(const tenon_backend *backend, const char *op, DLDataType dtype,
                                 void **ctx) {
    if (!backend || !op || !ctx) {
        return NULL;
    }
    *ctx = backend->def.ctx;
    tenon_kernel kernel = backend->def.lookup(backend->def.ctx, op, dtype);
    return kernel && backend_start((tenon_backend *)backend) == TENON_OK ? kernel : NULL;
}

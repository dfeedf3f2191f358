#include "registry/backend.h"

#include "base/lock.h"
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

/* NULL where the answer is not to be remembered, or there is no memory to do so. */
static struct kernel_line *need_line(tenon_backend *backend, const tenon_op *op, enum type type) {
    if (type == TYPE_OTHER || op->page == KERNEL_PAGES) {
        return NULL;
    }
    if (!backend->pages[op->page]) {
        struct kernel_line *page = calloc(LINES_IN_A_PAGE, sizeof *page);
        struct kernel_line *none = NULL;
        if (!atomic_compare_exchange_strong(&backend->pages[op->page], &none, page)) {
            free(page); /* another thread was first */
        }
    }
    return backend_line(backend, op);
}

tenon_kernel backend_lookup(tenon_backend *backend, const tenon_op *op, DLDataType dtype) {
    if (backend->entry.is_withdrawn) {
        return NULL;
    }
    enum type type = type_of(dtype);
    struct kernel_line *line = need_line(backend, op, type);
    if (line && type_in(type, line->lacks)) {
        return NULL;
    }
    tenon_kernel kernel = line ? line->ready[type] : NULL;
    kernel = kernel ? kernel : backend->def.lookup(backend->def.ctx, op->info.name, dtype);
    if (line && !kernel) {
        line->lacks |= 1U << type;
    }
    return kernel;
}

void backend_remember(tenon_backend *backend, const tenon_op *op, DLDataType dtype,
                      tenon_kernel kernel) {
    enum type type = type_of(dtype);
    struct kernel_line *line = need_line(backend, op, type);
    if (line && !line->ready[type]) {
        line->ready[type] = kernel;
        if (backend->entry.is_withdrawn) { /* since it was looked up */
            line->ready[type] = NULL;
        }
    }
}

void backend_forget_kernels(const tenon_backend *backend) {
    for (int32_t page = 0; page < KERNEL_PAGES; page++) {
        struct kernel_line *lines = backend->pages[page];
        for (int32_t line = 0; lines && line < LINES_IN_A_PAGE; line++) {
            for (enum type type = 0; type < TYPE_OTHER; type++) {
                lines[line].ready[type] = NULL;
            }
        }
    }
}

static void forget_each(const struct entry *entry) {
    for (; entry; entry = entry->next) {
        if (entry->kind == BACKENDS) {
            backend_forget_kernels((const tenon_backend *)entry);
        }
    }
}

void backends_forget_kernels(void) {
    core_lock();
    forget_each(registry_first(BACKENDS));
    forget_each(registry_first_unlisted());
    core_unlock();
}

tenon_kernel backend_find_kernel(const tenon_backend *backend, const char *op, DLDataType dtype,
                                 void **ctx) {
    if (!backend || !op || !ctx || backend->entry.is_withdrawn) {
        return NULL;
    }
    *ctx = backend->def.ctx;
    tenon_kernel kernel = backend->def.lookup(backend->def.ctx, op, dtype);
    return kernel && backend_start((tenon_backend *)backend) == TENON_OK ? kernel : NULL;
}

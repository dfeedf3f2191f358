/* Withdrawing what a host has registered. */
#include "base/lock.h"
#include "registry/backend.h"
#include "registry/wrapper.h"
#include "slots/slots.h"
#include "tensor/tensor.h"

static tenon_status withdraw_allocator(const tenon_allocator *allocator) {
    if (!allocator) {
        return fail_null("tenon_unregister_allocator", "the allocator");
    }
    if (allocator->framework) {
        return FAIL(TENON_INVALID, "a framework's allocator is shared by all who ask for it, and "
                                   "cannot be unregistered");
    }
    return registry_withdraw((struct entry *)allocator);
}

tenon_status tenon_unregister_allocator(const tenon_allocator *allocator, tenon_hold hold) {
    tenon_status status = withdraw_allocator(allocator);
    if (status != TENON_OK) {
        drop_hold_quietly(hold);
        return status;
    }
    DLDeviceType type = allocator->entry.device_type;
    slots_drop_global_allocator(allocator);
    struct thread *thread = thread_if_any();
    if (thread && thread->slots.allocators[type] == allocator) {
        thread->slots.allocators[type] = NULL;
        allocator_release(allocator);
    }
    wrapper_retire((struct wrapper *)allocator, hold);
    return TENON_OK;
}

tenon_status tenon_unregister_backend(const tenon_backend *backend) {
    if (!backend) {
        return fail_null("tenon_unregister_backend", "the backend");
    }
    TRY(registry_withdraw((struct entry *)backend));
    backend_forget_kernels(backend);
    DLDeviceType type = backend->entry.device_type;
    atomic_compare_exchange_strong(&global_slots.backends[type], &(const tenon_backend *){backend},
                                   NULL);
    struct thread *thread = thread_if_any();
    if (thread && thread->slots.backends[type] == backend) {
        thread->slots.backends[type] = NULL;
    }
    return TENON_OK;
}

tenon_status tenon_unregister_op(const tenon_op *op) {
    if (!op) {
        return fail_null("tenon_unregister_op", "the op");
    }
    if (op->class || op->id != OP_OTHER) {
        return FAIL(TENON_INVALID, "the op \"%s\" %s", op->info.name,
                    op->class ? "is not registered; tenon_op_free() frees it"
                              : "is built in, and cannot be unregistered");
    }
    return registry_withdraw((struct entry *)op);
}

static bool serves(const struct entry *list, DLDeviceType type) {
    while (list && (list->kind != BACKENDS || list->device_type != type)) {
        list = list->next;
    }
    return list != NULL;
}

/* Without its driver, nothing would keep memory alive under the work that a backend queues. */
tenon_status tenon_unregister_device(DLDeviceType type) {
    struct driver *driver = driver_for(type);
    if (!driver) {
        return FAIL(TENON_NOT_FOUND, "no driver is registered for the device %s",
                    device_type_text(type).text);
    }
    if (!driver->entry.owner) {
        core_lock();
        bool is_served =
            serves(registry_first(BACKENDS), type) || serves(registry_first_unlisted(), type);
        core_unlock();
        if (is_served) {
            return FAIL(TENON_INVALID, "the device %s still has a backend; unregister that first",
                        driver->entry.name);
        }
        for (int32_t id = 0; id < driver->count; id++) {
            TRY(tenon_synchronize((DLDevice){type, id}));
        }
    }
    return registry_withdraw(&driver->entry);
}

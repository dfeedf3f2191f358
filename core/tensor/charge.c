#include "tensor/charge.h"

#include "base/lock.h"
#include "tensor/pending.h"
#include "tensor/trim.h"

#include <inttypes.h>

COLD static tenon_status refuse(DLDevice device, size_t bytes, int64_t live, uint64_t limit,
                                const char *whose) {
    return FAIL(TENON_NO_MEMORY,
                "cannot allocate %zu bytes on %s: the memory limit is %" PRIu64
                " bytes (%s), and %" PRId64 " are live",
                bytes, device_text(device).text, limit, whose, live);
}

static tenon_status try_charge(const struct thread *request, DLDevice device,
                               struct charge charge) {
    uint64_t own = request->slots.memory_limit;
    int64_t live;
    if (charge.budget) {
        live = meter_add(&charge.budget->live[charge.place], charge.bytes, own);
        if (!meter_fits(live, charge.bytes, own)) {
            return refuse(device, (size_t)charge.bytes, live, own, "this thread's");
        }
    }
    uint64_t shared = process_limit();
    uint64_t limit = own > shared ? own : shared;
    live = meter_add(&meter.live[charge.place], charge.bytes, limit);
    if (!meter_fits(live, charge.bytes, limit)) {
        if (charge.budget) {
            charge.budget->live[charge.place] -= charge.bytes;
        }
        return refuse(device, (size_t)charge.bytes, live, limit,
                      own > shared         ? "this thread's"
                      : meter.global_limit ? "the global slot's"
                                           : "TENON_MEMORY_LIMIT");
    }
    return TENON_OK;
}

/* Threads may have freed earlier blocks, and a device may have finished with released ones. */
COLD static tenon_status try_again(const struct thread *request, DLDevice device,
                                   struct charge charge) {
    if (charge.place) {
        pending_release_finished();
    }
    core_lock();
    meter_gather();
    core_unlock();
    return try_charge(request, device, charge);
}

tenon_status charge_make(const struct thread *request, DLDevice device, size_t bytes,
                         struct charge *out) {
    device = home_device(device);
    *out = (struct charge){request->slots.budget, (int64_t)bytes, meter_place(device)};
    uint32_t mark = error_mark();
    if (try_charge(request, device, *out) != TENON_OK) {
        error_take_back(mark);
        TRY(try_again(request, device, *out));
    }
    if (out->budget) {
        out->budget->references++;
    }
    return TENON_OK;
}

tenon_status receipt_make(struct thread *thread, DLDevice device, size_t bytes,
                          struct receipt **out) {
    if (meter_is_on() && thread->own_bytes != thread->gathered_bytes) {
        core_lock();
        meter_gather_from(thread);
        core_unlock();
    }
    struct charge charge;
    TRY(charge_make(thread, device, bytes, &charge));
    *out = malloc(sizeof **out);
    if (!*out) {
        meter_refund(charge);
        return fail_no_memory("the record of a block");
    }
    (*out)->charge = charge;
    (*out)->is_listed = false;
    if (LOAD(meter.profiles)) {
        meter_list(*out, thread->op_name ? thread->op_name : "", thread_id(thread));
    }
    return TENON_OK;
}

void charge_settle(struct thread *thread, DLDeviceType type, struct charge charge) {
    /* Asking the allocators takes as long as a small op. */
    enum { BYTES_BETWEEN_LOOKS = 64 << 10 };
    int64_t live = LOAD(meter.live[charge.place]);
    int64_t peak = LOAD(meter.peak[charge.place]);
    while (live > peak && !atomic_compare_exchange_weak(&meter.peak[charge.place], &peak, live)) {
    }
    uint64_t limit = process_limit();
    if (limit == TENON_NO_LIMIT || (thread->bytes_unlooked += charge.bytes) < BYTES_BETWEEN_LOOKS) {
        return;
    }
    thread->bytes_unlooked = 0;
    uint64_t cached = cached_bytes_of(type);
    if (cached && !meter_fits(live, (int64_t)cached, limit)) {
        struct saved_error saved;
        error_save(&saved);
        trim_allocators_of(type);
        error_restore(&saved);
    }
}

#include "base/meter.h"

#include "base/clock.h"
#include "base/lock.h"

struct meter meter;

uint64_t meter_set_limit(_Atomic uint64_t *slot, uint64_t limit) {
    bool was_limited = process_limit() != TENON_NO_LIMIT;
    uint64_t previous = atomic_exchange(slot, limit);
    meter.users += (process_limit() != TENON_NO_LIMIT) - was_limited;
    return previous;
}

int32_t meter_place(DLDevice device) {
    int32_t place = 0;
    while (device.device_type != kDLCPU && place < METERED_DEVICES - 1) {
        DLDevice found = meter.devices[++place];
        if (!found.device_type) {
            atomic_compare_exchange_strong(&meter.devices[place], &found, device);
        }
        if (!found.device_type || same_device(found, device)) {
            break;
        }
    }
    return place;
}

int64_t meter_add(_Atomic int64_t *live, int64_t bytes, uint64_t limit) {
    int64_t before = LOAD(*live);
    while (meter_fits(before, bytes, limit) &&
           !atomic_compare_exchange_weak(live, &before, before + bytes)) {
    }
    return before;
}

static void unreference(struct budget *budget) {
    if (--budget->references == 0) {
        free(budget);
    }
}

void meter_refund(struct charge charge) {
    meter.live[charge.place] -= charge.bytes;
    if (charge.budget) {
        charge.budget->live[charge.place] -= charge.bytes;
        unreference(charge.budget);
    }
}

void meter_list(struct receipt *receipt, const char *maker, int32_t thread_id) {
    receipt->time = now_ns();
    receipt->thread_id = thread_id;
    *stpncpy(receipt->maker, maker, sizeof receipt->maker - 1) = '\0';
    receipt->is_listed = true;
    core_lock();
    receipt->next = meter.receipts;
    receipt->link = &meter.receipts;
    if (receipt->next) {
        receipt->next->link = &receipt->next;
    }
    meter.receipts = receipt;
    core_unlock();
}

void meter_redeem(struct receipt *receipt) {
    if (receipt->is_listed) {
        core_lock();
        *receipt->link = receipt->next;
        if (receipt->next) {
            receipt->next->link = receipt->link;
        }
        core_unlock();
    }
    meter_refund(receipt->charge);
    free(receipt);
}

void budget_hold(struct budget *budget) {
    if (budget) {
        budget->references++;
        meter.users++;
    }
}

void budget_drop(struct budget *budget) {
    if (budget) {
        meter.users--;
        unreference(budget);
    }
}

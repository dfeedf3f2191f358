/* The live bytes on each device, whichever allocator they came from, for limits and profiles.
 *
 * While the meter is on, each block is a charge on counts that all threads share. While it is off,
 * a thread notes its blocks on the host in a count of its own, which is added in when the meter is
 * switched on. So a limit that is set late knows of earlier tensors, and costs little before. */
#ifndef CORE_METER_H
#define CORE_METER_H

#include "base/tally.h"

/* Any further devices share the last place. The host has the first. */
enum { METERED_DEVICES = 32, MAKER_SIZE = 48 };

/* The live bytes of one request. */
struct budget {
    _Atomic int64_t references; /* slots, and charges */
    _Atomic int64_t live[METERED_DEVICES];
};

/* One block's part in the counts. */
struct charge {
    struct budget *budget; /* or NULL */
    int64_t bytes;
    int32_t place;
};

/* A tensor's or a raw block's charge. While a profile runs it is listed, and says who made it. */
struct receipt {
    struct charge charge;
    bool is_listed;
    struct receipt *next;
    struct receipt **link;
    int64_t time;
    int32_t thread_id;
    char maker[MAKER_SIZE];
};

struct meter {
    _Atomic int32_t users; /* limits and profiles */
    _Atomic int32_t profiles;
    _Atomic uint64_t global_limit;  /* that slot */
    _Atomic uint64_t default_limit; /* of the newest config */
    _Alignas(64) _Atomic int64_t live[METERED_DEVICES];
    _Atomic int64_t peak[METERED_DEVICES];
    _Atomic(DLDevice) devices[METERED_DEVICES];
    struct receipt *receipts; /* under the core's lock */
};

extern HIDDEN struct meter meter;

static inline bool meter_is_on(void) {
    return LOAD(meter.users) != 0;
}

/* The global slot's limit, else the variable's, else TENON_NO_LIMIT. */
static inline uint64_t process_limit(void) {
    uint64_t limit = meter.global_limit;
    limit = limit ? limit : meter.default_limit;
    return limit ? limit : TENON_NO_LIMIT;
}

static inline bool meter_fits(int64_t live, int64_t bytes, uint64_t limit) {
    int64_t sum;
    return !__builtin_add_overflow(live, bytes, &sum) && (sum < 0 || (uint64_t)sum <= limit);
}

/* Replaces one of the meter's two limits, and returns what it was. Under the core's lock. */
uint64_t meter_set_limit(_Atomic uint64_t *slot, uint64_t limit);

/* `device` is a home device. */
int32_t meter_place(DLDevice device);
static inline DLDevice meter_device(int32_t place) {
    DLDevice device = meter.devices[place];
    return place ? device : HOST;
}
/* Adds to a count unless it would pass the limit. Returns the count before, either way. */
int64_t meter_add(_Atomic int64_t *live, int64_t bytes, uint64_t limit);
/* Takes a charge off the counts, once its block has gone. */
void meter_refund(struct charge charge);

void meter_list(struct receipt *receipt, const char *maker, int32_t thread_id);
/* Refunds and frees a receipt. */
void meter_redeem(struct receipt *receipt);

/* A slot's reference to a budget, which keeps the meter on. Both take NULL. */
void budget_hold(struct budget *budget);
void budget_drop(struct budget *budget);

#endif

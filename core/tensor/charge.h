/* Holds new blocks to the memory limits. */
#ifndef CORE_CHARGE_H
#define CORE_CHARGE_H

#include "base/error.h"

/* Counts a block that is about to be allocated, or fails and names the limit that it would pass.
 * `request` is the thread whose slots count. meter_refund() undoes it. */
tenon_status charge_make(const struct thread *request, DLDevice device, size_t bytes,
                         struct charge *out);

/* The same for a block that may outlive the call. meter_redeem() undoes it. */
tenon_status receipt_make(struct thread *thread, DLDevice device, size_t bytes,
                          struct receipt **out);

/* Follows an allocation: trims the caches if they and the live bytes pass the process's limit. */
void charge_settle(struct thread *thread, DLDeviceType type, struct charge charge);

#endif

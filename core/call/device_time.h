/* Times the work that a call queues on a device, by an event on each side of it. The call does not
 * wait: its record goes to the profiles once a later call finds the second event reached. */
#ifndef CORE_DEVICE_TIME_H
#define CORE_DEVICE_TIME_H

#include "slots/profile.h"

struct device_span;

/* NULL if events cannot time it, and the host's clock has to. `outer`, which may be NULL, ends
 * later. Neither this nor the next changes the thread's error. */
struct device_span *device_span_begin(DLDevice device, void *stream, struct device_span *outer);
void device_span_end(struct device_span *span, const struct row_key *key,
                     const struct timing *timing);

/* Waits for the spans that have ended, and records them. */
void device_spans_finish(void);
void device_spans_after_fork(void);

#endif

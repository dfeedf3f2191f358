/* Times one call for the running profiles. A thread's spans nest as its calls do. */
#ifndef CORE_SPAN_H
#define CORE_SPAN_H

#include "call/call.h"
#include "slots/profile.h"

struct span {
    struct thread *thread;
    struct span *outer;
    const struct call *call; /* that it times, if it times a whole one */
    struct row_key key;
    struct timing timing;
    int64_t inner_ns;
    struct device_span *on_device; /* NULL unless events time it */
};

/* `op` lasts until the span ends. */
void span_begin(struct span *span, struct thread *thread, const char *op);
/* Says where the work is about to go. The first time, that starts the device's clock. */
void span_place(struct span *span, DLDevice device, void *stream);
/* Adds an operand, which may be NULL, to the bytes that the call moves. */
void span_count(struct span *span, const DLTensor *operand);
void span_note_result(struct span *span, const DLTensor *result);
void span_note_decline(const struct span *span, const char *backend, const char *reason);
/* Returns `status`. */
tenon_status span_end(struct span *span, tenon_status status);

#endif

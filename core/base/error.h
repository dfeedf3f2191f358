/* Each thread's error message. */
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include "base/thread.h"

/* The arguments may include tenon_last_error(). */
COLD void record_error(const char *format, ...) PRINTF(1);

/* Sets the message, and is `status`. A macro, so that analysers see which status comes back. */
#define FAIL(status, ...) (record_error(__VA_ARGS__), (status))

/* The same as a function, for the host table. */
COLD tenon_status fail_formatted(tenon_status status, const char *format, ...) PRINTF(2);

static inline tenon_status fail_no_memory(const char *what) {
    return FAIL(TENON_NO_MEMORY, "out of memory for %s", what);
}

static inline tenon_status fail_null(const char *function, const char *argument) {
    return FAIL(TENON_INVALID, "%s: %s is NULL", function, argument);
}

/* As this_thread(), with a status. */
static inline tenon_status need_thread(struct thread **out) {
    *out = this_thread();
    return LIKELY(*out) ? TENON_OK : fail_no_memory("this thread's state");
}

/* Taken before a callback, to learn afterwards whether it left a message. */
static inline uint32_t error_mark(void) {
    const struct thread *thread = thread_if_any();
    return thread ? thread->failures : 0;
}

/* The message that was set since `mark`, or a stand-in for a callback that set none. */
const char *reason_since(uint32_t mark);

/* Makes sure that an op's callback, called after `mark`, leaves a message if it fails. */
static inline tenon_status callback_result(const char *op, uint32_t mark, tenon_status status) {
    return status != TENON_OK && error_mark() == mark
               ? FAIL(status, "%s: failed with status %d, and gave no reason", op, status)
               : status;
}

/* Takes back the one message that was set since `mark`, by a failure that the call got round. */
void error_take_back(uint32_t mark);

/* For clean-up, whose callbacks may fail any number of times and must not hide the first cause. */
struct saved_error {
    uint32_t failures;
    char message[MESSAGE_SIZE];
};

void error_save(struct saved_error *saved);
void error_restore(const struct saved_error *saved);

#endif

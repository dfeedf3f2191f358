#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

const char *tenon_last_error(void) {
    const struct thread *thread = thread_if_any();
    return thread ? thread->messages[thread->failures & 1] : stateless_message();
}

static void copy_message(char *to, const char *from) {
    size_t length = strnlen(from, MESSAGE_SIZE - 1);
    memmove(to, from, length);
    to[length] = '\0';
}

tenon_status tenon_fail(tenon_status status, const char *message) {
    struct thread *thread = this_thread();
    if (thread) {
        copy_message(thread->messages[++thread->failures & 1], message ? message : "");
    }
    return status;
}

__attribute__((format(printf, 1, 0))) static void record(const char *format, va_list arguments) {
    struct thread *thread = this_thread();
    if (thread) {
        char *message = thread->messages[(thread->failures + 1) & 1];
        vsnprintf(message, MESSAGE_SIZE, format, arguments);
        keep_on_one_line(message);
        thread->failures++;
    }
}

void record_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(format, arguments);
    va_end(arguments);
}

tenon_status fail_formatted(tenon_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(format, arguments);
    va_end(arguments);
    return status;
}

const char *reason_since(uint32_t mark) {
    return error_mark() != mark ? tenon_last_error() : "it gave no reason";
}

void error_take_back(uint32_t mark) {
    struct thread *thread = thread_if_any();
    if (thread && thread->failures == mark + 1) {
        thread->failures = mark;
    }
}

void error_save(struct saved_error *saved) {
    saved->failures = error_mark();
    copy_message(saved->message, tenon_last_error());
}

void error_restore(const struct saved_error *saved) {
    struct thread *thread = thread_if_any();
    if (thread) {
        thread->failures = saved->failures;
        copy_message(thread->messages[saved->failures & 1], saved->message);
    }
}

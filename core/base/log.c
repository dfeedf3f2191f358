#include "base/log.h"

#include "base/error.h"
#include "base/libraries.h"
#include "base/lock.h"

#include <stdarg.h>
#include <stdio.h>

_Atomic tenon_log_level log_level;

struct sink {
    tenon_logger logger;
    tenon_hold hold;
    _Atomic int32_t users; /* the threads that are in it, and one while it is the current sink */
};

static struct sink *current_sink; /* under the core's lock */

static void release_hold(tenon_hold hold) {
    if (hold.release) {
        hold.release(hold.ctx);
    }
}

static void leave(struct sink *sink) {
    if (sink && --sink->users == 0) {
        release_hold(sink->hold);
        free(sink);
    }
}

tenon_status tenon_set_logger(tenon_logger logger, tenon_hold hold) {
    struct sink *sink = logger ? malloc(sizeof *sink) : NULL;
    if (sink) {
        *sink = (struct sink){logger, hold, 1};
        library_keep((uintptr_t)logger);
        library_keep((uintptr_t)hold.release);
    } else {
        release_hold(hold);
        TRY(logger ? fail_no_memory("a logger") : TENON_OK);
    }
    core_lock();
    struct sink *old = current_sink;
    current_sink = sink;
    core_unlock();
    leave(old);
    return TENON_OK;
}

/* False if there is no logger. */
static bool offer_to_logger(tenon_log_level level, const char *line) {
    core_lock();
    struct sink *sink = current_sink;
    if (sink) {
        sink->users++;
    }
    core_unlock();
    if (!sink) {
        return false;
    }
    struct thread *thread = this_thread();
    struct saved_error saved;
    error_save(&saved);
    if (thread && !thread->logging) {
        thread->logging = true;
        sink->logger(sink->hold.ctx, level, line);
        thread->logging = false;
    }
    leave(sink);
    error_restore(&saved);
    return true;
}

void log_line(tenon_log_level level, const char *format, ...) {
    static const char names[][6] = {"error", "warn", "info", "debug", "trace"};
    if (level < TENON_LOG_ERROR || !logs(level)) {
        return;
    }
    char line[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    keep_on_one_line(line);
    if (!offer_to_logger(level, line)) {
        fprintf(stderr, "tenon: %s: %s\n", names[level - TENON_LOG_ERROR], line);
    }
}

void log_message(tenon_log_level level, const char *message) {
    log_line(level, "%s", message ? message : "");
}

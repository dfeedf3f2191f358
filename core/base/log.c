#include "base/log.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

_Atomic tenon_log_level log_level;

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
    fprintf(stderr, "tenon: %s: %s\n", names[level - TENON_LOG_ERROR], line);
}

void log_message(tenon_log_level level, const char *message) {
    log_line(level, "%s", message ? message : "");
}

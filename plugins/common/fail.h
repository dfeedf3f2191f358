/* Failing with a formatted message. */
#ifndef COMMON_FAIL_H
#define COMMON_FAIL_H

#include <stdarg.h>
#include <stdio.h>
#include <tenon/plugin.h>

/* Sets the thread's error and returns `status`. Arguments may point into the previous error. */
__attribute__((format(printf, 3, 4), cold)) static inline tenon_status
plugin_fail(const tenon_host *host, tenon_status status, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    host->fail(status, message);
    return status;
}

#endif

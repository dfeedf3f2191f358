#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

/* The core keeps about this much of a message. */
enum { MESSAGE_SIZE = 2000 };

void io_explain(const char *format, ...) {
    char raw[4 * MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);

    /* A long name gives way, and not the cause that follows it. */
    enum { KEPT = MESSAGE_SIZE / 4 };
    size_t length = strlen(raw);
    if (length > MESSAGE_SIZE - KEPT) {
        memset(raw + KEPT, '.', 3);
        memmove(raw + KEPT + 3, raw + length - KEPT, KEPT + 1);
    }
    char message[MESSAGE_SIZE] = "";
    size_t used = 0;
    for (const char *next = raw; *next != '\0' && used + sizeof "\\x00" <= sizeof message; next++) {
        unsigned char byte = (unsigned char)*next;
        used += (size_t)snprintf(message + used, sizeof message - used,
                                 byte < ' ' ? "\\x%02x" : "%c", byte);
    }
    tenon_fail(TENON_INVALID, message);
}

tenon_status io_result(tenon_status status) {
    errno = status < 0 ? -status : 0;
    return status >= 0         ? status
           : status == -ENOENT ? TENON_NOT_FOUND
           : status == -ENOMEM ? TENON_NO_MEMORY
                               : TENON_INVALID;
}

#include "check/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_add(text *to, const char *format, ...) {
    size_t used = strnlen(to->chars, sizeof to->chars - 1);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->chars + used, sizeof to->chars - used, format, arguments);
    va_end(arguments);
}

#include "common/report.h"

#include <stdarg.h>
#include <string.h>

size_t cli_character_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) {
        return 0;
    }
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned lowest = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest) {
        return 0;
    }
    for (size_t i = 2; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return length;
}

void cli_print_text(FILE *stream, const char *text) {
    while (*text != '\0') {
        unsigned char byte = (unsigned char)*text;
        size_t length = cli_character_length(text);
        if (length == 0 || byte < 0x20 || byte == 0x7F) {
            fprintf(stream, "\\x%02x", byte);
            text++;
        } else {
            fwrite(text, 1, length, stream);
            text += length;
        }
    }
}

int cli_report(int status, const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* Where both streams go to one place, the error then follows what led to it. */
    fflush(stdout);
    fputs("tenon: ", stderr);
    cli_print_text(stderr, message);
    fputs(length >= (int)sizeof message ? "...\n" : "\n", stderr);
    return status;
}

/* Names: those of files, and those in files. */
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include <stdbool.h>
#include <string.h>

bool io_is_utf8(const char *text, size_t size);

static inline bool io_ends_with(const char *text, const char *end) {
    size_t length = strlen(text);
    return length >= strlen(end) && strcasecmp(text + length - strlen(end), end) == 0;
}

/* The length of a path up to its last slash, with that slash. */
static inline int io_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (int)(slash + 1 - path) : 0;
}

#endif

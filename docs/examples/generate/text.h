/* Runs of bytes, and making valid UTF-8 of them. */
#ifndef GENERATE_TEXT_H
#define GENERATE_TEXT_H

#include "common.h"

#include <stdio.h>

/* It may hold NULs. */
typedef struct {
    const char *bytes;
    size_t size;
} span;

static inline span part(span whole, size_t start, size_t end) {
    return (span){whole.bytes + start, end - start};
}

/* Reads a stream to its end. The caller frees `*bytes`, also after a failure. A NUL follows them.
 */
tenon_status read_all(FILE *stream, const char *label, char **bytes, size_t *size);

/* Passes bytes on in whole characters, with U+FFFD for whatever is not UTF-8. */
typedef struct {
    FILE *stream;
    unsigned char held[4]; /* the start of a character */
    size_t held_count;
} utf8_writer;

void utf8_write(utf8_writer *writer, span text);
void utf8_finish(utf8_writer *writer);

#endif

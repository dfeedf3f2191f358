#include "text.h"

#include <errno.h>
#include <string.h>

tenon_status read_all(FILE *stream, const char *label, char **bytes, size_t *size) {
    *bytes = NULL;
    FILE *copy = open_memstream(bytes, size);
    if (!copy) {
        return no_memory();
    }
    char block[4096];
    size_t count;
    do {
        count = fread(block, 1, sizeof block, stream);
    } while (count > 0 && fwrite(block, 1, count, copy) == count);
    int cause = errno;
    if (fclose(copy) != 0 || count > 0) {
        return no_memory();
    }
    return ferror(stream) ? invalid("cannot read %s: %s", label, strerror(cause)) : TENON_OK;
}

/* The size of a character that starts so, or 0 if none does. */
static size_t character_size(unsigned char first) {
    if (first < 0xC2) {
        return first < 0x80;
    }
    return first < 0xE0 ? 2 : first < 0xF0 ? 3 : first < 0xF5 ? 4 : 0;
}

/* The second byte's range rules out overlong forms, surrogates, and what lies past U+10FFFF. */
static bool continues(const utf8_writer *writer, unsigned char byte) {
    int first = writer->held_count == 1 ? writer->held[0] : 0;
    int low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    int high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    return byte >= low && byte <= high;
}

void utf8_finish(utf8_writer *writer) {
    if (writer->held_count > 0) {
        fputs("\xEF\xBF\xBD", writer->stream);
        writer->held_count = 0;
    }
}

void utf8_write(utf8_writer *writer, span text) {
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (!continues(writer, byte)) {
            utf8_finish(writer);
        }
        writer->held[writer->held_count++] = byte;
        size_t size = character_size(writer->held[0]);
        if (size == 0) {
            utf8_finish(writer);
        } else if (size == writer->held_count) {
            fwrite(writer->held, 1, size, writer->stream);
            writer->held_count = 0;
        }
    }
}

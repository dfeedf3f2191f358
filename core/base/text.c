#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void text_start(struct text *text) {
    text->length = 0;
    text->data[0] = '\0';
}

void text_add(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->data + text->length, sizeof text->data - text->length, format, arguments);
    va_end(arguments);
    text->length += strlen(text->data + text->length);
}

void keep_on_one_line(char *message) {
    for (; *message; message++) {
        if ((unsigned char)*message < ' ') {
            *message = ' ';
        }
    }
}

struct short_text shape_text(int32_t ndim, const int64_t *shape) {
    enum { ROOM_FOR_ONE_MORE = 32 };
    struct short_text result = {"("};
    size_t length = 1;
    int32_t axis = 0;
    for (; axis < ndim && length < sizeof result.text - ROOM_FOR_ONE_MORE; axis++) {
        length += (size_t)snprintf(result.text + length, ROOM_FOR_ONE_MORE, "%s%" PRId64,
                                   axis ? ", " : "", shape[axis]);
    }
    snprintf(result.text + length, sizeof result.text - length, "%s)",
             axis < ndim ? ", ..." : (ndim == 1 ? "," : ""));
    return result;
}

struct word word_of(const char *string) {
    return (struct word){string, strlen(string)};
}

struct word word_trim(struct word word) {
    while (word.length && is_space(word.start[0])) {
        word.start++;
        word.length--;
    }
    while (word.length && is_space(word.start[word.length - 1])) {
        word.length--;
    }
    return word;
}

bool same_word(struct word a, struct word b) {
    for (size_t i = 0; a.length == b.length && i < a.length; i++) {
        if (!same_letter(a.start[i], b.start[i])) {
            return false;
        }
    }
    return a.length == b.length;
}

bool word_is(struct word word, const char *string) {
    return same_word(word, word_of(string));
}

bool next_item(const char **rest, char separator, struct word *item) {
    while (**rest) {
        const char *end = strchrnul(*rest, separator);
        *item = word_trim((struct word){*rest, (size_t)(end - *rest)});
        *rest = *end ? end + 1 : end;
        if (item->length) {
            return true;
        }
    }
    return false;
}

int32_t count_items(const char *list, char separator) {
    int32_t count = 0;
    for (struct word item; next_item(&list, separator, &item);) {
        count++;
    }
    return count;
}

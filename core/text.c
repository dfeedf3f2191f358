#include "text.h"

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

static bool same_letter(char a, char b) {
    return a == b || (is_letter(a) && (a ^ b) == ('a' ^ 'A'));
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

enum { LONGEST_SUGGESTION = 63 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Counts insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(struct word a, struct word b) {
    size_t rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same_letter(a.start[i - 1], b.start[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.start[i - 1], b.start[j - 2]) &&
                same_letter(a.start[i - 2], b.start[j - 1])) {
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a.length % 3][b.length];
}

struct suggestion suggestion_for(struct word typed) {
    return (struct suggestion){typed, NULL, 2 + typed.length / 4};
}

void suggestion_consider(struct suggestion *suggestion, const char *name) {
    struct word known = word_of(name);
    if (known.length > LONGEST_SUGGESTION || suggestion->typed.length > LONGEST_SUGGESTION) {
        return;
    }
    size_t distance = edit_distance(suggestion->typed, known);
    if (distance < suggestion->distance) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

void suggestion_add(const struct suggestion *suggestion, struct text *text) {
    if (suggestion->best) {
        text_add(text, " (did you mean \"%s\"?)", suggestion->best);
    }
}

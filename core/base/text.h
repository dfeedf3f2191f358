/* Building messages, and reading words as people type them. Nothing here depends on the locale. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include "base/base.h"

enum { MESSAGE_SIZE = 2048 };

/* A message under construction. What does not fit is cut off. */
struct text {
    size_t length;
    char data[MESSAGE_SIZE];
};

void text_start(struct text *text);
void text_add(struct text *text, const char *format, ...) PRINTF(2);
/* Turns control characters into spaces, so that a user's text cannot break a line. */
void keep_on_one_line(char *message);

/* Returned by value so that it can stand in an argument list: shape_text(...).text */
struct short_text {
    char text[TENON_SHAPE_NAME_SIZE];
};

struct short_text shape_text(int32_t ndim, const int64_t *shape);

/* Part of a longer string. */
struct word {
    const char *start;
    size_t length;
};

/* The two arguments of a "%.*s", cut short enough to leave room for the rest of a message. */
#define WORD_ARGUMENTS(word) (int)((word).length < 200 ? (word).length : 200), (word).start

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool same_letter(char a, char b) {
    return a == b || (is_letter(a) && (a ^ b) == ('a' ^ 'A'));
}

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

struct word word_of(const char *string);
struct word word_trim(struct word word);
/* These two compare in any letter case. */
bool same_word(struct word a, struct word b);
bool word_is(struct word word, const char *string);
/* Takes the next trimmed item that is not empty from a list, and moves `rest` past it. */
bool next_item(const char **rest, char separator, struct word *item);
int32_t count_items(const char *list, char separator);

/* Finds the known name that a mistyped one most likely meant. These are in spelling.c. */
struct suggestion {
    struct word typed;
    const char *best;
    int32_t distance;
};

struct suggestion suggestion_for(struct word typed);
void suggestion_consider(struct suggestion *suggestion, const char *name);
/* Adds ` (did you mean "NAME"?)` if some name was close. */
void suggestion_add(const struct suggestion *suggestion, struct text *text);

#endif

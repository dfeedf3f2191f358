/* Text of a fixed size, which can lie in memory that processes share. */
#ifndef TENON_CHECK_TEXT_H
#define TENON_CHECK_TEXT_H

typedef struct {
    char chars[1024];
} text;

/* What does not fit is cut off. */
__attribute__((format(printf, 2, 3))) void text_add(text *to, const char *format, ...);

#define text_set(to, ...) ((to)->chars[0] = '\0', text_add(to, __VA_ARGS__))

#endif

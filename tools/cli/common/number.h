/* Numbers that stand in place of files: 2, -1.5e3, 0xff, inf, nan, 1+2j, true. */
#ifndef TENON_CLI_NUMBER_H
#define TENON_CLI_NUMBER_H

#include <stdbool.h>
#include <tenon/status.h>

/* Each kind can stand for those before it. */
typedef enum { NUMBER_BOOL, NUMBER_INTEGER, NUMBER_REAL, NUMBER_COMPLEX } number_kind;

typedef struct {
    const char *text;
    number_kind kind;
    double real;
    double imaginary;
    long double exact; /* the real part again, wide enough for any 64-bit integer */
} number;

/* Returns false if the text is not a number. */
bool number_parse(const char *text, number *out);

/* The dtype of numbers of this kind when nothing else gives one. */
DLDataType number_default_dtype(number_kind kind);

/* Makes a host scalar. Reports a number that the dtype cannot hold, and returns an exit status. */
int number_to_scalar(const number *value, DLDataType dtype, tenon_tensor **out);

#endif

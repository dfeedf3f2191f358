/* Numbers that have no dtype yet, for bindings and commands. */
#ifndef TENON_NUMBER_H
#define TENON_NUMBER_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A number can take a dtype of its own kind or of a later one. */
typedef int32_t tenon_number_kind;
enum {
    TENON_NUMBER_NONE,
    TENON_NUMBER_BOOL,
    TENON_NUMBER_INTEGER,
    TENON_NUMBER_FLOAT,
    TENON_NUMBER_COMPLEX,
};

/** A number. Where `text` is not NULL it gives the exact value, of any length, and the fields
 * between `kind` and `text` are not read. */
typedef struct {
    tenon_number_kind kind;
    int32_t is_negative; /* of an integer */
    uint64_t magnitude;  /* of an integer or a bool */
    double real;         /* of a float or a complex number */
    double imaginary;    /* of a complex number */
    const char *text;    /* as tenon_number_parse() reads it */
} tenon_number;

/** The kind of a dtype's elements. TENON_NUMBER_NONE if they are not converted, as for fp8. */
TENON_API tenon_number_kind tenon_dtype_kind(DLDataType dtype);

/** Reads a number such as 2, -1.5e3, 0xff, inf, nan, 1+2j or true, whatever the locale. `out` gets
 * its kind, the nearest doubles in `real` and `imaginary`, and `text` itself, which is not copied.
 */
TENON_API tenon_status tenon_number_parse(const char *text, tenon_number *out);

/** Writes a number as one element, rounded once, to the nearest with ties to even. It refuses a
 * number of a later kind than the dtype, an integer out of its range, and a finite number that
 * would become infinite. With the kind TENON_NUMBER_NONE, the number is `text`, or else `real` and
 * `imaginary`, and has the first kind that holds it exactly: so 255.0 fits uint8. */
TENON_API tenon_status tenon_number_store(const tenon_number *number, DLDataType dtype,
                                          void *element);

/** Reads one element, exactly. It need not be aligned. */
TENON_API tenon_status tenon_number_load(const void *element, DLDataType dtype, tenon_number *out);

/** Copies a number into an input for compiled expressions, in which it behaves as it would in the
 * text. Its dtype is opaque, so built-in ops refuse it. Release it as any tensor. */
TENON_API tenon_status tenon_number_input(const tenon_number *number, tenon_tensor **out);

#ifdef __cplusplus
}
#endif
#endif
